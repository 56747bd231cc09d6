import pytest

from tests.support.llvm import edited, small_llvm
from tests.support.operands import DX, RULES, SPV
from tests.support.rules import findings

SMALL = small_llvm()
DDX = "int_spv_ddx_coarse : DefaultAttrsIntrinsic<[llvm_anyfloat_ty], [LLVMMatchType<0>]"
SUM = "int_spv_wave_reduce_sum : DefaultAttrsIntrinsic<[llvm_any_ty]"
UNPACK = "[llvm_i16_ty, llvm_i16_ty, llvm_i16_ty, llvm_i16_ty]"


def ddx(old, new):
    return edited(SMALL, "IntrinsicsSPIRV.td", DDX, DDX.replace(old, new))


def adding(path, name, types):
    return SMALL | {path: f"{SMALL[path]}def int_{name} : Intrinsic<{types}>;\n"}


@pytest.mark.parametrize(
    ("head", "words"),
    [
        (ddx("<0>", "<1>"), "has `LLVMMatchType<1>`, but 1 overloaded type."),
        (ddx("anyfloat", "float"), "but no overloaded types"),
        (ddx("anyfloat", "anyint"), "The result of `int_spv_ddx_coarse` is `llvm_anyint_ty`"),
        (ddx("LLVMMatchType<0>", "llvm_float_ty"), "has to allow `<3 x half>`"),
        (ddx("[llvm_anyfloat_ty], [LLVMMatchType<0>]", "[], [llvm_any_ty]"), "has no results"),
        (edited(SMALL, "IntrinsicsSPIRV.td", SUM, SUM.replace("any", "anyint")), "WaveActiveSum"),
        (edited(SMALL, "IntrinsicsDirectX.td", UNPACK, "[llvm_v4i16_ty]"), "returns a struct"),
        (
            edited(SMALL, "IntrinsicsDirectX.td", "<[], [llvm_i1_ty]", "<[], [llvm_i8_ty]"),
            "Discard",
        ),
    ],
)
def test_a_type_that_does_not_fit_is_one_error(head, words):
    (found,) = findings(SMALL, head, *RULES)
    assert (found.rule, found.severity) == ("intrinsic-types", "error")
    assert words in found.message


@pytest.mark.parametrize(
    "head",
    [
        ddx("anyfloat", "any"),
        ddx("LLVMMatchType<0>", "llvm_anyfloat_ty"),
        ddx("llvm_anyfloat_ty", "llvm_newer_ty"),
        adding(DX, "dx_wave_ballot", "[llvm_v4i32_ty], [llvm_i1_ty]"),
        adding(DX, "dx_dot2add", f"[llvm_float_ty], [llvm_float_ty{', llvm_half_ty' * 4}]"),
        adding(SPV, "spv_abort", "[], [llvm_any_ty]"),
    ],
)
def test_wider_unknown_and_op_like_types_draw_nothing(head):
    assert findings(SMALL, head, *RULES) == []


@pytest.mark.parametrize(
    ("types", "rule"),
    [
        ("[llvm_anyint_ty], [LLVMMatchType<0>]", "intrinsic-types"),
        ("[llvm_anyfloat_ty], []", "operand-count"),
    ],
)
def test_before_codegen_it_is_a_warning_and_a_diff_alone_cannot_tell(types, rule):
    head = adding(DX, "dx_frac", types)
    assert [(f.rule, f.severity) for f in findings(SMALL, head, *RULES)] == [(rule, "warning")]
    assert findings(SMALL, head, *RULES, diff_only=True) == []
