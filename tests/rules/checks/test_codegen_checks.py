"""A codegen test against what codegen emits."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.model import Severity, State, StepId
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree
from tests.support.checks import CODEGEN, TREE, drawn, with_codegen_test
from tests.support.llvm import edited
from tests.support.rules import findings, fixed

RULES = ("codegen-test-call", "unchecked-operation", "unused-check-prefix", "mistyped-check")
TEST = f"{CODEGEN}/isnan.hlsl"
RIGHT = "CHECK: call i1 @llvm.[[T]].isnan.f32("
BY_PREFIX = ("--check-prefixes=CHECK,DX", "--check-prefixes=CHECK,SPV")

with_and_without_a_tree = pytest.mark.parametrize("diff_only", [False, True])


@with_and_without_a_tree
@pytest.mark.parametrize(
    "check",
    [
        RIGHT,
        "CHECK: @llvm.{{dx|spv}}.isnan",
        "CHECK: @llvm.{{.*}}.is{{nan|inf}}.{{.*}}(",
        "CHECK: @llvm.[[X:.*]].isnan.v[[#N:]]f32(",
        "CHECK: call {{.*}}.isnan",
        r"CHECK: {{@llvm\.[a-z]+\.isnan}}",
        "CHECK-COUNT-2: [[T]].isnan.f32",
    ],
)
def test_any_spelling_of_the_intrinsic_will_do(check, diff_only):
    assert drawn(with_codegen_test(check), *RULES, diff_only=diff_only) == []


def test_a_captured_target_counts_for_its_own_run():
    lines = ["DX: @llvm.[[T:dx]].isnan.f16", "SPV: @llvm.[[T:spv]].isnan.f16", RIGHT]
    assert drawn(with_codegen_test(*lines, options=BY_PREFIX), *RULES) == []


@with_and_without_a_tree
@pytest.mark.parametrize(
    "lines",
    [
        ["CHECK: %hlsl.isnan = call i1 @{{.*}}("],
        ["CHECK: call i1 @llvm.[[T]].{{.*}}.f32("],
        ["CHECK-LABEL: isnan", "CHECK: ret"],
        ["CHECK: ret", "CHECK-NOT: @llvm.[[T]].isnan.f32("],
    ],
)
def test_checks_that_never_name_it_are_one_error(lines, diff_only):
    (found,) = drawn(with_codegen_test(*lines), *RULES, diff_only=diff_only)
    assert (found.rule, found.severity) == ("unchecked-operation", Severity.ERROR)
    assert found.functions == ("isnan",)
    assert "`llvm.dx.isnan` or `llvm.spv.isnan`" in found.message


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("SPV: call", "for SPIR-V names that"),
        ("SPV @llvm.spv.isnan.f32(", "`SPV` has no colon"),
        ("SPIRV: @llvm.spv.isnan.f32(", "FileCheck fails. One line has `SPIRV`"),
    ],
)
def test_each_target_is_judged_and_a_skipped_line_is_no_second_finding(line, words):
    head = with_codegen_test("DX: @llvm.dx.isnan.f32(", line, "CHECK: ret", options=BY_PREFIX)
    (found,) = drawn(head, *RULES, "filecheck-error")
    assert words in found.message


@pytest.mark.parametrize("check", ["CHECK: call", RIGHT.replace("isnan", "any")])
def test_the_step_is_wrong(check):
    (progress,) = status(Analysis(MemoryTree(with_codegen_test(check))), ["isnan"]).intrinsics
    assert [step.id for step in progress.steps if step.state is State.WRONG] == [
        StepId.CODEGEN_TEST
    ]


def test_only_the_change_that_loses_the_check_is_told():
    good, bad = with_codegen_test(RIGHT, "CHECK: ret"), with_codegen_test("CHECK: ret")
    assert [each.rule for each in findings(good, bad, *RULES)] == ["unchecked-operation"]
    assert findings(bad, with_codegen_test("CHECK: ret void"), *RULES) == []


def test_it_is_a_warning_if_another_test_names_it():
    head = with_codegen_test("CHECK: call") | {f"{CODEGEN}/isnan-overloads.hlsl": TREE[TEST]}
    (found,) = drawn(head, *RULES)
    assert (found.path, found.severity) == (TEST, Severity.WARNING)


def test_plain_ir_is_named_by_its_instruction():
    (found,) = drawn(with_codegen_test("CHECK: fmul", function="rcp"), *RULES, function="rcp")
    assert found.severity is Severity.WARNING
    assert "`fdiv`" in found.message


def test_a_siblings_intrinsic_is_one_finding_that_mends_every_line():
    head = with_codegen_test(*[RIGHT.replace("isnan", "any")] * 2)
    (found,) = drawn(head, *RULES)
    assert "which is for `any`" in found.message
    assert fixed(head, [found]) == with_codegen_test(RIGHT, RIGHT)


@pytest.mark.parametrize(
    ("head", "words"),
    [
        (with_codegen_test(RIGHT, options=("-DT=dx", "-DT=dx")), "which is for DirectX"),
        (with_codegen_test(RIGHT, "CHECK: @llvm.[[T]].is.a.nan.f32"), "which is not defined"),
        (with_codegen_test(RIGHT, "CHECK: @llvm.sin.f32"), "which is for `sin`"),
    ],
)
def test_a_call_that_cannot_be_there_is_named(head, words):
    (found,) = drawn(head, *RULES)
    assert found.rule == "codegen-test-call"
    assert words in found.message


@pytest.mark.parametrize(
    "head",
    [
        with_codegen_test(RIGHT, "CHECK: @llvm.experimental.convergence.entry()"),
        with_codegen_test(RIGHT, "CHECK: @llvm.sin.f32", flags="-O1"),
        with_codegen_test(RIGHT, "CHECK-NOT: @llvm.[[T]].any.f32"),
        edited(with_codegen_test(RIGHT, "CHECK: @llvm.sin.f32"), "isnan.hlsl", "(x)", "(sin(x))"),
    ],
)
def test_what_something_else_may_emit_is_left_alone(head):
    assert drawn(head, *RULES) == []


@pytest.mark.parametrize(
    "slip",
    [
        ("CGHLSLRuntime.h", ", isnan)", ", any)"),
        ("HLSLIntrinsics.td", "__builtin_hlsl_elementwise_isnan", "__builtin_hlsl_any"),
    ],
)
def test_a_right_test_is_not_blamed_for_wrong_wiring(slip):
    head = edited(with_codegen_test(RIGHT), *slip)
    assert drawn(head, *RULES) == []


@with_and_without_a_tree
def test_a_prefix_that_the_run_line_misspells_is_one_error_there(diff_only):
    lines = ["DX: @llvm.dx.isnan.f32(", "SPIRV: @llvm.spv.isnan.f32(", "SPIRV: ret i1", "CHECK: }"]
    head = with_codegen_test(*lines, options=BY_PREFIX)
    (found,) = drawn(head, *RULES, "filecheck-error", diff_only=diff_only)
    assert (found.rule, found.functions) == ("filecheck-error", ("isnan",))
    assert "`SPV`, which no line has, so FileCheck fails. 2 lines have `SPIRV`" in found.message
    assert fixed(head, [found])[TEST] == head[TEST].replace("CHECK,SPV", "CHECK,SPIRV")


def test_a_run_line_that_allows_unused_prefixes_passes_with_the_checks_skipped():
    options = (BY_PREFIX[0], f"{BY_PREFIX[1]} --allow-unused-prefixes")
    lines = ["DX: @llvm.dx.isnan.f32(", "SPIRV: @llvm.spv.isnan.f32(", "CHECK: ret"]
    (found,) = drawn(with_codegen_test(*lines, options=options), *RULES, "filecheck-error")
    assert "no RUN line for SPIR-V uses the prefix `SPIRV`" in found.message


def test_a_formula_over_floats_is_not_said_to_become_an_integer_intrinsic():
    formula = "float length(float X) { return X / WaveActiveSum(X * X); }\n} // namespace"
    head = with_codegen_test("CHECK: ret", function="length")
    head = edited(head, "hlsl/hlsl_intrinsics.h", "} // namespace", formula)
    (found,) = findings(TREE, head, "unchecked-operation")
    assert "`llvm.dx.wave.reduce.sum`" in found.message
    assert "usum" not in found.message
