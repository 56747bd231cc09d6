"""Small lit tests to lay over the small LLVM tree."""

from tests.support.llvm import small_llvm, without_function
from tests.support.rules import findings

TREE = small_llvm()
CODEGEN = "clang/test/CodeGenHLSL/builtins"
DIRECTX = "llvm/test/CodeGen/DirectX"
SPIRV = "llvm/test/CodeGen/SPIRV/hlsl-intrinsics"
TRIPLES = ("dxil-pc-shadermodel6.6-library", "spirv-unknown-vulkan-library")


def with_codegen_test(*lines, function="isnan", options=("-DT=dx", "-DT=spv"), flags=""):
    """`options` are FileCheck's, for DirectX and for SPIR-V."""
    runs = [
        f"RUN: %clang_cc1 -triple {triple} -emit-llvm {flags} -o - %s | FileCheck %s {option}"
        for triple, option in zip(TRIPLES, options, strict=True)
    ]
    text = "".join(f"// {line}\n" for line in (*runs, *lines))
    code = f"void f(float x) {{ {function}(x); }}\n"
    return TREE | {f"{CODEGEN}/{function}.hlsl": text + code}


def with_ir_test(path, *cases, before=()):
    """Each case is a call, then the lines of comment that stand beside it."""
    tool = "opt -S -dxil-op-lower" if path.startswith(DIRECTX) else "llc -mtriple=spirv-vulkan"
    text = "".join(f"; {line}\n" for line in (f"RUN: {tool} %s | FileCheck %s", *before))
    for number, (call, *lines) in enumerate(cases):
        comments = "".join(f"  ; {line}\n" for line in lines)
        text += f"define void @f{number}() {{\n{comments}  call i32 @llvm.{call}\n  ret void\n}}\n"
    return TREE | {path: text}


def drawn(head, *rules, function="isnan", **options):
    """By a change that adds the function."""
    return findings(without_function(TREE, function), head, *rules, **options)
