import pytest

from hlsl_check.errors import InputError
from hlsl_check.model import Severity
from tests.support.apply import added_lines, applied
from tests.support.dxil import DXIL
from tests.support.llvm import edited, small_llvm
from tests.support.rules import findings

BASE = small_llvm()
TABLE = "clang/include/clang/Basic/HLSLIntrinsics.td"
DX = "llvm/include/llvm/IR/IntrinsicsDirectX.td"
SPIRV = "llvm/include/llvm/IR/IntrinsicsSPIRV.td"
BUILTINS = "clang/include/clang/Basic/Builtins.td"
NAMES = ["InstanceIndex", "WaveActiveBitOr", "WaveActiveProduct", "QuadReadLaneAt", "isfinite"]


def written(name, base=BASE):
    return added_lines(base, applied(base, name)[0])


def reasons(name, base=BASE):
    return dict(applied(base, name)[1].skipped)


@pytest.mark.parametrize("name", NAMES)
def test_the_review_finds_no_error_and_a_second_run_adds_nothing(name):
    head, application = applied(BASE, name)
    assert application.skipped == []
    assert [each.message for each in findings(BASE, head) if each.severity is Severity.ERROR] == []
    assert applied(head, name)[1].edits == []


@pytest.mark.parametrize("name", NAMES[:3])
def test_with_any_one_file_done_it_writes_the_rest(name):
    head, application = applied(BASE, name)
    for path, _ in application.written:
        assert applied({**BASE, path: head[path]}, name)[0] == head, path


def test_one_signature_gets_a_fixed_prototype():
    new = written("InstanceIndex")
    assert 'let Prototype = "unsigned int()";' in new["Builtins.td"]
    assert "let Availability = SM6_3;" in new["HLSLIntrinsics.td"]
    assert "(InstanceIndex, instance_index)" in new["CGHLSLRuntime.h"]
    assert "CHECK: call i32 @dx.op.instanceIndex.i32(i32 142)" in new["InstanceIndex.ll"]


def test_each_sign_gets_a_selector_and_spirv_one_intrinsic():
    new = written("WaveActiveProduct")
    assert "DXILOp<" not in new["DXIL.td"]
    assert new["DXIL.td"].count("IntrinSelect<") == 2
    assert new["IntrinsicsDirectX.td"].count("IntrTriviallyScalarizable") == 2
    assert new["IntrinsicsSPIRV.td"].count("def ") == new["CGHLSLRuntime.h"].count("GENERATE") == 1
    assert "case Intrinsic::dx_wave_reduce_uproduct:" in new["DXILShaderFlags.cpp"]
    test = new["WaveActiveProduct.ll"]
    assert "waveActiveOp.f16(i32 119, half %a0, i8 1, i8 0)" in test
    assert "waveActiveOp.i64(i32 119, i64 %a0, i8 1, i8 1)" in test
    assert "half %a0, i8 1, i8 1" not in test


def test_a_header_gets_guards_availability_and_convergence():
    base = {path: text.replace("_gen.inc", ".h") for path, text in BASE.items() if path != TABLE}
    assert (
        "#ifdef __HLSL_ENABLE_16_BIT\n"
        "_HLSL_AVAILABILITY(shadermodel, 6.2)\n"
        "_HLSL_BUILTIN_ALIAS(__builtin_hlsl_wave_active_product)\n"
        "__attribute__((convergent)) int16_t WaveActiveProduct(int16_t);\n"
    ) in written("WaveActiveProduct", base)["hlsl_alias_intrinsics.h"]


def test_it_keeps_to_the_authors_names():
    head = applied(BASE, "WaveActiveProduct")[0]
    base = {
        **BASE,
        BUILTINS: head[BUILTINS].replace("hlsl_wave_active_product", "hlsl_wave_product"),
        SPIRV: head[SPIRV].replace("wave_reduce_product", "wave_product"),
    }
    new = written("WaveActiveProduct", base)
    assert new.keys().isdisjoint({"Builtins.td", "IntrinsicsSPIRV.td"})
    assert '"__builtin_hlsl_wave_product"' in new["HLSLIntrinsics.td"]
    assert "int_dx_wave_product," in new["DXIL.td"]
    assert "int_dx_wave_uproduct," in new["DXIL.td"]
    assert "(WaveActiveProduct, wave_product)" in new["CGHLSLRuntime.h"]


def test_an_intrinsic_with_other_types_than_the_op_is_not_mapped():
    record = "def int_dx_instance_index : Intrinsic<[llvm_float_ty], [], [IntrNoMem]>;\n"
    base = edited(BASE, "IntrinsicsDirectX.td", "def int_dx_", f"{record}def int_dx_")
    assert applied(base, "InstanceIndex")[0][DXIL] == BASE[DXIL]
    assert "other types" in reasons("InstanceIndex", base)["the op record"]


def test_a_comment_that_names_a_part_is_not_that_part():
    base = {**BASE, DX: f"{BASE[DX]}// def int_dx_instance_index\n"}
    assert "def int_dx_instance_index" in written("InstanceIndex", base)["IntrinsicsDirectX.td"]


def test_a_test_that_is_begun_stays():
    base = {**BASE, "llvm/test/CodeGen/DirectX/InstanceIndex.ll": "; To do\n"}
    assert "InstanceIndex.ll" not in written("InstanceIndex", base)
    assert "is there already" in reasons("InstanceIndex", base)["the DirectX test"]


def test_a_table_that_cannot_be_read_stays():
    base = {**BASE, DXIL: f"{BASE[DXIL]}def Half : DXILOp<"}
    assert applied(base, "InstanceIndex")[0][DXIL] == base[DXIL]


def test_without_the_ops_type_only_the_front_end_is_written():
    name = "GetRenderTargetSamplePosition"
    assert written(name).keys() == {"Builtins.td", "HLSLIntrinsics.td"}
    assert "SamplePos" in reasons(name)["the op record"]


def test_without_its_types_nothing_is_written():
    assert written("TraceRay") == {}
    assert "the user's struct" in reasons("TraceRay")["the op record"]


def test_no_getter_names_an_intrinsic_that_is_not_there():
    new = written("GetRenderTargetSampleCount")
    assert "IntrinsicsDirectX.td" in new
    assert new.keys().isdisjoint({"IntrinsicsSPIRV.td", "CGHLSLRuntime.h"})


def test_no_getter_serves_intrinsics_with_other_operands():
    assert "other types" in reasons("WorldRayOrigin")["the getter"]


def test_a_formula_is_refused():
    with pytest.raises(InputError, match="no DXIL op of its own"):
        applied(BASE, "determinant")


def test_the_getter_has_the_name_that_codegen_calls():
    case = (
        "  case Builtin::BI__builtin_hlsl_instance_index:\n"
        "    return EmitIntrinsicCall(CGM.getHLSLRuntime().getWhichInstanceIntrinsic());\n"
    )
    label = "  case Builtin::BI__builtin_hlsl_"
    base = edited(BASE, "CGHLSLBuiltins.cpp", label, case + label)
    assert "(WhichInstance, instance_index)" in written("InstanceIndex", base)["CGHLSLRuntime.h"]


def test_a_caller_that_did_not_compile_is_no_regression():
    body = "bool fine(float x) { return isfinite(x) || frac(x); }\n} // namespace hlsl"
    base = edited(BASE, "hlsl_intrinsics.h", "} // namespace hlsl", body)
    assert findings(base, applied(base, "isfinite")[0], "regression") == []
