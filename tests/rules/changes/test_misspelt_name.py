"""A name that is spelt one way where it is defined, and another where it is used."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.model import StepId
from hlsl_check.review import audit, status
from hlsl_check.source.tree import MemoryTree
from hlsl_check.trace.links import own_sites
from hlsl_check.trace.subject import Subject
from tests.support.llvm import edited, small_llvm, without_function
from tests.support.rules import findings, fixed
from tests.support.surgery import without_sites

RULE = "misspelt-name"
TREE = small_llvm()
SLIPS = [
    ("isnan", "Builtins.td", "elementwise_isnan", "elementwise_is_nan"),
    ("isnan", "Builtins.td", "hlsl_elementwise_isnan", "hlsl_isnan"),
    ("isnan", "HLSLIntrinsics.td", "elementwise_isnan", "elementwise_isnam"),
    ("isnan", "SemaHLSL.cpp", "elementwise_isnan", "elementwize_isnan"),
    ("isnan", "CGHLSLBuiltins.cpp", "elementwise_isnan", "elementwize_isnan"),
    ("isnan", "CGHLSLBuiltins.cpp", "getIsNaNIntrinsic", "getIsNanIntrinsic"),
    ("isnan", "IntrinsicsDirectX.td", "dx_isnan", "dx_is_nan"),
    ("isnan", "SPIRVInstructionSelector.cpp", "spv_isnan", "spv_is_nan"),
    ("WaveActiveSum", "DXILShaderFlags.cpp", "reduce_usum", "active_usum"),
]


@pytest.mark.parametrize("is_new", [False, True])
@pytest.mark.parametrize(("function", "file", "old", "new"), SLIPS)
def test_it_is_one_error_on_the_misspelt_side(function, file, old, new, is_new):
    base, head = without_function(TREE, function) if is_new else TREE, edited(TREE, file, old, new)
    (found,) = (each for each in findings(base, head) if each.severity != "nit")
    assert (found.rule, found.functions) == (RULE, (function,))
    assert found.path.endswith(file)
    assert f"{old}`? " in found.message
    assert fixed(head, [found]) == TREE
    assert findings(base, head, RULE, diff_only=True) == []


@pytest.mark.parametrize(
    ("old", "new"), [("(IsNaN, isnan", "(IsNaN, is_nan"), ("(IsNaN, isnan", "(IsNaNN, isnan")]
)
def test_a_getters_macro_is_one_error_for_both_targets(old, new):
    (found,) = findings(TREE, edited(TREE, "CGHLSLRuntime.h", old, new))
    assert (found.rule, found.functions) == (RULE, ("isnan",))
    assert found.path.endswith("CGHLSLRuntime.h")


def test_an_audit_and_a_status_have_it_and_another_change_does_not():
    head = edited(TREE, "CGHLSLBuiltins.cpp", "getIsNaNIntrinsic", "getIsNanIntrinsic")
    assert RULE in {each.rule for each in audit(Analysis(MemoryTree(head))).findings}
    (progress,) = status(Analysis(MemoryTree(head)), ["isnan"]).intrinsics
    assert not next(each for each in progress.steps if each.id is StepId.CODEGEN).state.is_settled
    assert findings(without_function(head, "rcp"), head, RULE) == []


@pytest.mark.parametrize("function", ["WaveActiveSum", "firstbithigh", "unpack_s8s16", "isnan"])
def test_a_link_that_is_not_there_yet_draws_nothing(function):
    base = without_function(TREE, function)
    for site in own_sites(Analysis(MemoryTree(TREE)).chain(Subject(function))):
        assert findings(base, without_sites(TREE, [site]), RULE) == []
