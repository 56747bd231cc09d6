"""What a change breaks, on the small tree."""

import re

import pytest

from hlsl_check.change.overlay import tree_of_diff
from hlsl_check.change.relevance import may_concern_hlsl
from hlsl_check.checklist.model import Checklist, Item
from hlsl_check.config import Config
from hlsl_check.model import Directives, RemovedLines, StepId
from hlsl_check.report.markdown import progress_comment
from hlsl_check.review import review
from hlsl_check.source.tree import MemoryTree
from tests.support.dxil import DXIL, record_in, with_text
from tests.support.front_end import BUILTINS, CODEGEN, SEMA, TABLE
from tests.support.llvm import change_between, edited, small_llvm, without_function
from tests.support.llvm_tests import FRONT_END, UNPACKS

LLVM = small_llvm()
SELECTOR = "SPIRVInstructionSelector.cpp"
SELECTION = f"llvm/lib/Target/SPIRV/{SELECTOR}"
DX_TEST = "llvm/test/CodeGen/DirectX/isnan.ll"
ISNAN_SELECTION = "  case Intrinsic::spv_isnan:\n    return selectUnOp(Out, I, SPIRV::OpIsNan);\n"
ISNAN_CODEGEN = (
    "  case Builtin::BI__builtin_hlsl_elementwise_isnan: {\n"
    "    return emitOne(*this, E, RT.getIsNaNIntrinsic());\n  }\n"
)


def reviewed(head, base=LLVM, title="[HLSL] Clean up", **options):
    return review(change_between(base, head, title), MemoryTree(head), **options)


def only_finding(head, **options):
    (found,) = reviewed(head, **options).findings
    assert found.rule == "regression"
    return found


def without(*endings, files=LLVM):
    return {path: text for path, text in files.items() if not path.endswith(endings)}


def line_of(path, text):
    return LLVM[path].count("\n", 0, LLVM[path].index(text)) + 1


@pytest.mark.parametrize(
    ("file", "removed", "function", "what"),
    [
        ("DXIL.td", record_in(LLVM, "Sin"), "sin", "the op `Sin`"),
        (
            "DXIL.td",
            "  let intrinsics = [IntrinSelect<int_sin>];\n",
            "sin",
            "the mapping of `int_sin`",
        ),
        (SELECTOR, ISNAN_SELECTION, "isnan", "the lowering of `spv_isnan`"),
        ("CGHLSLBuiltins.cpp", ISNAN_CODEGEN, "isnan", "the codegen for `__builtin_hlsl_elem"),
        (
            "CGHLSLRuntime.h",
            "  GENERATE_HLSL_INTRINSIC_FUNCTION(IsNaN, isnan)\n",
            "isnan",
            "the getter",
        ),
        (
            "SemaHLSL.cpp",
            "  case Builtin::BI__builtin_hlsl_elementwise_isnan:\n",
            "isnan",
            "the Sema case",
        ),
        (
            "IntrinsicsDirectX.td",
            "  def int_dx_discard : DefaultAttrsIntrinsic<[], [llvm_i1_ty], []>;\n",
            "clip",
            "`int_dx_discard`",
        ),
    ],
)
def test_a_removed_link_is_an_error_on_its_lines(file, removed, function, what):
    found = only_finding(edited(LLVM, file, removed))
    first = line_of(found.path, removed)
    assert (found.severity, found.functions, found.line) == ("error", (function,), first)
    assert found.path.endswith(file)
    lines = found.removed_lines
    assert (lines.start_line, lines.end_line) == (first, first + removed.count("\n") - 1)
    assert removed.startswith(lines.text)
    assert found.message.startswith(f"This change removes {what}")


def test_one_cause_names_every_function_that_it_breaks_and_its_owner_first():
    found = only_finding(with_text(LLVM, record_in(LLVM, "DerivCoarseX"), ""))
    assert found.functions == ("ddx_coarse", "ddx")
    assert "leaves `ddx_coarse` and `ddx` without a lowering to DXIL." in found.message
    assert only_finding(with_text(LLVM, record_in(LLVM, "Unpack4x8"), "")).functions == UNPACKS


def test_a_helper_that_many_share_is_one_cause():
    body = "  return BuildMI(*I.getParent(), I, I.getDebugLoc(), extended(Set)).addDef(Out);"
    found = only_finding(edited(LLVM, SELECTOR, body, "  return false;"))
    assert set(found.functions) == {"firstbithigh", "firstbitlow", "sin"}
    assert found.removed_lines.text == body
    assert found.message.endswith("calls `selectExtInst`, which only ever fails.")


def test_a_helper_that_goes_while_a_case_still_calls_it_is_the_cause():
    helper = re.search(r"static Value \*emitClip.*?\n}\n", LLVM[CODEGEN], re.DOTALL)[0]
    found = only_finding(LLVM | {CODEGEN: LLVM[CODEGEN].replace(helper, "")})
    assert found.functions == ("clip",)
    assert found.removed_lines.start_line == line_of(CODEGEN, helper)
    assert found.message.startswith("This change removes the helper `emitClip`")


def test_a_deleted_source_file_is_one_cause():
    found = only_finding(without("DXIL.td"))
    assert found.message.startswith("This change removes `DXIL.td`")
    assert {"sin", "isnan"} <= set(found.functions)


def test_a_link_that_moves_to_a_file_that_we_do_not_read_draws_a_note():
    home = "clang/lib/CodeGen/CGHLSLMath.cpp"
    result = reviewed(edited(LLVM, "CGHLSLBuiltins.cpp", ISNAN_CODEGEN) | {home: ISNAN_CODEGEN})
    assert (result.findings, [each.name for each in result.intrinsics]) == ((), ["isnan"])
    assert f"moves links to `{home}`" in result.notes[0]


@pytest.mark.parametrize("macro", ["GENERATE_HLSL_INTRINSIC_FUNCTION", "_HLSL_BUILTIN_ALIAS"])
def test_renaming_a_macro_breaks_nothing(macro):
    head = {path: text.replace(macro, "A_NEW_NAME") for path, text in LLVM.items()}
    assert head != LLVM
    assert reviewed(head).findings == ()


def test_one_case_with_several_labels_names_them_all():
    case = re.search(r"  case Intrinsic::spv_unpack_s8s16:.*?;\n", LLVM[SELECTION], re.DOTALL)[0]
    found = only_finding(edited(LLVM, SELECTOR, case))
    assert "removes the lowering of `spv_unpack_s8s16` and `spv_unpack_s8s32`" in found.message


def test_two_causes_are_two_findings():
    head = edited(edited(LLVM, SELECTOR, ISNAN_SELECTION), "CGHLSLBuiltins.cpp", ISNAN_CODEGEN)
    assert [each.functions for each in reviewed(head).findings] == [("isnan",), ("isnan",)]


def test_steps_that_only_follow_from_a_cause_draw_nothing_more():
    head = edited(LLVM, "HLSLIntrinsics.td", "_elementwise_isnan", "_elementwise_unwritten")
    found = only_finding(head)
    assert (found.path, found.functions) == (TABLE, ("isnan",))


@pytest.mark.parametrize(
    ("opening", "closing"), [("#if 0", "#endif"), ("#ifdef NEVER", "#endif"), ("/*", "*/")]
)
@pytest.mark.parametrize(
    ("path", "text"), [(DXIL, record_in(LLVM, "Sin")), (CODEGEN, ISNAN_CODEGEN)]
)
def test_lines_that_only_add_can_turn_a_link_off(path, text, opening, closing):
    found = only_finding(LLVM | {path: LLVM[path].replace(text, f"{opening}\n{text}{closing}\n")})
    assert (found.path, found.line, found.removed_lines) == (path, line_of(path, text), None)
    assert found.message.startswith("This change turns off")


def test_an_early_return_is_blamed_on_its_line():
    label, _, rest = ISNAN_CODEGEN.partition("\n")
    head = edited(
        LLVM, "CGHLSLBuiltins.cpp", ISNAN_CODEGEN, f"{label}\n    return nullptr;\n{rest}"
    )
    found = only_finding(head)
    assert (found.line, found.functions) == (line_of(CODEGEN, ISNAN_CODEGEN) + 1, ("isnan",))


def test_a_deleted_test_is_a_warning():
    found = only_finding(without("hlsl-intrinsics/isnan.ll"))
    assert (found.severity, found.functions, found.line) == ("warning", ("isnan",), 1)
    assert found.removed_lines == RemovedLines(1, 8, found.removed_lines.text, is_file_deleted=True)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("; RUN:", "; XFAIL: *\n; RUN:"),
        ("; RUN:", "; REQUIRES: false\n; RUN:"),
        ("; RUN:", "; DISABLED:"),
        (" | FileCheck %s", ""),
        ("  ; CHECK: @dx.op.isSpecialFloat.f32(i32 8\n", ""),
    ],
)
def test_a_test_that_no_longer_counts_is_one_warning(old, new):
    found = only_finding(edited(LLVM, "DirectX/isnan.ll", old, new))
    assert (found.severity, found.path, found.functions) == ("warning", DX_TEST, ("isnan",))


def test_a_test_that_no_longer_makes_the_call_is_one_warning():
    found = only_finding(edited(LLVM, "DirectX/sin.ll", "  call i32 @llvm.sin.f32(i32 %a)\n"))
    assert (found.severity, found.functions) == ("warning", ("sin",))


def test_tests_that_cost_a_step_only_together_are_one_cause():
    base = LLVM | {DX_TEST.replace("isnan", "isnan_half"): LLVM[DX_TEST]}
    found = only_finding(without("DirectX/isnan.ll"), base=base)
    assert "removes `isnan.ll` and `isnan_half.ll`" in found.message


def test_a_test_that_moves_to_where_lit_does_not_run_it_is_lost():
    moved = {
        path.replace("DirectX/isnan.ll", "DirectX/Inputs/isnan.ll"): LLVM[path] for path in LLVM
    }
    assert only_finding(moved).functions == ("isnan",)


def test_a_test_that_only_moves_to_another_folder_is_no_loss():
    moved = {
        path.replace("hlsl-intrinsics/sin.ll", "opencl/math/sin.ll"): LLVM[path] for path in LLVM
    }
    assert reviewed(moved).findings == ()


def test_a_test_that_is_renamed_or_has_a_stand_in_is_no_loss():
    renamed = {path.replace("DirectX/isnan.ll", "DirectX/nan.ll"): LLVM[path] for path in LLVM}
    assert reviewed(renamed).findings == ()
    assert reviewed(LLVM, base=renamed | LLVM).findings == ()


def test_a_change_that_adds_one_function_and_breaks_another_shows_both():
    head = with_text(LLVM, record_in(LLVM, "Sin"), "")
    result = reviewed(head, base=without_function(LLVM, "firstbitlow"))
    scores = [(each.name, each.settled_count) for each in result.intrinsics]
    assert scores == [("firstbitlow", 12), ("sin", 11)]
    assert [(each.rule, each.functions) for each in result.findings] == [("regression", ("sin",))]


def test_the_comment_leads_with_the_error_and_gives_the_broken_functions_a_line_each():
    head = with_text(LLVM, record_in(LLVM, "Unpack4x8"), "")
    text = progress_comment(reviewed(head, base=without_function(LLVM, "firstbitlow")))
    assert [line.partition(" (")[0] for line in text.split("\n") if line.startswith("#")] == [
        "### 1 error",
        "### `firstbitlow`: 12 of 12 steps",
        "### 4 functions set back by this change",
    ]
    assert "- `unpack_u8u32`: 11 of 12" in text


def test_neither_an_issue_nor_naming_another_function_hides_it():
    head = edited(LLVM, SELECTOR, ISNAN_SELECTION)
    one_item = Checklist("isnan", (Item("header", (StepId.HEADER,)),))
    assert only_finding(head, checklists=[one_item], directives=Directives(("sin",))).functions


def test_the_config_can_turn_it_off_but_not_settle_the_step():
    head = edited(LLVM, SELECTOR, ISNAN_SELECTION)
    result = reviewed(head, config=Config({"regression": None}))
    assert (result.findings, result.intrinsics[0].settled_count) == ((), 11)


def test_a_change_that_never_mentions_hlsl_is_looked_at():
    case = "  case TargetOpcode::G_CTPOP:\n    return selectUnOp(Out, I, SPIRV::OpBitCount);\n"
    head = edited(LLVM, SELECTOR, case)
    assert may_concern_hlsl(change_between(LLVM, head, "Tidy"))
    assert only_finding(head, title="Tidy").functions == ("countbits",)


@pytest.mark.parametrize("name", sorted(FRONT_END.keys() - {"select"}))
def test_a_clean_removal_is_stated_with_no_finding(name):
    head = without_function(LLVM, name)
    result = reviewed(head, title=f'Revert "[HLSL] Implement {name}"')
    # The last two lend their builtin or intrinsic to a function that stays.
    borrowers = {"any": [("clip",)], "ddx_coarse": [("ddx",)]}.get(name, [])
    assert result.removed == (name,)
    assert f"removes `{name}`" in result.notes[0]
    assert sorted({each.functions for each in result.findings}) == borrowers
    assert [(each.name,) for each in result.intrinsics] == borrowers


def test_removing_a_function_that_another_calls_breaks_that_one():
    result = reviewed(without_function(LLVM, "select"))
    assert result.removed == ("select",)
    assert [each.functions for each in result.findings] == [("firstbithigh",)]


@pytest.mark.parametrize(
    ("kept", "named"),
    [
        (BUILTINS, "`__builtin_hlsl_elementwise_isnan`"),
        (SEMA, "`__builtin_hlsl_elementwise_isnan`"),
        (DXIL, "`int_dx_isnan`"),
        ("clang/test/CodeGenHLSL/builtins/isnan.hlsl", "`isnan.hlsl`"),
        (DX_TEST, "`isnan.ll`"),
    ],
)
def test_a_declaration_removed_while_something_stays_is_a_regression(kept, named):
    result = reviewed(without_function(LLVM, "isnan") | {kept: LLVM[kept]})
    (found,) = result.findings
    assert (found.severity, found.path, found.functions) == ("error", TABLE, ("isnan",))
    assert named in found.message.partition("but leaves")[2]
    assert result.removed == ()


def test_a_test_that_stays_is_not_excused_by_an_intrinsic_with_a_shorter_name():
    """As `dx_dot` is to `dx_dot2add`."""
    record = "def int_dx_is : DefaultAttrsIntrinsic<[], [], []>;\n  def int_dx_any"
    base = edited(LLVM, "IntrinsicsDirectX.td", "def int_dx_any", record)
    found = only_finding(without_function(base, "isnan") | {DX_TEST: LLVM[DX_TEST]}, base=base)
    assert "but leaves `isnan.ll`" in found.message


def test_what_we_can_no_longer_follow_is_shown_as_unknown_and_not_blamed():
    call = "emitOne(*this, E, RT.getIsNaNIntrinsic())"
    head = edited(LLVM, "CGHLSLBuiltins.cpp", call, "RT.emitIsNaN(*this, E)")
    result = reviewed(head, title="Move code")
    (progress,) = result.intrinsics
    assert (result.findings, progress.name, progress.steps[3].state) == ((), "isnan", "unknown")


def test_a_diff_alone_shows_the_function_but_proves_no_loss():
    change = change_between(LLVM, edited(LLVM, SELECTOR, ISNAN_SELECTION))
    result = review(change, tree_of_diff(change))
    assert (result.findings, [each.name for each in result.intrinsics]) == ((), ["isnan"])
    change = change_between(LLVM, with_text(LLVM, record_in(LLVM, "Sin"), ""))
    (progress,) = review(change, tree_of_diff(change)).intrinsics
    assert (progress.name, progress.steps[7].state) == ("sin", "unknown")


def test_work_that_a_first_part_leaves_for_later_is_no_regression():
    base = without_function(LLVM, "WaveActiveSum")
    back_end = base | {path: text for path, text in LLVM.items() if "SPIRV" in path}
    front_end = back_end | {path: text for path, text in LLVM.items() if "clang/" in path}
    for before, after in ((base, back_end), (back_end, front_end)):
        assert "regression" not in {each.rule for each in reviewed(after, before).findings}


def test_a_back_end_that_has_no_front_end_yet_can_be_broken_or_reverted():
    base = without_function(LLVM, "isnan")
    back_end = base | {path: text for path, text in LLVM.items() if path.startswith("llvm/")}
    assert only_finding(edited(back_end, SELECTOR, ISNAN_SELECTION), base=back_end).functions
    result = reviewed(base, back_end)
    assert (result.removed, result.findings) == (("isnan",), ())
