import pytest

from hlsl_check.checklist.steps import Area, step_definitions, steps_named_in
from hlsl_check.model import StepId


def test_the_steps_are_in_checklist_order_and_grouped_by_area():
    assert list(step_definitions()) == list(StepId)
    areas = [step.area for step in step_definitions().values()]
    assert areas == [Area.FRONT_END] * 6 + [Area.DIRECTX] * 3 + [Area.SPIRV] * 3


@pytest.mark.parametrize(
    ("words", "steps"),
    [
        ("Add a lit SPIR-V target built-in", "builtin"),
        ("A record goes into BuiltinsSPIRVVK.td", "builtin"),
        ("Add the clang builtin and its header declaration", "builtin header"),
        ("Build lit on the __builtin_pow clang builtin in hlsl_intrinsics.h", "header"),
        ("Write lit in thehlsl_intrinsics.h file", "header"),
        ("Give hlsl_detail.h a SPIR-V fast path", "header"),
        ("Describe lit in HLSLIntrinsics.td", "header"),
        ("If there is a clang builtin, add sema checks", "sema"),
        ("Check the arguments in SemaSPIRV.cpp", "sema"),
        ("Add codegen for the spirv lit builtin", "codegen"),
        ("Emit it from TargetBuiltins/SPIR.cpp", "codegen"),
        ("Add SPIR-V builtin codegen tests", "codegen-test"),
        ("Put failing calls into clang/test/CodeGenSPIRV/Builtins/lit-errors.c", "sema-test"),
        ("Add sema check tests", "sema-test"),
        ("Declare the llvm.[dx|spv] intrinsics", "dx-intrinsic spv-intrinsic"),
        ("Add an intrinsic expansion for int_dx_lit", "dxil-op"),
        ("Map int_ctpop in DXIL.td", "dxil-op"),
        ("Lower llvm.matrix.multiply to DXIL", "dxil-op"),
        ("Add a DXIL op test", "dx-test"),
        ("Add codegen tests under llvm/test/CodeGen/DirectX", "dx-test"),
        ("Legalize the generic intrinsic for SPIR-V", "spv-lowering"),
        ("Add a SPIR-V lowering test", "spv-test"),
        ("Remove the case from SemaHLSL.cpp", ""),
        ("Add release notes for the lit clang builtin", ""),
        ("Add an execution test", ""),
        ("Set the wave flag in DXILShaderFlags.cpp", ""),
    ],
)
def test_wordings(words, steps):
    assert list(steps_named_in(words)) == steps.split()
