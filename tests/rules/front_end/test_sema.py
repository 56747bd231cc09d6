"""The rules on prototypes, and on what a case of Sema does."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.model import State, StepId
from hlsl_check.review import audit, status
from hlsl_check.source.tree import MemoryTree
from tests.support.front_end import BUILTINS, RULES, SEMA, TABLE
from tests.support.llvm import small_llvm, without_function
from tests.support.rules import assert_suggestions_work, edited, findings

HELPERS = """\
static bool refuseAllButFloats(Sema &S, Expr *Arg) {
  QualType T = Arg->getType();
  if (auto *Vector = T->getAs<VectorType>())
    T = Vector->getElementType();
  return !T->isHalfType() && !T->isFloat32Type();
}

static void giveResult(Sema &S, CallExpr *Call, QualType T) {
  if (auto *Vector = Call->getArg(0)->getType()->getAs<VectorType>())
    T = S.Context.getExtVectorType(T, Vector->getNumElements());
  Call->setType(T);
}

"""
COUNT = "    if (SemaRef.checkArgCount(Call, /*Count=*/1))\n      return true;\n"
FLOATS = "    if (refuseAllButFloats(SemaRef, Call->getArg(0)))\n      return true;\n"
RESULT = "    giveResult(SemaRef, Call, SemaRef.Context.BoolTy);\n"
END = "    break; // isnan\n"
SELECT = "  case Builtin::BI__builtin_hlsl_select:\n"
ISNAN, SIN, RCP, CLIP, LOW = (
    f"  case Builtin::BI__builtin_{name}:\n"
    for name in (
        *("hlsl_elementwise_isnan", "elementwise_sin", "hlsl_elementwise_rcp"),
        *("hlsl_elementwise_clip", "hlsl_elementwise_firstbitlow"),
    )
)


def tree():
    """The small tree, with a case for `isnan` that we can follow."""
    files = edited(small_llvm(), SEMA, ISNAN, "")
    case = f"{ISNAN[:-1]} {{\n{COUNT}{FLOATS}{RESULT}{END}  }}\n"
    files = edited(files, SEMA, SELECT, case + SELECT)
    return files | {SEMA: HELPERS + files[SEMA]}


def state_of(files, name, step):
    (progress,) = status(Analysis(MemoryTree(files)), [name]).intrinsics
    return next(each.state for each in progress.steps if each.id is step)


SLIPS = [
    ("sema-refused-call", "error", "/*Count=*/1", "2", "wants 2 arguments, but `isnan(half)`"),
    ("sema-refused-call", "error", "SemaRef, Call->getArg(0)", "SemaRef, Call->getArg(1)", "past"),
    ("sema-refused-call", "error", "if (refuseAll", "if (!refuseAll", "in `refuseAllButFloats`"),
    ("sema-result-type", "error", "Context.BoolTy", "Context.IntTy", "to `int`, but it is `bool`"),
    ("sema-result-type", "warning", RESULT, "", "sets no result type"),
    ("sema-argument-count", "warning", COUNT, "", "with none crashes clang"),
    ("sema-extra-type", "warning", FLOATS, "", "lets `double` through"),
    ("sema-fall-through", "error", END, "", "falls into that of `__builtin_hlsl_select`"),
]


@pytest.mark.parametrize(("rule", "severity", "old", "new", "words"), SLIPS)
class TestSlips:
    @pytest.mark.parametrize("is_new", [False, True])
    def test_each_draws_one_comment(self, rule, severity, old, new, words, is_new):
        base = without_function(tree(), "isnan") if is_new else tree()
        (found,) = findings(base, edited(tree(), SEMA, old, new), *RULES, "regression")
        assert (found.rule, found.severity, found.path) == (rule, severity, SEMA)
        assert found.functions == ("isnan",)
        assert words in found.message

    def test_an_audit_and_the_status_show_it(self, rule, severity, old, new, words):
        files = edited(tree(), SEMA, old, new)
        found = audit(Analysis(MemoryTree(files))).findings
        assert [each.rule for each in found if words in each.message] == [rule]
        is_wrong = state_of(files, "isnan", StepId.SEMA) is State.WRONG
        assert is_wrong == (severity == "error")

    def test_a_change_that_leaves_it_alone_draws_nothing(self, rule, severity, old, new, words):
        base = edited(tree(), SEMA, old, new)
        head = edited(base, SEMA, f"{ISNAN[:-1]} {{\n", f"{ISNAN[:-1]} {{\n    int Unused = 0;\n")
        assert findings(base, head, *RULES) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (COUNT, "    if (SemaRef.PrepareBuiltinElementwiseMathOneArgCall(Call)) return true;\n"),
        (COUNT, "    if (Call->getNumArgs() != 1) return true;\n"),
        (COUNT + FLOATS + RESULT, "    if (checkElsewhere(Call)) return true;\n"),
        (RESULT, "    Call->setType(computedElsewhere());\n"),
        (END, "    return false;\n"),
    ],
)
@pytest.mark.parametrize("diff_only", [False, True])
def test_another_way_to_check_draws_nothing(old, new, diff_only):
    base, head = without_function(tree(), "isnan"), edited(tree(), SEMA, old, new)
    assert findings(base, head, *RULES, diff_only=diff_only) == []


def test_a_wrong_count_has_a_fix_and_shows_in_a_diff_alone():
    head = edited(tree(), SEMA, "/*Count=*/1", "2")
    assert_suggestions_work(tree(), head, "sema-refused-call")
    found = findings(without_function(tree(), "isnan"), head, *RULES, diff_only=True)
    assert [each.rule for each in found] == ["sema-refused-call"]


def test_a_change_to_a_helper_is_blamed_for_what_it_refuses():
    head = edited(tree(), SEMA, "!T->isHalfType() && ", "")
    (found,) = findings(tree(), head, *RULES)
    assert found.line < HELPERS.count("\n")
    assert "have `isnan(half)`, but" in found.message


def test_a_body_that_uses_the_result_needs_its_type():
    head = edited(
        small_llvm(), SEMA, "wantIntegers(Call)", "Call->getArg(0)->getType()->isArrayType()"
    )
    (found,) = findings(small_llvm(), head, "sema-result-type")
    assert found.severity == "error"
    assert set(found.functions) == {"firstbithigh", "firstbitlow"}


def test_a_label_in_the_wrong_case_blames_only_its_function():
    head = edited(tree(), SEMA, f"firstbithigh:\n{LOW[:-1]}", "firstbithigh:")
    head = edited(head, SEMA, ISNAN[:-1], LOW + ISNAN[:-1])
    (found,) = findings(tree(), head, *RULES)
    assert (found.rule, found.functions) == ("sema-refused-call", ("firstbitlow",))
    assert "It accepts `half` and `float` there." in found.message
    assert state_of(head, "isnan", StepId.SEMA) is State.DONE


def test_a_generic_builtin_needs_a_label_that_refuses_double():
    head = edited(tree(), SEMA, SIN, "")
    for base in (tree(), without_function(tree(), "sin")):
        (found,) = findings(base, head, *RULES)
        assert (found.rule, found.functions) == ("sema-extra-type", ("sin",))
        assert findings(base, head, *RULES, diff_only=True) == []


def test_an_overload_that_dxc_lacks_is_the_headers_fault_alone():
    old = "<BoolTy>;\n  let VaryingTypes = [HalfTy, FloatTy]"
    head = edited(tree(), TABLE, old, old.replace("HalfTy", "HalfTy, DoubleTy"))
    assert [each.rule for each in findings(tree(), head, *RULES)] == ["header-parameter-types"]


class TestNewCaseAmongLabels:
    def head(self, before, count=1):
        case = f"  case Builtin::BI__builtin_hlsl_new:\n    return checkArgCount(Call, {count});\n"
        return edited(tree(), SEMA, before, case + before)

    @pytest.mark.parametrize(("count", "severity"), [(1, "warning"), (2, "error")])
    def test_it_takes_over_those_above_it(self, count, severity):
        (found,) = findings(tree(), self.head(RCP[:-1], count), *RULES)
        assert (found.rule, found.severity) == ("sema-fall-through", severity)
        assert set(found.functions) == {"clip", "ddx_coarse", "sin"}

    def test_above_the_first_it_does_not(self):
        assert findings(tree(), self.head(SIN), *RULES) == []

    def test_a_bare_label_does_not(self):
        head = edited(tree(), SEMA, CLIP, f"{CLIP}  case Builtin::BI__builtin_hlsl_new:\n")
        assert findings(tree(), head, *RULES) == []


class TestPrototype:
    RIGHT = "_ExtVector<4, uint32_t>(uint32_t)"

    @pytest.mark.parametrize(
        ("wrong", "words"),
        [
            ("_ExtVector<4, int32_t>(uint32_t)", "returns `uint4`"),
            ("_ExtVector<4, uint32_t>(float)", "passes it `uint`"),
            ("_ExtVector<4, uint32_t>()", "passes it 1 argument."),
        ],
    )
    def test_one_that_contradicts_the_function_does_not_excuse_sema(self, wrong, words):
        head = edited(tree(), BUILTINS, self.RIGHT, wrong)
        (found,) = findings(tree(), head)
        assert (found.rule, found.severity) == ("builtin-prototype", "error")
        assert found.functions == ("unpack_u8u32",)
        assert words in found.message
        assert state_of(head, "unpack_u8u32", StepId.BUILTIN) is State.WRONG
        assert not state_of(head, "unpack_u8u32", StepId.SEMA).is_settled

    def test_none_fits_several_overloads(self):
        old = 'firstbitlow"];\n  let Attributes = [NoThrow, Const];\n  let Prototype = "void(...)"'
        head = edited(tree(), BUILTINS, old, old.replace("void(...)", "uint32_t(uint32_t)"))
        (found,) = findings(tree(), head, *RULES)
        assert "make it `void(...)`" in found.message

    @pytest.mark.parametrize("right", ["_ExtVector<4, unsigned int>(unsigned int)", "New(New*)"])
    def test_other_spellings_draw_nothing(self, right):
        assert findings(tree(), edited(tree(), BUILTINS, self.RIGHT, right)) == []


def test_a_count_that_is_checked_above_the_switch_counts():
    switch = "  switch (BuiltinID) {\n"
    above = f"  if (BuiltinID == Builtin::BI__builtin_hlsl_elementwise_isnan)\n{COUNT}"
    head = edited(edited(tree(), SEMA, COUNT, ""), SEMA, switch, above + switch)
    assert findings(tree(), head, *RULES) == []


class TestUncheckedArgument:
    @staticmethod
    def wanting(*positions):
        """`select` with a check of its condition, and of the arguments at those positions."""
        tests = [f"!Call->getArg({each})->getType()->isScalarType()" for each in positions]
        tests.append("!Call->getArg(0)->getType()->isBooleanType()")
        return edited(small_llvm(), SEMA, "wantChoice(Call)", " || ".join(tests))

    def test_a_check_of_the_wrong_argument_is_one_warning(self):
        for base in (self.wanting(1, 2), without_function(small_llvm(), "select")):
            (found,) = findings(base, self.wanting(2, 2), "sema-extra-type")
            assert (found.severity, found.functions) == ("warning", ("select",))
            assert "Check the type of `getArg(1)`" in found.message

    def test_a_change_that_leaves_it_alone_draws_nothing(self):
        assert findings(self.wanting(2, 2), self.wanting(2), "sema-extra-type") == []

    @pytest.mark.parametrize(
        "check",
        [
            "Call->getArg(1)->getType()->isRecordType()",
            "!Context.hasSameType(Call->getArg(1)->getType(), Call->getArg(2)->getType())",
            "isOdd(Call->getArg(1))",
        ],
    )
    def test_any_check_that_may_refuse_a_struct_will_do(self, check):
        head = edited(self.wanting(2), SEMA, "(Call, 3)", f"(Call, 3) || {check}")
        assert findings(small_llvm(), head, "sema-extra-type") == []
