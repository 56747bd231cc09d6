"""A pull request that adds overloads, with the real review."""

import pytest

from tests.support.bot import Bot, conclusion_of, progress_of, replies_on
from tests.support.front_end import HEADER
from tests.support.overloads import SEMA_TESTS, aliases, with_and, with_matrices
from tests.support.pulls import difference
from tests.support.rules import edited

TITLE = "[Matrix] Implement matrix support for the `and` HLSL Function"
BODY = "Matrix requirements:\n- [ ] https://github.com/llvm/wg-hlsl/issues/387"


@pytest.fixture
def repo(github):
    return github.create_repository("llvm/llvm-project", with_and())


@pytest.fixture
def bot(github, store, repo):
    return Bot(github, store, repo)


def test_a_whole_change_gets_its_grid_and_a_green_check(bot, repo):
    repo.open_issue(TITLE, BODY, 184_000)
    pull = repo.open_pull(difference(with_and(), with_matrices()), body="Fixes #184000")
    bot.look(pull)
    assert "| `bool` | done | done | **done here** | missing |" in progress_of(pull)
    assert "by hand" not in progress_of(pull)
    assert (conclusion_of(pull), pull.threads) == ("success", [])


def test_the_check_is_not_green_while_the_matrix_checklist_is_open(bot, repo):
    head = with_matrices()
    del head[f"{SEMA_TESTS}/and_mat-errors.hlsl"]
    pull = repo.open_pull(difference(with_and(), head))
    bot.look(pull)
    assert conclusion_of(pull) == "neutral"
    assert pull.check_runs[-1].output["title"] == "and: matrix overloads partial"
    bot.command(pull, "/hlsl-check skip sema-test the older test has the same check")
    assert conclusion_of(pull) == "neutral"
    repo.collaborators["bob"] = "write"
    bot.command(pull, "/hlsl-check skip sema-test agreed", "bob")
    assert conclusion_of(pull) == "success"


def test_a_lost_overload_has_its_comment_on_the_removed_lines(bot, repo):
    head = edited(with_and(), HEADER, aliases(["3"]), "")
    pull = repo.open_pull(difference(with_and(), head))
    bot.look(pull)
    (thread,) = pull.threads
    assert (thread.path, thread.side, "overload-lost" in thread.body) == (HEADER, "LEFT", True)
    assert conclusion_of(pull) == "neutral"


def test_a_command_on_the_issue_answers_with_the_matrix_checklist(bot, repo):
    issue = repo.open_issue(TITLE, BODY, 184_000)
    bot.command(issue, "/hlsl-check")
    (reply,) = replies_on(issue)
    assert "| `bool` | done | done | missing | missing |" in reply
    assert "Matrix checklist: 2 of 6" in reply
