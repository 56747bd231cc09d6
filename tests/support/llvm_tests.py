"""The lit tests of the small LLVM tree."""

FLOATS = ("half", "float")
INTEGERS = ("int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t")
UNPACKS = ("unpack_s8s16", "unpack_s8s32", "unpack_u8u16", "unpack_u8u32")
CLANG = "%clang_cc1 -finclude-default-header -fnative-half-type -fnative-int16-type"
ELEMENTWISE = "__builtin_hlsl_elementwise_"

# Function: the types that it is called with, and the builtin that its Sema test calls.
FRONT_END = {
    "any": (("float",), "__builtin_hlsl_any"),
    "clip": (("float",), f"{ELEMENTWISE}clip"),
    "countbits": (("uint",), "__builtin_elementwise_popcount"),
    "ddx": (("float",), "__builtin_spirv_ddx"),
    "ddx_coarse": (FLOATS, f"{ELEMENTWISE}ddx_coarse"),
    "degrees": (("float",), "degrees"),
    "firstbithigh": (("int", "uint"), f"{ELEMENTWISE}firstbithigh"),
    "firstbitlow": (INTEGERS, f"{ELEMENTWISE}firstbitlow"),
    "isnan": (FLOATS, f"{ELEMENTWISE}isnan"),
    "rcp": ((*FLOATS, "double"), f"{ELEMENTWISE}rcp"),
    "select": (("float",), "__builtin_hlsl_select"),
    "sin": (FLOATS, "__builtin_elementwise_sin"),
    "WaveActiveSum": ((*INTEGERS, *FLOATS, "double"), "__builtin_hlsl_wave_active_sum"),
    "WaveGetLaneIndex": (("uint",), "__builtin_hlsl_wave_get_lane_index"),
    **{
        name: (("int8_t4_packed" if "s8" in name else "uint8_t4_packed",), f"__builtin_hlsl_{name}")
        for name in UNPACKS
    },
}

# Function: what its codegen test expects, where that is not an intrinsic of its name.
CHECKS = {
    "clip": "@llvm.{{dx|spv}}.discard",
    "countbits": "@llvm.ctpop",
    "ddx": "@llvm.{{dx|spv}}.ddx",
    "firstbithigh": "@llvm.{{dx|spv}}.firstbit{{s|u}}high",
    "sin": "@llvm.sin",
    "WaveActiveSum": "@llvm.{{dx|spv}}.wave.reduce.{{u?}}sum",
    "WaveGetLaneIndex": "@{{llvm.dx.wave.getlaneindex|__hlsl_wave_get_lane_index}}",
    "degrees": "fmul",
    "rcp": "fdiv",
    "select": "select",
}

# Test: its intrinsics, each with the call that it becomes.
DIRECTX = {
    "any": {"dx.any.f32": None},
    "countbits": {"ctpop.i32": "unaryBits.i32(i32 31"},
    "ddx_coarse": {"dx.ddx.coarse.f32": "unary.f32(i32 83"},
    "discard": {"dx.discard": "discard(i32 82"},
    "firstbithigh": {
        "dx.firstbituhigh.i32": "unaryBits.i32(i32 33",
        "dx.firstbitshigh.i32": "unaryBits.i32(i32 34",
    },
    "firstbitlow": {"dx.firstbitlow.i32": "unaryBits.i32(i32 32"},
    "isnan": {"dx.isnan.f32": "isSpecialFloat.f32(i32 8"},
    "sin": {"sin.f32": "unary.f32(i32 13"},
    "WaveActiveSum": {
        "dx.wave.reduce.sum.i32": "waveActiveOp.i32(i32 119",
        "dx.wave.reduce.usum.i32": "waveActiveOp.i32(i32 119",
    },
    "WaveGetLaneIndex": {"dx.wave.getlaneindex": "waveGetLaneIndex(i32 111"},
    **{
        name: {f"dx.{name.replace('_', '.')}": f"unpack4x8.i{name[-2:]}(i32 219"}
        for name in UNPACKS
    },
}
WITH_ERROR_TEST = ("countbits", "ddx_coarse", "firstbithigh", "firstbitlow", "isnan", "sin")

# Test: its callees, each with the instruction that it becomes.
SPIRV = {
    "any": {"llvm.spv.any.f32": "OpAny"},
    "countbits": {"llvm.ctpop.i32": "OpBitCount"},
    "ddx": {"llvm.spv.ddx.f32": "OpDPdx"},
    "ddx_coarse": {"llvm.spv.ddx.coarse.f32": "OpDPdxCoarse"},
    "discard": {"llvm.spv.any.f32": "OpAny", "llvm.spv.discard": "OpKill"},
    "firstbithigh": {
        "llvm.spv.firstbituhigh.i32": "FindUMsb",
        "llvm.spv.firstbitshigh.i32": "FindSMsb",
    },
    "firstbitlow": {"llvm.spv.firstbitlow.i32": "FindILsb"},
    "isnan": {"llvm.spv.isnan.f32": "OpIsNan"},
    "sin": {"llvm.sin.f32": "Sin"},
    "WaveActiveSum": {"llvm.spv.wave.reduce.sum.i32": "OpGroupNonUniformIAdd"},
    "WaveGetLaneIndex": {"__hlsl_wave_get_lane_index": "BuiltIn SubgroupLocalInvocationId"},
    **{
        name: {f"llvm.spv.{name.replace('_', '.')}": f"Op{name[7].upper()}Convert"}
        for name in UNPACKS
    },
}


TOO_EARLY_TEST = """\
; RUN: not opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.5-library %s 2>&1 | FileCheck %s
; CHECK: No valid overloads for DXIL version 1.5
define void @test(i32 %a) {
  call <4 x i32> @llvm.dx.unpack.u8u32(i32 %a)
  ret void
}
"""


def lit_tests():
    tests = {}
    for name, (types, builtin) in FRONT_END.items():
        tests[f"clang/test/CodeGenHLSL/builtins/{name}.hlsl"] = codegen_test(name, types)
        tests[f"clang/test/SemaHLSL/BuiltIns/{name}-errors.hlsl"] = sema_test(builtin)
    for stem, calls in DIRECTX.items():
        tests[f"llvm/test/CodeGen/DirectX/{stem}.ll"] = directx_test(calls)
        if stem in WITH_ERROR_TEST:
            tests[f"llvm/test/CodeGen/DirectX/{stem}_error.ll"] = directx_error_test(calls)
    for stem, calls in SPIRV.items():
        tests[f"llvm/test/CodeGen/SPIRV/hlsl-intrinsics/{stem}.ll"] = spirv_test(calls)
    tests["llvm/test/CodeGen/DirectX/unpack_u8u32_error.ll"] = TOO_EARLY_TEST
    for stem in ("firstbithigh", "firstbitlow"):
        tests[f"llvm/test/CodeGen/SPIRV/opencl/{stem}-error.ll"] = opencl_error_test(SPIRV[stem])
    for stem in ("ddx_coarse", "firstbitlow", "isnan", "WaveActiveSum"):
        tests[f"llvm/test/CodeGen/DirectX/{stem}.ll"] += _vector_function(next(iter(DIRECTX[stem])))
    return tests


def codegen_test(name, types):
    runs = (
        f"// RUN: {CLANG} -triple \\\n// RUN:   {triple} -emit-llvm -O1 -o - %s | FileCheck %s\n"
        for triple in ("dxil-pc-shadermodel6.6-library", "spirv-unknown-vulkan-library")
    )
    check = CHECKS.get(name, "@llvm.{{dx|spv}}." + name.replace("_", "."))
    calls = (
        f"\n// CHECK-LABEL: with_{type_}\n// CHECK: {check}\n"
        f"void with_{type_}({type_} p) {{ {name}(p); }}\n"
        for type_ in types
    )
    return "".join([*runs, *calls])


def sema_test(callee):
    return (
        f"// RUN: {CLANG} -triple dxil-pc-shadermodel6.6-library -verify %s\n\n"
        f"void too_many(float p) {{\n  {callee}(p, p, p, p);\n"
        "  // expected-error@-1 {{too many arguments}}\n}\n"
    )


def directx_test(calls):
    run = (
        "; RUN: opt -S -dxil-intrinsic-expansion -scalarizer -dxil-op-lower "
        "-mtriple=dxil-pc-shadermodel6.6-library %s | FileCheck %s\n"
    )
    checks = {f"llvm.{name}": f"@dx.op.{call}" if call else "or i1" for name, call in calls.items()}
    return run + _ir_function(checks)


def directx_error_test(calls):
    run = (
        "; RUN: not opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.6-library %s 2>&1 "
        "| FileCheck %s\n"
    )
    names = (f"llvm.{name.rpartition('.')[0]}.f64" for name in calls)
    return run + _ir_function(dict.fromkeys(names, "Invalid overload type"))


def spirv_test(calls):
    llc = "llc -O0 -mtriple=spirv-unknown-vulkan-compute %s -o -"
    run = (
        f"; RUN: {llc} | FileCheck %s\n"
        f"; RUN: %if spirv-tools %{{ {llc} -filetype=obj | spirv-val %}}\n"
    )
    return run + _ir_function(calls)


def _ir_function(checks):
    body = (
        f"  ; CHECK: {check}\n  call i32 @{callee}(i32 %a)\n" for callee, check in checks.items()
    )
    return f"\ndefine void @test(i32 %a) {{\n{''.join(body)}  ret void\n}}\n"


def opencl_error_test(calls):
    run = "; RUN: not llc -O0 -mtriple=spirv64-unknown-unknown %s -o - 2>&1 | FileCheck %s\n"
    return run + _ir_function(dict.fromkeys(calls, "only supported with the GLSL"))


def _vector_function(intrinsic):
    stem, _, element = intrinsic.rpartition(".")
    call = f"call <2 x i32> @llvm.{stem}.v2{element}(<2 x i32> %a)"
    return f"define void @on_vector(<2 x i32> %a) {{\n  {call}\n  ret void\n}}\n"
