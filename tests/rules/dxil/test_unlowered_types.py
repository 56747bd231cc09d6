"""A type that the header declares, and that the op's record lacks."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.review import audit
from hlsl_check.source.tree import MemoryTree
from tests.support.dxil import DXIL
from tests.support.front_end import CODEGEN, TABLE
from tests.support.llvm import small_llvm, without_function
from tests.support.rules import assert_suggestions_work, edited, findings

RULE = "dxil-op-overloads"
TREE = small_llvm()
LACKING = edited(TREE, DXIL, "DoubleTy, Int1Ty, Int16Ty", "Int1Ty, Int16Ty")
UNDECLARED = edited(LACKING, TABLE, "= AllNumericTypes;", "= [HalfTy, FloatTy, IntTy, UIntTy];")


def severities(base, head, **options):
    return [each.severity for each in findings(base, head, RULE, **options)]


@pytest.mark.parametrize("base", [TREE, without_function(TREE, "WaveActiveSum")])
def test_it_is_one_warning_that_adds_the_type(base):
    (found,) = findings(base, LACKING, RULE)
    assert (found.severity, found.path, found.functions) == ("warning", DXIL, ("WaveActiveSum",))
    assert "`WaveActiveSum(double)`" in found.message
    assert (
        "DoubleTy" in assert_suggestions_work(base, LACKING, RULE)[DXIL].split("waveActiveOp>")[1]
    )


def test_a_header_that_gains_the_type_draws_it_there():
    (found,) = findings(UNDECLARED, LACKING, RULE)
    assert (found.severity, found.path, found.suggestion) == ("warning", TABLE, None)


def test_an_audit_finds_it_and_a_change_that_leaves_it_alone_does_not():
    found = audit(Analysis(MemoryTree(LACKING))).findings
    assert [each.rule for each in found if each.severity == "warning"] == [RULE]
    assert severities(LACKING, edited(LACKING, DXIL, "Reduces over", "Folds over")) == []


def test_it_is_a_nit_if_nothing_surely_needs_the_type():
    assert severities(TREE, UNDECLARED) == ["nit"]
    label = "  case Builtin::BI__builtin_hlsl_wave_active_sum:"
    code = LACKING[CODEGEN]
    body = code.index("\n", code.index(label))
    narrowing = f"{code[:body]}\n    Narrow = Builder.CreateFPTrunc(Wide, FloatTy);{code[body:]}"
    assert severities(TREE, LACKING | {CODEGEN: narrowing}) == ["nit"]
    assert "warning" not in severities(TREE, LACKING, diff_only=True)
