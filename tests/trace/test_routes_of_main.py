"""Routes that only LLVM 23 and later take."""

from tests.support.llvm import edited, without_function
from tests.support.llvm_tests import spirv_test
from tests.trace.test_steps import LLVM, TESTS, row, steps

SELECTOR = "SPIRVInstructionSelector.cpp"


def with_generic_builtin(files, spelling, intrinsic, opcode):
    record = f'def New : Builtin {{ let Spellings = ["{spelling}"]; let Prototype = "void()"; }}\n'
    case = f"case Intrinsic::{intrinsic}:\n    return TargetOpcode::{opcode};\n  "
    files = edited(files, "Builtins.td", "def ", f"{record}def ")
    return edited(files, "IRTranslator.cpp", "case ", f"{case}case ")


def test_a_generic_builtin_without_a_case_still_owes_its_lowering():
    files = with_generic_builtin(LLVM, "__builtin_debugtrap", "debugtrap", "G_DEBUGTRAP")
    body = "namespace hlsl { void inline DebugBreak() { __builtin_debugtrap(); } }\n"
    files["clang/lib/Headers/hlsl/hlsl_debugging.h"] = body
    assert row(files, "DebugBreak") == "++--xx -xx -xx"
    assert "`llvm.debugtrap`" in steps(files, "DebugBreak")["dxil-op"].reason


def test_what_the_legalizer_lowers_is_tested_among_the_generic_intrinsics():
    files = with_generic_builtin(LLVM, "__builtin_reduce_or", "vector_reduce_or", "G_VECREDUCE_OR")
    case = "case Builtin::BI__builtin_reduce_or:\n    return emit(Intrinsic::vector_reduce_or);\n  "
    files = edited(files, "CGBuiltin.cpp", "case ", f"{case}case ")
    files = edited(files, "HLSLIntrinsics.td", "p0 * 57.29578", "__builtin_reduce_or(p0)")
    rule = "void rules() { getActionDefinitionsBuilder({G_VECREDUCE_OR}).lower(); }"
    files["llvm/lib/Target/SPIRV/SPIRVLegalizerInfo.cpp"] = rule
    test = spirv_test({"llvm.vector.reduce.or.v2i1": "OpLogicalOr"}).replace("vulkan", "unknown")
    folder = f"{TESTS}/SPIRV/llvm-vector-reduce"
    assert row({**files, f"{folder}/or.ll": test}, "degrees").endswith("-++")
    assert row({**files, f"{folder}/other.ll": test}, "degrees").endswith("-+x")


def with_unpack_helper(on_spirv):
    helper = (
        "static Value *emitUnpack(const CallExpr *E, Intrinsic::ID ID) {\n"
        "  if (CGM.getTriple().isDXIL())\n    return Builder.CreateIntrinsic(Four, ID, {Packed});\n"
        f"  {on_spirv};\n}}\n\nstatic "
    )
    files = edited(LLVM, "CGHLSLBuiltins.cpp", "static ", helper)
    return edited(
        files,
        "CGHLSLBuiltins.cpp",
        "emitOne(*this, E, RT.getFirstBitLowIntrinsic())",
        "emitUnpack(E, Intrinsic::dx_firstbitlow)",
    )


def test_a_helper_that_is_handed_the_directx_intrinsic_may_build_plain_ir_for_spirv():
    plain = with_unpack_helper("return Builder.CreateZExt(Bytes, Four)")
    assert row(plain, "firstbitlow").startswith("++++++ +++")
    for unfinished in ("llvm_unreachable(Later)", "return Builder.CreateIntrinsic(ID, {Packed})"):
        assert row(with_unpack_helper(unfinished), "firstbitlow").startswith("+++~")


def test_a_subgroup_intrinsic_is_a_wave_functions_before_any_front_end():
    files = {**without_function(LLVM, "WaveActiveSum")}
    for path in (path for path in LLVM if path.endswith((SELECTOR, "IntrinsicsSPIRV.td"))):
        files[path] = LLVM[path].replace("spv_wave_reduce_sum", "spv_subgroup_sum")
    assert row(files, "WaveActiveSum") == "xxxxxx xxx ++x"


def test_three_ops_are_listed_as_a_sentence_lists_them():
    assert "(244), `BarrierByMemoryHandle` (245) and " in steps(LLVM, "Barrier")["dxil-op"].reason


def test_an_atomic_instruction_is_plain_ir_that_still_needs_its_op():
    builtin = "__builtin_hlsl_interlocked_compare_store"
    label = "  case Builtin::BI__builtin_hlsl_any:"
    case = f"  case Builtin::BI{builtin}:\n    return Builder.CreateAtomicCmpXchg(To, Old, New);\n"
    files = edited(LLVM, "CGHLSLBuiltins.cpp", label, case + label)
    declaring = f'void define() {{ add("InterlockedCompareStore", "{builtin}"); }}'
    files["clang/lib/Sema/HLSLExternalSemaSource.cpp"] = declaring
    record = "def AtomicCompareExchange : DXILOp<79, atomicCompareExchange>;\ndef Discard"
    with_op = edited(files, "DXIL.td", "def Discard", record)
    assert row(files, "InterlockedCompareStore").endswith("-x- ---")
    assert row(with_op, "InterlockedCompareStore").endswith("-+- ---")
    assert row(with_op, "InterlockedCompareExchange") == "xxxxxx xxx xxx"
