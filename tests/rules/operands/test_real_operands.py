"""What the rules say of LLVM 22, and that the real tools agree."""

import subprocess

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.review import audit
from hlsl_check.source.tree import MemoryTree
from tests.support.front_end import CODEGEN
from tests.support.llvm import edited, files_of
from tests.support.operands import DX, RULES
from tests.support.rules import findings, tablegen_errors


def test_merged_code_has_one_defect_which_clang_shows(llvm_22):
    found = audit(Analysis(MemoryTree(files_of(llvm_22)))).findings
    ours = [f for f in found if f.rule in (*RULES, "operand-count", "operand-order")]
    assert {(f.rule, *f.functions) for f in ours} == {
        ("codegen-signedness", "WaveActiveMax"),
        ("codegen-signedness", "WaveActiveMin"),
        ("codegen-signedness", "WaveActiveSum"),
    }
    command = ["clang-22", "-cc1", "-x", "hlsl", "-finclude-default-header", "-emit-llvm", "-o-"]
    command += ["-triple", "dxil-pc-shadermodel6.3-library", "-disable-llvm-passes"]
    command += ["-internal-isystem", llvm_22 / "clang/lib/Headers", "-"]
    shader = "export uint4 f(uint4 a) { return WaveActiveMax(a); }"
    result = subprocess.run(command, input=shader, capture_output=True, text=True, check=True)
    assert "@llvm.dx.wave.reduce.max.v4i32" in result.stdout


@pytest.mark.parametrize(
    ("name", "old", "new", "rule"),
    [
        ("DirectX.cpp", "{Acc, AX, AY, BX, BY}", "{Acc, AY, AX, BX, BY}", "operand-order"),
        ("DirectX.cpp", "{Acc, AX, AY, BX, BY}", "{Acc, AX, AX, BX, BY}", "codegen-arguments"),
        ("hlsl_intrinsic_helpers.h", "fmod(X, Y)", "fmod(Y, X)", "operand-order"),
        ("hlsl_intrinsic_helpers.h", "spirv_reflect(I, N)", "spirv_reflect(N, I)", "operand-order"),
        (
            "CGHLSLBuiltins.cpp",
            '{M, A, B}, nullptr, "dx.u',
            '{M, A, A}, nullptr, "dx.u',
            "codegen-arguments",
        ),
        ("CGHLSLBuiltins.cpp", "{M, A, B}", "{M, B}", "codegen-arguments"),
        (
            "CGHLSLBuiltins.cpp",
            "OpCond, OpTrue, OpFalse",
            "OpCond, OpFalse, OpTrue",
            "operand-order",
        ),
        ("CGHLSLRuntime.h", "(UClamp, uclamp)", "(UClamp, sclamp)", "codegen-signedness"),
        ("CGBuiltin.cpp", "Intrinsic::smax", "Intrinsic::umax", "codegen-signedness"),
        ("DXIL.td", "<int_smax>", "<int_umax>", "dxil-op-selector"),
    ],
)
def test_slips_in_idioms_that_only_llvm_has(llvm_22, name, old, new, rule):
    base = files_of(llvm_22)
    found = findings(base, edited(base, name, old, new), *RULES, "dxil-op-selector")
    assert [each.rule for each in found] == [rule]


def test_commuting_operands_may_change_places(llvm_22):
    base = files_of(llvm_22)
    head = base | {CODEGEN: base[CODEGEN].replace("{M, A, B}", "{A, M, B}")}
    assert findings(base, head, *RULES) == []


def test_tablegen_refuses_a_match_with_no_overloaded_type(llvm_22):
    base = files_of(llvm_22)
    old = "int_dx_saturate : DefaultAttrsIntrinsic<[llvm_anyfloat_ty]"
    head = edited(base, "IntrinsicsDirectX.td", old, old.replace("anyfloat", "float"))
    assert [each.path for each in findings(base, head, *RULES)] == [DX]
    assert tablegen_errors(llvm_22, head, "llvm/lib/Target/DirectX/DXIL.td", "--gen-intrinsic-impl")
