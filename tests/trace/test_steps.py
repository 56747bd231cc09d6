"""Each route and each way to fall short of it, on the small tree."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.errors import InputError
from hlsl_check.model import StepId
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import edited, small_llvm, without_function

MARKS = {
    "done": "+",
    "partial": "~",
    "missing": "x",
    "not-needed": "-",
    "unknown": "?",
    "wrong": "!",
}
LLVM = small_llvm()
TESTS = "llvm/test/CodeGen"


def steps(files, name):
    return {
        step.id: step for step in status(Analysis(MemoryTree(files)), [name]).intrinsics[0].steps
    }


def row(files, name):
    """Front end, DirectX and SPIR-V, a mark for each step."""
    marks = "".join(MARKS[step.state] for step in steps(files, name).values())
    return f"{marks[:6]} {marks[6:9]} {marks[9:]}"


def without(*endings):
    return {path: text for path, text in LLVM.items() if not path.endswith(endings)}


def moved(old, new):
    return {path.replace(old, new): text for path, text in LLVM.items()}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("firstbitlow", "++++++ +++ +++"),
        ("firstbithigh", "++++++ +++ +++"),
        ("clip", "++++++ +++ +++"),
        ("unpack_s8s16", "++-+++ +++ +++"),
        ("sin", "++++++ -++ -++"),
        ("countbits", "++++++ -++ -++"),
        ("ddx", "++++++ --- +++"),
        ("degrees", "-+--++ --- ---"),
        ("rcp", "++++++ --- ---"),
        ("WaveGetLaneIndex", "++-+++ +++ -++"),
        ("InstanceIndex", "xxxxxx xxx xxx"),
        ("WaveActiveProduct", "xxxxxx xxx xxx"),
        ("GetRenderTargetSamplePosition", "xxxxxx xxx ---"),
    ],
)
def test_routes(name, expected):
    assert row(LLVM, name) == expected


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "expected"),
    [
        ("firstbitlow", "HLSLIntrinsics.td", '<"firstbitlow"', '<"other"', "+x++++ +++ +++"),
        ("firstbitlow", "Builtins.td", "_firstbitlow", "_other", "x+++++ +++ +++"),
        ("firstbitlow", "SemaHLSL.cpp", "_firstbitlow", "_other", "++x+++ +++ +++"),
        ("firstbitlow", "CGHLSLBuiltins.cpp", "_firstbitlow", "_other", "+++x++ +++ +++"),
        ("firstbitlow", "CGHLSLRuntime.h", "(FirstBitLow", "(Other", "+++~++ +++ +++"),
        ("firstbitlow", "IntrinsicsDirectX.td", "_firstbitlow", "_other", "++++++ x++ +++"),
        (
            "firstbitlow",
            "DXIL.td",
            "let intrinsics = [IntrinSelect<int_dx_firstbitlow",
            "// ",
            "++++++ +x+ +++",
        ),
        (
            "firstbitlow",
            "SPIRVInstructionSelector.cpp",
            "spv_firstbitlow:\n    return s",
            "spv_other:\n    return s",
            "++++++ +++ +x+",
        ),
        (
            "firstbitlow",
            "CGHLSLBuiltins.cpp",
            "RT.getFirstBitLowIntrinsic()",
            "Intrinsic::dx_firstbitlow",
            "+++~++ +++ +++",
        ),
        ("firstbitlow", "hlsl-intrinsics/firstbitlow.ll", "  call", "  ; call", "++++++ +++ ++x"),
        (
            "firstbitlow",
            "hlsl-intrinsics/firstbitlow.ll",
            "RUN:",
            "XFAIL: *\n; RUN:",
            "++++++ +++ ++x",
        ),
        ("sin", "DirectX/sin.ll", "  call", "declare", "++++++ -+~ -++"),
        ("firstbitlow", "firstbitlow-errors.hlsl", "expected-error", "remark", "+++++x +++ +++"),
        ("firstbithigh", "DXIL.td", "int_dx_firstbitshigh", "int_dx_other", "++++++ +~+ +++"),
        ("firstbithigh", "IntrinsicsSPIRV.td", "_firstbituhigh", "_other", "++++++ +++ ~++"),
        (
            "firstbithigh",
            "hlsl_intrinsic_helpers.h",
            "firstbithigh_impl",
            "other",
            "+~++++ +++ +++",
        ),
        ("isnan", "DXIL.td", "int_dx_isnan", "int_dx_other", "++++++ +~+ +++"),
        ("any", "DXILIntrinsicExpansion.cpp", "dx_any", "dx_other", "++++++ +~+ +++"),
        ("countbits", "DXIL.td", "def Countbits", "def Other", "++++++ -~+ -++"),
        ("sin", "SPIRVInstructionSelector.cpp", "G_FSIN", "G_OTHER", "++++++ -++ -x+"),
        ("ddx", "DXIL.td", "int_dx_ddx_coarse", "int_dx_other", "++++++ -x- +++"),
        (
            "rcp",
            "CGHLSLBuiltins.cpp",
            "return Builder.CreateFDiv(",
            "llvm_unreachable(",
            "+++~++ xxx xxx",
        ),
        ("WaveGetLaneIndex", "SPIRVBuiltins.td", "defm", "// ", "++-+++ +++ -x+"),
    ],
)
def test_one_thing_wrong(name, file, old, new, expected):
    assert row(edited(LLVM, file, old, new), name) == expected


def test_a_variant_that_is_absent_throughout_leaves_directx_partial():
    files = edited(LLVM, "CGHLSLBuiltins.cpp", "dx_wave_reduce_usum", "dx_wave_reduce_sum")
    # The unsigned intrinsic is defined, so codegen is wrong not to choose it.
    assert row(files, "WaveActiveSum") == "+++!++ ~~+ +++"


def test_a_target_that_codegen_does_not_handle_is_missing_rather_than_plain():
    files = edited(LLVM, "CGHLSLBuiltins.cpp", "Triple::spirv:", "Triple::x86:")
    files = {path: text.replace("spv_wave_reduce_sum", "spv_other") for path, text in files.items()}
    assert row(files, "WaveActiveSum") == "++++++ +++ xxx"


def test_a_back_end_counts_before_any_front_end_exists():
    base = without_function(LLVM, "clip")
    files = {**base, **{path: text for path, text in LLVM.items() if path.startswith("llvm/")}}
    assert row(files, "clip") == "xxxxxx +++ +++"


def test_functions_that_share_a_case_and_an_op_keep_their_own_intrinsics():
    found = steps(LLVM, "unpack_u8u16")
    assert [each.symbol for each in found["dx-intrinsic"].evidence] == ["int_dx_unpack_u8u16"]
    assert [each.symbol for each in found["dxil-op"].evidence] == [
        "Unpack4x8",
        "int_dx_unpack_u8u16",
    ]


def test_evidence_includes_what_other_functions_supply():
    symbols = [each.symbol for each in steps(LLVM, "clip")["spv-intrinsic"].evidence]
    assert symbols == ["int_spv_discard", "int_spv_any"]


def test_another_functions_test_does_not_stand_in():
    assert row(without("hlsl-intrinsics/any.ll"), "any") == "++++++ +++ ++x"
    assert row(without("hlsl-intrinsics/discard.ll"), "clip") == "++++++ +++ ++x"


def test_a_test_is_found_under_any_name():
    files = moved("hlsl-intrinsics/firstbitlow.ll", "lowest.ll")
    assert steps(files, "firstbitlow")["spv-test"].evidence[0].path == f"{TESTS}/SPIRV/lowest.ll"


def test_a_shared_sema_test_names_the_builtin_on_its_run_line():
    shared = (
        "// RUN: %clang_cc1 -verify %s -DF=__builtin_other\n"
        "// RUN: %clang_cc1 -verify %s -DF=__builtin_elementwise_sin\n"
        "void f(double d) { F(d); } // expected-error {{no double}}\n"
    )
    files = {**without("sin-errors.hlsl"), "clang/test/SemaHLSL/BuiltIns/shared.hlsl": shared}
    assert steps(files, "sin")["sema-test"].evidence[0].line == 2


def test_a_generic_builtin_that_is_only_syntax_owes_nothing():
    files = edited(LLVM, "HLSLIntrinsics.td", "p0 * 57.29578", "__builtin_convertvector(p0, float)")
    record = 'def Convert : Builtin { let Spellings = ["__builtin_convertvector"]; }\ndef '
    assert row(edited(files, "Builtins.td", "def ", record), "degrees") == "-+--++ --- ---"


def test_sema_may_declare_a_function_itself():
    declaring = 'void define() { add(NS, "InterlockedAdd",\n "__builtin_hlsl_interlocked_add"); }'
    files = {**LLVM, "clang/lib/Sema/HLSLExternalSemaSource.cpp": declaring}
    assert row(files, "InterlockedAdd").startswith("x+")


@pytest.mark.parametrize(
    ("old", "expected"),
    [
        ("HLSLIntrinsics.td", "+?++++ +++ +++"),
        ("SemaHLSL.cpp", "++?+++ +++ +++"),
        ("CGHLSLBuiltins.cpp", "+++?++ +++ +++"),
        ("DXIL.td", "++++++ +?+ +++"),
        ("IntrinsicsSPIRV.td", "++++++ +++ ?++"),
        ("SPIRVInstructionSelector.cpp", "++++++ +++ +?+"),
        ("CodeGen/DirectX", "++++++ ++? +++"),
    ],
)
def test_a_moved_file_makes_its_step_unknown(old, expected):
    assert row(moved(old, "Elsewhere"), "firstbitlow") == expected


@pytest.mark.parametrize(
    ("file", "old", "step"),
    [
        ("CGHLSLBuiltins.cpp", "getFirstBitLowIntrinsic());\n  }", StepId.CODEGEN),
        ("DXIL.td", "int_dx_firstbitlow>];", StepId.DXIL_OP),
        ("HLSLIntrinsics.td", 'elementwise_firstbitlow"> {', StepId.HEADER),
        ("Builtins.td", 'firstbitlow"];', StepId.BUILTIN),
    ],
)
def test_half_written_source_is_unknown(file, old, step):
    found = steps(edited(LLVM, file, old, old[:-2]), "firstbitlow")[step]
    assert found.state == "unknown"
    assert file in found.reason


def test_a_missing_step_names_this_trees_file():
    found = steps(LLVM, "InstanceIndex")
    assert "`clang/include/clang/Basic/HLSLIntrinsics.td`" in found["header"].reason
    assert "`clang/lib/CodeGen/CGHLSLBuiltins.cpp`" in found["codegen"].reason
    assert "`InstanceIndex` (142)" in found["dxil-op"].reason


def test_names_are_matched_in_any_case_and_typos_get_a_hint():
    assert (
        status(Analysis(MemoryTree(LLVM)), ["waveactivesum"]).intrinsics[0].name == "WaveActiveSum"
    )
    with pytest.raises(InputError, match="Did you mean firstbitlow"):
        status(Analysis(MemoryTree(LLVM)), ["firstbitlo"])
