"""The rules that hold one field of a record against DXC."""

import pytest

from tests.support.dxil import DXIL, added_with, record, record_in, with_text
from tests.support.llvm import small_llvm
from tests.support.rules import assert_suggestions_work, findings, fixed

SMALL = small_llvm()
READ_NONE = "  let attributes = [Attributes<DXIL1_0, [ReadNone]>];\n"
FLOATS = "  let overloads = [Overloads<DXIL1_0, [HalfTy, FloatTy]>];\n"
RAY_STAGES = "[Stages<DXIL1_3, [library, intersection, anyhit, closesthit]>]"


def verdicts(base, head, **options):
    return [(each.rule, each.severity) for each in findings(base, head, "dxil-op-*", **options)]


def appended(text):
    return SMALL | {DXIL: f"{SMALL[DXIL]}\n{text}"}


def instance_index(**fields):
    right = {
        "result": "OverloadTy",
        "overloads": "[Overloads<DXIL1_3, [Int32Ty]>]",
        "stages": RAY_STAGES,
        "attributes": "[Attributes<DXIL1_3, [ReadNone]>]",
    }
    return record("InstanceIndex", 142, "instanceIndex", **right | fields)


def test_the_letter_case_of_a_name_does_not_count():
    assert findings(*added_with(SMALL, "FirstbitLo", "FirstbitLo", "FirstBitLo"), "dxil-*") == []


def test_an_early_half_needs_an_expansion():
    base, head = added_with(SMALL, "IsNaN")
    assert findings(base, head, "dxil-op-version") == []
    path = "llvm/lib/Target/DirectX/DXILIntrinsicExpansion.cpp"
    unexpanded = {path: SMALL[path].replace("dx_isnan", "dx_other")}
    (found,) = findings(base | unexpanded, head | unexpanded, "dxil-op-version")
    assert "on `HalfTy` only from shader model 6.9" in found.message


@pytest.mark.parametrize("diff_only", [False, True])
@pytest.mark.parametrize(
    ("name", "old", "new", "rule", "severity"),
    [
        ("FirstbitLo", "FirstbitLo", "FBL", "dxil-op-name", "warning"),
        ("FirstbitLo", "FirstbitLo", "FirstBitLow", "dxil-op-name", "nit"),
        ("Discard", "Discard", "Clip", "dxil-op-name", "nit"),
        ("FirstbitLo", "unaryBits", "unary", "dxil-op-class", "error"),
        ("Countbits", "unaryBits", "discard", "dxil-op-class", "error"),
        ("IsNaN", "Int1Ty", "OverloadTy", "dxil-op-result", "error"),
        ("Sin", "= OverloadTy", "= FloatTy", "dxil-op-result", "error"),
        ("Discard", "  let result = VoidTy;\n", "", "dxil-op-result", "error"),
        ("Discard", "[Int1Ty]", "[Int32Ty]", "dxil-op-arguments", "error"),
        ("Discard", "  let arguments = [Int1Ty];\n", "", "dxil-op-arguments", "error"),
        ("Sin", "[OverloadTy]", "!listsplat(OverloadTy, 2)", "dxil-op-arguments", "error"),
        ("Unpack4x8", "[Int8Ty, Int32Ty]", "[Int32Ty]", "dxil-op-arguments", "error"),
        ("Sin", "HalfTy", "DoubleTy", "dxil-op-overloads", "error"),
        ("Sin", FLOATS, "", "dxil-op-overloads", "error"),
        ("Discard", "  let stages", f"{FLOATS}  let stages", "dxil-op-overloads", "error"),
        ("Discard", "pixel]", "all_stages]", "dxil-op-stages", "error"),
        ("Discard", "pixel]", "pixel, vertex]", "dxil-op-stages", "error"),
        ("Sin", "  let stages = [Stages<DXIL1_0, [all_stages]>];\n", "", "dxil-op-stages", "error"),
        ("Unpack4x8", "Stages<DXIL1_6", "Stages<DXIL1_0", "dxil-op-version", "error"),
        ("Unpack4x8", "Overloads<DXIL1_6", "Overloads<DXIL1_5", "dxil-op-version", "error"),
        ("WaveGetLaneIndex", "ReadOnly", "ReadNone", "dxil-op-attributes", "error"),
        ("Discard", ">];\n}", f">];\n{READ_NONE}}}", "dxil-op-attributes", "error"),
        ("Sin", "ReadNone", "ReadNone, NoReturn", "dxil-op-attributes", "error"),
        ("Sin", "ReadNone", "ReadOnly", "dxil-op-attributes", "nit"),
        ("Sin", READ_NONE, "", "dxil-op-attributes", "nit"),
    ],
)
def test_one_mistake_is_one_finding_that_restores_the_record(
    name, old, new, rule, severity, diff_only
):
    base, head = added_with(SMALL, name, old, new)
    found = findings(base, head, "dxil-*", diff_only=diff_only)
    assert [(each.rule, each.severity) for each in found] == [(rule, severity)]
    assert fixed(head, found) == SMALL


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("all_stages", "pixel", "dxil-op-stages"),
        ("Stages<DXIL1_0", "Stages<DXIL1_2", "dxil-op-version"),
    ],
)
def test_supporting_less_is_a_nit(old, new, rule):
    assert verdicts(*added_with(SMALL, "Sin", old, new)) == [(rule, "nit")]


@pytest.mark.parametrize(
    "text",
    [
        instance_index(),
        instance_index(result="Int32Ty"),
        instance_index(attributes="[Attributes<DXIL1_0, [ReadNone, IsWave]>]"),
        instance_index(stages=f"{RAY_STAGES[:-1]}, Stages<DXIL1_8, [removed]>]"),
        record(
            "Dot2",
            54,
            "dot2",
            arguments="!listsplat(OverloadTy, 4)",
            result="OverloadTy",
            overloads="[Overloads<DXIL1_0, [FloatTy, HalfTy]>]",
            attributes="[Attributes<DXIL1_0, [ReadNone]>]",
        ),
        record(
            "BufferLoad",
            68,
            "bufferLoad",
            arguments="[HandleTy, Int32Ty, Int32Ty]",
            result="OverloadTy",
            overloads="[Overloads<DXIL1_0, [ResRetHalfTy, ResRetFloatTy, ResRetInt16Ty,"
            " ResRetInt32Ty]>]",
            attributes="[Attributes<DXIL1_0, [ReadOnly]>]",
        ),
        "def FourWordsTy : DXILOpParamType;\n"
        + record(
            "WaveActiveBallot", 116, "waveActiveBallot", arguments="[Int1Ty]", result="FourWordsTy"
        ),
        "/*\n" + instance_index(result="FloatTy") + "*/\n",
    ],
)
def test_equal_spellings_draw_nothing(text):
    assert verdicts(SMALL, appended(text)) == []


@pytest.mark.parametrize("result", ["OverloadTy", "Int32Ty"])
def test_a_single_overload_must_be_listed_and_used(result):
    head = appended(instance_index(overloads=None, result=result))
    assert verdicts(SMALL, head) == [("dxil-op-overloads", "error")]
    assert assert_suggestions_work(SMALL, head, "dxil-op-*") == appended(instance_index())


def test_two_mistakes_on_one_line_share_a_suggestion():
    head = appended(instance_index(stages="[Stages<DXIL1_0, [all_stages]>]"))
    stages, version = findings(SMALL, head, "dxil-op-*")
    assert stages.suggestion == version.suggestion
    assert stages.suggestion.text == f"  let stages = {RAY_STAGES};"


def test_a_type_that_the_tree_lacks_is_named_but_not_suggested():
    text = record(
        "WaveActiveBallot", 116, "waveActiveBallot", arguments="[Int1Ty]", result="VoidTy"
    )
    (found,) = findings(SMALL, appended(text), "dxil-op-*")
    assert "has to define `Fouri32s`" in found.message
    assert found.suggestion is None


@pytest.mark.parametrize(("version", "expected"), [(0, [("dxil-op-version", "warning")]), (6, [])])
def test_an_overload_that_came_later_needs_an_entry_of_its_own(version, expected):
    entries = ["Overloads<DXIL1_0, [Int32Ty]>"] * bool(version)
    text = record(
        "AtomicBinOp",
        78,
        "atomicBinOp",
        arguments="[HandleTy, Int32Ty, Int32Ty, Int32Ty, Int32Ty, OverloadTy]",
        result="OverloadTy",
        overloads=f"[{', '.join([*entries, f'Overloads<DXIL1_{version}, [Int32Ty, Int64Ty]>'])}]",
    )
    assert verdicts(SMALL, appended(text)) == expected


def test_a_name_that_code_refers_to_is_not_changed_alone():
    base, head = added_with(SMALL, "Countbits", "Countbits", "CBits")
    lowering = "llvm/lib/Target/DirectX/DXILOpLowering.cpp"
    head[lowering] = head[lowering].replace("OpCode::Countbits", "OpCode::CBits")
    (found,) = findings(base, head, "dxil-op-name")
    assert found.suggestion is None
    assert [each.path for each in found.related] == [lowering]


FAULTY = with_text(
    SMALL,
    record_in(SMALL, "Sin"),
    record_in(SMALL, "Sin").replace("Sin :", "Sine :").replace(FLOATS, ""),
)


@pytest.mark.parametrize("diff_only", [False, True])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("IntrinSelect<int_sin>", "IntrinSelect<int_sin>, IntrinSelect<int_dx_sine>"),
        ("def Sine : DXILOp<13, unary>", "def Sine :\n    DXILOp<13, unary>"),
        ('"Sine."', '"The sine."'),
    ],
)
def test_an_edit_does_not_draw_the_old_faults_of_a_record(old, new, diff_only):
    assert verdicts(FAULTY, with_text(FAULTY, old, new), diff_only=diff_only) == []


def test_moving_a_record_draws_only_its_new_place():
    text = record_in(FAULTY, "Sine")
    head = with_text(FAULTY, text, "")
    head[DXIL] += f"\n{text}"
    assert [each.rule for each in findings(FAULTY, head, "dxil-*")] == ["dxil-opcode-order"]


def test_dropping_a_field_from_an_old_record_is_caught():
    text = record_in(SMALL, "Sin")
    head = with_text(SMALL, text, text.replace(FLOATS, ""))
    assert verdicts(SMALL, head) == [("dxil-op-overloads", "error")]


def test_a_diff_alone_checks_the_part_of_a_record_that_it_shows():
    head = with_text(SMALL, "<13, unary>", "<13, binary>")
    # The next hunk ends another record, whose fields are not this one's.
    head = with_text(head, "  let result = VoidTy;\n", "  let result = VoidTy; // none\n")
    assert verdicts(SMALL, head, diff_only=True) == [("dxil-op-class", "error")]


@pytest.mark.parametrize(
    ("arguments", "rules"),
    [
        ('unary, int_cos, "", [llvm_halforfloat_ty, LLVMMatchType<0>]', []),
        ('unary, int_cos, ""', []),
        ('binary, int_cos, ""', ["dxil-op-class"]),
        ('unary, int_cos, "", [llvm_i1_ty, llvm_halforfloat_ty]', ["dxil-op-result"]),
        ('unary, int_cos, "", [llvm_halforfloat_ty]', ["dxil-op-arguments"]),
        ('unary, int_cos, "", [llvm_anyfloat_ty, LLVMMatchType<0>]', ["dxil-op-overloads"]),
    ],
)
def test_the_syntax_of_llvm_19(arguments, rules):
    head = appended(f"def Cos : DXILOpMapping<12, {arguments}>;\n")
    assert [rule for rule, _ in verdicts(SMALL, head)] == rules


@pytest.mark.parametrize("diff_only", [False, True])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("}\n", ""),
        ("FloatTy;", "FloatTy"),
        ("142", "TODO"),
        (", instanceIndex", ""),
        ("[Int32Ty]>]", "[Int32Ty"),
    ],
)
def test_a_half_written_record_is_left_to_tablegen(old, new, diff_only):
    text = instance_index(result="FloatTy")
    assert verdicts(SMALL, with_text(SMALL, "def Unpack4x8", f"{text}def Unpack4x8"))
    head = with_text(SMALL, "def Unpack4x8", f"{text.replace(old, new)}def Unpack4x8")
    assert verdicts(SMALL, head, diff_only=diff_only) == []
