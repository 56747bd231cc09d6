"""The rules on what a RUN line runs."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.model import Severity, State, StepId
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import edited, small_llvm, without_function
from tests.support.rules import assert_suggestions_work, findings

TREE = small_llvm()
DIRECTX = "llvm/test/CodeGen/DirectX"
SPIRV_TEST = "llvm/test/CodeGen/SPIRV/hlsl-intrinsics/isnan.ll"
PASSES = "-dxil-intrinsic-expansion -scalarizer -dxil-op-lower"
LLC = "llc -mtriple=spirv-unknown-vulkan %s -o - -filetype=obj"

with_and_without_a_tree = pytest.mark.parametrize("diff_only", [False, True])


def with_passes(stem, passes):
    return edited(TREE, f"DirectX/{stem}.ll", PASSES, passes)


def with_run(command):
    return TREE | {SPIRV_TEST: f"; RUN: {command}\n{TREE[SPIRV_TEST]}"}


def state_of(files, function, step):
    (progress,) = status(Analysis(MemoryTree(files)), [function]).intrinsics
    return next(each.state for each in progress.steps if each.id is step)


@pytest.mark.parametrize(
    ("function", "passes", "words"),
    [
        ("firstbitlow", "-scalarizer", "lacks `dxil-op-lower`"),
        ("firstbitlow", "-dxil-intrinsic-expansion -scalarizer", "lacks `dxil-op-lower`"),
        ("firstbitlow", "-passes='function(scalarizer)'", "lacks `dxil-op-lower`"),
        ("firstbitlow", "-dxil-op-lower", "lacks `scalarizer`"),
        ("firstbitlow", "-dxil-op-lower -scalarizer", "runs `scalarizer` only after"),
        ("any", "-passes=dxil-op-lower", "lacks `dxil-intrinsic-expansion`"),
        ("any", "", "lacks `dxil-intrinsic-expansion`"),
    ],
)
def test_a_missing_pass_is_one_error_and_leaves_the_step_open(function, passes, words):
    head = with_passes(function, passes)
    for base in (TREE, without_function(TREE, function)):
        (found,) = findings(base, head, "lowering-pass", "regression")
        assert (found.rule, found.severity) == ("lowering-pass", Severity.ERROR)
        assert words in found.message
        assert found.functions == (function,)
    assert not state_of(head, function, StepId.DX_TEST).is_settled


@with_and_without_a_tree
def test_the_pass_is_suggested_in_its_place(diff_only):
    head = with_passes("firstbitlow", "-dxil-intrinsic-expansion -dxil-op-lower")
    base = without_function(TREE, "firstbitlow")
    assert assert_suggestions_work(base, head, "lowering-pass", diff_only=diff_only) == TREE


def test_a_pass_that_op_lowering_requires_need_not_be_named():
    head = with_passes("any", "-dxil-op-lower")
    assert len(findings(TREE, head, "lowering-pass")) == 1
    path = "llvm/lib/Target/DirectX/DXILOpLowering.cpp"
    usage = "void usage(AnalysisUsage &AU) { AU.addRequired<DXILIntrinsicExpansionLegacy>(); }\n"
    assert findings(TREE, head | {path: head.get(path, "") + usage}, "lowering-pass") == []


def test_a_test_of_a_failure_needs_the_pass_that_fails():
    head = edited(TREE, "sin_error.ll", " -dxil-op-lower", "")
    head = edited(head, "sin_error.ll", "Invalid", "Cannot create Sin operation: Invalid")
    assert len(findings(TREE, head, "lowering-pass")) == 1


def test_an_expansion_beside_an_op_that_no_test_runs_is_a_warning():
    (found,) = findings(TREE, with_passes("isnan", "-scalarizer -dxil-op-lower"), "lowering-pass")
    assert found.severity is Severity.WARNING


@pytest.mark.parametrize(
    "head",
    [
        with_passes("sin", "-dxil-op-lower"),
        with_passes("any", "-dxil-intrinsic-expansion"),
        with_passes("firstbitlow", "-passes='function(scalarizer<load-store>),dxil-op-lower'"),
        with_passes("firstbitlow", "%{passes}"),
        edited(TREE, "DirectX/firstbitlow.ll", f"opt -S {PASSES}", "llc --filetype=asm"),
        edited(
            TREE,
            "DirectX/firstbitlow.ll",
            "\n",
            "\n; RUN: opt -S -scalarizer %s | FileCheck %s --check-prefix=SPLIT\n"
            "; RUN: opt -S -passes=print-dx-shader-flags %s | FileCheck %s --check-prefix=FLAGS\n"
            "; SPLIT: @llvm.dx.firstbitlow.i32\n; FLAGS: Value: 0x0\n",
        ),
    ],
)
def test_other_ways_to_run_the_passes_are_left_alone(head):
    assert findings(TREE, head, "lowering-pass") == []


PARTS = """; RUN: split-file %s %t
; RUN: opt -S -dxil-op-lower %t/scalar.ll | FileCheck %t/scalar.ll
; RUN: opt -S {} -dxil-op-lower %t/vector.ll | FileCheck %t/vector.ll
;--- scalar.ll
; CHECK: @dx.op.unaryBits.i32(i32 32,
%s = call i32 @llvm.dx.firstbitlow.i32(i32 1)
;--- vector.ll
; CHECK: @dx.op.unaryBits.i32(i32 32,
%v = call <2 x i32> @llvm.dx.firstbitlow.v2i32(<2 x i32> %x)
"""


@pytest.mark.parametrize(("passes", "lines"), [("-scalarizer", []), ("", [3])])
def test_a_run_is_judged_by_its_own_part(passes, lines):
    head = TREE | {f"{DIRECTX}/firstbitlow.ll": PARTS.format(passes)}
    assert [each.line for each in findings(TREE, head, "lowering-pass")] == lines


@pytest.mark.parametrize("output", ["-o %t.ll", "> %t.ll"])
@pytest.mark.parametrize(("passes", "lines"), [("-scalarizer", []), ("", [2])])
def test_a_run_gets_the_passes_of_the_one_that_wrote_its_input(output, passes, lines):
    path = f"{DIRECTX}/firstbitlow.ll"
    runs = (
        f"; RUN: opt -S {passes} %s {output}\n; RUN: opt -S -dxil-op-lower %t.ll | FileCheck %s\n"
    )
    head = TREE | {path: runs + TREE[path].partition("\n")[2]}
    assert [each.line for each in findings(TREE, head, "lowering-pass")] == lines


@pytest.mark.parametrize(
    ("check", "count"),
    [("attributes #0 = { nounwind }", 0), ("call i1 @llvm.dx.any", 0), ("%r = or i1", 1)],
)
def test_an_extra_run_needs_a_pass_only_if_it_expects_its_work(check, count):
    path = f"{DIRECTX}/any.ll"
    extra = f"; RUN: opt -S %s | FileCheck %s --check-prefix=PLAIN\n; PLAIN: {check}\n"
    assert len(findings(TREE, TREE | {path: extra + TREE[path]}, "lowering-pass")) == count


@with_and_without_a_tree
def test_ir_that_never_reaches_filecheck_is_an_error(diff_only):
    head = edited(TREE, "builtins/isnan.hlsl", " -o -", "")
    base = without_function(TREE, "isnan") if diff_only else TREE
    (found,) = findings(base, head, "emit-llvm-output", diff_only=diff_only)
    assert (found.severity, found.line) == (Severity.ERROR, 2)
    fixed = assert_suggestions_work(base, head, "emit-llvm-output", diff_only=diff_only)
    assert "-emit-llvm -o - " in fixed[found.path]
    assert state_of(head, "isnan", StepId.CODEGEN_TEST) is State.WRONG


@pytest.mark.parametrize(
    ("flags", "count"),
    [
        ("-emit-llvm %s", 1),
        ("-emit-llvm-only %s", 0),
        ("-emit-llvm %s -o /dev/null", 0),
        ("-emit-llvm %s \\\n// RUN: -o%t", 0),
        ("-emit-llvm < %s", 0),
        ("-emit-llvm %s %{output}", 0),
    ],
)
def test_a_file_written_beside_a_sema_test_is_a_warning(flags, count):
    found = findings(TREE, edited(TREE, "isnan-errors.hlsl", "%s", flags), "emit-llvm-output")
    assert [each.severity for each in found] == [Severity.WARNING] * count


def test_removing_the_line_with_the_output_is_blamed():
    head = edited(TREE, "isnan-errors.hlsl", "%s", "%s -emit-llvm")
    base = edited(head, "isnan-errors.hlsl", "-emit-llvm", "-emit-llvm \\\n// RUN: -o -")
    assert len(findings(base, head, "emit-llvm-output")) == 1
    later = edited(head, "isnan-errors.hlsl", "too many", "too many, really")
    assert findings(head, later, "emit-llvm-output") == []


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (f"not %if spirv-tools %{{ {LLC} %}}", "`not` with no command"),
        (f"not --crash %if spirv-tools %{{ {LLC} %}} 2>&1 | FileCheck %s", "`not` with no"),
        (f"%if spirv-tools %{{ {LLC} | spirv-dis %}} | FileCheck %s", "half a pipe"),
        (f"{LLC} | %if spirv-tools %{{ spirv-val %}}", "half a pipe"),
        (f"{LLC} | spirv-val", "`spirv-val` is not found"),
    ],
)
def test_what_is_left_without_spirv_tools_must_run(command, words):
    head = with_run(command)
    (found,) = findings(TREE, head, "spirv-tools-guard")
    assert words in found.message
    assert found.functions == ("isnan",)
    assert state_of(head, "isnan", StepId.SPV_TEST) is State.WRONG


@pytest.mark.parametrize(
    "command",
    [
        f"%if spirv-tools %{{ not {LLC} 2>&1 | FileCheck %s %}}",
        f"%if spirv-tools %{{ {LLC} \\\n; RUN: | not spirv-val %}}",
        f"{LLC} %if spirv-tools %{{ | spirv-val %}}",
        f"not %if spirv-tools %{{ {LLC} %}} %else %{{ false %}}",
        f"%if spirv-tools && asserts %{{ {LLC} | spirv-val %}}",
        f"{LLC} | spirv-val\n; REQUIRES: spirv-tools",
    ],
)
def test_guarded_runs_are_left_alone(command):
    assert findings(TREE, with_run(command), "spirv-tools-guard") == []


def test_not_is_moved_inside_in_an_opencl_test_too():
    path = "llvm/test/CodeGen/SPIRV/opencl/firstbitlow-error.ll"
    head = TREE | {path: f"; RUN: not %if spirv-tools %{{ {LLC} %}}\n{TREE[path]}"}
    fixed = assert_suggestions_work(TREE, head, "spirv-tools-guard")
    assert fixed[path].startswith(f"; RUN: %if spirv-tools %{{ not {LLC} %}}\n")


def without_validation(remark=""):
    lines = TREE[SPIRV_TEST].split("\n")
    return TREE | {SPIRV_TEST: "\n".join([lines[0] + remark, *lines[2:]])}


@pytest.mark.parametrize(
    ("base", "diff_only"), [(TREE, False), (without_function(TREE, "isnan"), True)]
)
def test_a_spirv_test_is_validated(base, diff_only):
    (found,) = findings(base, without_validation(), "spirv-val-line", diff_only=diff_only)
    assert "`isnan`" in found.message
    assert "%s -o - -filetype=obj | spirv-val %}" in found.message


def test_validation_that_was_never_there_or_is_put_off_is_left_alone():
    old = without_validation()
    assert findings(old, without_validation("\n; A remark."), "spirv-val-line") == []
    put_off = without_validation("\n; TODO: this fails\n; spirv-val until we emit the capability.")
    assert findings(TREE, put_off, "spirv-val-line") == []


@pytest.mark.parametrize(("linkage", "count"), [("internal ", 1), ("", 0)])
def test_only_a_whole_shader_is_asked_for_vulkan_validation(linkage, count):
    head = edited(TREE, "hlsl-intrinsics/isnan.ll", "define ", f"define {linkage}")
    head[SPIRV_TEST] += 'define void @main() #0 {\n}\nattributes #0 = { "hlsl.shader"="compute" }\n'
    assert len(findings(without_function(TREE, "isnan"), head, "spirv-val-target-env")) == count


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("isnan-errors.hlsl", "%s", "-verify-ignore-unexpected %s", ["`=note`."]),
        ("isnan-errors.hlsl", "%s", "-verify-ignore-unexpected -x hlsl %s", ["says that."]),
        ("isnan-errors.hlsl", "%s", "-verify-ignore-unexpected=note -x hlsl %s", []),
        ("builtins/isnan.hlsl", " -O1", "", ["what Clang emits."]),
        ("builtins/isnan.hlsl", "-O1", "-disable-llvm-passes", []),
    ],
)
def test_flags(name, old, new, words):
    found = findings(
        without_function(TREE, "isnan"), edited(TREE, name, old, new), "run-line-flags"
    )
    assert [each.message[-len(end) :] for each, end in zip(found, words, strict=True)] == words


def test_a_body_in_a_header_may_need_the_passes():
    head = edited(TREE, "builtins/degrees.hlsl", " -O1", "")
    assert findings(without_function(TREE, "degrees"), head, "run-line-flags") == []


@pytest.mark.parametrize(
    ("check", "first_run", "count"),
    [
        ("LLVM ERROR: no", "", 1),
        ("error: no", "", 0),
        ("error: no\n; CHECK: LLVM ERROR: giving up", "", 0),
        ("LLVM ERROR: no", "; RUN: split-file %s %t\n", 0),
    ],
)
def test_only_a_fatal_error_leaves_functions_dead(check, first_run, count):
    path = f"{DIRECTX}/isnan_error.ll"
    second = "define void @more() {\n  call i1 @llvm.dx.isnan.v2f64()\n}\n"
    text = first_run + TREE[path].replace("Invalid overload type", check) + second
    assert len(findings(TREE, TREE | {path: text}, "dead-test-after-fatal")) == count
