"""A size that is absent, or written twice."""

import pytest

from tests.support.front_end import ALIAS, declaring, record
from tests.support.llvm import small_llvm
from tests.support.overloads import COMPAT, MATRICES, with_and, with_declarations, with_matrices
from tests.support.rules import findings, fixed

RULE = "overload-sizes"


def reversing(*sizes):
    return declaring("".join(f"{ALIAS}uint{n} reversebits(uint{n} X);\n" for n in sizes))


def test_a_size_twice_and_another_absent_is_one_mistake():
    (found,) = findings(small_llvm(), reversing(2, 2, 4), RULE)
    assert found.message == (
        "`reversebits(uint2)` is declared twice, and `reversebits(uint3)` not at all."
    )
    assert fixed(reversing(2, 2, 4), [found]) == reversing(2, 3, 4)


def test_a_size_twice_with_none_absent():
    (found,) = findings(small_llvm(), reversing(2, 3, 3, 4), RULE)
    assert (found.message.endswith("twice. Remove one."), found.suggestion) == (True, None)


@pytest.mark.parametrize(
    ("sizes", "words"),
    [
        ([each for each in MATRICES if each != "3x2"], "`and(bool3x2, bool3x2)`, though"),
        (["2x2"], "`and(bool1x2, bool1x2)`, or the sizes 1x3, 1x4, 2x1, 2x3"),
    ],
)
def test_absent_matrix_sizes_are_named(sizes, words):
    (found,) = findings(with_and(), with_matrices(sizes), RULE)
    assert words in found.message
    assert findings(with_and(), with_matrices(sizes), RULE, diff_only=True) == []


@pytest.mark.parametrize(("sizes", "words"), [("[2, 2, 4]", "twice"), ("[2, 4]", "`cos(half3)`")])
def test_a_record_draws_one_finding_for_all_its_types(sizes, words):
    text = record("cos", "VaryingTypes = [HalfTy, FloatTy]", f"VaryingVecSizes = {sizes}")
    (found,) = findings(small_llvm(), declaring(text), RULE)
    assert words in found.message


@pytest.mark.parametrize(
    "text",
    [
        f"{ALIAS}float3 cross(float3, float3);",
        f"{ALIAS}uint2 AddUint64(uint2, uint2);\n{ALIAS}uint4 AddUint64(uint4, uint4);",
        "float cos(float);\nfloat cos(float X) { return sin(X + 1.57); }",
        f"#ifdef __DIRECTX__\n{ALIAS}float cos(float);\n#else\n{ALIAS}float cos(float);\n#endif",
        f"{ALIAS}float2 NotInDxc(float2);",
    ],
)
def test_a_look_alike_draws_nothing(text):
    assert findings(small_llvm(), declaring(text), RULE) == []


def test_an_older_gap_is_not_this_changes():
    base = reversing(2, 4)
    head = with_declarations(base, f"{ALIAS}uint reversebits(uint X);")
    assert findings(base, head, RULE) == []


def test_a_macro_that_repeats_a_size_is_one_finding_on_its_line():
    def header(*sizes):
        lines = (f"constexpr float{n} fn(double{n} X) {{ return fn((float{n})X); }}" for n in sizes)
        macro = " \\\n".join(["#define WIDE(fn)", *lines])
        return small_llvm() | {COMPAT: f"{macro}\nWIDE(sin)\nWIDE(degrees)\n"}

    (found,) = findings(header(2, 3, 4), header(2, 2, 4), RULE)
    assert (found.line, set(found.functions)) == (3, {"sin", "degrees"})
