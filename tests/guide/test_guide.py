"""What a guide says of the small tree, and that following it leads somewhere."""

import re

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.checklist.model import Checklist
from hlsl_check.guide.ranking import next_functions
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree
from tests.support.dxil import DXIL, record_in, with_text
from tests.support.guide import guides_of, pasted
from tests.support.llvm import small_llvm, without_function
from tests.support.rules import findings

SMALL = small_llvm()
GUIDES = guides_of(SMALL)


def text_of(guide):
    return " ".join(" ".join(snippet.text for snippet in guide.snippets).split())


def test_a_finished_function_has_nothing_left():
    guide = GUIDES["firstbitlow"]
    assert (guide.tasks, guide.snippets, guide.sibling) == ((), (), None)


def test_the_record_holds_the_facts_of_dxc():
    assert GUIDES["InstanceIndex"].snippets[-1].text.strip().split("\n") == [
        "def InstanceIndex : DXILOp<142, instanceIndex> {",
        '  let Doc = "Implements the HLSL function InstanceIndex.";',
        "  let intrinsics = [IntrinSelect<int_dx_instance_index>];",
        "  let arguments = [];",
        "  let result = OverloadTy;",
        "  let overloads = [Overloads<DXIL1_3, [Int32Ty]>];",
        "  let stages = [Stages<DXIL1_3, [library, intersection, anyhit, closesthit]>];",
        "  let attributes = [Attributes<DXIL1_3, [ReadNone]>];",
        "}",
    ]


@pytest.mark.parametrize(
    "name",
    ["InstanceIndex", "WaveActiveMax", "QuadAny", "f32tof16"],
)
def test_what_is_pasted_passes_the_rules_and_does_its_steps(name):
    head = pasted(SMALL, GUIDES[name].snippets)
    assert findings(SMALL, head, "dxil-*", "intrinsic-*") == []
    (progress,) = status(Analysis(MemoryTree(head)), [name]).intrinsics
    states = {step.id: step.state for step in progress.steps}
    assert (states["dx-intrinsic"], states["dxil-op"]) == ("done", "done")
    assert guides_of(head)[name].snippets == ()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        # The back end finds the overload only through `OverloadTy`.
        ("QuadAny", "let result = OverloadTy; let overloads = [Overloads<DXIL1_7, [Int1Ty]>];"),
        # The op takes one float, but the function takes vectors.
        ("f32tof16", "[LLVMScalarOrSameVectorWidth<0, llvm_i32_ty>], [llvm_anyfloat_ty],"),
        ("WaveActiveMax", "defvar WaveOpKind_Max = 3;"),
        ("WaveActiveMax", "IntrinSelect<int_dx_wave_reduce_umax, [IntrinArgIndex<0>,"),
        ("WaveActiveMax", "[IntrConvergent, IntrNoMem, IntrTriviallyScalarizable]"),
        ("IgnoreHit", ": Intrinsic<[], [], [IntrNoReturn]>;"),
        ("msad4", "def Msad : DXILOp<50, tertiary>"),
    ],
)
def test_a_snippet_holds(name, expected):
    assert expected in text_of(GUIDES[name])


def test_an_op_that_reads_an_element_is_not_scalarizable():
    assert "Scalarizable" not in text_of(GUIDES["EvaluateAttributeCentroid"])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("GetRenderTargetSamplePosition", "the struct `SamplePos`"),
        ("WaveMatch", "the struct `fouri32`"),
        ("CallShader", "the user's struct"),
        ("QuadAny", "the class `quadVote`"),
        ("DebugBreak", "experimental"),
    ],
)
def test_it_says_what_the_tree_lacks(name, words):
    assert any(words in each for each in GUIDES[name].obstacles)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("InstanceIndex", "shader model 6.3"),
        ("InstanceIndex", "library, intersection, anyhit, closesthit"),
        ("WaveActiveMax", "`case Intrinsic::dx_wave_reduce_umax:` to `checkWaveOps`"),
        ("sincos", "`Cos` (no record yet), `Sin` (from `llvm.sin`)"),
        ("ObjectToWorld", "`row` and `col`"),
    ],
)
def test_a_note_says(name, words):
    assert any(words in each for each in GUIDES[name].notes)


def test_it_passes_on_what_the_issue_names_for_spirv():
    issue = Checklist("InstanceIndex", spirv_name="InstanceId")
    notes = guides_of(SMALL, [issue])["InstanceIndex"].notes
    assert "For SPIR-V, its issue names `InstanceId`." in notes


def test_a_record_that_holds_the_number_by_mistake_is_in_the_way():
    guide = guides_of(with_text(SMALL, "<111,", "<110,"))["WaveIsFirstLane"]
    assert any("`WaveGetLaneIndex` has the opcode 110" in each for each in guide.obstacles)


def test_a_record_for_work_under_way_uses_the_intrinsic_that_is_there():
    guide = guides_of(with_text(SMALL, record_in(SMALL, "Discard"), ""))["clip"]
    assert [snippet.path for snippet in guide.snippets] == [DXIL]
    assert "IntrinSelect<int_dx_discard>" in text_of(guide)


def test_a_record_that_is_wrong_is_to_be_mended_and_not_written_again():
    guide = guides_of(with_text(SMALL, "<32, unaryBits>", "<32, unary>"))["firstbitlow"]
    assert ([task.state for task in guide.tasks], guide.snippets) == (["wrong"], ())


def test_a_half_written_file_gets_no_snippet():
    guide = guides_of(SMALL | {DXIL: f"{SMALL[DXIL]}def Cos : DXILOp<12,"})["InstanceIndex"]
    assert guide.snippets == ()


def test_the_sibling_shares_the_op_and_is_cited_by_its_lines():
    guide = GUIDES["WaveActiveMax"]
    assert guide.sibling.name == "WaveActiveSum"
    examples = [each for task in guide.tasks for each in task.examples]
    assert len(examples) == 12
    for each in examples:
        assert re.search("sum|WaveActiveOp", SMALL[each.path].split("\n")[each.line - 1], re.I)


def test_the_ranking_puts_little_work_and_a_close_sibling_first():
    files = without_function(SMALL, "firstbitlow")
    files = with_text(files, record_in(SMALL, "Discard"), "")
    order = [guide.name for guide in next_functions(guides_of(files).values())]
    assert order[0] == "clip"
    assert order.index("WaveActiveMax") < order.index("TraceRay")
    assert "WaveActiveSum" not in order
