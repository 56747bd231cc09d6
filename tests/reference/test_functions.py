from collections import Counter, defaultdict

import pytest

from hlsl_check.reference.dxil import dxil_ops
from hlsl_check.reference.functions import functions
from hlsl_check.reference.signatures import signatures_of


def selectors_of(name):
    return {
        each.argument: list(each.values.values()) for each in functions()[name].constant_arguments
    }


def test_only_public_free_functions_are_listed():
    assert len(functions()) == 207
    assert not {"tex2D", "AllocateRayQuery", "Sample", "RawBufferLoad"} & functions().keys()


def test_every_function_is_filled_in():
    for function in functions().values():
        assert function.category != "Other", function.name
        assert set(function.own_opcodes) <= set(function.opcodes) <= dxil_ops().keys()
        assert len(signatures_of(function.name)) == len(function.signatures) > 0


def test_no_two_functions_have_one_issue():
    issues = Counter(function.issue for function in functions().values() if function.issue)
    assert max(issues.values()) == 1
    assert functions()["firstbitlow"].issue == 99116


@pytest.mark.parametrize(
    ("name", "opcodes", "own_opcodes", "is_direct"),
    [
        ("firstbithigh", (33, 34), (33, 34), True),
        ("max", (35, 37, 39), (35, 37, 39), True),
        ("clip", (82,), (82,), True),
        ("GetRenderTargetSamplePosition", (76,), (76,), True),
        ("abs", (6, 37), (6,), False),
        ("normalize", (25, 54, 55, 56), (), False),
        ("InterlockedAdd", (78,), (), False),
        ("sign", (), (), False),
        ("asuint16", (), (), False),
    ],
)
def test_ops_are_those_that_dxc_emits(name, opcodes, own_opcodes, is_direct):
    function = functions()[name]
    assert (function.opcodes, function.own_opcodes) == (opcodes, own_opcodes)
    assert function.is_direct is is_direct


def test_selectors_have_their_values():
    assert selectors_of("GroupMemoryBarrierWithGroupSync") == {"barrierMode": [9]}
    assert selectors_of("WaveActiveMax") == {"op": [3], "sop": [0, 1]}
    assert selectors_of("InterlockedMin") == {"atomicOp": [4, 6]}
    assert selectors_of("unpack_u8u32") == {"unpackMode": [0]}


def test_selectors_tell_apart_all_that_differ_in_more_than_types():
    sharing = defaultdict(list)
    for function in functions().values():
        if function.own_opcodes:
            sharing[function.own_opcodes, str(selectors_of(function.name))].append(function.name)
    assert [names for names in sharing.values() if len(names) > 1] == [
        ["ddx", "ddx_coarse"],
        ["ddy", "ddy_coarse"],
        ["ObjectToWorld", "ObjectToWorld3x4", "ObjectToWorld4x3"],
        ["pack_s8", "pack_u8"],
        ["unpack_s8s16", "unpack_s8s32"],
        ["unpack_u8u16", "unpack_u8u32"],
        ["WorldToObject", "WorldToObject3x4", "WorldToObject4x3"],
    ]


def test_model_and_stages_follow_from_the_ops():
    assert functions()["unpack_u8u32"].shader_model == (6, 6)
    assert functions()["fwidth"].stages == functions()["ddx"].stages != ()
    assert functions()["Barrier"].stages == ()


@pytest.mark.parametrize(
    ("name", "first"), [("IsHelperLane", (6, 0)), ("QuadAll", (6, 0)), ("Barrier", (6, 8))]
)
def test_a_function_starts_where_dxc_emulates_its_op_and_lets_shaders_call_it(name, first):
    assert functions()[name].shader_model == first


@pytest.mark.parametrize(
    ("name", "has_dxil", "has_spirv"),
    [
        ("transpose", True, True),
        ("tan", True, True),
        ("GetRenderTargetSamplePosition", True, False),
        ("AddUint64", True, False),
        ("printf", False, True),
        ("abort", False, False),
    ],
)
def test_targets(name, has_dxil, has_spirv):
    assert (functions()[name].has_dxil, functions()[name].has_spirv) == (has_dxil, has_spirv)


def test_a_result_may_follow_a_parameter_in_shape_alone():
    assert functions()["countbits"].signatures == ("uint<> countbits(any_int<> x)",)
    [signature] = signatures_of("countbits")
    assert signature.result.element_types == {"uint"}
    assert (signature.result.same_shape_as, signature.result.same_element_as) == (0, None)
    assert {"int16_t", "uint64_t"} < signature.parameters[0].element_types


def test_a_parameter_may_follow_another_in_element_type_alone():
    [signature] = signatures_of("refract")
    assert [
        (each.shape, each.same_element_as, each.same_shape_as) for each in signature.parameters
    ] == [("vector", None, None), ("vector", 0, 0), ("scalar", 0, None)]


def test_sizes_directions_and_strictness():
    assert signatures_of("transpose")[0].result.sizes == ("C", "R")
    assert signatures_of("ObjectToWorld4x3")[0].result.sizes == (4, 3)
    assert [each.direction for each in signatures_of("modf")[0].parameters] == ["in", "out"]
    [value] = signatures_of("WaveActiveBitOr")[0].parameters
    assert (value.element_types, value.converts) == ({"uint", "uint64_t"}, False)


def test_an_unknown_name_has_no_signatures():
    assert signatures_of("firstbitmiddle") == ()
