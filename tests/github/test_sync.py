"""Pull requests that bring a fork up to date."""

import pytest

from hlsl_check.comparison import sync
from hlsl_check.config import CONFIG_PATH
from hlsl_check.github import upstream
from hlsl_check.github.upstream import MIN_COMMITS
from tests.support.bot import Bot, conclusion_of, progress_of
from tests.support.llvm import edited, files_of, small_llvm, without_function
from tests.support.llvm_tests import FRONT_END
from tests.support.pulls import difference, padded, with_wrong_class

FILES = small_llvm()
OLD = without_function(FILES, "firstbitlow", "isnan")
# Upstream has gained `firstbitlow`, with a mistake.
NEW = with_wrong_class(without_function(FILES, "isnan"))


def bot_on_fork(github, store, source):
    fork = github.fork(github.create_repository("llvm/llvm-project", source), "team/llvm-project")
    fork.push({CONFIG_PATH: "block-merge = true"})
    return Bot(github, store, fork)


def assert_is_summed_up(bot, pull):
    bot.look(pull)
    assert (pull.reviews, conclusion_of(pull)) == ([], "neutral")
    assert "A sync with upstream" in progress_of(pull)
    assert len(progress_of(pull)) < 1000
    assert bot.look(pull) == []


@pytest.fixture
def bot(github, store):
    return bot_on_fork(github, store, OLD)


@pytest.fixture
def merge(bot):
    """A pull request with upstream's newer commits."""
    parent = bot.repo.parent
    parent.push(difference(OLD, NEW))
    for number in range(MIN_COMMITS):
        parent.push({"README.md": f"{number}\n"})
    pull = bot.repo.open_pull({"SYNCED.md": "Today\n"}, title="Update")
    pull.merge_in(parent.branches["main"])
    parent.push({"README.md": "Later\n"})
    return pull


@pytest.mark.parametrize("refuses_tokens", [False, True])
def test_a_merge_of_upstream_gets_a_short_summary(bot, merge, refuses_tokens):
    bot.repo.parent.refuses_tokens = refuses_tokens
    assert_is_summed_up(bot, merge)
    assert "1 function (1 wrong)" in progress_of(merge)
    assert "1 error" in progress_of(merge)


def test_work_on_top_of_a_merge_is_reviewed_without_upstreams_part(bot, merge):
    own = edited(
        with_wrong_class(FILES), "DXIL.td", "DXILOp<8, isSpecialFloat>", "DXILOp<8, unary>"
    )
    merge.push(difference(NEW, own))
    bot.look(merge)
    assert conclusion_of(merge) == "failure"
    assert "`isnan`: 11 of 12" in progress_of(merge)
    assert "firstbitlow" not in progress_of(merge)
    assert all("unaryBits" not in thread.body for thread in merge.threads)


def test_a_merge_that_wipes_out_the_forks_work_is_told_so(bot):
    bot.repo.push(difference(OLD, without_function(FILES, "isnan")))
    selector = next(path for path in OLD if path.endswith("SPIRVInstructionSelector.cpp"))
    for number in range(MIN_COMMITS):
        tip = bot.repo.parent.push({selector: f"{OLD[selector]}// {number}\n"})
    pull = bot.repo.open_pull({"SYNCED.md": "Today\n"})
    pull.merge_in(tip)
    bot.look(pull)
    assert "set back by this change" in progress_of(pull)
    assert conclusion_of(pull) == "failure"


def test_threads_on_a_sync_say_fixed_only_of_what_is(bot, merge, monkeypatch):
    merge.push(difference(NEW, edited(NEW, "DXIL.td", "DXILOp<13, unary>", "DXILOp<13, binary>")))
    with monkeypatch.context() as patch:
        patch.setattr(upstream, "MIN_COMMITS", 100)
        bot.look(merge)
    merge.push(difference(OLD, NEW))
    bot.look(merge)
    assert "A sync with upstream" in progress_of(merge)
    fixed = {"unaryBits" in thread.body: "Fixed" in thread.body for thread in merge.threads}
    assert fixed == {True: False, False: True}


@pytest.mark.parametrize("title", ["[HLSL] Add firstbitlow", "Merge upstream LLVM 22"])
def test_many_commits_many_files_and_a_title_make_no_sync(bot, title):
    pull = bot.repo.open_pull(padded(difference(OLD, NEW), 200), title=title)
    for number in range(MIN_COMMITS):
        pull.push({"README.md": f"{number}\n"})
    bot.look(pull)
    assert (len(pull.reviews), conclusion_of(pull)) == (1, "failure")


def test_a_squashed_sync_is_known_by_its_breadth_until_someone_names_a_function(
    github, store, monkeypatch
):
    monkeypatch.setattr(sync, "MIN_EDITED_FILES", 5)
    old = without_function(FILES, "firstbitlow", *list(FRONT_END)[: sync.MIN_FUNCTIONS])
    bot = bot_on_fork(github, store, old)
    pull = bot.repo.open_pull(difference(old, with_wrong_class(FILES)))
    assert_is_summed_up(bot, pull)
    bot.command(pull, "/hlsl-check firstbitlow")
    assert (len(pull.reviews), conclusion_of(pull)) == (1, "failure")


def test_breadth_lifts_no_error_that_has_a_comment(bot, monkeypatch):
    pull = bot.repo.open_pull(difference(OLD, NEW))
    bot.look(pull)
    monkeypatch.setattr(sync, "MIN_EDITED_FILES", 1)
    monkeypatch.setattr(sync, "MIN_FUNCTIONS", 1)
    assert bot.look(pull) == []


@pytest.mark.parametrize(("old", "new"), [("19", "2024_09"), ("2024_09", "22")])
def test_a_squashed_sync_of_real_llvm(github, store, request, old, new):
    old, new = (request.getfixturevalue(f"llvm_{name}") for name in (old, new))
    bot = bot_on_fork(github, store, old)
    assert_is_summed_up(bot, bot.repo.open_pull(difference(files_of(old), files_of(new))))
