"""A function moves from a builtin to the header, as `cross`, `step` and `lerp` did."""

import pytest

from hlsl_check.review import review
from hlsl_check.source.tree import MemoryTree
from tests.support.front_end import BUILTINS, TABLE
from tests.support.llvm import change_between, edited, small_llvm, without_function

LLVM = small_llvm()
RECORD = 'HLSLOneArgBuiltin<"any", "__builtin_hlsl_any"> {'
IN_HEADER = 'HLSLOneArgInlineBuiltin<"any"> {\n  let Body = "return p0.x || p0.y;";'
# `clip` would go on using the intrinsics of `any`.
BASE = without_function(LLVM, "clip")
MOVED = edited(BASE, "HLSLIntrinsics.td", RECORD, IN_HEADER)
CLEARED = without_function(BASE, "any")


def moved_keeping(*parts):
    kept = ("CodeGenHLSL/builtins/any", TABLE, *parts)
    return CLEARED | {path: MOVED[path] for path in MOVED if any(part in path for part in kept)}


def reviewed(head, base=BASE):
    return review(change_between(base, head, "[HLSL] Move `any` to the header"), MemoryTree(head))


@pytest.mark.parametrize("kept", [(), ("SPIRV",), ("IntrinsicsSPIRV.td",), ("any-errors",)])
def test_a_move_is_no_regression_and_may_keep_its_spirv_intrinsic(kept):
    result = reviewed(moved_keeping(*kept))
    assert (result.findings, result.removed) == ((), ())
    assert [each.name for each in result.intrinsics] == ["any"]


def test_all_that_is_left_draws_one_warning():
    (found,) = reviewed(MOVED).findings
    assert (found.rule, found.severity) == ("left-behind", "warning")
    assert (found.path, found.functions) == (BUILTINS, ("any",))
    assert "no longer uses `__builtin_hlsl_any` and `int_dx_any`" in found.message
    assert {each.symbol for each in found.related} >= {"int_dx_any", "dx_any", "Any"}


@pytest.mark.parametrize("kept", ["SemaHLSL.cpp", "IntrinsicsDirectX.td", "Expansion.cpp"])
def test_one_link_that_is_left_is_found(kept):
    (found,) = reviewed(moved_keeping(kept)).findings
    assert found.rule == "left-behind"
    assert found.path.endswith(kept)


def test_what_another_function_uses_is_not_left_behind():
    (found,) = reviewed(edited(LLVM, "HLSLIntrinsics.td", RECORD, IN_HEADER), LLVM).findings
    assert "`__builtin_hlsl_any`, and no other" in found.message
