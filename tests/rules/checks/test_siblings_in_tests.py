"""Tests that call a sibling in place of their function."""

import pytest

from hlsl_check.model import Severity
from tests.support.checks import DIRECTX, TREE, drawn, with_ir_test
from tests.support.llvm import without_function
from tests.support.llvm_tests import sema_test
from tests.support.rules import findings

RULE = "sibling-in-test"
SEMA_TEST = "clang/test/SemaHLSL/BuiltIns/isnan-errors.hlsl"


@pytest.mark.parametrize(
    "head",
    [
        TREE | {SEMA_TEST: sema_test("__builtin_hlsl_any")},
        TREE | {SEMA_TEST: sema_test("any")},
        with_ir_test(f"{DIRECTX}/isnan.ll", ("dx.any.f32(float 1.0)", "CHECK: or i1")),
    ],
)
def test_a_test_of_the_sibling_is_one_error(head):
    assert len(drawn(head, RULE)) == 1
    (found,) = findings(TREE, head, RULE, "regression")
    assert (found.rule, found.severity, found.functions) == (RULE, Severity.ERROR, ("isnan",))
    assert "`any`" in found.message


@pytest.mark.parametrize(
    ("case", "count"),
    [
        ("bool too_many_args(float p) { return any(p, p); }", 1),
        ("bool like_any(float p) { return any(p, p); }", 0),
        ("bool nested(float p) { return any(isnan(p)); }", 0),
        ("void main() { any(1.0); }", 0),
        ("bool input(float p) { return any(p); }\nbool f(float p) { return isnan(input(p)); }", 0),
        ("bool f(float p) { return isnan(p); }\nvoid entry() { f(any(1.0)); }", 0),
        ("// any(p)\nbool other(float p) { return helper(p); }", 0),
    ],
)
def test_a_case_that_is_left_from_a_copy_is_a_warning(case, count):
    head = TREE | {SEMA_TEST: f"{TREE[SEMA_TEST]}{case}\n"}
    assert [each.severity for each in findings(TREE, head, RULE)] == [Severity.WARNING] * count


def test_the_sema_case_is_not_also_called_untested():
    base, rules = without_function(TREE, "isnan"), (RULE, "untested-sema-case")
    copied = TREE | {SEMA_TEST: sema_test("__builtin_hlsl_any")}
    assert [each.rule for each in findings(base, copied, *rules)] == [RULE]
    untested = {path: text for path, text in TREE.items() if path != SEMA_TEST}
    assert [each.rule for each in findings(base, untested, *rules)] == ["untested-sema-case"]
