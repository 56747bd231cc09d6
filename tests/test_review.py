"""What a change is about, what it did, and what its issue excuses."""

import pytest

from hlsl_check.change.overlay import tree_of_diff
from hlsl_check.change.relevance import may_concern_hlsl
from hlsl_check.checklist.model import Checklist, Item
from hlsl_check.model import Directives, State, StepId, Waiver
from hlsl_check.review import review
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import change_between, edited, small_llvm, without_function
from tests.support.llvm_tests import FRONT_END, UNPACKS

LLVM = small_llvm()
SELECTOR = "SPIRVInstructionSelector.cpp"
ISSUES = "https://github.com/llvm/llvm-project/issues"


def reviewed(base, head=LLVM, title="", body="", **options):
    return review(change_between(base, head, title, body), MemoryTree(head), **options)


def names(result):
    return [progress.name for progress in result.intrinsics]


def done_here(progress):
    return [step.id for step in progress.steps if step.in_change]


def checklist(name, steps=StepId, **fields):
    return Checklist(name, tuple(Item(step, (step,)) for step in steps), **fields)


def only(files, base, *parts):
    """The base, with the files whose paths hold one of those parts brought up to date."""
    return {**base, **{path: files[path] for path in files if any(part in path for part in parts)}}


@pytest.mark.parametrize("name", FRONT_END)
def test_adding_a_function_is_about_it_alone(name):
    (progress,) = reviewed(without_function(LLVM, name)).intrinsics
    assert (progress.name, progress.settled_count) == (name, 12)


def test_all_twelve_steps_are_the_changes():
    (progress,) = reviewed(without_function(LLVM, "firstbitlow")).intrinsics
    assert done_here(progress) == list(StepId)


def test_four_functions_that_share_an_op_in_one_change():
    result = reviewed(without_function(LLVM, *UNPACKS))
    assert [(each.name, each.settled_count) for each in result.intrinsics] == [
        (n, 12) for n in UNPACKS
    ]


def test_one_function_over_two_changes():
    base = without_function(LLVM, "WaveActiveSum")
    middle = only(LLVM, base, "IR/IntrinsicsSPIRV", "Target/SPIRV", "CodeGen/SPIRV")
    (first,) = reviewed(base, middle).intrinsics
    (second,) = reviewed(middle).intrinsics
    assert (first.name, first.settled_count) == ("WaveActiveSum", 3)
    assert (done_here(first), done_here(second)) == (list(StepId)[9:], list(StepId)[:9])


def test_a_diff_alone_shows_what_it_can_and_nothing_is_missing():
    base = without_function(LLVM, "firstbitlow")
    change = change_between(base, only(LLVM, base, "clang/"))
    (progress,) = review(change, tree_of_diff(change)).intrinsics
    assert [step.state for step in progress.steps] == [State.DONE] * 6 + [State.UNKNOWN] * 6


def test_a_diff_alone_does_not_join_a_label_to_another_hunks_body():
    labels = "".join(f"  case Intrinsic::spv_{letter}:\n" for letter in "abcdefghijklmnop")
    listed = "  case Intrinsic::spv_any:\n"
    base = edited(without_function(LLVM, "firstbitlow"), SELECTOR, listed, listed + labels)
    head = edited(base, SELECTOR, listed, f"{listed}  case Intrinsic::spv_firstbitlow:\n")
    change = change_between(base, edited(head, SELECTOR, "OpIsNan", "OpIsNaN"))
    told = Directives(("firstbitlow",))
    (progress,) = review(change, tree_of_diff(change), directives=told).intrinsics
    assert progress.steps[10].state is State.UNKNOWN


def test_the_diff_outweighs_the_title_and_the_first_issue():
    result = reviewed(
        without_function(LLVM, "isnan"),
        title="[HLSL] Like sin",
        checklists=[checklist("InstanceIndex"), checklist("isnan", url=f"{ISSUES}/1")],
    )
    assert [(each.name, each.issue_url) for each in result.intrinsics] == [("isnan", f"{ISSUES}/1")]


@pytest.mark.parametrize(("body", "expected"), [("Fixes #7", ["InstanceIndex"]), ("Like #7", [])])
def test_an_issue_decides_where_the_diff_does_not(body, expected):
    head = edited(LLVM, "SemaHLSL.cpp", "  return false;", "  return Failed;")
    linked = [checklist("InstanceIndex", url=f"{ISSUES}/7")]
    assert names(reviewed(LLVM, head, "Tidy", body, checklists=linked)) == expected


@pytest.mark.parametrize(
    ("title", "new", "expected"),
    [
        ("[HLSL] Fix a reciprocal", "1.0f", ["rcp"]),
        ("Fix rcp", "1.0f", ["rcp"]),
        ("[IR] Rename an API", "1.0f", []),
    ],
)
def test_an_edit_to_a_function_needs_the_titles_support(title, new, expected):
    assert names(reviewed(LLVM, edited(LLVM, "CGHLSLBuiltins.cpp", "1.0", new), title)) == expected


def test_a_comment_defines_nothing():
    label = "  case Builtin::BI__builtin_hlsl_elementwise_rcp: {\n"
    head = edited(
        LLVM, "CGHLSLBuiltins.cpp", label, f"{label}// case Builtin::BI__builtin_hlsl_dot:\n"
    )
    assert names(reviewed(LLVM, head, "[HLSL] Explain")) == []


@pytest.mark.parametrize(
    ("new", "shown"),
    [("DXILOp<32,  unaryBits>", ["isnan"]), ("DXILOp<32, unary>", ["isnan", "firstbitlow"])],
)
def test_a_name_replaces_a_guess_unless_that_function_has_a_finding(new, shown):
    head = edited(LLVM, "DXIL.td", "DXILOp<32, unaryBits>", new)
    assert names(reviewed(LLVM, head, "[HLSL] Tidy")) == ["firstbitlow"]
    assert names(reviewed(LLVM, head, "[HLSL] Tidy", directives=Directives(("isnan",)))) == shown


def test_a_person_can_say_what_it_is_about_and_waive_a_step():
    told = Directives(("InstanceIndex",), (Waiver("sema", "maintainer", "later"),))
    progress, defined = reviewed(without_function(LLVM, "isnan"), directives=told).intrinsics
    assert defined.name == "isnan"
    sema = progress.steps[2]
    assert (progress.name, sema.state, sema.reason) == (
        "InstanceIndex",
        "waived",
        "Waived by maintainer: later",
    )


def test_steps_that_the_issue_leaves_out_are_not_owed():
    nine = checklist("InstanceIndex", list(StepId)[:9])
    (progress,) = reviewed(LLVM, checklists=[nine]).intrinsics
    assert [step.state for step in progress.steps] == [State.MISSING] * 9 + [State.NOT_NEEDED] * 3


def test_an_issue_cannot_excuse_an_intrinsic_that_nothing_lowers():
    head = edited(LLVM, "SPIRVInstructionSelector.cpp", "spv_isnan", "spv_other")
    nine = checklist("isnan", list(StepId)[:9])
    (progress,) = reviewed(without_function(LLVM, "isnan"), head, checklists=[nine]).intrinsics
    assert progress.steps[10].state is State.MISSING


def test_manual_steps_and_a_wrong_opcode_are_shown():
    items = (Item("Ask the runtime team", ()), Item("Dropped", (), is_struck_out=True))
    linked = Checklist("firstbitlow", items, (160,))
    (progress,) = reviewed(without_function(LLVM, "firstbitlow"), checklists=[linked]).intrinsics
    assert progress.manual_steps == ("Ask the runtime team",)
    assert progress.notes == (
        "The issue gives opcode 160, but DXC lowers `firstbitlow` to `FirstbitLo` (32). "
        "This review goes by DXC.",
    )


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("README.md", "HLSL", False),
        ("clang/lib/CodeGen/CGBuiltin.cpp", "case X86::BI_pause:", False),
        ("clang/lib/CodeGen/CGBuiltin.cpp", "case Builtin::BI__builtin_hlsl_dot:", True),
        ("llvm/lib/Target/DirectX/DXIL.td", "def X;", True),
    ],
)
def test_unrelated_changes_are_told_without_a_tree(path, text, expected):
    assert may_concern_hlsl(change_between({}, {path: text})) is expected
