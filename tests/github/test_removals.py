"""What a pull request shows of removed lines, removed functions and wrong steps."""

import pytest

from hlsl_check.config import CONFIG_PATH
from hlsl_check.model import Review, Severity, State, StepId, Suggestion
from hlsl_check.server import issue_job, pull_review
from tests.github.scripted import LINES, PATH, source
from tests.support.bot import progress_of, replies_on
from tests.support.reviews import finding, progress, regression

MOVED = "llvm/test/CodeGen/DirectX/moved.ll"
WRONG = progress("sin", {StepId.DXIL_OP: State.WRONG})


def without(*numbers, above=0, path=PATH):
    kept = [line for number, line in enumerate(LINES, 1) if number not in numbers]
    return {path: "".join(f"{line}\n" for line in ["above"] * above + kept)}


@pytest.fixture
def show(bot, monkeypatch):
    """Looks at a pull request whose review is as given. Returns what was written."""

    def show(pull, *findings, **fields):
        monkeypatch.setattr(pull_review, "review", lambda *_: Review(findings=findings, **fields))
        return bot.look(pull)

    return show


def places(pull):
    return [(one.path, one.side, one.start_line, one.line) for one in pull.threads]


def test_a_comment_on_removed_lines_is_kept_closed_and_restored(show, repo):
    pull = repo.open_pull(without(50, 51, 52, above=10))
    show(pull, regression(50, 52, line=60))
    assert places(pull) == [(PATH, "LEFT", 50, 52)]
    (thread,) = pull.threads
    said = thread.body
    assert "### 1 error\n\nCommented inline: 1 error." in progress_of(pull)
    assert "It breaks" not in progress_of(pull)
    assert show(pull, regression(50, 52, line=60)) == []

    pull.push(without(50, 51, 52))
    show(pull, regression(50, 52, line=50))
    assert (thread.body, thread.line) == (said, 52)

    pull.push(without(above=1))
    show(pull)
    assert f"**Fixed** as of {pull.head[:10]}: `regression`." in thread.body
    assert pull.check_runs[-1].conclusion == "success"

    pull.push(without(50, 51, 52))
    show(pull, regression(50, 52, line=50))
    assert (pull.threads, thread.body, len(pull.reviews)) == ([thread], said, 1)


def test_an_outdated_comment_on_removed_lines_is_repeated_in_the_progress(show, repo):
    pull = repo.open_pull(without(50, 51))
    show(pull, regression(50, 51))
    pull.push(without(50))
    show(pull, regression(50, 50))
    assert places(pull) == [(PATH, "LEFT", None, None)]
    assert "It breaks `sin`." in progress_of(pull)


def test_a_deleted_file_takes_a_comment_and_no_link(show, repo):
    pull = repo.open_pull({PATH: None})
    show(pull, regression(1, 100, is_file_deleted=True, line=1))
    assert places(pull) == [(PATH, "LEFT", 1, 100)]
    summary = pull.check_runs[-1].output["summary"]
    assert f"`{PATH}` (deleted)" in summary
    assert "/blob/" not in summary + progress_of(pull) + pull.threads[0].body


@pytest.mark.parametrize("named", [PATH, MOVED])
def test_a_renamed_file_takes_the_comment_under_its_new_path(show, repo, named):
    pull = repo.open_pull({PATH: None} | without(50, path=MOVED))
    show(pull, regression(50, 50, path=named))
    assert places(pull) == [(MOVED, "LEFT", None, 50)]


def test_a_comment_keeps_to_the_lines_that_one_hunk_removes(show, repo):
    pull = repo.open_pull(without(20, 21, 80))
    show(pull, regression(18, 80), regression(40, 41, subject="not removed"))
    assert places(pull) == [(PATH, "LEFT", 20, 21)]
    assert progress_of(pull).count("It breaks `sin`.") == 1


def test_removed_lines_that_github_does_not_show_go_into_the_progress(show, repo):
    pull = repo.open_pull(without(50))
    pull.withheld_patches.add(PATH)
    show(pull, regression(50, 50, line=50))
    assert pull.reviews == []
    assert "It breaks `sin`." in progress_of(pull)


def test_the_same_number_on_each_side_is_another_line(show, repo):
    pull = repo.open_pull(source({20: "changed"}))
    mended = Suggestion(20, 20, "line 20")
    findings = (regression(20, 20, line=20, suggestion=mended), finding(line=20))
    show(pull, *findings)
    assert places(pull) == [(PATH, "LEFT", None, 20), (PATH, "RIGHT", None, 20)]
    assert show(pull, *findings) == []
    assert "Suggested for line 20" in pull.threads[0].body
    assert "```suggestion" not in pull.threads[0].body


def test_a_clean_removal_is_stated_stored_and_a_success(show, bot, repo):
    pull = repo.open_pull(without(50))
    show(pull, removed=("sin",))
    (run,) = pull.check_runs
    assert (run.conclusion, run.output["title"], pull.reviews) == ("success", "sin: removed", [])
    assert "### `sin`: removed" in progress_of(pull)
    pull.merge()
    bot.look(pull)
    (stored,) = bot.store.pulls.finished_for(repo.id, "sin")
    assert stored.review == Review(removed=("sin",))


@pytest.mark.parametrize(
    ("findings", "conclusion", "lead"), [([], "neutral", ""), ([finding()], "failure", "1 error; ")]
)
def test_a_wrong_step_blocks_only_the_change_that_made_it(show, repo, findings, conclusion, lead):
    repo.push({CONFIG_PATH: "block-merge = true\n"})
    pull = repo.open_pull(without(50))
    show(pull, *findings, intrinsics=(WRONG,))
    (run,) = pull.check_runs
    assert run.conclusion == conclusion
    assert run.output["title"] == f"{lead}sin: 11 of 12 steps (wrong: dxil-op)"


@pytest.mark.parametrize(
    ("function", "others", "fate"),
    [
        (progress("sin", {StepId.DXIL_OP: State.UNKNOWN}), [], "No longer found"),
        (WRONG, [], "No longer found"),
        (WRONG, [finding(subject="on another step")], "No longer found"),
        (WRONG, [finding(message="Why `dxil-op` is so.")], "Fixed"),
        (progress("sin"), [finding(severity=Severity.NIT)], "Fixed"),
    ],
)
def test_fixed_is_said_only_if_the_error_cannot_be_hiding(show, repo, function, others, fate):
    pull = repo.open_pull(without(50))
    show(pull, regression(50, 50))
    pull.push(without(60))
    show(pull, *others, intrinsics=(function,))
    assert f"**{fate}** as of" in pull.threads[0].body


def test_the_answer_on_an_issue_names_a_wrong_step(bot, repo, monkeypatch):
    monkeypatch.setattr(issue_job, "status", lambda *_: Review((WRONG,)))
    issue = repo.open_issue("Sine", "")
    bot.command(issue, "/hlsl-check sin", author=issue.author)
    (reply,) = replies_on(issue)
    assert "-->\n\n### `sin`: 11 of 12 steps (wrong: dxil-op)\n" in reply
