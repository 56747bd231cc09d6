"""Runs cases of Sema on types."""

import re
import shutil
import subprocess
from itertools import product

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.source.cpp import CppFile
from hlsl_check.source.overloads.types import NUMBERS, Type, read_type
from hlsl_check.source.sema import Outcome, ask_sema
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import files_of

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


def ask(body, arguments):
    return ask_sema(cases_with(body), [read_type(each) for each in arguments.split()])


@pytest.mark.parametrize(
    ("body", "accepted", "refused"),
    [
        ("if (SemaRef.checkArgCount(TheCall, 2)) return true;", "int int", "int"),
        ("if (checkArgCount(S, TheCall, 1)) return true;", "int", "int int"),
        ("return SemaRef.checkArgCountRange(TheCall, 1, 2);", "int int", "int int int"),
        ("if (TheCall->getNumArgs() < 2) return true;", "int int", "int"),
        ("if (anyArgument(&SemaRef, TheCall, notFloat)) return true;", "float3", "float int"),
        (
            "auto Bad = [](Sema *, QualType T) -> bool { return T->hasFloatingRepresentation(); };"
            "return anyArgument(&SemaRef, TheCall, Bad);",
            "uint2",
            "half2",
        ),
        (
            "for (Expr *A : TheCall->arguments()) if (A->getType()->isVectorType()) return 1;",
            "int int",
            "int int2",
        ),
        (f"{FIRST} strip(T); if (!T->isIntegerType()) return true;", "int4", "float4"),
        (f"{FIRST} if (isWide(SemaRef, T)) return true;", "float", "double"),
        (f"{FIRST} if (T != getASTContext().BoolTy) Diag(Loc, diag::err_x) << T;", "bool", "int"),
        (
            f"{FIRST} bool A = T->isVectorType(), B = notFloat(S, T); if (A && B) return true;",
            "int",
            "int2",
        ),
        (
            f"{FIRST} switch (BuiltinID) {{ case Builtin::BI_other: return true;"
            "case Builtin::BI_own: if (T->isHalfType()) return true; break; }",
            "float",
            "half",
        ),
        (
            "for (Expr *A : TheCall->arguments()) { if (!notFloat(S, A->getType())) continue;"
            "return true; }",
            "float float",
            "float int",
        ),
        (
            f"{FIRST} {{ QualType T = Context.IntTy; }} if (T->isIntegerType()) return true;",
            "float",
            "int",
        ),
        ("return SemaRef.BuiltinElementwiseTernaryMath(TheCall);", "half half half", "int int int"),
        (
            "return SemaRef.SemaBuiltinElementwiseTernaryMath(TheCall, /*Floats*/ false);",
            "int int int",
            "int int",
        ),
    ],
)
def test_it_tells_what_a_case_accepts(body, accepted, refused):
    assert ask(body, accepted).outcome is Outcome.ACCEPTS
    assert ask(body, refused).outcome is Outcome.REFUSES


@pytest.mark.parametrize(
    "body",
    [
        "if (elsewhere(TheCall)) return true;",
        "elsewhere(TheCall);",
        f"{FIRST} if (T->isSomethingNew()) return true;",
        f"{FIRST} change(T); if (T->isIntegerType()) return true;",
        f"{FIRST} Outer = T;",
        f"{FIRST} if ((unsigned)T->size() > 1) return true;",
        "return forever(TheCall);",
        "for (int I = 0; I < 1; I = I * 1) TheCall->getArg(0);",
        f"TheCall->getArg(0); if ({' && '.join(['(a || b)'] * 9)}) return true;",
        f"TheCall->getArg({'(' * 45}{'!' * 2000}0{')' * 45});",
        "return true;",
    ],
)
def test_it_cannot_tell_what_it_cannot_follow(body):
    answer = ask(body, "int")
    assert (answer.outcome, answer.result) == (Outcome.CANNOT_TELL, None)


def test_a_refusal_is_certain_whatever_an_unknown_check_before_it_says():
    body = f"if (elsewhere(TheCall)) return true; {FIRST} if (notFloat(S, T)) return true;"
    answer = ask(body, "int")
    assert answer.outcome is Outcome.REFUSES
    assert answer.statement.code == "if (notFloat(S, T))"


@pytest.mark.parametrize(
    ("body", "crash"),
    [
        ("TheCall->getArg(1);", "reads `getArg(1)`, past the last argument"),
        ('assert(TheCall->getNumArgs() > 1 && "two");', "fails an assertion"),
        (f"{FIRST} T->getAs<VectorType>()->getNumElements();", "calls `getNumElements` on a null"),
    ],
)
def test_it_finds_a_crash(body, crash):
    answer = ask(body, "int")
    assert answer.outcome is Outcome.CRASHES
    assert answer.reason.startswith(crash)


def test_it_gives_the_result_type():
    body = (
        f"{FIRST} QualType R = Context.BoolTy; if (auto *V = T->getAs<VectorType>())"
        "R = Context.getExtVectorType(R, V->getNumElements()); TheCall->setType(R);"
    )
    assert ask(body, "half3").result == Type("bool", (3,))
    assert ask(body, "half").result == Type("bool")
    assert ask("SemaRef.BuiltinVectorToScalarMath(TheCall);", "int2 int2").result == Type("int")
    assert ask(FIRST, "int").keeps_type


@pytest.mark.parametrize(
    "check",
    [
        "T->isIntegerType()",
        "T == Context.DoubleTy",
        "isWide(SemaRef, T)",
        "T != TheCall->getArg(1)->getType()",
        "SemaRef.BuiltinElementwiseMath(TheCall)",
    ],
)
def test_an_answer_does_not_depend_on_earlier_questions(check):
    body = f"{FIRST} if ({check}) return true; TheCall->setType(T);"
    cases = cases_with(body)
    for elements in product(("bool", "int", "uint64_t", "float", "double"), repeat=2):
        shared = ask_sema(cases, list(map(Type, elements)))
        fresh = ask(body, " ".join(elements))
        assert (shared.outcome, shared.result) == (fresh.outcome, fresh.result)


def test_clang_agrees_with_every_certain_answer(llvm_22, tmp_path):
    if not shutil.which("clang-22"):
        pytest.skip("needs clang-22")
    chains = Analysis(MemoryTree(files_of(llvm_22))).tracer.all_chains()
    builtins = {each.spelling: each for chain in chains for each in chain.front_end.own_builtins}
    lines, refused = [], set()
    for links, element, sizes, count in product(
        builtins.values(), NUMBERS, [(), (2,), (3,), (2, 2)], (1, 2, 3)
    ):
        answer = ask_sema(links.sema, [Type(element, sizes)] * count)
        if answer.outcome in (Outcome.ACCEPTS, Outcome.REFUSES):
            lines.append(_probe(len(lines), links.spelling, Type(element, sizes), count, answer))
            refused |= {len(lines)} if answer.outcome is Outcome.REFUSES else set()
    (tmp_path / "a.hlsl").write_text("\n".join(lines))
    options = "-cc1 -triple spirv-unknown-vulkan-library -fnative-half-type -fnative-int16-type -w"
    command = ["clang-22", *options.split(), "-finclude-default-header", "-fsyntax-only"]
    command += ["-internal-isystem", llvm_22 / "clang/lib/Headers", tmp_path / "a.hlsl"]
    errors = subprocess.run(command, capture_output=True, text=True).stderr
    failing = set(map(int, re.findall(r"a\.hlsl:(\d+):\d+: error", errors)))
    assert len(lines) > 5000
    assert [lines[number - 1] for number in sorted(failing ^ refused)] == []


def _probe(number, spelling, given, count, answer):
    """An alias hands its arguments to Sema as they are."""
    call = f"alias{number}({', '.join(['X'] * count)})"
    check = f'_Static_assert(__is_same(__decltype({call}), {answer.result}), "");'
    return (
        f"__attribute__((clang_builtin_alias({spelling}))) "
        f"void alias{number}({', '.join([str(given)] * count)}); "
        f"void use{number}({given} X) {{ {call}; {check if answer.result else ''} }}"
    )
