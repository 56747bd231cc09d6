"""Which op a record is, and where it goes."""

import pytest

from tests.support.dxil import DXIL, added_with, record, record_in, with_text
from tests.support.llvm import small_llvm
from tests.support.rules import findings, fixed

SMALL = small_llvm()


def before(name, text):
    return with_text(SMALL, f"def {name} ", f"{text}def {name} ")


@pytest.mark.parametrize("diff_only", [False, True])
@pytest.mark.parametrize(
    ("name", "old", "new", "meaning"),
    [
        ("FirstbitLo", "<32", "<33", "33 is `FirstbitHi`"),
        ("Countbits", "<31", "<30", "30 is `Bfrev`"),
        ("Sin", "<13", "<12", "12 is `Cos`"),
        ("Discard", "<82", "<230", "230 is reserved"),
        ("Discard", "<82", "<8200", "no op has 8200"),
        ("Discard", "<82", "<-1", "no op has 4294967295"),
    ],
)
def test_a_wrong_number_is_one_finding(name, old, new, meaning, diff_only):
    base, head = added_with(SMALL, name, old, new)
    (found,) = findings(base, head, "dxil-*", diff_only=diff_only)
    assert (found.rule, found.severity) == ("dxil-op-opcode", "error")
    assert meaning in found.message
    assert fixed(head, [found]) == SMALL


def test_the_intrinsic_tells_the_op_when_name_and_number_are_wrong():
    base, head = added_with(SMALL, "FirstbitLo", "FirstbitLo : DXILOp<32", "FBL : DXILOp<30")
    found = findings(base, head, "dxil-*")
    assert [each.rule for each in found] == ["dxil-op-name", "dxil-op-opcode"]
    assert fixed(head, found) == SMALL


def test_the_name_of_another_op_is_only_a_wrong_name():
    base, head = added_with(SMALL, "Sin", "def Sin", "def Cos")
    assert [each.rule for each in findings(base, head, "dxil-*")] == ["dxil-op-name"]


def test_where_two_ops_fit_it_names_both_and_suggests_neither():
    base, head = added_with(SMALL, "FirstbitHi", "FirstbitHi : DXILOp<33", "FBH : DXILOp<60")
    other = record_in(SMALL, "FirstbitSHi")
    (found,) = findings(with_text(base, other, ""), with_text(head, other, ""), "dxil-*")
    assert "`FirstbitHi` (33) or `FirstbitSHi` (34)" in found.message
    assert found.suggestion is None


def test_a_second_record_of_an_op_is_sent_to_the_first():
    head = before("WaveActiveOp", record("WaveActiveMax", 119, "waveActiveOp"))
    (found,) = findings(SMALL, head, "dxil-*")
    assert "which `WaveActiveOp` has" in found.message
    assert head[DXIL].split("\n")[found.line - 1].startswith("def WaveActiveMax")


@pytest.mark.parametrize("following", ["Discard", "Unpack4x8"])
def test_a_second_record_with_the_same_name_is_no_edit_of_the_first(following):
    head = before(following, record("WaveActiveOp", 119, "waveActiveOp"))
    (found,) = findings(SMALL, head, "dxil-*")
    assert "which another record of that name has" in found.message
    assert head[DXIL].split("\n")[found.line].startswith("  let stages")


def test_a_right_number_that_an_old_record_holds_by_mistake():
    head = with_text(SMALL, "<111,", "<110,")
    text = record("WaveIsFirstLane", 110, "waveIsFirstLane", result="Int1Ty")
    added = with_text(head, "def WaveGetLaneIndex", f"{text}def WaveGetLaneIndex")
    (found,) = findings(head, added, "dxil-*")
    assert [each.symbol for each in found.related] == ["WaveGetLaneIndex"]


@pytest.mark.parametrize(
    ("opcode", "op_class", "severity"),
    [(400, "unary", "nit"), (400, "discard", "nit"), (230, "novel", "error")],
)
def test_an_op_that_dxc_does_not_have(opcode, op_class, severity):
    head = SMALL | {DXIL: SMALL[DXIL] + record("Novel", opcode, op_class, result="VoidTy")}
    found = findings(SMALL, head, "dxil-*")
    assert [(each.rule, each.severity) for each in found] == [("dxil-op-opcode", severity)]


@pytest.mark.parametrize("opcode", ["0x80000021", "-2147483615"])
def test_an_experimental_opcode_in_either_spelling(opcode):
    text = record(
        "DebugBreak", opcode, "debugBreak", result="VoidTy", stages="[Stages<DXIL1_10, [pixel]>]"
    )
    found = findings(SMALL, SMALL | {DXIL: SMALL[DXIL] + text}, "dxil-*")
    assert {each.rule for each in found} == {"dxil-op-stages", "dxil-op-attributes"}


FIRST_LANE = record("WaveIsFirstLane", 110, "waveIsFirstLane", result="Int1Ty")


@pytest.mark.parametrize("following", ["IsNaN", "Discard", "WaveActiveOp"])
def test_a_misplaced_record_alone_is_blamed(following):
    (found,) = findings(SMALL, before(following, FIRST_LANE), "dxil-opcode-order")
    assert "`WaveIsFirstLane` (110) goes after `DerivCoarseX` (83)" in found.message


def test_old_disorder_beside_a_new_record_is_left_alone():
    stray = record_in(SMALL, "Unpack4x8")
    base = with_text(with_text(SMALL, stray, ""), "def WaveGetLaneI", f"{stray}\ndef WaveGetLaneI")
    for following in ("def Unpack4x8", "def WaveGetLaneIndex"):
        head = with_text(base, following, FIRST_LANE + following)
        assert findings(base, head, "dxil-opcode-order") == []
