from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import pytest

from hlsl_check.change.diff import MAX_DIFF_LINES
from hlsl_check.config import CONFIG_PATH
from hlsl_check.github import diff
from hlsl_check.github.errors import Gone, RetryLater
from hlsl_check.server import handlers
from hlsl_check.server.review_job import report_failure
from hlsl_check.store.write_turns import BURST
from tests.github.scripted import PATH, source
from tests.support.bot import conclusion_of, progress_of, reactions_to, replies_on
from tests.support.fake_github import FAULT_KINDS, rest_reads
from tests.support.server import running_server

TESTS = "llvm/test/CodeGen/DirectX"


@pytest.fixture
def pull(bot, repo):
    return repo.open_pull(source({20: "wrong A"}))


def assert_reviewed_once(pull):
    assert [review.commit_id for review in pull.reviews] == [pull.head]
    assert len(pull.threads) == len(pull.check_runs) == 1
    assert "Commented inline: 1 error" in progress_of(pull)


@pytest.mark.parametrize("fault", ["error-before", "error-after", "hang-up-after"])
@pytest.mark.parametrize("path", ["reactions$", "/comments$", "reviews$", "check-runs$"])
def test_a_failed_write_ends_up_there_once(bot, github, pull, fault, path):
    asked = pull.comment("/hlsl-check help")
    github.faults.add(fault, "POST", path)
    with pytest.raises(RetryLater):
        bot.look(pull)
    bot.look(pull)
    assert_reviewed_once(pull)
    assert (len(replies_on(pull)), reactions_to(asked)) == (1, ["+1"])


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_faults_ends_in_the_right_review(bot, github, pull, seed):
    github.faults.randomly(seed, 0.3, FAULT_KINDS)
    for _ in range(12):
        with suppress(RetryLater):
            bot.look(pull)
    github.faults.clear()
    bot.look(pull)
    assert_reviewed_once(pull)


def test_a_refused_review_leaves_its_findings_in_sight_until_it_passes(bot, github, pull):
    github.faults.add("unprocessable", path="reviews$")
    with pytest.raises(RetryLater, match="Line could not be resolved"):
        bot.look(pull)
    assert "A is wrong" in progress_of(pull)
    bot.look(pull)
    assert_reviewed_once(pull)


def test_a_refused_review_that_left_its_body_is_not_posted_again(bot, github, pull):
    github.keeps_refused_reviews = True
    github.faults.run(lambda: pull.withheld_patches.add(PATH), path="reviews$")
    with pytest.raises(RetryLater):
        bot.look(pull)
    pull.withheld_patches.clear()
    bot.look(pull)
    assert (len(pull.reviews), pull.threads) == (1, [])
    assert "A is wrong" in progress_of(pull)


def test_nothing_is_posted_on_a_head_that_has_moved(bot, github, pull):
    github.faults.run(lambda: pull.push(source({20: "wrong A"}, above=9)), path="files$")
    with pytest.raises(RetryLater, match="changed during"):
        bot.look(pull)
    assert github.writes == []
    bot.look(pull)
    assert_reviewed_once(pull)
    assert pull.threads[0].line == 29


def test_nothing_is_posted_on_a_pull_request_that_closed_meanwhile(bot, github, pull):
    github.faults.run(pull.close, path="files$")
    with pytest.raises(RetryLater):
        bot.look(pull)
    assert github.writes == []


def test_an_api_that_lags_behind_the_webhook_is_waited_for(bot, github, pull):
    with pytest.raises(RetryLater) as raised:
        bot.look(pull, expected_head="f" * 40)
    assert (raised.value.delay > 0, github.writes) == (True, [])


def test_a_worker_that_lost_its_lease_writes_nothing(bot, github, pull):
    def lose():
        raise TimeoutError

    bot.context = replace(bot.context, before_write=lose)
    with pytest.raises(TimeoutError):
        bot.look(pull)
    assert github.writes == []


def test_a_comment_deleted_in_mid_review_does_not_end_the_job(bot, github, pull):
    bot.look(pull)
    pull.push({"README.md": "More\n"})
    github.faults.run(pull.comments.clear, "PATCH")
    with pytest.raises(RetryLater):
        bot.look(pull)
    bot.look(pull)
    assert pull.head[:10] in progress_of(pull)


def test_a_renamed_repository_is_followed(bot, repo, pull):
    repo.rename("llvm/monorepo")
    bot.look(pull)
    assert_reviewed_once(pull)
    assert "llvm/monorepo/pull/1" in progress_of(pull)


def test_another_repository_that_takes_the_old_name_is_left_alone(bot, github, repo, pull):
    repo.rename("llvm/monorepo")
    other = github.create_repository("llvm/llvm-project", source({}))
    repo.installation.repositories.append(other)
    bystander = other.open_pull(source({20: "wrong B"}))
    bot.look(pull)
    assert_reviewed_once(pull)
    assert bystander.comments == []


def test_an_uninstall_ends_the_job(bot, github, repo, pull):
    github.faults.run(lambda: github.uninstall(repo.installation), path="files$")
    with pytest.raises(Gone):
        bot.look(pull)


def test_a_diff_that_github_refuses_is_reviewed(bot, repo):
    many = {f"docs/{number}.txt": f"{number}\n" * 70 for number in range(310)}
    pull = repo.open_pull(many | source({20: "wrong A"}))
    bot.look(pull)
    assert_reviewed_once(pull)


def test_a_file_without_a_patch_is_reviewed_without_inline_comments(bot, pull):
    pull.withheld_patches.add(PATH)
    bot.look(pull)
    assert pull.reviews == []
    assert "A is wrong" in progress_of(pull)


def test_more_files_than_github_lists_are_refused_to_whoever_asks(bot, repo, monkeypatch):
    monkeypatch.setattr(diff, "MAX_FILES", 2)
    pull = repo.open_pull({"a": "a\n", "b": "b\n"} | source({20: "wrong A"}))
    assert bot.look(pull) == []
    bot.command(pull, "/hlsl-check")
    assert "changes 3 files" in pull.check_runs[0].output["summary"]
    assert pull.reviews == []


def test_giving_up_shows_in_a_check_run_that_can_be_rerun(bot, repo, pull):
    report_failure(bot.context, bot.assignment(pull), "502 from @github")
    (run,) = pull.check_runs
    assert (run.status, run.conclusion) == ("completed", "neutral")
    assert "502 from `@github`" in run.output["summary"]
    pull.rerun_check()
    bot.look(pull)
    assert "firstbitlow" in pull.check_runs[-1].output["title"]


def test_giving_up_on_an_unrelated_pull_request_shows_nothing(bot, github, repo):
    report_failure(bot.context, bot.assignment(repo.open_pull({"a": "a\n"})), "502")
    assert github.writes == []


@pytest.mark.parametrize("fault", ["error-before", "unprocessable"])
def test_giving_up_shows_even_if_the_list_of_files_is_what_fails(bot, github, repo, fault):
    pull = repo.open_pull(source({20: "wrong A"}), title="[HLSL] Add A")
    github.faults.add(fault, path="files$", times=9)
    report_failure(bot.context, bot.assignment(pull), "no list of files")
    assert "no list of files" in pull.check_runs[0].output["summary"]


def test_a_renamed_app_knows_its_own_comments(bot, github, pull):
    bot.look(pull)
    bot.look(pull)
    github.app.slug = "renamed"
    for written in (*pull.comments, *pull.reviews, *pull.threads[0].comments):
        written.author = github.app.login
    assert bot.look(pull) == []


def test_the_review_is_the_first_write_after_the_check_of_the_head(bot, pull):
    bot.look(pull)
    pull.push(source({20: "right A", 50: "wrong B"}))
    assert bot.look(pull)[0].path.endswith("/reviews")
    assert "Fixed" in pull.threads[0].body


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({f"{TESTS}/huge.ll": "\n" * (MAX_DIFF_LINES + 1)}, "500,000 lines"),
        ({f"{TESTS}/{n}/{'d/' * 100}a.ll": "a\n" for n in range(50)}, "5,000 folders"),
    ],
)
def test_a_change_past_a_limit_is_refused_at_once(bot, github, repo, files, cause):
    pull = repo.open_pull(files | source({20: "wrong A"}))
    assert len(bot.look(pull)) == 1
    assert cause in pull.check_runs[0].output["summary"]
    assert len(github.requests) < 10


@pytest.mark.parametrize("has_marker", [False, True])
def test_a_review_that_was_left_pending_is_replaced(bot, pull, has_marker):
    bot.look(pull)
    (left,) = pull.reviews
    left.state = "PENDING"
    left.body = left.body if has_marker else ""
    bot.look(pull)
    assert_reviewed_once(pull)
    assert pull.reviews[0].state == "COMMENTED"


def test_a_change_that_github_has_not_counted_is_reviewed(bot, pull):
    pull.is_counted = False
    bot.look(pull)
    assert_reviewed_once(pull)


def test_an_uncounted_change_with_no_list_yet_does_not_pass_as_unrelated(
    bot, github, repo, pull, monkeypatch
):
    repo.push({CONFIG_PATH: "block-merge = true"})
    monkeypatch.setattr(rest_reads, "MAX_LISTED_FILES", 0)
    pull.is_counted = False
    with pytest.raises(RetryLater, match="lists none"):
        bot.look(pull)
    assert github.writes == []
    pull.push(source({}))
    bot.look(pull)
    assert conclusion_of(pull) == "skipped"


def test_an_uncounted_change_with_a_full_list_is_refused(bot, repo, monkeypatch):
    monkeypatch.setattr(diff, "MAX_FILES", 2)
    pull = repo.open_pull({"a": "a\n", "b": "b\n"} | source({20: "wrong A"}))
    monkeypatch.setattr(rest_reads, "MAX_LISTED_FILES", 2)
    pull.is_counted = False
    assert bot.look(pull) == []
    bot.command(pull, "/hlsl-check")
    assert "changes 2 or more files" in pull.check_runs[0].output["summary"]


def test_the_server_waits_its_turn_before_each_write(github, tmp_path, repo, scripted, monkeypatch):
    waits = []
    monkeypatch.setattr(handlers, "time", SimpleNamespace(sleep=waits.append))
    with running_server(github, tmp_path, WRITES_PER_MINUTE=1) as server:
        github.install(repo)
        for _ in range(6):
            repo.open_pull(source({20: "wrong A"}))
        server.settle()
    assert len(waits) == len(github.writes) == 18
    assert sum(wait > 0 for wait in waits) == 18 - BURST
