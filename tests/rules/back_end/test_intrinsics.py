import pytest

from tests.support.llvm import edited, small_llvm, without_function
from tests.support.rules import assert_suggestions_work, findings

DX = "llvm/include/llvm/IR/IntrinsicsDirectX.td"
SPV = "llvm/include/llvm/IR/IntrinsicsSPIRV.td"
SCALARIZER = "llvm/lib/Target/DirectX/DirectXTargetTransformInfo.cpp"
FLAGS = "llvm/lib/Target/DirectX/DXILShaderFlags.cpp"
TREE = small_llvm()
USUM_LABEL = "  case Intrinsic::dx_wave_reduce_usum:\n"
ISNAN_PROPERTIES = "[llvm_anyfloat_ty], [IntrNoMem, IntrTriviallyScalarizable]>"


def declaring(**signatures):
    files = dict(TREE)
    for name, signature in signatures.items():
        path = DX if name.startswith("dx_") else SPV
        files[path] += f"def int_{name} : DefaultAttrsIntrinsic<{signature}>;\n"
    return files


def line_of(files, finding):
    return files[finding.path].split("\n")[finding.line - 1]


@pytest.mark.parametrize("diff_only", [False, True])
def test_capitals_draw_the_name_in_lower_case(diff_only):
    head = declaring(dx_InstanceIndex="[llvm_i32_ty], [], [IntrNoMem]")
    (found,) = findings(TREE, head, "intrinsic-name", diff_only=diff_only)
    assert "`int_dx_instance_index`" in found.message


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("WaveReadLaneAt", "wave_readlaneat"),
        ("waveReadLaneAt", "wave_readlaneat"),
        ("WaveActiveBitOr", "wave_reduce_or"),
        ("WaveActiveAnyTrue", "wave_any"),
        ("WavePrefixSum", "wave_prefix_sum"),
        ("QuadReadAcrossX", "quad_readacrossx"),
    ],
)
def test_an_operation_in_a_namespace_is_one_word(name, right):
    (found,) = findings(TREE, declaring(**{f"dx_{name}": "[], []"}), "intrinsic-name")
    assert f"`int_dx_{right}`" in found.message


def test_a_missed_optimization_is_a_nit_and_a_missed_convergence_is_not():
    head = declaring(
        dx_frac="[llvm_anyfloat_ty], [LLVMMatchType<0>], []", dx_all_memory_barrier="[], [], []"
    )
    found = findings(TREE, head, "intrinsic-properties")
    assert {f.functions: f.severity for f in found} == {
        ("frac",): "nit",
        ("AllMemoryBarrier",): "warning",
    }


def test_capitals_in_a_comment_an_old_name_or_opencl_work_are_left_alone():
    old = declaring(dx_InstanceIndex="[llvm_i32_ty], [], [IntrNoMem]")
    retyped = edited(old, "IntrinsicsDirectX.td", "<[llvm_i32_ty], [], [IntrNoMem]", "<[], []")
    commented = TREE | {DX: TREE[DX] + "// def int_dx_InstanceIndex : Intrinsic<[], []>;\n"}
    assert findings(old, retyped, "intrinsic-name") == []
    assert findings(TREE, commented, "intrinsic-name") == []
    assert findings(TREE, declaring(spv_FPGA_reg="[], []"), "intrinsic-name") == []


@pytest.mark.parametrize("diff_only", [False, True])
@pytest.mark.parametrize(
    ("name", "types", "wrong", "right"),
    [
        ("dx_frac", "[llvm_anyfloat_ty], [LLVMMatchType<0>]", "", "IntrNoMem"),
        ("spv_lerp", "[llvm_anyfloat_ty], [LLVMMatchType<0>]", ", []", "IntrNoMem"),
        ("dx_wave_match", "[llvm_v4i32_ty], [llvm_any_ty]", "", "IntrConvergent, IntrNoMem"),
        (
            "spv_quad_any",
            "[llvm_i1_ty], [llvm_i1_ty]",
            ", [IntrNoMem]",
            "IntrNoMem, IntrConvergent",
        ),
        ("dx_all_memory_barrier", "[], []", ", []", "IntrConvergent"),
    ],
)
def test_a_lacking_property_is_suggested(name, types, wrong, right, diff_only):
    head = declaring(**{name: types + wrong})
    result = assert_suggestions_work(TREE, head, "intrinsic-properties", diff_only=diff_only)
    assert result == declaring(**{name: f"{types}, [{right}]"})


@pytest.mark.parametrize(
    ("name", "signature", "reason"),
    [
        ("dx_all_memory_barrier", "[], [], [IntrConvergent, IntrNoMem]", "deleted as dead"),
        ("dx_is_helper_lane", "[llvm_i1_ty], [], [IntrNoMem]", "`IsHelperLane` as `ReadNone`"),
    ],
)
def test_a_call_with_effects_must_not_be_free_of_memory(name, signature, reason):
    (found,) = findings(TREE, declaring(**{name: signature}), "intrinsic-properties")
    assert "must not have `IntrNoMem`" in found.message
    assert reason in found.message


def test_properties_that_merged_code_has_are_accepted():
    head = declaring(
        dx_wave_is_first_lane="[llvm_i1_ty], [], [IntrConvergent]",
        spv_wave_get_lane_count="[llvm_i32_ty], [], [IntrNoMem]",
        dx_ddy_fine="[llvm_anyfloat_ty], [LLVMMatchType<0>], [IntrNoMem]",
        dx_interlocked_add="[llvm_anyint_ty], [llvm_anyptr_ty, LLVMMatchType<0>], [IntrArgMemOnly]",
        dx_ignore_hit="[], [], [IntrNoMem, IntrHasSideEffects]",
        spv_printf="[llvm_i32_ty], [llvm_vararg_ty]",
        spv_track_constant="[llvm_any_ty], [llvm_any_ty]",
    )
    assert findings(TREE, head, "intrinsic-properties") == []


def test_properties_from_a_class_draw_no_suggestion():
    record = "class Unary : Intrinsic<[llvm_anyfloat_ty], [LLVMMatchType<0>], []>;\n"
    head = TREE | {DX: f"{TREE[DX]}{record}def int_dx_frac : Unary;\n"}
    (found,) = findings(TREE, head, "intrinsic-properties")
    assert found.suggestion is None


def test_twins_that_disagree_draw_one_finding_on_the_one_that_says_less():
    head = declaring(
        dx_ddy_fine="[llvm_anyfloat_ty], [LLVMMatchType<0>], [IntrNoMem, IntrConvergent]",
        spv_ddy_fine="[llvm_anyfloat_ty], [LLVMMatchType<0>], [IntrNoMem]",
    )
    (found,) = findings(TREE, head, "intrinsic-twins")
    assert (found.path, found.related[0].symbol) == (SPV, "int_dx_ddy_fine")


def test_twins_may_differ_in_order_and_in_other_properties():
    head = declaring(
        dx_quad_any="[llvm_i1_ty], [llvm_i1_ty], [IntrNoMem, IntrConvergent, IntrWillReturn]",
        spv_quad_any="[llvm_i1_ty], [llvm_i1_ty], [IntrConvergent, IntrNoMem]",
    )
    assert findings(TREE, head, "intrinsic-twins") == []


def test_one_wrong_twin_is_one_finding():
    head = edited(TREE, "IntrinsicsSPIRV.td", "[IntrConvergent, IntrNoMem]", "[IntrNoMem]")
    found = findings(without_function(TREE, "WaveActiveSum"), head, "intrinsic-*")
    assert [each.rule for each in found] == ["intrinsic-properties"]


@pytest.mark.parametrize("diff_only", [False, True])
def test_the_scalarizable_property_is_suggested_where_the_tree_has_it(diff_only):
    head = edited(
        TREE, "IntrinsicsDirectX.td", ISNAN_PROPERTIES, "[llvm_anyfloat_ty], [IntrNoMem]>"
    )
    base = without_function(TREE, "isnan")
    assert (
        assert_suggestions_work(base, head, "intrinsic-scalarizable", diff_only=diff_only) == TREE
    )


def with_scalarizer_list(*intrinsics):
    files = TREE | {DX: TREE[DX].replace(", IntrTriviallyScalarizable", "")}
    labels = "".join(f"  case Intrinsic::{name}:\n" for name in intrinsics)
    body = f"  switch (ID) {{\n{labels}    return true;\n  default:\n    return false;\n  }}\n"
    other = "bool TTI::hasScalarOperand(ID ID) {\n  return ID == Intrinsic::dx_isnan;\n}\n"
    listing = f"bool TTI::isTargetIntrinsicTriviallyScalarizable(ID ID) const {{\n{body}}}\n"
    return files | {SCALARIZER: f"{other}\n{listing}"}


def test_an_older_tree_wants_the_intrinsic_on_its_list():
    head = with_scalarizer_list("dx_firstbitlow")
    (found,) = findings(without_function(head, "isnan"), head, "intrinsic-scalarizable")
    assert "int_dx_isnan" in line_of(head, found)
    assert "`case Intrinsic::dx_isnan:`" in found.message
    assert (found.related[0].path, found.suggestion) == (SCALARIZER, None)


def test_a_listed_intrinsic_and_a_tree_with_no_scalarizer_are_accepted():
    listed = with_scalarizer_list("dx_firstbitlow", "dx_isnan")
    neither = {path: text for path, text in listed.items() if path != SCALARIZER}
    for head in (listed, neither):
        assert findings(without_function(head, "isnan"), head, "intrinsic-scalarizable") == []


@pytest.mark.parametrize("function", ["any", "unpack_u8u32", "clip", "sin"])
def test_what_is_expanded_fixed_in_size_or_generic_need_not_be_scalarizable(function):
    assert findings(without_function(TREE, function), TREE, "intrinsic-scalarizable") == []


def test_a_wave_intrinsic_that_is_only_in_a_comment_is_absent_from_the_flag():
    head = edited(TREE, "DXILShaderFlags.cpp", USUM_LABEL, f"  //{USUM_LABEL}")
    (found,) = findings(without_function(TREE, "WaveActiveSum"), head, "wave-shader-flag")
    assert "int_dx_wave_reduce_usum" in line_of(head, found)
    assert found.related[0].path == FLAGS


def test_an_old_gap_in_the_flag_is_not_blamed_on_another_change():
    head = edited(TREE, "DXILShaderFlags.cpp", USUM_LABEL)
    assert findings(without_function(head, "WaveGetLaneIndex"), head, "wave-shader-flag") == []


def test_the_flag_is_not_asked_for_before_the_op_or_without_the_list_in_sight():
    unlowered = declaring(dx_wave_match="[llvm_v4i32_ty], [llvm_any_ty], [IntrConvergent]")
    assert findings(TREE, unlowered, "wave-shader-flag") == []
    head = edited(TREE, "DXILShaderFlags.cpp", USUM_LABEL)
    base = without_function(TREE, "WaveActiveSum")
    assert findings(base, head, "wave-shader-flag", diff_only=True) == []
