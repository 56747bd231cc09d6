"""Whatever state a pull request leaves a file in, the review ends with a result."""

from hypothesis import given, settings
from hypothesis import strategies as st

from hlsl_check.change.overlay import tree_of_diff
from hlsl_check.model import StepId
from hlsl_check.review import review
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import change_between, small_llvm, without_function

LLVM = small_llvm()
BASE = without_function(LLVM, "firstbitlow", "WaveActiveSum", "ddx")
PATHS = sorted(change_between(BASE, LLVM).files)
SOURCES = [path for path in PATHS if "/test/" not in path]
PIECES = [
    *"{}()<>[];:,\"'#!?=\\\n",
    "/*",
    "//",
    "[{",
    "#if 0\n",
    "def ",
    "let ",
    "case ",
    "0",
    "if",
]


@st.composite
def damaged_trees(draw):
    path = draw(st.sampled_from(PATHS))
    text = LLVM[path]
    start = draw(st.integers(0, len(text)))
    end = start + draw(st.sampled_from([0, 1, 5, 40, len(text)]))
    inserted = "".join(draw(st.lists(st.sampled_from(PIECES), max_size=3)))
    return {**LLVM, path: text[:start] + inserted + text[end:]}


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(damaged_trees(), st.booleans())
def test_damage_never_crashes_and_evidence_stays_true(head, has_checkout):
    change = change_between(BASE, head)
    result = review(change, MemoryTree(head) if has_checkout else tree_of_diff(change))
    assert result.intrinsics
    for progress in result.intrinsics:
        assert [step.id for step in progress.steps] == list(StepId)
        for evidence in (each for step in progress.steps for each in step.evidence):
            assert evidence.symbol in head[evidence.path].split("\n")[evidence.line - 1]


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(st.sampled_from(SOURCES), st.data())
def test_a_commented_copy_of_a_line_changes_no_verdict(path, data):
    def states(files):
        result = review(change_between(BASE, files), MemoryTree(files))
        return [[step.state for step in progress.steps] for progress in result.intrinsics]

    line = data.draw(st.sampled_from(LLVM[path].splitlines()))
    assert states({**LLVM, path: f"// {line}\n{BASE[path]}"}) == states({**LLVM, path: BASE[path]})
