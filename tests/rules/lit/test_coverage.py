"""The rules that ask what a function's tests leave out."""

import pytest

from hlsl_check.model import Severity
from tests.support.llvm import edited, small_llvm, without_function
from tests.support.llvm_tests import UNPACKS, codegen_test, sema_test
from tests.support.rules import assert_suggestions_work, findings

TREE = small_llvm()
CODEGEN = "clang/test/CodeGenHLSL/builtins"
SEMA = "clang/test/SemaHLSL/BuiltIns"
ISNAN = "__builtin_hlsl_elementwise_isnan"

with_and_without_a_tree = pytest.mark.parametrize("diff_only", [False, True])


def adding(function, head, rule, **options):
    return findings(without_function(TREE, function), head, rule, **options)


def without(*names, files=TREE):
    return {path: text for path, text in files.items() if not path.endswith(names)}


def directx_only(function):
    return edited(TREE, f"{function}.hlsl", "spirv-unknown-vulkan", "dxil-pc-shadermodel6.7")


@with_and_without_a_tree
def test_a_spirv_intrinsic_needs_a_spirv_run(diff_only):
    (found,) = adding("isnan", directx_only("isnan"), "spirv-run-line", diff_only=diff_only)
    assert (found.path, found.line) == (f"{CODEGEN}/isnan.hlsl", 1)
    assert "`int_spv_isnan`" in found.message


def test_the_change_that_adds_the_spirv_path_is_asked_for_the_run():
    head = directx_only("isnan")
    selector = "SPIRVInstructionSelector.cpp"
    base = edited(head, selector, "spv_isnan:", "spv_other:")
    (found,) = findings(base, head, "spirv-run-line")
    assert found.path.endswith(selector)
    assert adding("isnan", base, "spirv-run-line") == []


def test_the_same_ir_on_both_targets_needs_no_spirv_run():
    assert adding("sin", directx_only("sin"), "spirv-run-line") == []


@with_and_without_a_tree
def test_an_error_from_the_function_does_not_test_the_sema_case(diff_only):
    head = TREE | {f"{SEMA}/isnan-errors.hlsl": sema_test("isnan")}
    (found,) = adding("isnan", head, "untested-sema-case", diff_only=diff_only)
    assert (found.path, found.severity) == ("clang/lib/Sema/SemaHLSL.cpp", Severity.WARNING)


def test_no_sema_test_at_all_is_only_a_nit_as_the_step_says_so():
    (found,) = adding("isnan", without("isnan-errors.hlsl"), "untested-sema-case")
    assert found.severity is Severity.NIT


@pytest.mark.parametrize(
    "shared",
    [
        sema_test("FUNC").replace("-verify", f"-verify -DFUNC={ISNAN}"),
        f"// RUN: cc -verify %s\nvoid f() {{\n  {ISNAN}(1,\n2); // expected-error {{{{x}}}}\n}}",
    ],
)
def test_a_shared_file_tests_the_sema_case(shared):
    head = without("isnan-errors.hlsl") | {f"{SEMA}/shared.hlsl": shared}
    assert adding("isnan", head, "untested-sema-case") == []


@with_and_without_a_tree
def test_a_refused_type_needs_a_negative_test(diff_only):
    head = without("isnan_error.ll")
    (found,) = adding("isnan", head, "untested-invalid-overload", diff_only=diff_only)
    assert "no `double` overload" in found.message


@pytest.mark.parametrize("function", ["WaveActiveSum", "clip", "any", "unpack_u8u32", "isnan"])
def test_no_negative_test_is_owed_where_none_can_be_written_or_one_exists(function):
    assert adding(function, TREE, "untested-invalid-overload") == []


def test_no_negative_test_is_asked_for_before_there_is_a_positive_one():
    head = without("DirectX/isnan.ll", "isnan_error.ll")
    assert adding("isnan", head, "untested-invalid-overload") == []


@with_and_without_a_tree
@pytest.mark.parametrize("test", ["DirectX/unpack_u8u32.ll", "unpack_u8u32.hlsl"])
def test_a_low_triple_is_raised(test, diff_only):
    head = edited(TREE, test, "shadermodel6.6", "shadermodel6.3")
    base = without_function(TREE, "unpack_u8u32")
    assert assert_suggestions_work(base, head, "triple-shader-model", diff_only=diff_only) == TREE


@pytest.mark.parametrize(
    "line",
    [
        "; RUN: not opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.5-library %s",
        "; RUN: opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.10-library %s",
        "; It was shadermodel6.3 once.",
    ],
)
def test_a_low_triple_that_must_fail_and_a_higher_one_are_left_alone(line):
    head = edited(TREE, "DirectX/unpack_u8u32.ll", "\ndefine", f"{line}\ndefine")
    assert adding("unpack_u8u32", head, "triple-shader-model") == []


def test_declared_types_that_no_test_uses_are_listed_once():
    head = TREE | {f"{CODEGEN}/rcp.hlsl": codegen_test("rcp", ["float"]) + "// half, double\n"}
    (found,) = adding("rcp", head, "untested-overload-type")
    assert "`half` and `double`" in found.message


def test_a_type_counts_in_any_shape_or_spelling():
    head = TREE | {f"{CODEGEN}/rcp.hlsl": codegen_test("rcp", ["half3", "float2x2", "float64_t"])}
    assert adding("rcp", head, "untested-overload-type") == []


@with_and_without_a_tree
def test_a_late_op_needs_a_test_that_it_is_refused_earlier(diff_only):
    head = without("unpack_u8u32_error.ll")
    base = without_function(TREE, *UNPACKS)
    (found,) = findings(base, head, "untested-shader-model", diff_only=diff_only)
    assert "`shadermodel6.5`" in found.message
    assert findings(base, TREE, "untested-shader-model", diff_only=diff_only) == []


def test_a_function_that_joins_an_old_op_owes_no_test_of_its_version():
    assert adding("unpack_s8s16", without("unpack_u8u32_error.ll"), "untested-shader-model") == []


@with_and_without_a_tree
def test_an_instruction_that_only_glsl_has_needs_an_opencl_test(diff_only):
    head = without("opencl/firstbitlow-error.ll")
    base = without_function(head, "firstbitlow")
    (found,) = findings(base, head, "untested-opencl-path", diff_only=diff_only)
    assert "`FindILsb`" in found.message
    assert findings(base, TREE, "untested-opencl-path", diff_only=diff_only) == []
    both = edited(head, "SPIRVInstructionSelector.cpp", "GL::FindILsb", "CL::ctz, GL::FindILsb")
    assert findings(base, both, "untested-opencl-path", diff_only=diff_only) == []


@pytest.mark.parametrize(
    ("element", "remark", "count"), [("i64", "", 1), ("i64", "; TODO: i64\n", 0), ("half", "", 0)]
)
def test_a_declared_type_is_tested_in_both_back_ends(element, remark, count):
    head = edited(TREE, "DirectX/firstbitlow.ll", "(<2 x i32> %a)\n", f"(<2 x {element}> %a)\n")
    head = edited(head, "hlsl-intrinsics/firstbitlow.ll", "define", f"{remark}define")
    found = adding("firstbitlow", head, "untested-back-end-type")
    assert ["`i64`, but no SPIR-V test" in each.message for each in found] == [True] * count


@with_and_without_a_tree
def test_an_op_on_elements_needs_a_test_on_a_vector(diff_only):
    head = edited(TREE, "DirectX/firstbitlow.ll", "v2i32(<2 x i32>", "i32(i32")
    (found,) = adding("firstbitlow", head, "untested-shape", diff_only=diff_only)
    assert "takes vectors" in found.message
    assert adding("firstbitlow", TREE, "untested-shape", diff_only=diff_only) == []


@pytest.mark.parametrize(("stem", "count"), [(None, 0), ("sin", 1), ("isnan", 0)])
def test_long_vectors_are_owed_a_test_once_the_tree_has_such_tests(stem, count):
    name = '"__builtin_hlsl_elementwise_isnan"> {'
    head = edited(TREE, "HLSLIntrinsics.td", name, f"{name}\n  let VaryingLongVector = 1;")
    head = edited(
        head,
        "HLSLIntrinsics.td",
        "  bit VaryingScalar",
        "  bit VaryingLongVector = 0;\n  bit VaryingScalar",
    )
    if stem:
        folder = "llvm/test/CodeGen/DirectX"
        head[f"{folder}/LongVector/{stem}.ll"] = TREE[f"{folder}/{stem}.ll"]
    found = findings(without_function(head, "isnan"), head, "untested-shape")
    assert ["takes long vectors" in each.message for each in found] == [True] * count


@pytest.mark.parametrize(("shape", "count"), [("float4x4", 1), ("float3x4", 0), ("float4", 0)])
def test_matrices_are_not_all_square(shape, count):
    head = TREE | {f"{CODEGEN}/rcp.hlsl": codegen_test("rcp", ["float", shape])}
    assert len(adding("rcp", head, "untested-shape")) == count
