import pytest

from tests.support.llvm import small_llvm
from tests.support.rules import findings, fixed

SMALL = small_llvm()
RULE = "dxil-test-call"
PATH = "llvm/test/CodeGen/DirectX/lowest.ll"
RIGHT = "CHECK: call i32 @dx.op.unaryBits.i32(i32 32, i32 %x)"


def with_test(*checks, intrinsic="dx.firstbitlow"):
    lines = "".join(f"  ; {check}\n" for check in checks)
    body = f"{lines}  %r = call i32 @llvm.{intrinsic}.i32(i32 %x)\n  ret i32 %r\n"
    return SMALL | {PATH: f"; RUN: opt %s | FileCheck %s\ndefine i32 @f(i32 %x) {{\n{body}}}\n"}


@pytest.mark.parametrize(
    ("old", "new"), [("unaryBits", "unary"), ("i32 32", "i32 13"), ("i32 32", "i32 33")]
)
def test_a_repeated_mistake_is_one_finding_that_mends_every_line(old, new):
    head = with_test(*[RIGHT.replace(old, new)] * 3)
    (found,) = findings(SMALL, head, RULE)
    assert fixed(head, [found]) == with_test(*[RIGHT] * 3)


@pytest.mark.parametrize(
    ("result", "is_mended"),
    [("%dx.types.splitdouble", True), ("{{.*}}", True), ("<2 x i32>", False), ("i64", False)],
)
def test_no_suggestion_keeps_a_plain_result_where_the_op_returns_a_struct(result, is_mended):
    check = f"CHECK: call {result} @dx.op.splitDouble.f64(i32 101, double %x)"
    (found,) = findings(SMALL, with_test(check, intrinsic="dx.splitdouble"), RULE)
    assert bool(found.suggestion) == is_mended
    assert found.message.endswith("must also return a struct.") != is_mended


@pytest.mark.parametrize("diff_only", [False, True])
def test_without_a_known_intrinsic_it_does_not_guess_which_half_is_wrong(diff_only):
    head = with_test(RIGHT.replace("unaryBits", "unary"), intrinsic="dx.novel")
    (found,) = findings(SMALL, head, RULE, diff_only=diff_only)
    assert "opcode 32 is `dx.op.unaryBits`" in found.message
    assert found.suggestion is None


@pytest.mark.parametrize(
    "check",
    [
        RIGHT,
        "CHECK: call i32 @dx.op.unary{{.*}}.i32(i32 32, i32 %x)",
        "CHECK: call i32 @dx.op.[[CLASS]].i32(i32 32, i32 %x)",
        "CHECK: call i32 @dx.op.unaryBits.i32(i32 [[#OP]], i32 %x)",
        "CHECK: call i32 @dx.op.unaryBits.i32(i32 3{{[0-9]}}, i32 %x)",
        "CHECK: call i32 @dx.op.novel.i32(i32 400, i32 %x)",
        "CHECK-NOT: call i32 @dx.op.unary.i32(i32 32, i32 %x)",
        "Before: call i32 @dx.op.unary.i32(i32 32, i32 %x)",
        "OLD: call i32 @dx.op.unary.i32(i32 32, i32 %x)",
        "This was once @dx.op.unary.i32(i32 32, i32 %x)",
    ],
)
def test_look_alikes_draw_nothing(check):
    assert findings(SMALL, with_test(check), RULE) == []


@pytest.mark.parametrize("stale", ["lowestBit.i32(i32 118", "waveReadLaneFirst.i32(i32 118"])
def test_the_intrinsic_says_which_op_is_meant_and_never_a_stale_number(stale):
    head = with_test(RIGHT.replace("unaryBits.i32(i32 32", stale))
    (found,) = findings(SMALL, head, RULE)
    assert RIGHT in found.suggestion.text
    # A diff alone does not show that the intrinsic leads to no other op.
    assert not any(each.suggestion for each in findings(SMALL, head, RULE, diff_only=True))


def test_an_intrinsic_that_is_not_simply_mapped_may_lead_to_any_op():
    assert findings(SMALL, with_test(RIGHT.replace(" 32", " 31"), intrinsic="ctpop"), RULE) == []


def test_only_changed_lines_count():
    wrong = RIGHT.replace("unaryBits", "unary")
    assert findings(with_test(wrong), with_test(wrong, RIGHT), RULE) == []
