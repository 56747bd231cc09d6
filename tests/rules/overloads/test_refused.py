"""A new overload that a helper, the intrinsic or the op does not take."""

from hlsl_check.analysis import Analysis
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree
from tests.support.front_end import HEADER, TABLE, declaring
from tests.support.llvm import small_llvm
from tests.support.overloads import (
    DX_INTRINSICS,
    reviewed,
    with_and,
    with_declarations,
    with_matrices,
    with_scalar_isnan,
)
from tests.support.rules import edited, findings

RULE = "overload-refused"
HELPED = """namespace __detail {
template <int N> bool all_impl(vector<bool, N> X) { return X[0] && X[N - 1]; }
}
bool all(bool2 X) { return __detail::all_impl(X); }
"""


def test_a_helper_that_takes_no_matrix():
    base = declaring(HELPED)
    head = with_declarations(base, "bool all(bool2x2 X) { return __detail::all_impl(X); }")
    (found,) = findings(base, head, RULE)
    assert (found.severity, found.functions) == ("error", ("all",))
    assert "calls `all_impl(bool2x2)`, which no overload takes" in found.message
    (progress,) = status(Analysis(MemoryTree(head)), ["all"]).intrinsics
    assert {step.id: step.state for step in progress.steps}["header"] == "wrong"


def test_a_function_that_has_no_matrices_yet_is_a_warning():
    base = with_declarations(with_and(), "bool or(bool A, bool B) { return !and(!A, !B); }")
    matrix = "bool2x2 or(bool2x2 A, bool2x2 B) { return !and(A, B); }"
    (found,) = findings(base, with_declarations(base, matrix), RULE)
    assert found.severity == "warning"
    assert "`and(bool2x2, bool2x2)`, which has no overload of its own" in found.message
    assert findings(with_matrices(), with_declarations(with_matrices(), matrix), RULE) == []


def test_an_older_intrinsic_that_takes_only_scalars():
    head = with_scalar_isnan(small_llvm())
    types = "<BoolTy>;\n  let VaryingTypes = [HalfTy, FloatTy];\n"
    head = edited(head, TABLE, types, types.replace("HalfTy, ", ""))
    base = edited(head, TABLE, "VaryingShape<BoolTy>;\n", "BoolTy;\n  let VaryingVecSizes = [];\n")
    errors = [each for each in reviewed(base, head).findings if each.severity == "error"]
    assert [(each.rule, each.path) for each in errors] == [(RULE, TABLE)]
    assert errors[0].related[0].path == DX_INTRINSICS


def test_what_semas_case_refuses_is_said_once():
    assert findings(with_and(), with_matrices(sema=False), RULE) == []


def test_a_helper_that_stops_taking_a_shape_is_one_finding_for_its_callers():
    callers = HELPED + "bool any(bool2 X) { return __detail::all_impl(X); }"
    base = declaring(callers.replace("all_impl", "fold"))
    head = edited(base, HEADER, "fold(vector<bool, N> X)", "fold(vector<int, N> X)")
    (found,) = findings(base, head, RULE)
    assert set(found.functions) == {"all", "any"}
    assert findings(head, edited(head, HEADER, "X[0] &&", "X[1] &&"), RULE) == []


def test_overloads_that_a_macro_makes_and_sema_refuses():
    macro = "#define AND(T) _HLSL_BUILTIN_ALIAS(__builtin_hlsl_and) T and(T A, T B);\n"
    (found,) = findings(with_and(), with_declarations(with_and(), f"{macro}AND(bool2x2)"), RULE)
    assert "Sema's case for `__builtin_hlsl_and` refuses it" in found.message
