"""Which config the App goes by, and what a mistake in it does."""

import pytest

from hlsl_check.config import CONFIG_PATH
from tests.github.scripted import source
from tests.support.bot import conclusion_of, progress_of, replies_on

UNRELATED = {"README.md": "LLVM, the compiler\n"}


def test_it_comes_from_the_tip_of_the_base_branch_and_never_from_the_change(bot, repo):
    pull = repo.open_pull(source({20: "wrong A"}) | {CONFIG_PATH: "dry-run = true"})
    repo.push({CONFIG_PATH: "block-merge = true"})
    bot.look(pull)
    assert conclusion_of(pull) == "failure"


def test_a_required_check_does_not_hold_up_unrelated_work(bot, repo):
    repo.push({CONFIG_PATH: "block-merge = true"})
    pull = repo.open_pull(UNRELATED)
    assert len(bot.look(pull)) == 1
    assert conclusion_of(pull) == "skipped"
    assert bot.look(pull) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_dry_run_reviews_and_writes_nothing(bot, repo, encoding):
    repo.push({CONFIG_PATH: "dry-run = true\r\n".encode(encoding)})
    pull = repo.open_pull(source({20: "wrong A"}))
    pull.comment("/hlsl-check help")
    assert bot.look(pull) == []
    assert bot.store.pulls.get(repo.id, pull.number).review.has_errors


def test_on_request_waits_for_a_command_and_then_follows_pushes(bot, repo):
    repo.push({CONFIG_PATH: "on-request = true"})
    pull = repo.open_pull(source({20: "wrong A"}))
    assert bot.look(pull) == []
    bot.command(pull, "/hlsl-check", "stranger")
    assert pull.reviews == []
    bot.command(pull, "/hlsl-check")
    pull.push(source({20: "right A"}))
    bot.look(pull)
    assert "Fixed" in pull.threads[0].body


@pytest.mark.parametrize("text", ["dry-ran = true", "dry-run = true\noops", 'dry-run = "true"'])
def test_a_dry_run_with_a_mistake_writes_nothing(bot, repo, text):
    repo.push({CONFIG_PATH: text})
    pull = repo.open_pull(source({20: "wrong A"}))
    issue = repo.open_issue("A crash", "")
    for conversation in (pull, issue):
        conversation.comment("/hlsl-check help")
        assert bot.look(conversation) == []


def test_the_rest_of_a_config_with_a_mistake_is_in_force(bot, repo):
    repo.push({CONFIG_PATH: 'block-merge = true\n[rules]\ndxil-op-name = "off"\nnosuch = "off"'})
    pull, other = repo.open_pull(source({20: "wrong A", 50: "vague B"})), repo.open_pull(UNRELATED)
    issue = repo.open_issue("A crash", "")
    bot.look(pull)
    bot.look(other)
    bot.command(issue, "/hlsl-check help")
    assert (conclusion_of(pull), conclusion_of(other)) == ("failure", "skipped")
    assert (len(pull.threads), other.comments, len(replies_on(issue))) == (1, [], 1)
    assert "unknown rule 'nosuch'" in progress_of(pull)


def test_the_pull_request_that_breaks_it_is_told_until_it_is_mended(bot, repo):
    repo.push({CONFIG_PATH: "block-merge = true"})
    pull = repo.open_pull({CONFIG_PATH: "block-merg = true"})
    bot.look(pull)
    assert "did you mean 'block-merge'" in progress_of(pull)
    assert conclusion_of(pull) == "failure"
    pull.push({CONFIG_PATH: "block-merge = false"})
    bot.look(pull)
    assert "mistake" not in progress_of(pull)
    assert conclusion_of(pull) == "success"


@pytest.mark.parametrize("content", ["dry-run = true\r\n".encode("utf-16"), None])
def test_a_sound_change_of_it_draws_nothing(bot, repo, content):
    repo.push({CONFIG_PATH: "oops"})
    assert bot.look(repo.open_pull({CONFIG_PATH: content})) == []


@pytest.mark.parametrize(("own", "conclusion"), [(None, "failure"), ("", "neutral")])
def test_a_base_branch_without_one_takes_the_default_branchs(bot, repo, own, conclusion):
    repo.push(UNRELATED | {CONFIG_PATH: own}, "part-1")
    repo.push({CONFIG_PATH: "block-merge = true"})
    pull = repo.open_pull(source({20: "wrong A"}), base="part-1")
    bot.look(pull)
    assert conclusion_of(pull) == conclusion


def test_with_on_request_the_check_alone_tells_of_a_broken_config(bot, repo):
    repo.push({CONFIG_PATH: "on-request = true\nblock-merge = true"})
    pull = repo.open_pull({CONFIG_PATH: "block-merge = ture"})
    assert len(bot.look(pull)) == 1
    assert conclusion_of(pull) == "failure"
    assert "not valid TOML" in pull.check_runs[-1].output["summary"]
