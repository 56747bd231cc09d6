import pytest

from hlsl_check.reference.dxil import dxil_ops
from hlsl_check.reference.functions import functions
from hlsl_check.reference.methods import (
    SUBSCRIPT,
    MethodParameter,
    method_overloads,
    methods,
    needs_derivatives,
    spirv_methods,
)
from hlsl_check.reference.spirv import spirv_grammar


def methods_of(type_name):
    return {
        name.rpartition("::")[2]: method._replace(name="")
        for name, method in methods().items()
        if name.rpartition("::")[0] == type_name
    }


def test_buffers_and_textures_have_197_methods_beside_subscripts_and_twins():
    names = [name for name, each in methods().items() if each.category in ("Buffers", "Textures")]
    plain = [name for name in names if SUBSCRIPT not in name and "RasterizerOrdered" not in name]
    assert (len(plain), len(names)) == (197, 268)


def test_every_method_is_filled_in():
    assert not methods().keys() & functions().keys()
    for name, method in methods().items():
        assert set(method.own_opcodes) <= set(method.opcodes) <= dxil_ops().keys(), name
        assert bool(method.own_opcodes) == method.has_dxil == (method.category != "Vulkan"), name
        models = [overload.shader_model for overload in method_overloads(name)]
        assert (len(models), min(models)) == (len(method.signatures), method.shader_model), name


def test_a_rasterizer_ordered_type_has_the_methods_of_its_twin():
    twin = methods_of("RWStructuredBuffer")
    assert "IncrementCounter" in twin
    assert methods_of("RasterizerOrderedStructuredBuffer") == twin


@pytest.mark.parametrize(
    ("name", "ops", "constants"),
    [
        ("Texture2D::Sample", {"Sample"}, {}),
        ("StructuredBuffer::Load", {"BufferLoad", "RawBufferLoad"}, {}),
        ("RWBuffer::operator[]", {"BufferLoad", "BufferStore"}, {}),
        ("RWTexture2DMS::operator[]", {"TextureLoad", "TextureStoreSample"}, {}),
        ("PointStream::Append", {"EmitStream"}, {}),
        ("dx::HitObject::GetRayFlags", {"HitObject_RayFlags"}, {}),
        ("RWStructuredBuffer::DecrementCounter", {"BufferUpdateCounter"}, {"inc": [-1]}),
        ("TextureCube::GatherCmpBlue", {"TextureGatherCmp"}, {"channel": [2]}),
        ("RWByteAddressBuffer::InterlockedMin64", {"AtomicBinOp"}, {"atomicOp": [4, 6]}),
    ],
)
def test_ops_and_constants(name, ops, constants):
    method = methods()[name]
    assert {dxil_ops()[opcode].name for opcode in method.own_opcodes} == ops
    assert {key: list(each.values()) for key, each in method.constant_arguments} == constants


def test_parameters():
    [overload] = method_overloads("Texture2DArray::CalculateLevelOfDetail")
    samplers = {"SamplerState", "SamplerComparisonState"}
    assert overload.result == MethodParameter("", "out", {"float"}, 1, set())
    assert overload.parameters == (
        MethodParameter("s", "in", set(), None, samplers),
        MethodParameter("x", "in", {"float"}, 2, set()),
    )
    [subscript] = method_overloads("RasterizerOrderedTexture2DArray::operator[]")
    assert subscript.result == MethodParameter("", "out", set(), None, set())
    assert subscript.parameters == (MethodParameter("index", "in", {"uint"}, 3, set()),)
    assert method_overloads("PointStream::RestartStrip")[0].result.object_types == {"void"}


@pytest.mark.parametrize("name", ["TextureCube::operator[]", "Buffer::Sample", "Cup::Load", "abs"])
def test_an_unknown_name_has_no_facts(name):
    assert (method_overloads(name), needs_derivatives(name)) == ((), False)


@pytest.mark.parametrize("type_name", ["Texture2D", "vk::SampledTexture2D"])
def test_what_needs_derivatives(type_name):
    assert {
        name for name in methods_of(type_name) if needs_derivatives(f"{type_name}::{name}")
    } == {
        "CalculateLevelOfDetail",
        "CalculateLevelOfDetailUnclamped",
        "Sample",
        "SampleBias",
        "SampleCmp",
        "SampleCmpBias",
    }


def test_spirv_instructions():
    assert spirv_methods()["Buffer::Load"].instructions == {"any": "OpImageFetch"}
    assert spirv_methods()["RasterizerOrderedBuffer::Load"].alternatives == ("OpImageSparseRead",)
    assert "StructuredBuffer::Load" not in spirv_methods()
    for name, row in spirv_methods().items():
        assert methods()[name].has_spirv
        assert {
            *row.instructions.values(),
            *row.alternatives,
        } <= spirv_grammar().instructions.keys()
