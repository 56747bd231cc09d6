"""What the scalarizer is told about the operands of an intrinsic."""

import pytest

from tests.support.llvm import small_llvm, without_function
from tests.support.rules import edited, findings

RULE = "intrinsic-scalarizable"
HOOKS = "llvm/lib/Target/DirectX/DirectXTargetTransformInfo.cpp"
INTRINSICS = "llvm/include/llvm/IR/IntrinsicsDirectX.td"
CODE = """\
bool DirectXTTIImpl::isTargetIntrinsicWithScalarOpAtArg(Intrinsic::ID ID, unsigned At) const {
  switch (ID) {
  case Intrinsic::dx_wave_reduce_sum:
    return At == 1;
  default:
    return false;
  }
}
bool DirectXTTIImpl::isTargetIntrinsicWithOverloadTypeAtArg(Intrinsic::ID ID, int At) const {
  switch (ID) {
  case Intrinsic::dx_firstbitlow:
  case Intrinsic::dx_firstbitshigh:
  case Intrinsic::dx_firstbituhigh:
  case Intrinsic::dx_isnan:
    return At == 0;
  default:
    return At == -1;
  }
}
"""
SUM = "int_dx_wave_reduce_sum : DefaultAttrsIntrinsic<[llvm_any_ty], [LLVMMatchType<0>"
# No function of the small tree has a lane index, so the sum is given one.
TREE = edited(small_llvm() | {HOOKS: CODE}, INTRINSICS, SUM, f"{SUM}, llvm_i32_ty")


@pytest.mark.parametrize(
    ("function", "old", "new", "words"),
    [
        ("isnan", "  case Intrinsic::dx_isnan:\n", "", "`isTargetIntrinsicWithOverloadTypeAtArg`"),
        ("WaveActiveSum", "  case Intrinsic::dx_wave_reduce_sum:\n", "", "stays a scalar"),
        ("WaveActiveSum", "At == 1", "At == 0", "Operand 1 of"),
    ],
)
def test_an_operand_that_it_is_not_told_of_is_one_warning(function, old, new, words):
    head = edited(TREE, HOOKS, old, new)
    for base in (TREE, without_function(TREE, function)):
        (found,) = findings(base, head, RULE)
        assert (found.severity, found.functions) == ("warning", (function,))
        assert words in found.message
        assert findings(base, head, RULE, diff_only=True) == []
    assert findings(head, head | {HOOKS: f"// Hooks.\n{head[HOOKS]}"}, RULE) == []


@pytest.mark.parametrize("function", ["isnan", "WaveActiveSum", "ddx_coarse", "any"])
def test_one_that_is_listed_or_needs_no_entry_draws_nothing(function):
    assert findings(without_function(TREE, function), TREE, RULE) == []


def test_a_condition_that_we_do_not_read_draws_nothing():
    assert findings(TREE, edited(TREE, HOOKS, "At == 1", "At > 0"), RULE) == []
