import pytest

from tests.support.dxil import DXIL, added_with, record, with_text
from tests.support.llvm import small_llvm
from tests.support.rules import findings, fixed

SMALL = small_llvm()
RULE = "dxil-op-selector"
FIRST = "    IntrinSelect<int_dx_wave_reduce_sum,"


def with_max(kind, sign="SignedOpKind_Signed", intrinsic="max", files=SMALL):
    arguments = f"IntrinArgIndex<0>, IntrinArgI8<{kind}>, IntrinArgI8<{sign}>"
    selector = f"    IntrinSelect<int_dx_wave_reduce_{intrinsic}, [{arguments}]>,\n"
    return with_text(files, FIRST, selector + FIRST)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("WaveActiveOp", "SignedOpKind_Unsigned", "SignedOpKind_Signed"),
        ("WaveActiveOp", "SignedOpKind_Signed", "SignedOpKind_Unsigned"),
        ("WaveActiveOp", "WaveOpKind_Sum", "2"),
        ("Unpack4x8", "UnpackMode_Signed", "UnpackMode_Unsigned"),
    ],
)
def test_a_wrong_constant_is_replaced_by_the_name_of_the_right_one(name, old, new):
    base, head = added_with(SMALL, name, old, new)
    (found,) = findings(base, head, "dxil-*")
    assert found.rule == RULE
    assert fixed(head, [found]) == SMALL


def test_a_constant_with_no_name_here_is_given_as_a_number():
    head = with_max("WaveOpKind_Sum")
    (found,) = findings(SMALL, head, RULE)
    assert "`WaveActiveMax` with `WaveOpKind::Max` (3), not 0" in found.message
    assert fixed(head, [found]) == with_max(3)


def test_a_wrong_defvar_is_mended_where_it_is():
    def defined_as(value):
        old = "defvar WaveOpKind_Sum"
        files = with_text(SMALL, old, f"defvar WaveOpKind_Max = {value};\n{old}")
        return with_max("WaveOpKind_Max", files=files)

    (found,) = findings(SMALL, defined_as(2), RULE)
    assert fixed(defined_as(2), [found]) == defined_as(3)
    assert len(findings(defined_as(3), defined_as(2), RULE)) == 1


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (", IntrinArgI8<SignedOpKind_Signed>", "", "passes 2"),
        ("IntrinArgI8<WaveOpKind_Sum>", "IntrinArgI32<WaveOpKind_Sum>", "an `i32` constant"),
        (
            ",\n                 [IntrinArgIndex<0>",
            ">, IntrinSelect<int_x, [IntrinArgIndex<0>",
            "1",
        ),
    ],
)
def test_arguments_that_do_not_fit_the_op(old, new, words):
    (found,) = findings(*added_with(SMALL, "WaveActiveOp", old, new), RULE)
    assert words in found.message


def test_a_diff_alone_knows_the_constants_by_their_names():
    base, head = added_with(SMALL, "Unpack4x8", "UnpackMode_Signed", "UnpackMode_Unsigned")
    assert len(findings(base, head, RULE, diff_only=True)) == 1
    assert findings(base, SMALL, RULE, diff_only=True) == []


@pytest.mark.parametrize(
    "head", [with_max(3), with_max(3, 1, "umax"), with_max(0, intrinsic="novel")]
)
def test_right_constants_and_unknown_functions_draw_nothing(head):
    assert findings(SMALL, head, RULE) == []


def test_a_new_selector_does_not_draw_a_wrong_old_one():
    base = SMALL | {DXIL: SMALL[DXIL].replace("I8<WaveOpKind_Sum>", "I8<1>")}
    assert findings(base, with_max(3, files=base), RULE) == []


def test_an_intrinsic_in_the_record_of_another_op():
    (found,) = findings(SMALL, with_max(1, intrinsic="or"), "dxil-*")
    assert (found.rule, found.severity) == (RULE, "warning")
    assert "`WaveActiveBitOr` to `WaveActiveBit` (120), not to `WaveActiveOp`" in found.message


def test_an_intrinsic_may_be_named_after_its_op_and_not_the_function_of_that_name():
    text = record("Barrier", 80, "barrier", intrinsics="[IntrinSelect<int_dx_barrier>]")
    assert findings(SMALL, SMALL | {DXIL: SMALL[DXIL] + text}, RULE) == []


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("IntrinArgIndex<0>", "IntrinArgIndex<1>", "`IntrinArgIndex<1>` is out of range"),
        ("IntrinArgIndex<0>", "IntrinArgI32<0>", "leaves out `IntrinArgIndex<0>`"),
    ],
)
def test_each_operand_is_passed_once(old, new, words):
    (found,) = findings(*added_with(SMALL, "Unpack4x8", old, new), RULE)
    assert words in found.message
    assert found.functions == ("unpack_s8s16",)


def test_the_signed_intrinsic_in_the_unsigned_op():
    (found,) = findings(*added_with(SMALL, "FirstbitHi", "firstbituhigh", "firstbitshigh"), RULE)
    assert "`FirstbitHi` (33) is for unsigned operands" in found.message
