"""The small LLVM tree, with buffers and textures in the syntax of today's main.

`RWBuffer` and `RWStructuredBuffer` have finished methods. So have `Texture2D` and `Texture2DArray`,
but DirectX does not lower the subscript of `Texture2D`.
"""

from tests.support.llvm import FIXTURE, edited, files_of, small_llvm
from tests.support.llvm_tests import CLANG

RESOURCE = "__builtin_hlsl_resource_"
COUNTER = "__builtin_hlsl_buffer_update_counter"

_PROTOTYPES = {
    f"{RESOURCE}getpointer": "void(...)",
    f"{RESOURCE}sample": "void(...)",
    f"{RESOURCE}getdimensions_x": "void(__hlsl_resource_t, uint32_t&)",
    f"{RESOURCE}getstride": "void(__hlsl_resource_t, uint32_t&)",
    COUNTER: "uint32_t(__hlsl_resource_t, int)",
}
_SEMA = f"""\
  case Builtin::BI{RESOURCE}getpointer:
    return SemaRef.checkArgCount(Call, 2) || CheckResourceHandle(&SemaRef, Call, 0);
  case Builtin::BI{RESOURCE}sample:
    return SemaRef.checkArgCountRange(Call, 3, 4) || CheckResourceHandle(&SemaRef, Call, 0);
"""
_CODEGEN = f"""\
  case Builtin::BI{RESOURCE}getpointer:
    return Builder.CreateIntrinsic(ConvertType(E->getType()),
        CGM.getHLSLRuntime().getPointerIntrinsic(),
        {{EmitScalarExpr(E->getArg(0)), EmitScalarExpr(E->getArg(1))}});
  case Builtin::BI{RESOURCE}sample: {{
    Value *Offset = E->getNumArgs() > 3 ? EmitScalarExpr(E->getArg(3)) : noOffset(E);
    return Builder.CreateIntrinsic(ConvertType(E->getType()),
        CGM.getHLSLRuntime().getSampleIntrinsic(),
        {{EmitScalarExpr(E->getArg(0)), EmitScalarExpr(E->getArg(1)),
         EmitScalarExpr(E->getArg(2)), Offset}});
  }}
  case Builtin::BI{RESOURCE}getdimensions_x: {{
    Value *Count = Builder.CreateIntrinsic(Int32Ty,
        CGM.getHLSLRuntime().getDimensionsXIntrinsic(), {{EmitScalarExpr(E->getArg(0))}});
    return Builder.CreateStore(Count, EmitLValue(E->getArg(1)).getAddress());
  }}
  case Builtin::BI{RESOURCE}getstride:
    return Builder.CreateStore(getStride(E), EmitLValue(E->getArg(1)).getAddress());
  case Builtin::BI{COUNTER}:
    return Builder.CreateIntrinsic(Int32Ty, CGM.getHLSLRuntime().getUpdateCounterIntrinsic(),
        {{EmitScalarExpr(E->getArg(0)),
         Builder.CreateTrunc(EmitScalarExpr(E->getArg(1)), Int8Ty)}});
"""
_GETTERS = {
    "Pointer": "getpointer",
    "Sample": "sample",
    "DimensionsX": "getdimensions_x",
    "UpdateCounter": "updatecounter",
}
_ANY = "llvm_any_ty"
_INTRINSICS = {
    "getpointer": f"[llvm_anyptr_ty], [{_ANY}, {_ANY}], [IntrNoMem]",
    "sample": f"[{_ANY}], [{_ANY}, {_ANY}, {_ANY}, {_ANY}], [IntrConvergent, IntrReadMem]",
    "getdimensions_x": f"[llvm_i32_ty], [{_ANY}], [IntrReadMem]",
    "updatecounter": f"[llvm_i32_ty], [{_ANY}, llvm_i8_ty], [IntrInaccessibleMemOrArgMemOnly]",
}
_ACCESSES = {
    "load_typedbuffer": f"[{_ANY}, llvm_i1_ty], [{_ANY}, llvm_i32_ty], [IntrReadMem]",
    "store_typedbuffer": f"[], [{_ANY}, llvm_i32_ty, {_ANY}], [IntrWriteMem]",
}
_LOWERED = {
    "sample": "Sample",
    "load_typedbuffer": "BufferLoad",
    "store_typedbuffer": "BufferStore",
    "updatecounter": "BufferUpdateCounter",
    "getdimensions_x": "GetDimensions",
}
_SELECTED = {
    "getpointer": "OpAccessChain",
    "sample": "OpImageSampleImplicitLod",
    "getdimensions_x": "OpImageQuerySize",
    "updatecounter": "OpAtomicIAdd",
}
_SELECT_OP = """\
bool SPIRVInstructionSelector::selectOp(Register Out, MachineInstr &I, unsigned Opcode) const {
  auto MIB = BuildMI(*I.getParent(), I, I.getDebugLoc(), TII.get(Opcode));
  MIB.addDef(Out).add(typeOf(Out));
  for (Register Input : inputsOf(I))
    MIB.addUse(Input);
  return MIB;
}

"""
_ELEMENTS = "[Overloads<DXIL1_0, [HalfTy, FloatTy, Int16Ty, Int32Ty]>]"
_OPS = f"""\
def ResRetTy : DXILOpParamType;
def DimensionsTy : DXILOpParamType;
def sample : DXILOpClass;
def bufferLoad : DXILOpClass;
def bufferStore : DXILOpClass;
def bufferUpdateCounter : DXILOpClass;
def getDimensions : DXILOpClass;

def Sample : DXILOp<60, sample> {{
  let arguments = [HandleTy, HandleTy, FloatTy, FloatTy, FloatTy, FloatTy,
                   Int32Ty, Int32Ty, Int32Ty, FloatTy];
  let result = ResRetTy;
  let overloads = {_ELEMENTS};
  let stages = [Stages<DXIL1_0, [library, pixel]>,
                Stages<DXIL1_6, [library, pixel, compute, amplification, mesh, node]>];
  let attributes = [Attributes<DXIL1_0, [ReadOnly]>];
}}

def BufferLoad : DXILOp<68, bufferLoad> {{
  let arguments = [HandleTy, Int32Ty, Int32Ty];
  let result = ResRetTy;
  let overloads = {_ELEMENTS};
  let stages = [Stages<DXIL1_0, [all_stages]>];
  let attributes = [Attributes<DXIL1_0, [ReadOnly]>];
}}

def BufferStore : DXILOp<69, bufferStore> {{
  let arguments = [HandleTy, Int32Ty, Int32Ty, OverloadTy, OverloadTy, OverloadTy, OverloadTy,
                   Int8Ty];
  let result = VoidTy;
  let overloads = {_ELEMENTS};
  let stages = [Stages<DXIL1_0, [all_stages]>];
}}

def BufferUpdateCounter : DXILOp<70, bufferUpdateCounter> {{
  let arguments = [HandleTy, Int8Ty];
  let result = Int32Ty;
  let stages = [Stages<DXIL1_0, [all_stages]>];
}}

def GetDimensions : DXILOp<72, getDimensions> {{
  let arguments = [HandleTy, Int32Ty];
  let result = DimensionsTy;
  let stages = [Stages<DXIL1_0, [all_stages]>];
  let attributes = [Attributes<DXIL1_0, [ReadOnly]>];
}}

"""
# Test: its objects, and each call with the intrinsic that it becomes.
_CALLS = {
    "TypedBuffers": (
        "RWBuffer<float> Out;",
        {"Out[N] = 1": "getpointer", "Out.GetDimensions(N)": "getdimensions.x"},
    ),
    "StructuredBuffers": (
        "RWStructuredBuffer<float> Out;",
        {
            "Out.IncrementCounter()": "updatecounter",
            "Out.DecrementCounter()": "updatecounter",
            "Out.GetDimensions(N, N)": "getdimensions.x",
        },
    ),
    "Textures-Sample": (
        "TEXTURE<float4> Image;\nSamplerState S;",
        {"Image.Sample(S, 0)": "sample", "Image.Sample(S, 0, 1)": "sample"},
    ),
}
_HANDLES = {
    "dx": 'target("dx.TypedBuffer", float, 1, 0, 0)',
    "spv": 'target("spirv.Image", float, 5, 2, 0, 0, 2, 1)',
}
_DX_CALLS = {
    "getpointer": "call void @dx.op.bufferStore.f32(i32 69",
    "sample": "@dx.op.sample.f32(i32 60",
    "getdimensions_x": "@dx.op.getDimensions(i32 72",
    "updatecounter": "@dx.op.bufferUpdateCounter(i32 70",
}


def llvm_with_methods():
    files = {**small_llvm(), **files_of(FIXTURE.with_name("llvm_methods")), **_tests()}
    mark = "bool SPIRVInstructionSelector::selectUnOp"
    files = edited(files, "SPIRVInstructionSelector.cpp", mark, _SELECT_OP + mark)
    for name, (mark, text) in _additions().items():
        files = edited(files, name, mark, text + mark)
    return files


def _additions():
    """By file: what to put before which text."""
    records = (
        f'def HLSL{spelling.title().replace("_", "")[11:]} : LangBuiltin<"HLSL_LANG"> {{\n'
        f'  let Spellings = ["{spelling}"];\n  let Attributes = [NoThrow];\n'
        f'  let Prototype = "{prototype}";\n}}\n\n'
        for spelling, prototype in _PROTOTYPES.items()
    )
    getters = (
        f"  GENERATE_HLSL_INTRINSIC_FUNCTION({name}, resource_{stem})\n"
        for name, stem in _GETTERS.items()
    )
    lowerings = (
        f"    case Intrinsic::dx_resource_{stem}:\n"
        f"      return replaceCalls(F, OpBuilder.tryCreateOp(dxil::OpCode::{op}, operandsOf(F)));\n"
        for stem, op in _LOWERED.items()
    )
    selections = (
        f"  case Intrinsic::spv_resource_{stem}:\n    return selectOp(Out, I, SPIRV::{name});\n"
        for stem, name in _SELECTED.items()
    )
    return {
        "Builtins.td": ("def HLSLWaveActiveSum ", "".join(records)),
        "SemaHLSL.cpp": ("  case Builtin::BI__builtin_hlsl_any", _SEMA),
        "CGHLSLBuiltins.cpp": ("  case Builtin::BI__builtin_hlsl_any", _CODEGEN),
        "CGHLSLRuntime.h": ("  GENERATE_HLSL_INTRINSIC_FUNCTION(Any,", "".join(getters)),
        "IntrinsicsDirectX.td": ("  def int_dx_isnan ", _records("dx", _INTRINSICS | _ACCESSES)),
        "IntrinsicsSPIRV.td": ("  def int_spv_isnan ", _records("spv", _INTRINSICS)),
        "DXIL.td": ("def Discard ", _OPS),
        "DXILOpLowering.cpp": ("    case Intrinsic::ctpop", "".join(lowerings)),
        "SPIRVInstructionSelector.cpp": ("  case Intrinsic::spv_isnan", "".join(selections)),
    }


def _records(target, intrinsics):
    return "".join(
        f"  def int_{target}_resource_{stem} : DefaultAttrsIntrinsic<{arguments}>;\n"
        for stem, arguments in intrinsics.items()
    )


def _tests():
    tests = {}
    for stem, (objects, calls) in _CALLS.items():
        macros = ["-DTEXTURE=Texture2D ", "-DTEXTURE=Texture2DArray "] if "TEX" in objects else [""]
        runs = [f"// RUN: {CLANG} -triple dxil-pc-shadermodel6.6-library {each}" for each in macros]
        checked = (f"  // CHECK: @llvm.dx.resource.{to}\n  {call};\n" for call, to in calls.items())
        wrong = (
            f"  {_made_wrong(call)}; // expected-error {{{{no matching}}}}\n" for call in calls
        )
        tests[f"clang/test/CodeGenHLSL/resources/{stem}.hlsl"] = (
            "".join(f"{run}-emit-llvm -o - %s | FileCheck %s\n" for run in runs)
            + f"\n{objects}\n\nexport void test(uint N) {{\n{''.join(checked)}}}\n"
        )
        tests[f"clang/test/SemaHLSL/Resources/{stem}.hlsl"] = (
            "".join(f"{run}-verify %s\n" for run in runs)
            + f"\n{objects}\nstruct {{}} Bad;\n\nvoid test(uint N) {{\n{''.join(wrong)}}}\n"
        )
    passes = "dxil-resource-access,dxil-op-lower"
    for stem, call in _DX_CALLS.items():
        run = f"; RUN: opt -S -passes={passes} -mtriple=dxil-pc-shadermodel6.6-library %s"
        tests[f"llvm/test/CodeGen/DirectX/resource_{stem}.ll"] = _ir_test(
            f"{run} | FileCheck %s\n", "dx", stem, call
        )
    for stem, instruction in _SELECTED.items():
        llc = "llc -O0 -verify-machineinstrs -mtriple=spirv1.6-vulkan1.3-library %s -o -"
        runs = (
            f"; RUN: {llc} | FileCheck %s\n"
            f"; RUN: %if spirv-tools %{{ {llc} -filetype=obj | "
            "spirv-val --target-env vulkan1.3 %}\n"
        )
        path = f"llvm/test/CodeGen/SPIRV/hlsl-resources/{stem}.ll"
        tests[path] = _ir_test(runs, "spv", stem, instruction)
    return tests


def _made_wrong(call):
    return call.replace("(", "(Bad, Bad, Bad, Bad, ").replace(", )", ")").replace("[N", "[Bad")


def _ir_test(runs, target, stem, check):
    callee = f"@llvm.{target}.resource.{stem.replace('_', '.')}"
    use = "  store float 1.0, ptr %result\n" if stem == "getpointer" else ""
    return (
        f"{runs}\ndefine void @test({_HANDLES[target]} %handle) {{\n  ; CHECK: {check}\n"
        f"  %result = call ptr {callee}({_HANDLES[target]} %handle)\n{use}  ret void\n}}\n"
    )
