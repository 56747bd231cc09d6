from datetime import timedelta

import pytest

from hlsl_check.server.answers import MAX_COMMENTS_AN_HOUR
from hlsl_check.server.commands import command_lines
from tests.github.scripted import source
from tests.support.bot import progress_of, reactions_to, replies_on


@pytest.fixture
def pull(bot, repo):
    opened = repo.open_pull(source({20: "wrong A"}))
    bot.look(opened)
    return opened


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("/hlsl-check", ["/hlsl-check"]),
        ("Done.\r\n\r\n  /HLSL-Check \t help \r\n", ["/hlsl-check help"]),
        ("> /hlsl-check help\n\n/hlsl-check auto", ["/hlsl-check auto"]),
        ("```\n> a\n```\n/hlsl-check\u00a0clip", ["/hlsl-check clip"]),
        ("/hlsl-check auto\n/hlsl-check help", ["/hlsl-check auto", "/hlsl-check help"]),
    ],
)
def test_a_command_starts_a_line(body, lines):
    assert command_lines(body) == lines


@pytest.mark.parametrize(
    "body",
    [
        "> /hlsl-check",
        "> She wrote:\n/hlsl-check",
        "```\n/hlsl-check\n```",
        "~~~text\n/hlsl-check",
        "    /hlsl-check",
        "\t/hlsl-check",
        "`/hlsl-check`",
        "<!--\n/hlsl-check\n-->",
        "<pre>\n/hlsl-check\n</pre>",
        "<blockquote>\n\n/hlsl-check\n</blockquote>",
        "Try /hlsl-check",
        "/hlsl-checker",
    ],
)
def test_quotes_code_and_look_alikes_are_no_commands(body):
    assert command_lines(body) == []


def test_a_rerun_of_an_unchanged_pull_request_only_gets_a_reaction(bot, github, pull):
    comment = bot.command(pull, "/hlsl-check")
    assert (reactions_to(comment), len(github.writes)) == (["+1"], 1)
    assert bot.look(pull) == []


def test_a_waiver_shows_who_and_why_and_can_be_undone(bot, pull):
    bot.command(pull, "/hlsl-check skip `SPV-test`: waits for @bob's <b>PR</b>")
    assert "`alice` skipped `spv-test`: waits for `@bob's` &lt;b&gt;" in progress_of(pull)
    assert "waived" in progress_of(pull)
    bot.command(pull, "/hlsl-check unskip spv-test")
    assert "waived" not in progress_of(pull)


def test_an_ignored_rule_is_withdrawn_and_can_come_back(bot, pull):
    bot.command(pull, "/hlsl-check ignore dxil-op-class DXC is wrong here")
    assert "`alice` turned off `dxil-op-class`: DXC is wrong here" in progress_of(pull)
    assert "Withdrawn" in pull.threads[0].body
    assert "Fixed" not in pull.threads[0].body
    bot.command(pull, "/hlsl-check unignore dxil-op-class")
    assert "```suggestion" in pull.threads[0].body
    assert len(pull.reviews) == 1


def test_naming_functions_says_what_the_pull_request_is_about(bot, pull):
    bot.command(pull, "/hlsl-check waveactivesum, `clip()`")
    assert [
        progress.name for progress in bot.store.pulls.get(bot.repo.id, 1).review.intrinsics
    ] == ["WaveActiveSum", "clip"]
    bot.command(pull, "/hlsl-check")
    assert "WaveActiveSum" in progress_of(pull)
    bot.command(pull, "/hlsl-check auto")
    assert "WaveActiveSum" not in progress_of(pull)


def test_a_command_on_an_unrelated_pull_request_gets_an_answer(bot, repo):
    pull = repo.open_pull({"a": "a\n"})
    bot.command(pull, "/hlsl-check")
    assert "Nothing here concerns an HLSL function" in progress_of(pull)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("hlep", "Did you mean `help`?"),
        ("firstbitlo", "Did you mean `firstbitlow`?"),
        ("skip spv-tests later", "Did you mean `spv-test`?"),
        ("skip", "needs a step"),
        ("skip sema", "needs a reason"),
        ("ignore everything please", "is not a rule"),
        ("@everyone", "`@everyone` is not"),
        ("skip sema " + "long " * 200, "at most 500"),
        ("skip sema later\n/hlsl-check oops", "Nothing in that comment was carried out"),
        ("\n/hlsl-check" * 10, "at most 10"),
    ],
)
def test_a_typo_is_answered_with_the_usage(bot, pull, text, complaint):
    comment = bot.command(pull, f"/hlsl-check {text}")
    (reply,) = replies_on(pull)
    assert complaint in reply
    assert "/hlsl-check skip STEP REASON" in reply
    assert reactions_to(comment) == ["confused"]
    assert "waived" not in progress_of(pull)
    assert bot.look(pull) == []


@pytest.mark.parametrize(
    ("role", "is_obeyed"),
    [("admin", True), ("maintain", True), ("write", True), ("triage", False), ("read", False)],
)
def test_others_than_the_author_need_write_access(bot, repo, pull, role, is_obeyed):
    repo.collaborators["bob"] = role
    comment = bot.command(pull, "/hlsl-check skip sema no need", "bob")
    assert ("waived" in progress_of(pull)) == is_obeyed
    assert reactions_to(comment) == ["+1" if is_obeyed else "confused"]
    assert replies_on(pull) == []


def test_a_bot_gives_no_commands(bot, repo, pull):
    repo.collaborators["helper[bot]"] = "write"
    pull.comment("/hlsl-check help", "helper[bot]")
    assert bot.look(pull) == []


def test_commands_missed_while_down_count_in_their_order(bot, pull):
    for text in ("skip sema one", "skip header two", "unskip sema"):
        pull.comment(f"/hlsl-check {text}")
    bot.look(pull)
    assert "`header`: two" in progress_of(pull)
    assert "`sema`" not in progress_of(pull)


def test_editing_a_command_afterwards_changes_nothing(bot, pull):
    comment = bot.command(pull, "/hlsl-check skip sema as agreed")
    comment.body = "/hlsl-check skip header secretly"
    assert bot.look(pull) == []


def test_too_many_commands_are_refused_once_until_the_hour_is_over(bot, pull):
    comments = [pull.comment("/hlsl-check") for _ in range(MAX_COMMENTS_AN_HOUR + 2)]
    comments.append(bot.command(pull, "/hlsl-check skip sema hurry"))
    assert [reactions_to(one) for one in comments[-4:]] == [["+1"], ["confused"], [], []]
    assert len(replies_on(pull)) == 1
    assert "waived" not in progress_of(pull)
    for comment in comments:
        comment.created_at -= timedelta(hours=1)
    bot.command(pull, "/hlsl-check skip sema later")
    assert "waived" in progress_of(pull)


def test_a_command_on_a_closed_pull_request_is_told_so(bot, pull):
    pull.close()
    bot.command(pull, "/hlsl-check")
    assert "is closed" in replies_on(pull)[0]
