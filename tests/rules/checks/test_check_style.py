"""The nits on how checks are written."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.review import audit
from hlsl_check.source.tree import MemoryTree
from tests.support.checks import DIRECTX, SPIRV, TREE, drawn, with_codegen_test, with_ir_test
from tests.support.rules import findings

NITS = ("check-label", "shared-check-lines", "loose-check")
CALL = "dx.isnan.f32(float 1.0)"
CHECK = "CHECK: @dx.op.isSpecialFloat"
UNLABELLED = with_ir_test(f"{DIRECTX}/isnan.ll", *[(CALL, CHECK)] * 3)


def pairs(count, ending=""):
    lines = [f"DX: call i1 @llvm.dx.isnan.v{size}f32()" for size in range(count)]
    lines += [f"SPV: call spir_func i1 @llvm.spv.isnan.v{n}f32(){ending}" for n in range(count)]
    return with_codegen_test(*lines, options=("--check-prefix=DX", "--check-prefix=SPV"))


def spirv_checks(*operands):
    lines = [f"CHECK: %[[#]] = OpIsNan {each}" for each in operands]
    case = ("spv.isnan.f32(float 1.0)", "CHECK: %[[#x:]] = OpFunctionParameter", *lines)
    return with_ir_test(f"{SPIRV}/isnan.ll", case)


FAULTS = dict(zip(NITS, (UNLABELLED, pairs(4), spirv_checks(*["%[[#]] %[[#]]"] * 2)), strict=True))


@pytest.mark.parametrize(("rule", "head"), FAULTS.items())
def test_a_file_draws_one_nit_from_the_change_that_adds_its_lines(rule, head):
    assert [each.rule for each in drawn(head, *NITS)] == [rule]
    (path,) = (path for path in head if head[path] != TREE[path])
    assert findings(head, head | {path: f"{head[path]}\n"}, *NITS) == []
    assert [each for each in audit(Analysis(MemoryTree(head))).findings if each.rule in NITS] == []


@pytest.mark.parametrize(
    "head",
    [
        with_ir_test(f"{DIRECTX}/isnan.ll", *[(CALL, f"{CHECK}.v{n}") for n in range(3)]),
        with_ir_test(f"{DIRECTX}/isnan.ll", *[(CALL, "CHECK: define", CHECK)] * 3),
        with_ir_test(f"{DIRECTX}/isnan.ll", *[(CALL, "CHECK-LABEL: entry", CHECK)] * 3),
        with_ir_test(f"{DIRECTX}/isnan.ll", (CALL, CHECK, CHECK)),
        pairs(3),
        pairs(4, ending=' [ "convergencectrl"(token %0) ]'),
        spirv_checks("%[[#]] %[[#x]]", "%[[#]] %[[#]]"),
    ],
)
def test_look_alikes_draw_nothing(head):
    assert drawn(head, *NITS) == []
