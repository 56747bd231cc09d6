"""Changes to methods, from a signed webhook to the posted review."""

import pytest

from tests.support.bot import conclusion_of, progress_of, serving
from tests.support.llvm import edited, files_of
from tests.support.llvm_methods import llvm_with_methods
from tests.support.pulls import difference
from tests.support.real_methods import without_methods

COUNTERS = r".*::((In|De)crementCounter|Append|Consume)"
# The tree, the methods that the change adds, its heading, and a test and a lowering of theirs.
CHANGES = {
    "small": ("small", COUNTERS, "12 of 12", "resource_updatecounter.ll", "updatecounter"),
    "counters": ("llvm_22", COUNTERS, "12 of 12", "bufferUpdateCounter.ll", "updatecounter"),
    "dimensions": (
        "llvm_22",
        ".*::GetDimensions",
        "`GetDimensions` on 11 types: DirectX done",
        "bufferGetDimensions.ll",
        "getdimensions_x",
    ),
    "texture": ("llvm_23", "Texture2D(Array)?::.*", "42 methods of", "Sample.ll", "sample"),
}
FIRST_REVIEW_REQUESTS = 14


def table_of(comment):
    return [line for line in comment.split("\n") if line.startswith("|")]


@pytest.mark.parametrize("case", CHANGES)
def test_a_change_gets_one_table_that_follows_its_pushes(request, github, tmp_path, case):
    tree, names, heading, test, intrinsic = CHANGES[case]
    head = llvm_with_methods() if tree == "small" else files_of(request.getfixturevalue(tree))
    base = without_methods(head, names)
    repo = github.create_repository("team/llvm-project", base)
    with serving(github, tmp_path, repo) as settled:
        pull = repo.open_pull(difference(base, head), title="[HLSL] Add resource methods")
        requests = settled()
        whole = progress_of(pull)
        assert heading in whole
        assert whole.count("| Front end |") == 1
        assert len(requests) <= FIRST_REVIEW_REQUESTS
        # One of upstream's tests of the counters lacks its final newline, which is a warning.
        assert (conclusion_of(pull) == "success") == (case == "small")

        pull.push({f"llvm/test/CodeGen/DirectX/{test}": None})
        settled()
        untested = progress_of(pull)
        assert table_of(untested) != table_of(whole)
        assert "DirectX test" in untested
        assert conclusion_of(pull) != "success"

        label = f"case Intrinsic::dx_resource_{intrinsic}:"
        unlowered = edited(head, "DXILOpLowering.cpp", label, "case Intrinsic::dx_other:")
        pull.push(difference(head, unlowered))
        settled()
        assert "DXIL op or expansion" in progress_of(pull)
        assert table_of(progress_of(pull)) != table_of(untested)
