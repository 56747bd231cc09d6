"""While git is in the middle of something, main's lines are not the author's."""

import json

import pytest

from tests.support.llvm import small_llvm
from tests.support.mistake import RULES
from tests.support.reviews import DXIL

MAINS_MISTAKE = "def Sin : DXILOp<13, binary>"


def text_of(checkout):
    return (checkout.root / DXIL).read_text()


@pytest.fixture
def checkout(checkout, monkeypatch):
    """Upstream's main has since gained a mistake, and conflicts with the work in `notes`."""
    monkeypatch.chdir(checkout.root)
    checkout.commit({"notes": "Mine\n"})
    checkout.git("switch", "--quiet", "--detach", "main")
    faulty = text_of(checkout).replace("def Sin : DXILOp<13, unary>", MAINS_MISTAKE)
    checkout.commit({DXIL: faulty, "notes": "Theirs\n"}, "Implement sin")
    checkout.fetched("upstream", "HEAD")
    checkout.git("switch", "--quiet", "work")
    return checkout


def merge(checkout):
    checkout.stop_in("merge", "upstream/main")


def clean_merge(checkout):
    checkout.git("merge", "--quiet", "--no-commit", "-X", "ours", "upstream/main")


def pull_by_address(checkout):
    checkout.git("init", "--quiet", "--bare", "../elsewhere")
    checkout.git("push", "--quiet", "../elsewhere", "upstream/main:refs/heads/main")
    checkout.git("update-ref", "-d", "refs/remotes/upstream/main")
    checkout.stop_in("pull", "--no-rebase", "../elsewhere", "main")


def rebase(checkout):
    checkout.stop_in("rebase", "upstream/main")


def rebase_by_patches(checkout):
    checkout.stop_in("rebase", "--apply", "upstream/main")


def cherry_pick(checkout):
    checkout.stop_in("cherry-pick", "upstream/main")


def merge_on_pushed_main(checkout):
    checkout.git("branch", "--move", "--force", "main")
    checkout.fetched("origin", "HEAD")
    merge(checkout)


def findings(result):
    return json.loads(result.out)["findings"]


def blamed_functions(result):
    return {name for each in findings(result) for name in each["functions"]}


def with_another_mistake(checkout):
    return {DXIL: text_of(checkout).replace("DXILOp<31, unaryBits>", "DXILOp<31, unary>")}


def assert_only_the_author_is_blamed(run, checkout, *options):
    result = run("review", *options, "--format", "json")
    assert {each["rule"] for each in findings(result)} >= RULES
    assert blamed_functions(result) == {"firstbitlow"}
    assert run("review", *options, "--fix").status == 0
    expected = small_llvm()[DXIL].replace("def Sin : DXILOp<13, unary>", MAINS_MISTAKE)
    assert text_of(checkout) == expected


@pytest.mark.parametrize("base", [None, "main", "work~2"])
@pytest.mark.parametrize(
    "operation", [merge, clean_merge, pull_by_address, rebase, rebase_by_patches, cherry_pick]
)
def test_mains_lines_are_neither_blamed_nor_fixed(run, checkout, operation, base):
    operation(checkout)
    assert_only_the_author_is_blamed(run, checkout, *(["--base", base] if base else []))


def test_a_merge_into_a_main_that_is_pushed_to_the_fork(run, checkout):
    merge_on_pushed_main(checkout)
    assert_only_the_author_is_blamed(run, checkout)
    assert f"upstream/main at {checkout.sha('upstream/main')[:12]}." in run("review").out


def test_a_merge_in_a_worktree(run, checkout, tmp_path, monkeypatch):
    checkout.git("worktree", "add", "--quiet", "-b", "second", tmp_path / "second")
    checkout.root = tmp_path / "second"
    monkeypatch.chdir(checkout.root)
    merge(checkout)
    assert_only_the_author_is_blamed(run, checkout)


def test_a_base_on_the_branch_leaves_out_both_earlier_work_and_main(run, checkout):
    merge(checkout)
    assert findings(run("review", "--base", "HEAD", "--format", "json")) == []
    checkout.write(with_another_mistake(checkout))
    assert blamed_functions(run("review", "--base", "HEAD", "--format", "json")) == {"countbits"}


@pytest.mark.parametrize("is_committed", [False, True])
def test_neither_of_two_mains_that_have_diverged_is_blamed(run, checkout, is_committed):
    checkout.fetched("origin", "HEAD")
    checkout.commit(with_another_mistake(checkout))
    clean_merge(checkout)
    if is_committed:
        checkout.commit({})
    assert blamed_functions(run("review", "--format", "json")) == {"countbits"}


@pytest.mark.parametrize("command", ["merge", "cherry-pick"])
def test_what_comes_in_from_the_authors_own_branch_is_reviewed(run, checkout, command):
    checkout.git("reset", "--quiet", "--soft", "main")
    checkout.commit({}, "Implement firstbitlow")
    checkout.git("switch", "--quiet", "--create", "second", "main")
    checkout.commit({"notes": "Also mine\n"})
    checkout.stop_in(command, "work")
    assert {each["rule"] for each in findings(run("review", "--format", "json"))} >= RULES


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize("command", ["merge", "rebase"])
def test_an_unresolved_conflict_is_nobodys(run, checkout, style, command):
    checkout.git("reset", "--quiet", "--soft", "main")
    mine = text_of(checkout).replace("def Sin : DXILOp<13, unary>", "def Sine : DXILOp<13, unary>")
    checkout.commit({DXIL: mine}, "Implement firstbitlow")
    checkout.stop_in("-c", f"merge.conflictStyle={style}", command, "upstream/main")
    conflicted = text_of(checkout)
    result = run("review", "--fix", "--format", "json")
    assert blamed_functions(result) == {"firstbitlow"}
    assert {each["rule"] for each in findings(result)} >= RULES
    assert "regression" not in result.out
    assert f"`{DXIL}` has unresolved conflicts" in json.loads(result.out)["notes"][0]
    assert text_of(checkout) == conflicted
