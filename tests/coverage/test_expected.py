"""The cells and calls that DXC's signatures stand for."""

import pytest

from hlsl_check.expected.differences import differences, why_left_out
from hlsl_check.expected.overloads import Cell, calls_of, cell_of, cells_of
from hlsl_check.model import Shape
from hlsl_check.reference.functions import functions
from hlsl_check.source.overloads.types import read_type

ALL = "scalar vector matrix long-vector"


@pytest.mark.parametrize(
    ("function", "elements", "shapes"),
    [
        ("sin", "half float", ALL),
        ("and", "bool", ALL),
        ("asuint", "int uint float double", ALL),
        ("length", "half float", "scalar vector long-vector"),
        ("cross", "half float", "vector"),
        ("determinant", "half float", "matrix"),
        ("unpack_u8u32", "uint", "scalar"),
        ("InterlockedAdd", "int uint int64_t uint64_t", "scalar"),
        ("WaveGetLaneIndex", "", ""),
        ("TraceRay", "", ""),
    ],
)
def test_a_function_has_a_cell_for_each_type_and_shape(function, elements, shapes):
    expected = [(element, shape) for element in elements.split() for shape in shapes.split()]
    assert cells_of(function) == expected


@pytest.mark.parametrize(
    ("function", "element", "shape", "call"),
    [
        ("select", "half", "matrix", "half2x3 select(bool2x3, half2x3, half2x3)"),
        ("WaveReadLaneAt", "double", "vector", "double3 WaveReadLaneAt(double3, uint)"),
        ("transpose", "int", "matrix", "int3x2 transpose(int2x3)"),
        ("mul", "float", "matrix", "float2x4 mul(float2x3, float3x4)"),
        ("isnan", "half", "long-vector", "vector<bool, 5> isnan(vector<half, 5>)"),
        ("all", "int", "matrix", "bool all(int4x1)"),
    ],
)
def test_a_cell_has_dxcs_calls(function, element, shape, call):
    calls = calls_of(function, Cell(element, Shape(shape)))
    assert call in [f"{each.result} {each.text(function)}" for each in calls]


def test_matrices_have_fifteen_sizes_unless_they_must_be_square():
    assert len(calls_of("sin", Cell("float", Shape.MATRIX))) == 15
    square = calls_of("determinant", Cell("float", Shape.MATRIX))
    assert [call.size for call in square] == ["2x2", "3x3", "4x4"]


def test_every_call_of_every_function_is_in_its_own_cell():
    for name in functions():
        for cell in cells_of(name):
            assert {cell_of(name, call.arguments) for call in calls_of(name, cell)} == {cell}, name


def test_a_scalar_among_vectors_is_a_call_on_vectors():
    assert cell_of("max", [read_type("int"), read_type("int3")]) == ("int", "vector")


@pytest.mark.parametrize("function", differences())
def test_a_difference_has_a_source_and_leaves_some_overload(function):
    for difference in differences()[function]:
        assert "LLVM" in difference.source or "llvm/llvm-project#" in difference.source
        assert any(map(difference.covers, cells_of(function)))
    assert not all(why_left_out(function, cell) for cell in cells_of(function))


def test_a_packed_type_is_a_uint():
    assert cell_of("unpack_u8u32", [read_type("uint8_t4_packed")]) == ("uint", "scalar")
