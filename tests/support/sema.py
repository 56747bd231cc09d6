"""A case of Sema around a few statements, and questions to it."""

from hlsl_check.analysis import Analysis
from hlsl_check.source.cpp import CppFile
from hlsl_check.source.overloads.types import read_type
from hlsl_check.source.sema import ask_sema
from hlsl_check.source.tree import MemoryTree

GENERIC_PATH = "clang/lib/Sema/SemaChecking.cpp"
HELPERS = """
static QualType elementOf(QualType T) {
  if (const auto *Vector = T->getAs<clang::VectorType>())
    return Vector->getElementType();
  return T;
}
static bool notFloat(Sema *S, QualType T) { return !elementOf(T)->isFloat32Type(); }
static bool anyArgument(Sema *S, CallExpr *C, llvm::function_ref<bool(Sema *, QualType)> Bad) {
  for (unsigned I = 0, N = C->getNumArgs(); I != N; I++)
    if (Bad(S, C->getArg(I)->getType()))
      return S->Diag(C->getBeginLoc(), diag::err_bad_type) << I;
  return false;
}
static void strip(QualType &T) { T = elementOf(T); }
static bool isWide(Sema &S, QualType T, unsigned Bits = 64) {
  return S.Context.getTypeSize(T) == Bits;
}
static bool forever(CallExpr *C) { return forever(C); }
"""
FIRST = "QualType T = TheCall->getArg(0)->getType();"


def cases_with(body):
    text = (
        f"{HELPERS}bool check(unsigned BuiltinID, CallExpr *TheCall) {{\n  switch (BuiltinID) {{\n"
        f"  case Builtin::BI_own: {{\n{body}\n  break;\n  }}\n  }}\n}}\n"
    )
    return CppFile("Sema.cpp", text).cases("BI_own")


def generic_place(text=""):
    files = {GENERIC_PATH: f"{text}\nExprResult Sema::CheckBuiltinFunctionCall() {{}}\n"}
    return Analysis(MemoryTree(files)).source.place("sema-generic")


def ask(body, arguments, generic=""):
    types = [read_type(each) for each in arguments.split()]
    return ask_sema(cases_with(body), types, generic_place(generic))
