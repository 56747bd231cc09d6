"""The rules that look at one test at a time."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.review import audit
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import small_llvm, without_function
from tests.support.rules import assert_suggestions_work, findings

TREE = small_llvm()
BASE = without_function(TREE, "isnan")
TEST = "llvm/test/CodeGen/DirectX/isnan.ll"
OTHER = "llvm/test/CodeGen/SPIRV/opencl/vload.ll"


def ending_with(text):
    return TREE | {TEST: TREE[TEST] + text}


@pytest.mark.parametrize("diff_only", [False, True])
def test_a_final_newline_is_suggested(diff_only):
    head = TREE | {TEST: TREE[TEST].rstrip()}
    assert assert_suggestions_work(BASE, head, "final-newline", diff_only=diff_only) == TREE


def test_an_old_lack_of_a_newline_and_its_repair_are_left_alone():
    old = TREE | {TEST: TREE[TEST].rstrip()}
    assert findings(old, old | {TEST: f"; A remark.\n{old[TEST]}"}, "final-newline") == []
    assert findings(old, TREE, "final-newline") == []


def test_other_tests_count_only_in_a_change_about_a_function():
    head = TREE | {OTHER: "; ModuleID = 'vload.cl'"}
    assert [each.rule for each in findings(BASE, head) if each.path == OTHER] == [
        "final-newline",
        "run-line",
    ]
    assert findings(TREE, head) == []
    assert [each for each in audit(Analysis(MemoryTree(head))).findings if each.path == OTHER] == []


@pytest.mark.parametrize(
    ("base", "diff_only", "rule"),
    [(BASE, False, "run-line"), (BASE, True, "run-line"), (TREE, False, "regression")],
)
def test_a_file_without_a_run_line_draws_one_finding(base, diff_only, rule):
    head = TREE | {TEST: TREE[TEST].partition("\n")[2]}
    found = findings(base, head, "run-line", "unused-check-prefix", rule, diff_only=diff_only)
    assert [(each.rule, each.path, each.line) for each in found] == [(rule, TEST, 1)]


def test_an_input_file_and_a_run_line_out_of_sight_are_left_alone():
    assert findings(BASE, TREE | {"clang/test/SemaHLSL/Inputs/a.hlsl": "\n"}, "run-line") == []
    head = ending_with("; CHECK: ret\n")
    assert findings(TREE, head, "run-line", "unused-check-prefix", diff_only=True) == []


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("; DXIL: call i1 @f\n; DXIL-NEXT: ret\n", "`DXIL`, so its 2 lines are"),
        ("; CHECK-NO: br\n", "misspelling of `CHECK-NOT`"),
        ("  ret void ; SM69-DAG: fcmp\n", "The RUN lines use `CHECK`"),
        (
            "; RUN: opt %s | FileCheck %s -check-prefix CHECK-DX\n; CHECK-LABEL-DX: f\n",
            "misspelling of `CHECK-DX-LABEL`",
        ),
    ],
)
def test_an_unused_prefix_draws_one_finding(lines, words):
    (found,) = findings(TREE, ending_with(lines), "unused-check-prefix")
    assert words in found.message


def test_a_run_line_that_drops_a_prefix_is_blamed_for_its_checks():
    head = ending_with("; DXIL: call i1 @f\n")
    old = head[TEST].replace("FileCheck %s", "FileCheck %s --check-prefixes=CHECK,DXIL")
    assert len(findings(head | {TEST: old}, head, "unused-check-prefix")) == 1
    assert findings(head, head | {TEST: head[TEST] + "; CHECK: ret\n"}, "unused-check-prefix") == []


@pytest.mark.parametrize(
    "lines",
    [
        "; TODO: check %x\n; NOTE: see @f\n; COM: CHECK: ret\n; DXIL: has no vectors\n",
        "; RUN: FileCheck %s \\ \n; RUN: --check-prefixes=A,B-NOT\n; A-DAG: x\n; B-NOT: y\n",
        "; RUNx: opt %s | FileCheck %s --check-prefix=LATER\n; LATER-NEXT: %x\n",
        "; CHECK-COUNT-3: call\n; CHECK{LITERAL}: [[x]]\n",
        "; DEFINE: %{check} = FileCheck %s --check-prefix=%{name}\n; ONE: %x\n",
    ],
)
def test_remarks_and_prefixes_in_use_are_left_alone(lines):
    assert findings(TREE, ending_with(lines), "unused-check-prefix") == []


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("; ModuleID = 'isnan.hlsl'", "a module id"),
        ('source_filename = "isnan.hlsl"', "a source file name"),
        ('define void @"?test@@YAXXZ"() {}', "a mangled name"),
        ("define void @_Z4testf() {}", "a mangled name"),
        ("attributes #4 = { convergent }", "an attribute group that nothing uses"),
    ],
)
def test_residue_is_named_once_for_a_file(line, words):
    (found,) = findings(TREE, ending_with(f"{line}\n{line}\n"), "ir-residue")
    assert found.message.endswith(f": {words}.")


def test_what_a_test_needs_is_no_residue():
    head = ending_with(
        "declare i32 @_Z12get_local_idj(i32) #0\n; CHECK: call void @f() #3\n"
        "attributes #0 = { convergent }\n"
        "define void @g() #7 {\n  call i32 @_Z12get_local_idj(i32 0)\n}\n"
        "declare void @gone()\n; CHECK-NOT: @gone\n"
    )
    assert findings(TREE, head, "ir-residue") == []
    assert (
        findings(head, head | {TEST: "declare void @g() #0\n" + head[TEST]}, diff_only=True) == []
    )


def test_an_undefined_group_is_only_mentioned_along_with_other_residue():
    (found,) = findings(TREE, ending_with("declare void @f() #1\n"), "ir-residue")
    assert found.message.endswith(
        ": a declaration that nothing calls; an attribute group that is never defined."
    )


@pytest.mark.parametrize(
    ("path", "words"),
    [(OTHER, "lit reports it as unresolved"), ("clang/test/CodeGenHLSL/isnan.ll", "remove it")],
)
def test_what_a_missing_run_line_leads_to_depends_on_the_folder(path, words):
    (found,) = findings(BASE, TREE | {path: "; ModuleID = 'isnan.hlsl'\n"}, "run-line")
    assert words in found.message
