"""The element types that DXC has for a function, and the header lacks."""

import pytest

from tests.support.front_end import ALIAS, TABLE, declaring, record
from tests.support.llvm import small_llvm
from tests.support.rules import edited, findings

RULE = "missing-overloads"
TREE = small_llvm()
COMPAT = "clang/lib/Headers/hlsl/hlsl_compat_overloads.h"
FLOAT_COS = f"{ALIAS}float cos(float);\n{ALIAS}float2 cos(float2);"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (FLOAT_COS, "`cos` has no overload for scalars or vectors of `half`, so"),
        (record("saturate", "VaryingTypes = [HalfTy, FloatTy]"), "of `double`, so"),
        (
            record("abs", "VaryingTypes = [HalfTy, FloatTy, Int16Ty, UInt16Ty, IntTy, Int64Ty]"),
            "of `uint`, `uint64_t` or `double`, so",
        ),
        (
            record("cos", "VaryingTypes = [HalfTy, FloatTy]", "VaryingVecSizes = []"),
            "for vectors of",
        ),
        # Its index is wrong too, which is another mistake.
        (f"{ALIAS}int WaveReadLaneAt(int, int);", "`uint`"),
    ],
)
def test_a_new_function_draws_one_warning_for_all(text, words):
    (found,) = findings(TREE, declaring(text), RULE)
    assert found.severity == "warning"
    assert words in found.message
    assert findings(TREE, declaring(text), RULE, diff_only=True) == []


@pytest.mark.parametrize(
    "text",
    [
        # DXC only converts `double` and integers.
        record("cos", "VaryingTypes = [HalfTy, FloatTy]", "VaryingMatDims = []"),
        f"template <typename T>\n{ALIAS}T abs(T);",
        f"{ALIAS}bool CheckAccessFullyMapped(uint);",
        record("NonUniformResourceIndex", "VaryingTypes = [UIntTy]"),
        f"{ALIAS}float NotInDxc(float);",
        # `header-parameter-types` says which types are right.
        record("cos", "VaryingTypes = [FloatTy, DoubleTy]"),
    ],
)
def test_a_look_alike_draws_nothing(text):
    assert findings(TREE, declaring(text), RULE) == []


def test_overloads_that_macros_make_may_have_the_type():
    macro = (
        "#define HALVES(fn) half fn(half X) { return X; } \\\n  half2 fn(half2 X) { return X; }\n"
    )
    assert findings(TREE, declaring(FLOAT_COS) | {COMPAT: f"{macro}HALVES(cos)\n"}, RULE) == []
    assert findings(TREE, declaring(FLOAT_COS) | {COMPAT: f"{macro}HALVES(sin)\n"}, RULE)


def test_an_older_function_draws_only_a_nit_for_an_unsigned_type():
    def summing(types):
        return edited(TREE, TABLE, "= AllNumericTypes;", f"= [{types}];")

    base, rules = summing("IntTy, UIntTy"), (RULE, "header-unsigned-overloads")
    assert findings(base, summing("FloatTy, IntTy, UIntTy"), *rules) == []
    (found,) = findings(base, summing("IntTy, UIntTy, Int64Ty"), *rules)
    assert (found.severity, found.functions) == ("nit", ("WaveActiveSum",))
    assert "for `uint64_t`, though it has the signed" in found.message
