"""The rules on agreement hold for methods, and a link that several share draws one comment."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.model import Severity, State, StepId
from hlsl_check.review import audit, status
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import edited
from tests.support.llvm_methods import COUNTER, RESOURCE, llvm_with_methods
from tests.support.rules import findings

BUILDER, SEMA, CODEGEN = "HLSLBuiltinTypeDeclBuilder.cpp", "SemaHLSL.cpp", "CGHLSLBuiltins.cpp"
DX, SPV = "IntrinsicsDirectX.td", "IntrinsicsSPIRV.td"
SELECTOR = "SPIRVInstructionSelector.cpp"
SIZE = "getdimensions_x : DefaultAttrsIntrinsic<[llvm_i32_ty], [llvm_any_ty], [IntrReadMem]"
SIZE_CASE = "    Value *Count = Builder"
SIZE_CALL = 'getdimensions_x", QualType(), PH::Handle, PH::_0'
LONG_SAMPLE = "PH::LastStmt, PH::_1, PH::_2"
DX_TEST = "resource_getdimensions_x.ll"
SAMPLE_CHECK = "return SemaRef.checkArgCountRange(Call, 3, 4) || "

# By rule: the file, the right text, the wrong text, and some words of the message.
SLIPS = [
    ("misspelt-name", BUILDER, "getdimensions_x", "getdimension_x", "clang crashes"),
    ("misspelt-name", BUILDER, "update_counter", "updatecounter", f"mean `{COUNTER}`"),
    ("misspelt-name", CODEGEN, "getUpdateCounter", "getUpdateCountr", "`IncrementCounter`"),
    ("misspelt-name", DX, "resource_updatecounter", "resource_updatecountr", "This defines"),
    ("undefined-name", DX, SIZE, f"{SIZE[:-1]}ory]", "of `GetDimensions`"),
    ("builtin-sema-case", "Builtins.td", "uint32_t(__hlsl_resource_t, int)", "int(...)", COUNTER),
    ("builtin-prototype", "Builtins.td", "resource_t, int)", "resource_t)", "passes it 2"),
    ("builtin-prototype", BUILDER, SIZE_CALL, f"{SIZE_CALL}, PH::Handle", "passes it 3"),
    ("sema-refused-call", SEMA, "checkArgCount(Call, 2) || CheckRes",
     "checkArgCount(Call, 3) || CheckRes", "wants 3 arguments"),
    ("sema-refused-call", BUILDER, LONG_SAMPLE, f"{LONG_SAMPLE}, PH::_2", "at most 4"),
    ("sema-fall-through", SEMA, f"{SAMPLE_CHECK}CheckResourceHandle(&SemaRef, Call, 0);",
     "if (SemaRef.checkArgCountRange(Call, 3, 4))\n      return true;", "no `break`"),
    ("codegen-arguments", CODEGEN, "Count, EmitLValue(E->getArg(1)",
     "Count, EmitLValue(E->getArg(2)", "reads `getArg(2)`"),
    ("operand-count", DX, SIZE, SIZE.replace("any_ty]", "any_ty, llvm_i32_ty]"), "passes it 1"),
    ("intrinsic-twins", SPV, SIZE, SIZE.replace("IntrReadMem", ""), "should agree"),
    ("intrinsic-properties", DX, SIZE, SIZE.replace("ReadMem", "NoMem"), "`ReadNone`"),
    ("spirv-fall-through", SELECTOR, "return selectOp(Out, I, SPIRV::OpAccessChain",
     "selectOp(Out, I, SPIRV::OpAccessChain", "runs on"),
    ("spirv-operands", SELECTOR, "selectOp(Out, I, SPIRV::OpAtomic",
     "selectUnOp(Out, I, SPIRV::OpAtomic",
     "too few operands"),
    ("dxil-op-opcode", "DXIL.td", "DXILOp<72", "DXILOp<73", "opcode 72"),
    ("dxil-test-call", DX_TEST, "i32 72", "i32 71,", "opcode 72"),
    ("lowering-pass", DX_TEST, ",dxil-op-lower", "", "lacks `dxil-op-lower`"),
    ("lowering-pass", "resource_getpointer.ll", "dxil-resource-access,", "",
     "lacks `dxil-resource-access`"),
    ("unused-check-prefix", DX_TEST, "  ret void", "  ; DXIL-NEXT: ret\n  ret void", "`DXIL`"),
    ("assert-only-local", CODEGEN, SIZE_CASE,
     f"    int Given = E->getNumArgs();\n    assert(Given);\n{SIZE_CASE}", "for `GetDimensions`"),
]  # fmt: skip


def new_findings(head, base=None):
    return [f for f in findings(base or llvm_with_methods(), head) if f.rule != "regression"]


@pytest.mark.parametrize(("rule", "file", "right", "wrong", "words"), SLIPS)
def test_a_slip_draws_one_comment(rule, file, right, wrong, words):
    (found,) = new_findings(edited(llvm_with_methods(), file, right, wrong))
    assert (found.rule, found.path.rpartition("/")[2]) == (rule, file)
    assert words in found.message
    assert any("::" in name for name in found.functions)


def test_finished_methods_draw_nothing():
    found = audit(Analysis(MemoryTree(llvm_with_methods())), steps_only=True).findings
    serious = [f for f in found if f.severity is not Severity.NIT]
    assert [f for f in serious if any("::" in name for name in f.functions)] == []


def test_a_spirv_test_that_stops_validating():
    head = edited(llvm_with_methods(), "hlsl-resources/updatecounter.ll", "spirv-val", "cat")
    assert [f.rule for f in new_findings(head)] == ["spirv-val-line"]


def test_a_new_variant_of_a_builtin_is_no_misspelling():
    head = edited(llvm_with_methods(), BUILDER, "getdimensions_x", "getdimensions_xy")
    assert findings(llvm_with_methods(), head, "misspelt-name") == []


def test_an_argument_that_only_carries_a_type_need_not_be_used():
    head = edited(llvm_with_methods(), BUILDER, "PH::Handle, PH::_0)", "PH::Handle, PH::_0, Ty)")
    assert findings(llvm_with_methods(), head, "codegen-arguments") == []
    head = edited(head, BUILDER, "PH::_0, Ty)", "PH::_0, PH::_1)")
    (found,) = findings(llvm_with_methods(), head, "codegen-arguments")
    assert "leaves out argument 2" in found.message


def test_a_pack_of_arguments_is_not_counted():
    head = edited(llvm_with_methods(), BUILDER, SIZE_CALL, 'getdimensions_x", QualType(), Args...')
    assert findings(llvm_with_methods(), head, "builtin-*", "codegen-*") == []


def test_one_methods_wrong_call_leaves_the_others_right():
    call = f'.callBuiltin("{COUNTER}", QualType(), PH::Handle)\n      .dereference'
    analysis = Analysis(MemoryTree(edited(llvm_with_methods(), BUILDER, ".dereference", call)))

    def wrong_steps(name):
        (method,) = status(analysis, [name]).methods
        return [step.id for step in method.steps if step.state is State.WRONG]

    assert wrong_steps("RWBuffer::operator[]") == [StepId.HEADER]
    assert wrong_steps("RWStructuredBuffer::IncrementCounter") == []


def test_a_builtin_that_methods_leave_behind():
    head = edited(
        llvm_with_methods(), BUILDER, f"{RESOURCE}getstride", f"{RESOURCE}getdimensions_x"
    )
    (found,) = new_findings(head)
    assert found.rule == "left-behind"
    assert f"`{RESOURCE}getstride`" in found.message
