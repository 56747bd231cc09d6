"""A change that touches the line of an old fault is not to blame for it."""

import pytest

from hlsl_check.model import State
from hlsl_check.review import review
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import change_between, edited, small_llvm
from tests.support.rules import findings

TREE = small_llvm()
CODEGEN, SELECTOR = "CGHLSLBuiltins.cpp", "SPIRVInstructionSelector.cpp"
SECOND, THIRD = "EmitScalarExpr(E->getArg(1)),", "EmitScalarExpr(E->getArg(2)));"
NAN = "spv_isnan : DefaultAttrsIntrinsic<[LLVMScalarOrSameVectorWidth<0, llvm_i1_ty>],\n      "

# The rule, a file, some right text, and what makes it wrong.
SLIPS = [
    ("codegen-signedness", CODEGEN, "->hasSignedIntegerRep", "->hasUnsignedIntegerRep"),
    ("codegen-arguments", CODEGEN, THIRD, THIRD.replace("2", "3")),
    (
        "operand-order",
        CODEGEN,
        f"{SECOND}\n{' ' * 32}{THIRD}",
        f"{SECOND.replace('1', '2')} {THIRD.replace('2', '1')}",
    ),
    (
        "codegen-wiring",
        "CGHLSLRuntime.h",
        "(FirstBitLow, firstbitlow)",
        "(FirstBitLow, firstbituhigh)",
    ),
    (
        "header-wiring",
        "HLSLIntrinsics.td",
        '"__builtin_elementwise_sin"',
        '"__builtin_elementwise_cos"',
    ),
    ("operand-count", "IntrinsicsSPIRV.td", NAN + "[", NAN + "[llvm_i32_ty, "),
    (
        "intrinsic-types",
        "IntrinsicsSPIRV.td",
        NAN + "[llvm_anyfloat",
        NAN + "[llvm_anyint",
    ),
    ("spirv-instruction", SELECTOR, "GL::FindILsb", "GL::FindUMsb"),
    ("spirv-constant", SELECTOR, "Scope::Subgroup", "Scope::Workgroup"),
    (
        "spirv-fall-through",
        SELECTOR,
        "return selectUnOp(Out, I, SPIRV::OpIsNan)",
        "selectUnOp(Out, I, SPIRV::OpIsNan)",
    ),
    ("sema-refused-call", "SemaHLSL.cpp", "(Call, 3)", "(Call, 2)"),
    ("lowering-pass", "DirectX/firstbitlow.ll", " -scalarizer", ""),
    ("emit-llvm-output", "builtins/isnan.hlsl", " -o -", ""),
]


def respaced(files):
    """Each line that differs from the fixture's has a space more."""
    result = dict(files)
    for path in (path for path in files if files[path] != TREE[path]):
        old = TREE[path].split("\n")
        lines = files[path].split("\n")
        result[path] = "\n".join(line if line in old else f" {line}" for line in lines)
    return result


@pytest.mark.parametrize(("rule", "file", "right", "wrong"), SLIPS, ids=[each[0] for each in SLIPS])
def test_only_the_change_that_brings_a_fault_draws_it(rule, file, right, wrong):
    faulty = edited(TREE, file, right, wrong)
    assert findings(TREE, respaced(faulty), rule)
    assert findings(faulty, respaced(faulty), rule) == []


def test_the_step_stays_wrong():
    base = edited(TREE, SELECTOR, "GL::FindILsb", "GL::FindUMsb")
    head = edited(
        base,
        SELECTOR,
        "firstbitlow:\n    return selectExtInst",
        "firstbitlow:\n    return selectExtInst ",
    )
    result = review(change_between(base, head, "[HLSL] Tidy firstbitlow"), MemoryTree(head))
    (progress,) = result.intrinsics
    assert result.findings == ()
    assert State.WRONG in {step.state for step in progress.steps}


def test_a_renamed_builtin_keeps_its_old_faults():
    base = edited(TREE, "SemaHLSL.cpp", "(Call, 3)", "(Call, 2)")
    base = edited(base, CODEGEN, THIRD, THIRD.replace("2", "3"))
    head = {
        path: text.replace("hlsl_select", "hlsl_elementwise_select") for path, text in base.items()
    }
    rules = ("sema-refused-call", "codegen-arguments")
    assert len(findings(TREE, head, *rules)) == 2
    assert findings(base, respaced(head), *rules) == []


def test_an_old_fault_does_not_excuse_another():
    base = edited(TREE, SELECTOR, "GL::FindILsb", "GL::FindUMsb")
    (found,) = findings(base, edited(TREE, SELECTOR, "GL::FindILsb", "GL::FindSMsb"), "spirv-*")
    assert "selects `FindSMsb`" in found.message
