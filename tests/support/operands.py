"""Adds a function of three parameters, `dot4add_i8packed`, to the small LLVM tree."""

from tests.support.dxil import DXIL, record
from tests.support.examples import with_example
from tests.support.front_end import CODEGEN, HEADER
from tests.support.llvm import small_llvm

DX = "llvm/include/llvm/IR/IntrinsicsDirectX.td"
SPV = "llvm/include/llvm/IR/IntrinsicsSPIRV.td"
RULES = ("codegen-arguments", "codegen-signedness", "operand-*", "intrinsic-types")

BUILTIN = "__builtin_hlsl_dot4add_i8packed"
ID = "Intrinsic::dx_dot4add_i8packed"
ALIAS = f"_HLSL_BUILTIN_ALIAS({BUILTIN})\nint dot4add_i8packed(uint, uint, int);\n"
READS = """Value *A = EmitScalarExpr(E->getArg(0));
    Value *B = EmitScalarExpr(E->getArg(1));
    Value *Sum = EmitScalarExpr(E->getArg(2));
"""
CALL = f"return Builder.CreateIntrinsic(Sum->getType(), {ID}, {{Sum, A, B}});"
TYPES = "[llvm_i32_ty], [llvm_i32_ty, llvm_i32_ty, llvm_i32_ty]"


def with_dot4add(body=READS + CALL, header=ALIAS, types=TYPES, indices=(), helper=""):
    passed = ", ".join(f"IntrinArgIndex<{each}>" for each in indices)
    op = record(
        "Dot4AddI8Packed",
        163,
        "dot4AddPacked",
        intrinsics=f"[IntrinSelect<int_dx_dot4add_i8packed, [{passed}]>]",
        arguments="[Int32Ty, Int32Ty, Int32Ty]",
        result="OverloadTy",
        overloads="[Overloads<DXIL1_4, [Int32Ty]>]",
        stages="[Stages<DXIL1_4, [all_stages]>]",
    )
    intrinsic = f"def int_dx_dot4add_i8packed : DefaultAttrsIntrinsic<{types}, [IntrNoMem]>;\n"
    blocks = [
        ("cpp", HEADER, header),
        ("cpp", CODEGEN, f"  case Builtin::BI{BUILTIN}: {{\n    {body}\n  }}\n"),
        ("tablegen", DX, intrinsic),
        ("tablegen", DXIL, f"def dot4AddPacked : DXILOpClass;\n{op}"),
    ]
    files = with_example(small_llvm(), blocks)
    # The first label of the file is in a helper.
    case = blocks[1][2]
    last = "  }\n  return nullptr;"
    return files | {CODEGEN: helper + files[CODEGEN].replace(case, "").replace(last, case + last)}
