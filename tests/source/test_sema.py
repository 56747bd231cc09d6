"""Runs cases of Sema on types."""

import re
import shutil
import subprocess
from itertools import product

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.source.overloads.types import NUMBERS, Type
from hlsl_check.source.sema import Outcome, ask_sema
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import files_of
from tests.support.sema import FIRST, ask, cases_with, generic_place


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
        (
            f"{FIRST} if (const auto *M = T->getAs<ConstantMatrixType>())"
            "return M->getNumElementsFlattened() > 6;",
            "int2x3",
            "int3x3",
        ),
        (
            f"{FIRST} return getLangOpts().HLSL && T->isConstantMatrixBoolType();",
            "bool2",
            "bool2x2",
        ),
        (f"{FIRST} return !T->hasUnsignedIntegerRepresentation();", "uint2x2", "int2x2"),
        (f"{FIRST} return !isWide(SemaRef, T);", "float1x2", "float2x2"),
        (f"{FIRST} return !ConstantMatrixType::isValidElementType(T);", "int", "bool"),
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
        "Expr *Args[2]; Args[2] = TheCall->getArg(0);",
        "Expr *Args[4000000000]; Args[0] = TheCall->getArg(0);",
        "Expr *Args[] = {TheCall->getArg(0)}; Args.push_back(Other);",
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


def test_it_cannot_tell_what_a_change_to_type_cpp_may_mend():
    answer = ask(f"{FIRST} return !T->hasIntegerRepresentation();", "int2x2")
    assert answer.outcome is Outcome.CANNOT_TELL


def test_it_gives_the_result_type_of_a_matrix():
    body = (
        f"{FIRST} auto *M = T->castAs<ConstantMatrixType>(); TheCall->setType("
        "Context.getConstantMatrixType(Context.BoolTy, M->getNumColumns(), M->getNumRows()));"
    )
    assert ask(body, "half2x3").result == Type("bool", (3, 2))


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
    cases, generic = cases_with(body), generic_place()
    for elements in product(("bool", "int", "uint64_t", "float", "double"), repeat=2):
        shared = ask_sema(cases, list(map(Type, elements)), generic)
        fresh = ask(body, " ".join(elements))
        assert (shared.outcome, shared.result) == (fresh.outcome, fresh.result)


def test_clang_agrees_with_every_certain_answer(llvm_22, tmp_path):
    if not shutil.which("clang-22"):
        pytest.skip("needs clang-22")
    analysis = Analysis(MemoryTree(files_of(llvm_22)))
    chains, generic = analysis.tracer.all_chains(), analysis.source.place("sema-generic")
    builtins = {each.spelling: each for chain in chains for each in chain.front_end.own_builtins}
    lines, refused = [], set()
    for links, element, sizes, count in product(
        builtins.values(), NUMBERS, [(), (2,), (8,), (2, 3)], (1, 2, 3)
    ):
        answer = ask_sema(links.sema, [Type(element, sizes)] * count, generic)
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
