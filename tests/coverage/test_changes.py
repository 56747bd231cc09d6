"""A change that is about overloads: how it is recognised, and what its report says."""

import json

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.checklist.issue import parse_issue
from hlsl_check.report.headline import headline
from hlsl_check.report.json import as_json
from hlsl_check.report.markdown import progress_comment
from hlsl_check.report.text import as_text
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree
from tests.support.front_end import HEADER, SEMA, TABLE, declaring, record
from tests.support.llvm import small_llvm, without_function
from tests.support.overloads import (
    COMPAT,
    MATRICES,
    SEMA_TESTS,
    TESTS,
    aliases,
    codegen_test,
    reviewed,
    with_and,
    with_declarations,
    with_matrices,
)
from tests.support.rules import edited

TITLE = "[Matrix] Implement matrix support for the `and` HLSL Function"
ISSUE = parse_issue("Matrix requirements:\n- [ ] https://github.com/llvm/wg-hlsl/issues/387", TITLE)
SUM = "  let VaryingTypes = AllNumericTypes;\n"


def states(progress):
    return {step.id: step.state for step in progress.matrix_steps}


def test_the_comment_is_a_grid_and_what_is_left():
    result = reviewed(with_and(), with_matrices())
    assert result.findings == ()
    assert progress_comment(result) == (
        "### `and`: matrix overloads done\n\n"
        "| Type | Scalar | Vector | Matrix | Long vector |\n"
        "|---|---|---|---|---|\n"
        "| `bool` | done | done | **done here** | missing |\n\n"
        "- Matrix checklist: 6 of 6.\n"
        "- Overloads left for later: long vectors."
    )
    assert "done         done         done here    missing      bool" in as_text(result, {})
    assert headline(result) == "and: matrix overloads done"


def test_the_json_has_the_cells_beside_the_twelve_steps():
    (function,) = json.loads(as_json(reviewed(with_and(), with_matrices())))["intrinsics"]
    assert (function["settled"], function["about_overloads"]) == (12, True)
    assert len(function["matrix_steps"]) == 6
    cells = [(c["element"], c["shape"], c["state"], c["in_change"]) for c in function["overloads"]]
    assert cells[2:] == [
        ("bool", "matrix", "done", True),
        ("bool", "long-vector", "missing", False),
    ]


@pytest.mark.parametrize(
    ("head", "step", "state", "rule"),
    [
        (with_matrices(tests=False), "codegen-test", "missing", "untested-overload-type"),
        (with_matrices(MATRICES[:-1]), "header", "partial", "overload-sizes"),
        (with_matrices(sema=False), "sema", "wrong", "sema-refused-call"),
        (
            edited(with_matrices(), HEADER, "bool3x2 and(", "bool and("),
            *("header", "wrong", "header-result-type"),
        ),
    ],
)
def test_each_slip_draws_one_finding_and_opens_its_step(head, step, state, rule):
    result = reviewed(with_and(), head)
    assert [(each.rule, each.functions) for each in result.findings] == [(rule, ("and",))]
    assert states(result.intrinsics[0])[step] == state
    assert "overloads done" not in headline(result)


def test_a_sema_test_counts_only_if_it_has_a_matrix():
    head = with_matrices()
    del head[f"{SEMA_TESTS}/and_mat-errors.hlsl"]
    result = reviewed(with_and(), head)
    assert states(result.intrinsics[0])["sema-test"] == "missing"
    assert "Matrix checklist: 5 of 6; remaining: Sema test." in progress_comment(result)


def test_a_back_end_test_counts_only_if_it_has_a_flattened_matrix():
    head = edited(small_llvm(), TABLE, SUM, SUM + "  let VaryingMatDims = AllMatDims;\n")
    assert states(reviewed(small_llvm(), head).intrinsics[0])["dx-test"] == "missing"
    folder = "llvm/test/CodeGen/DirectX"
    call = "call <6 x float> @llvm.dx.wave.reduce.sum.v6f32(<6 x float> %x)"
    test = (
        f"{head[f'{folder}/WaveActiveSum.ll']}\ndefine void @m(<6 x float> %x) {{\n  {call}\n}}\n"
    )
    (progress,) = reviewed(small_llvm(), head | {f"{folder}/WaveActiveSum_mat.ll": test}).intrinsics
    assert (states(progress)["dx-test"], states(progress)["spv-test"]) == ("done", "missing")


@pytest.mark.parametrize("base", [with_matrices(sema=False), with_matrices(tests=False)])
def test_making_declared_matrices_work_or_testing_them_is_such_a_change(base):
    assert headline(reviewed(base, with_matrices())) == "and: matrix overloads done"


def test_a_test_of_matrices_that_are_not_declared_is_a_warning():
    head = with_matrices() | {HEADER: with_and()[HEADER]}
    result = reviewed(with_and(), head)
    assert [(each.rule, each.path) for each in result.findings] == [
        ("undeclared-in-test", f"{TESTS}/and_mat.hlsl")
    ]
    assert states(result.intrinsics[0])["header"] == "missing"


def test_other_work_on_a_function_keeps_its_steps():
    head = edited(with_and(), SEMA, "checkArgCount(Call, 2)", "checkArgCountRange(Call, 2, 2)")
    (progress,) = reviewed(with_and(), head).intrinsics
    assert (progress.is_about_overloads, progress.matrix_steps) == (False, ())


def test_a_new_function_lists_what_it_leaves_for_later():
    result = reviewed(without_function(with_and(), "and"), with_and())
    assert [each for each in result.findings if each.severity != "nit"] == []
    text = progress_comment(result)
    assert "12 of 12 steps" in text
    assert "Overloads left for later: matrices and long vectors." in text


def test_twenty_functions_get_one_table_and_one_warning():
    names = "acos asin atan ceil cos cosh exp exp2 floor frac log log10 log2 radians round rsqrt"
    names = [*names.split(), "sinh", "sqrt", "tan", "tanh"]

    def tree(*fields):
        types = "VaryingTypes = [HalfTy, FloatTy]"
        records = "".join(record(name, types, *fields) for name in names)
        tests = {f"{TESTS}/{name}.hlsl": codegen_test(name, "half", "float") for name in names}
        return declaring(records.replace("elementwise_other", "other")) | tests

    result = reviewed(tree(), tree("VaryingMatDims = AllMatDims"))
    (warning,) = [each for each in result.findings if each.rule == "untested-overload-type"]
    assert len(warning.functions) == 20
    text = progress_comment(result)
    assert "### 20 functions: matrix overloads partial" in text
    assert text.count("| Function | Type |") == 1
    rows = [line for line in text.split("\n") if line.startswith("| `")]
    assert len(rows) <= 2
    assert all(f"`{name}`" in "".join(rows) for name in names)
    assert "Clang builtin |" not in text


def test_a_change_to_the_compatibility_header_is_named():
    macro = "#define WIDE(fn) constexpr float fn(double X) { return fn((float)X); }\n"
    result = reviewed(
        small_llvm() | {COMPAT: macro}, small_llvm() | {COMPAT: f"{macro}WIDE(sin)\n"}
    )
    assert result.findings == ()
    assert "It gets overloads for scalars of `double`" in progress_comment(result)


def test_a_diff_alone_calls_nothing_done_or_missing():
    result = reviewed(with_and(), with_matrices(), diff_only=True)
    assert result.findings == ()
    assert {cell.state for cell in result.intrinsics[0].overloads} == {"unknown"}


def test_an_issue_for_matrices_shows_what_the_change_leaves_undone():
    head = edited(with_and(), SEMA, "checkArgCount(Call, 2)", "checkArgCountRange(Call, 2, 2)")
    (progress,) = reviewed(with_and(), head, [ISSUE]).intrinsics
    assert (states(progress)["header"], progress.manual_steps) == ("missing", ())


def test_its_list_excuses_none_of_the_twelve_steps():
    items = "- [ ] Add matrix codegen tests to `clang/test/CodeGenHLSL/builtins/and_mat.hlsl`\n"
    items += "- [ ] Ask whether the offload tests have it\n"
    issue = parse_issue(items, TITLE)
    files = edited(with_matrices(), SEMA, "BI__builtin_hlsl_and:", "BI__builtin_hlsl_xor:")
    del files[f"{SEMA_TESTS}/and_mat-errors.hlsl"]
    (progress,) = status(Analysis(MemoryTree(files), [issue]), ["and"]).intrinsics
    assert {step.id: step.state for step in progress.steps}["sema"] == "missing"
    assert states(progress)["sema-test"] == "not-needed"
    assert progress.manual_steps == ("Ask whether the offload tests have it",)
    untrusted = Analysis(MemoryTree(files), [issue._replace(is_trusted=False)])
    assert states(status(untrusted, ["and"]).intrinsics[0])["sema-test"] == "missing"


def test_the_status_of_a_function_has_its_grid():
    result = status(Analysis(MemoryTree(with_matrices(tests=False))), ["and"])
    assert "done         done         untested     missing      bool" in as_text(
        result, {}, detailed=True
    )
    assert "| `bool` | done | done | untested | missing |" in progress_comment(
        result, detailed=True
    )


def test_overloads_that_move_into_a_macro_draw_no_finding():
    written = aliases(["", "2", "3", "4"])
    macro = "#define AND(T) _HLSL_BUILTIN_ALIAS(__builtin_hlsl_and) T and(T A, T B);\n"
    head = edited(with_and(), HEADER, written, f"{macro}AND(bool) AND(bool2) AND(bool3) AND(bool4)")
    result = reviewed(with_and(), head)
    assert result.findings == ()
    assert "missing" not in {step.state for each in result.intrinsics for step in each.steps}


def test_a_diff_alone_takes_no_helper_for_a_function():
    helpers, end = "clang/lib/Headers/hlsl/hlsl_intrinsic_helpers.h", "} // namespace __detail"
    helper = "template <int R, int C> bool any_of(matrix<bool, R, C> X) { return X[0][0]; }\n"
    head = edited(small_llvm(), helpers, end, helper + end)
    head = with_declarations(head, "bool any(bool2x2 X) { return __detail::any_of(X); }")
    assert [each.name for each in reviewed(small_llvm(), head, diff_only=True).intrinsics] == [
        "any"
    ]


def test_no_cell_is_done_while_the_table_does_not_build():
    sin = '"__builtin_elementwise_sin"> {\n'
    head = edited(small_llvm(), TABLE, sin, f"{sin}  let VaryingLongVector = 1;\n  let Typo = 1;\n")
    head[f"{TESTS}/sin_long.hlsl"] = codegen_test("sin", "vector<half, 8>", "vector<float, 8>")
    (progress,) = reviewed(small_llvm(), head).intrinsics
    assert {cell.state for cell in progress.overloads if cell.in_change} == {"unknown"}
