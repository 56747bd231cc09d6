"""The small LLVM tree with a finished `and`, and the parts of a change that gives it matrices."""

from itertools import product

from hlsl_check.analysis import Analysis
from hlsl_check.change.overlay import tree_of_diff
from hlsl_check.review import review, status
from hlsl_check.source.tree import MemoryTree
from tests.support.front_end import BUILTINS, CODEGEN, HEADER, SEMA, declaring
from tests.support.llvm import change_between
from tests.support.rules import edited

COMPAT = "clang/lib/Headers/hlsl/hlsl_compat_overloads.h"
DX_INTRINSICS = "llvm/include/llvm/IR/IntrinsicsDirectX.td"
TESTS = "clang/test/CodeGenHLSL/builtins"
SEMA_TESTS = "clang/test/SemaHLSL/BuiltIns"
MATRICES = [f"{rows}x{columns}" for rows, columns in product("1234", repeat=2)][1:]
END = "} // namespace hlsl"

_CLANG = "// RUN: %clang_cc1 -finclude-default-header -triple dxil-pc-shadermodel6.6-library %s"
_BUILTIN = """
def HLSLAnd : LangBuiltin<"HLSL_LANG"> {
  let Spellings = ["__builtin_hlsl_and"];
  let Attributes = [NoThrow, Const];
  let Prototype = "void(...)";
}
"""
_SWITCH = "  switch (BuiltinID) {\n"
_SEMA = """  case Builtin::BI__builtin_hlsl_and: {
    if (SemaRef.checkArgCount(Call, 2))
      return true;
    if (!Context.hasSameType(Call->getArg(0)->getType(), Call->getArg(1)->getType()))
      return true;
    QualType Element = Call->getArg(0)->getType();
    if (const auto *Vector = Element->getAs<VectorType>())
      Element = Vector->getElementType();
    if (!Element->isBooleanType())
      return true;
    Call->setType(Call->getArg(0)->getType());
    break;
  }
"""
_TAKES_MATRICES = """    if (const auto *Matrix = Element->getAs<ConstantMatrixType>())
      Element = Matrix->getElementType();
"""
_CODEGEN = """  case Builtin::BI__builtin_hlsl_and:
    return Builder.CreateAnd(EmitScalarExpr(E->getArg(0)), EmitScalarExpr(E->getArg(1)));
"""


def with_scalar_isnan(files):
    """Its DirectX intrinsic takes one `float`."""
    old = "[LLVMScalarOrSameVectorWidth<0, llvm_i1_ty>],\n      [llvm_anyfloat_ty]"
    return edited(files, DX_INTRINSICS, old, "[llvm_i1_ty],\n      [llvm_float_ty]")


def aliases(sizes):
    line = "_HLSL_BUILTIN_ALIAS(__builtin_hlsl_and)\nbool{0} and(bool{0} A, bool{0} B);\n"
    return "".join(map(line.format, sizes))


def codegen_test(function, *types, count=1):
    def case(index, spelling):
        arguments = ", ".join(["X"] * count)
        body = f"export void case{index}({spelling} X) {{ {function}({arguments}); }}"
        return f"\n// CHECK-LABEL: case{index}\n// CHECK: {function}\n{body}\n"

    run = f"{_CLANG} -emit-llvm -disable-llvm-passes -o - | FileCheck %s\n"
    return run + "".join(case(*each) for each in enumerate(types))


def sema_test(spelling):
    call = f"void wrong({spelling} X) {{\n  __builtin_hlsl_and(X, X);\n"
    return f"{_CLANG} -verify\n\n{call}  // expected-error@-1 {{{{invalid operand}}}}\n}}\n"


def with_and():
    files = declaring(aliases(["", "2", "3", "4"]))
    files = edited(files, SEMA, _SWITCH, _SWITCH + _SEMA)
    return files | {
        BUILTINS: files[BUILTINS] + _BUILTIN,
        CODEGEN: files[CODEGEN].replace(_SWITCH, _SWITCH + _CODEGEN, 1),
        f"{TESTS}/and.hlsl": codegen_test("and", "bool", "bool3", count=2),
        f"{SEMA_TESTS}/and-errors.hlsl": sema_test("float"),
    }


def with_declarations(files, text):
    return edited(files, HEADER, END, f"{text}\n{END}")


def with_matrices(sizes=MATRICES, *, sema=True, tests=True):
    files = with_declarations(with_and(), aliases(sizes))
    if sema:
        check = "    if (!Element->isBooleanType())\n"
        files = edited(files, SEMA, check, _TAKES_MATRICES + check)
    if tests:
        files[f"{TESTS}/and_mat.hlsl"] = codegen_test("and", "bool2x3", count=2)
        files[f"{SEMA_TESTS}/and_mat-errors.hlsl"] = sema_test("float2x3")
    return files


def reviewed(base, head, checklists=(), *, diff_only=False):
    change = change_between(base, head)
    return review(change, tree_of_diff(change) if diff_only else MemoryTree(head), checklists)


def cells(files, name):
    """By element type and shape."""
    (progress,) = status(Analysis(MemoryTree(files)), [name]).intrinsics
    return {(cell.element, cell.shape): cell for cell in progress.overloads}
