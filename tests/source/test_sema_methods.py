"""Runs the methods of `Sema` that a case calls, as the checks for all languages define them."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.source.overloads.types import Type, read_type
from hlsl_check.source.sema import Outcome, ask_sema
from hlsl_check.source.tree import MemoryTree, PartialTree
from tests.support.llvm import edited, files_of
from tests.support.sema import GENERIC_PATH, ask, cases_with, generic_place

MATRICES = "if (T->isMatrixType()) return T->castAs<MatrixType>()->getElementType();"
# A case's file has an `elementOf` too, which knows no matrix.
GENERIC = f"""
static QualType elementOf(QualType T) {{
  {MATRICES}
  return T->isVectorType() ? T->getAs<VectorType>()->getElementType() : T;
}}
static bool differ(Sema &S, ArrayRef<Expr *> All) {{
  for (Expr *Other : All.drop_front())
    if (!S.Context.hasSameType(All.front()->getType(), Other->getType()))
      return true;
  return false;
}}
std::optional<QualType> Sema::BuiltinVectorMath(CallExpr *C, Wanted ArgTyRestr) {{
  Expr *Both[2];
  for (int N = 0; N != 2; N++)
    Both[N] = UsualUnaryConversions(C->getArg(N)).get();
  QualType T = Both[0]->getType();
  if (differ(*this, Both) || !elementOf(T)->isRealType())
    return std::nullopt;
  if (ArgTyRestr == Wanted::FloatTy && !elementOf(T)->isFloatingType())
    return std::nullopt;
  return T;
}}
bool Sema::BuiltinElementwiseMath(CallExpr *C, Wanted ArgTyRestr) {{
  auto Common = BuiltinVectorMath(C, ArgTyRestr);
  if (Common.has_value())
    C->setType(*Common);
  return !Common;
}}
bool Sema::CheckFirst(CallExpr *C, function_ref<bool(Sema *, QualType)> Bad, bool Lenient) {{
  return !Lenient && Bad(this, C->getArg(0)->getType());
}}
bool Sema::CheckCommon(CallExpr *C) {{
  ExprResult L = C->getArg(0), R = C->getArg(1);
  C->setType(UsualArithmeticConversions(L, R, Loc));
  return false;
}}
"""
WITHOUT_MATRICES = GENERIC.replace(MATRICES, "")
MATH = "return SemaRef.BuiltinElementwiseMath(TheCall);"
FLOAT_MATH = "return SemaRef.BuiltinElementwiseMath(TheCall, Wanted::FloatTy);"


@pytest.mark.parametrize(
    ("body", "accepted", "refused"),
    [
        (MATH, "int2x3 int2x3", "int2x3 int3x2"),
        (MATH, "bool bool", "int float"),
        (FLOAT_MATH, "half4x4 half4x4", "int4x4 int4x4"),
        (FLOAT_MATH, "vector<float,8> vector<float,8>", "bool2 bool2"),
        ("return SemaRef.CheckFirst(TheCall, notFloat, false);", "float2", "float2x2"),
        (
            "return SemaRef.CheckFirst("
            "TheCall, [](Sema *S, QualType T) { return notFloat(S, T); }, false);",
            "float2",
            "float2x2",
        ),
    ],
)
def test_it_runs_the_trees_own_method(body, accepted, refused):
    assert ask(body, accepted, GENERIC).outcome is Outcome.ACCEPTS
    assert ask(body, refused, GENERIC).outcome is Outcome.REFUSES


def test_the_method_gives_the_result_type():
    assert ask(MATH, "int2x3 int2x3", GENERIC).result == Type("int", (2, 3))
    assert ask("SemaRef.CheckCommon(TheCall);", "half2 half2", GENERIC).result == Type("half", (2,))


def test_one_case_gets_each_revisions_answer():
    cases, arguments = cases_with(MATH), [read_type("float2x2")] * 2
    places = [generic_place(text) for text in (GENERIC, WITHOUT_MATRICES, "")]
    outcomes = [ask_sema(cases, arguments, place).outcome for place in places]
    assert outcomes == [Outcome.ACCEPTS, Outcome.REFUSES, Outcome.CANNOT_TELL]


def test_the_table_stands_in_for_a_file_that_a_diff_shows_in_part():
    tree = PartialTree({GENERIC_PATH: GENERIC}, {GENERIC_PATH: [range(1, 40)]})
    place = Analysis(tree).source.place("sema-generic")
    outcomes = [
        ask_sema(cases_with(MATH), [read_type(each)] * 2, place).outcome
        for each in ("float2", "float2x2")
    ]
    assert outcomes == [Outcome.ACCEPTS, Outcome.CANNOT_TELL]


@pytest.mark.parametrize(
    "body",
    [
        # Only Sema.h has the default of `Lenient`.
        "return SemaRef.CheckFirst(TheCall, notFloat);",
        "return Other.CheckFirst(TheCall, notFloat, false);",
        "return SemaRef.CheckCommon(TheCall);",
    ],
)
def test_it_cannot_tell_what_the_file_leaves_open(body):
    assert ask(body, "int float", GENERIC).outcome is Outcome.CANNOT_TELL


def test_llvm_22_takes_a_matrix_only_where_its_checks_know_one(llvm_22):
    def outcome(files, builtin, matrix):
        source = Analysis(MemoryTree(files)).source
        cases = source.place("sema").cases(f"BI__builtin_hlsl_{builtin}")
        return ask_sema(cases, matrix, source.place("sema-generic")).outcome

    files, booleans, floats = files_of(llvm_22), [Type("bool", (2, 3))], [Type("float", (2, 3))]
    assert outcome(files, "and", booleans * 2) is Outcome.ACCEPTS
    check = "CheckScalarOrVector{}(&SemaRef, TheCall, getASTContext().BoolTy"
    before = edited(files, "SemaHLSL.cpp", check.format("OrMatrix"), check.format(""))
    assert outcome(before, "and", booleans * 2) is Outcome.REFUSES

    assert outcome(files, "mad", floats * 3) is Outcome.REFUSES
    taught = edited(
        files, "SemaChecking.cpp", "!isValidMathElementType(ArgTy)", "!ArgTy->isMatrixType()"
    )
    assert outcome(taught, "mad", floats * 3) is Outcome.ACCEPTS
