"""A wrong constant that several selectors of one record pass."""

from hlsl_check.analysis import Analysis
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree
from tests.support.dxil import DXIL
from tests.support.llvm import small_llvm
from tests.support.rules import assert_suggestions_work, edited, findings

RULE = "dxil-op-selector"
TREE = small_llvm()
WRONG = TREE | {DXIL: TREE[DXIL].replace("IntrinArgI8<WaveOpKind_Sum>", "IntrinArgI8<1>")}


def test_it_is_one_comment_with_one_suggestion():
    (found,) = findings(TREE, WRONG, RULE)
    assert "`int_dx_wave_reduce_sum` and `int_dx_wave_reduce_usum` select" in found.message
    assert assert_suggestions_work(TREE, WRONG, RULE) == TREE
    (progress,) = status(Analysis(MemoryTree(WRONG)), ["WaveActiveSum"]).intrinsics
    assert [step.state for step in progress.steps].count("wrong") == 1


def test_different_mistakes_stay_apart():
    head = edited(WRONG, DXIL, "<1>, IntrinArgI8<SignedOpKind_Unsigned>", "<0>, IntrinArgI8<0>")
    assert len(findings(TREE, head, RULE)) == 2
