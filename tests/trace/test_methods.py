"""The steps of methods, and what a change to them is about."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.errors import InputError
from hlsl_check.model import Directives, State
from hlsl_check.review import audit, review, status
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import change_between, edited, knocked_out, small_llvm
from tests.support.llvm_methods import llvm_with_methods
from tests.support.real_methods import without_methods

SET_UP, BUILDER = "HLSLExternalSemaSource.cpp", "HLSLBuiltinTypeDeclBuilder.cpp"
COUNTERS = ["RWStructuredBuffer::DecrementCounter", "RWStructuredBuffer::IncrementCounter"]
SAMPLES = ["Texture2D::Sample", "Texture2DArray::Sample"]
FINISHED = [*COUNTERS, *SAMPLES, "RWBuffer::operator[]", "RWStructuredBuffer::GetDimensions"]


def progress_of(files, name):
    (progress,) = status(Analysis(MemoryTree(files)), [name]).methods
    return progress


def open_steps(files, name):
    steps = progress_of(files, name).steps
    return {step.id.value: step.state.value for step in steps if not step.state.is_settled}


def reviewed(base, head, title="[HLSL] Change something", **more):
    return review(change_between(base, head, title), MemoryTree(head), **more)


def names(progresses):
    return [each.name for each in progresses]


def without(files, *ends):
    return {path: text for path, text in files.items() if not path.endswith(ends)}


@pytest.mark.parametrize("name", FINISHED)
def test_a_finished_method_needs_each_piece_of_its_evidence(name):
    files = llvm_with_methods()
    analysis, progress = Analysis(MemoryTree(files)), progress_of(files, name)
    assert progress.settled_count == 12
    for step in progress.steps:
        for each in step.evidence:
            assert each.symbol in files[each.path].split("\n")[each.line - 1]
        if step.state is State.DONE:
            assert step.id in open_steps(knocked_out(files, analysis, name, step), name)


def test_the_whole_tree_has_every_method_and_keeps_them_from_the_functions():
    result = audit(Analysis(MemoryTree(llvm_with_methods())))
    assert len(result.methods) > 500
    assert sum(each.is_started for each in result.methods) == 8
    assert not any("::" in name for name in names(result.intrinsics))
    assert result.findings == ()


def test_a_name_means_all_that_match():
    analysis = Analysis(MemoryTree(llvm_with_methods()))
    assert set(SAMPLES) < set(names(status(analysis, ["sample"]).methods))
    assert "Texture2D::GatherRed" in names(status(analysis, ["Texture2D"]).methods)
    with pytest.raises(InputError, match="Did you mean SampleBias"):
        status(analysis, ["SampleBais"])


def test_another_types_links_settle_nothing_for_a_method_that_is_not_declared():
    steps = open_steps(llvm_with_methods(), "Texture3D::Sample")
    assert list(steps.values()) == ["missing"] * 12


def test_without_the_file_that_sets_up_the_types_we_cannot_tell():
    assert set(open_steps(small_llvm(), "Texture3D::Sample").values()) == {"unknown"}


def test_a_pointer_is_lowered_only_for_the_kinds_and_accesses_that_have_a_case():
    files = llvm_with_methods()
    lowering = progress_of(files, "Texture2D::operator[]").steps[7]
    assert lowering.state is State.PARTIAL
    assert "does not lower `load` for `ResourceKind::Texture2D`" in lowering.reason
    files = edited(files, "DXILResourceAccess.cpp", "StoreInst *Store", "Value *Other")
    assert "does not lower `store`" in progress_of(files, "RWBuffer::operator[]").steps[7].reason


def test_a_pointer_needs_the_lowering_of_what_replaces_it():
    label = "Intrinsic::dx_resource_store_typedbuffer:"
    files = edited(llvm_with_methods(), "DXILOpLowering.cpp", label, "Intrinsic::dx_other:")
    assert open_steps(files, "RWBuffer::operator[]") == {"dxil-op": "partial"}


def test_a_test_counts_by_the_type_of_its_object():
    files = llvm_with_methods()
    path = "clang/test/CodeGenHLSL/resources/Textures-Sample.hlsl"
    files[path] = files[path].replace("-DTEXTURE=Texture2DArray", "-DTEXTURE=Texture2D")
    assert open_steps(files, "Texture2D::Sample") == {}
    assert open_steps(files, "Texture2DArray::Sample") == {"codegen-test": "missing"}


def test_a_test_that_only_keeps_its_result_in_a_buffer_does_not_test_the_subscript():
    files = llvm_with_methods()
    path = "clang/test/CodeGenHLSL/resources/TypedBuffers.hlsl"
    files[path] = files[path].replace("resource.getpointer", "frac")
    assert open_steps(files, "RWBuffer::operator[]") == {"codegen-test": "missing"}


def test_a_back_end_test_of_a_pointer_counts_by_the_kind_of_its_handle():
    files = llvm_with_methods()
    path = "llvm/test/CodeGen/DirectX/resource_getpointer.ll"
    files[path] = files[path].replace("dx.TypedBuffer", "dx.RawBuffer")
    assert open_steps(files, "RWBuffer::operator[]") == {"dx-test": "missing"}


@pytest.mark.parametrize(
    ("condition", "is_reached"),
    [
        ("E->getNumArgs() > 4", False),
        ("E->getNumArgs() > 3", True),
        ("HasClamp", False),
        ("Handle->getAttrs().IsArray", False),
    ],
)
def test_codegen_is_followed_only_where_the_methods_calls_lead(condition, is_reached):
    start = "    Value *Offset ="
    branch = (
        f"    bool HasClamp = E->getNumArgs() == 5;\n    if ({condition})\n"
        "      return Builder.CreateIntrinsic(Ty, Intrinsic::dx_resource_sample_clamp, Args);\n"
    )
    files = edited(llvm_with_methods(), "CGHLSLBuiltins.cpp", start, branch + start)
    assert ("dx-intrinsic" in open_steps(files, "Texture2D::Sample")) is is_reached


def test_a_builtin_that_one_target_lacks_leaves_its_intrinsic_step_open():
    stride = "return Builder.CreateStore(getStride(E),"
    for_directx = "return Builder.CreateIntrinsic(Ty, Intrinsic::dx_resource_getdimensions_x,"
    files = edited(llvm_with_methods(), "CGHLSLBuiltins.cpp", stride, for_directx)
    assert open_steps(files, "RWStructuredBuffer::GetDimensions") == {"spv-intrinsic": "partial"}


def test_a_fixed_prototype_is_not_enough_if_a_test_expects_a_handle_to_be_refused():
    files = llvm_with_methods()
    files["clang/test/SemaHLSL/BuiltIns/counter-errors.hlsl"] = (
        "// RUN: %clang_cc1 -verify %s\n"
        "// expected-error@+1 {{invalid __hlsl_resource_t type attributes}}\n"
        "int N = __builtin_hlsl_buffer_update_counter(Typed, 1);\n"
    )
    assert open_steps(files, COUNTERS[0]) == {"sema": "missing"}


def test_each_of_dxcs_overloads_has_a_state():
    files = llvm_with_methods()
    path = "clang/test/CodeGenHLSL/resources/Textures-Sample.hlsl"
    files[path] = files[path].replace("Image.Sample(S, 0, 1);", "")
    progress = progress_of(files, "Texture2D::Sample")
    states = [each.state.value for each in progress.signatures]
    assert states == ["done", "partial", "missing", "missing"]
    assert [(each.element, each.shape, each.state) for each in progress.overloads] == [
        ("float", "vector", "partial")
    ]
    files = edited(files, BUILDER, "(AST.IntTy, Size)", "(AST.IntTy, Size + 1)")
    assert progress_of(files, "Texture2D::Sample").signatures[1].state is State.WRONG


def test_a_function_of_the_vulkan_namespace_is_declared_in_a_header():
    files = llvm_with_methods()
    assert open_steps(files, "vk::ReadClock")["header"] == "missing"
    files["clang/lib/Headers/hlsl/hlsl_spirv.h"] = (
        "namespace hlsl {\nnamespace vk {\n"
        "_HLSL_BUILTIN_ALIAS(__builtin_spirv_read_clock)\nuint64_t ReadClock(uint);\n}\n}\n"
    )
    steps = open_steps(files, "vk::ReadClock")
    assert ("header" in steps, steps["builtin"]) == (False, "missing")


def test_a_change_that_adds_methods_is_about_them_alone():
    head = llvm_with_methods()
    result = reviewed(without_methods(head, ".*Counter"), head)
    assert (names(result.methods), result.intrinsics, result.findings) == (COUNTERS, (), ())
    assert all(step.in_change for step in result.methods[0].steps if step.state is State.DONE)


def test_a_flag_in_a_table_gives_a_type_its_method():
    base = llvm_with_methods()
    result = reviewed(base, edited(base, SET_UP, "true, Has::", "true, Has::Subscript | Has::"))
    (progress,) = result.methods
    assert progress.name == "Texture2DArray::operator[]"
    assert [step.id for step in progress.steps if step.in_change] == ["header"]


def test_a_change_to_one_back_end_is_about_the_methods_that_wait_for_it():
    head = llvm_with_methods()
    base = edited(head, "DXILOpLowering.cpp", "Intrinsic::dx_resource_sample:", "Intrinsic::other:")
    assert names(reviewed(base, head).methods) == SAMPLES


def test_a_kind_that_gains_its_lowering_is_about_its_methods():
    base = llvm_with_methods()
    works = "Builder.CreateIntrinsic(Ty, Intrinsic::dx_resource_load_typedbuffer, Operands)"
    head = edited(
        base, "DXILResourceAccess.cpp", 'reportFatalUsageError("no loads from textures")', works
    )
    assert names(reviewed(base, head).methods) == ["Texture2D::operator[]"]


def test_an_intrinsic_that_comes_before_its_method_counts_for_it():
    base = llvm_with_methods()
    record = "  def int_spv_resource_samplelevel : DefaultAttrsIntrinsic<[llvm_any_ty], []>;\n"
    head = edited(base, "IntrinsicsSPIRV.td", "  def int_spv_isnan", f"{record}  def int_spv_isnan")
    methods = {each.name: each for each in reviewed(base, head).methods}
    assert {name.partition("::")[2] for name in methods} == {"SampleLevel"}
    done = [step.id for step in methods["Texture2D::SampleLevel"].steps if step.state.is_settled]
    assert done == ["spv-intrinsic"]


def test_a_first_test_is_about_its_methods():
    head = llvm_with_methods()
    result = reviewed(without(head, "DirectX/resource_updatecounter.ll"), head, title="Add a test")
    assert names(result.methods) == COUNTERS


def test_a_renamed_helper_is_about_no_method():
    base = llvm_with_methods()
    head = {path: text.replace("fillTexture", "setUpTexture") for path, text in base.items()}
    assert reviewed(base, head, title="[HLSL][NFC] Rename a helper").is_empty


def test_a_test_of_something_else_is_not_about_the_subscript_that_it_uses():
    base = llvm_with_methods()
    test = (
        "// RUN: %clang_cc1 -emit-llvm -o - %s | FileCheck %s\nTexture2D<float> T;\n"
        "// CHECK: @llvm.dx.resource.getpointer\n"
        "float main(uint2 At : SV_Position) { return T[At]; }\n"
    )
    head = {**base, "clang/test/CodeGenHLSL/resources/position.hlsl": test}
    assert reviewed(base, head, title="[HLSL] Add a semantic").methods == ()
    assert names(reviewed(base, head, "Test the subscript").methods) == ["Texture2D::operator[]"]


def test_a_method_that_we_cannot_name_is_noted():
    base = llvm_with_methods()
    unnamed = "  BuiltinTypeMethodBuilder(*this, madeElsewhere(), AST.VoidTy).finalize();\n"
    head = edited(base, BUILDER, "  struct Counter", f"{unnamed}  struct Counter")
    assert reviewed(base, head).notes == (
        "We cannot tell the name of a method of `RWStructuredBuffer`.",
    )


def test_a_person_can_name_a_method():
    base = llvm_with_methods()
    head = edited(base, SET_UP, "enum class", "// A comment.\nenum class")
    result = reviewed(base, head, directives=Directives(("Texture3D::Load",)))
    assert names(result.methods) == ["Texture3D::Load"]


@pytest.mark.parametrize(
    ("name", "old", "new", "broken"),
    [
        (SET_UP, "        .addCounterMethods()\n", "", COUNTERS),
        (SET_UP, "Has::Subscript | ", "", ["Texture2D::operator[]"]),
        (BUILDER, ', {"DecrementCounter", -1}', "", COUNTERS[:1]),
        ("Builtins.td", "hlsl_resource_sample", "hlsl_other", SAMPLES),
        ("CGHLSLRuntime.h", "(Sample, resource_sample)", "(Other, other)", SAMPLES),
        ("DXILOpLowering.cpp", "dx_resource_updatecounter", "dx_other", COUNTERS),
        (
            "DXILOpLowering.cpp",
            "dx_resource_load_typedbuffer",
            "dx_other",
            ["RWBuffer::operator[]"],
        ),
        ("DXILResourceAccess.cpp", "Kind::TypedBuffer", "Kind::Other", ["RWBuffer::operator[]"]),
        ("SPIRVInstructionSelector.cpp", "spv_resource_sample", "spv_other", SAMPLES),
    ],
)
def test_a_lost_link_is_one_regression_that_names_every_method(name, old, new, broken):
    base = llvm_with_methods()
    findings = reviewed(base, edited(base, name, old, new)).findings
    (finding,) = (each for each in findings if each.is_regression)
    assert (finding.severity, sorted(finding.functions)) == ("error", broken)


def test_a_further_overload_with_no_back_end_yet_is_no_regression():
    base = llvm_with_methods()
    last = '  return addDerivativeAvailability("Sample");'
    overload = """
      BuiltinTypeMethodBuilder(*this, "Sample", getHandleElementType())
          .addParam("S", SamplerTy).addParam("At", CoordTy).addParam("By", OffsetTy)
          .addParam("Clamp", AST.FloatTy)
          .callBuiltin("__builtin_hlsl_resource_sample_clamp", QualType(), PH::Handle)
          .finalize();
    """
    head = edited(base, BUILDER, last, overload + last)
    result = reviewed(base, head)
    assert names(result.methods) == SAMPLES
    assert result.methods[0].steps[0].state is State.PARTIAL
    assert not any(each.is_regression for each in result.findings)
    head = edited(head, "DXILOpLowering.cpp", "dx_resource_sample", "dx_other")
    assert any(each.is_regression for each in reviewed(base, head).findings)


def test_a_lost_test_is_a_regression():
    base = llvm_with_methods()
    (finding,) = reviewed(
        base, without(base, "CodeGenHLSL/resources/Textures-Sample.hlsl")
    ).findings
    assert (finding.rule, finding.severity, list(finding.functions)) == (
        "regression",
        "warning",
        SAMPLES,
    )


def test_methods_that_go_with_all_their_links_are_removed():
    base = llvm_with_methods()
    result = reviewed(base, without_methods(base, ".*Counter"))
    assert (list(result.removed), result.findings) == (COUNTERS, ())
