import pytest

from hlsl_check.github.threads import MAX_NEW_COMMENTS
from hlsl_check.store.pulls import Outcome, PullState
from tests.github.scripted import PATH, source
from tests.support.bot import progress_of

UNRELATED = {"README.md": "LLVM, the compiler\n"}


@pytest.fixture
def pull(bot, repo):
    opened = repo.open_pull(source({20: "wrong A", 50: "vague B", 70: "untidy C"}))
    bot.look(opened)
    return opened


def conclusions(pull):
    return [run.conclusion for run in pull.check_runs]


def outcomes(bot, pull):
    return {one.rule: one.outcome for one in bot.store.pulls.outcomes(bot.repo.id, pull.number)}


def test_a_first_look_posts_a_review_a_progress_comment_and_a_check_run(pull):
    (review,) = pull.reviews
    assert (review.state, review.commit_id) == ("COMMENTED", pull.head)
    wrong, vague = pull.threads
    assert (wrong.path, wrong.line, vague.line) == (PATH, 20, 50)
    assert "```suggestion\nright A\n```" in wrong.body
    assert "C is untidy" in progress_of(pull)
    assert "A is wrong" not in progress_of(pull)
    assert f"hlsl-check review {pull.html_url}" in progress_of(pull)
    (run,) = pull.check_runs
    assert (run.status, run.conclusion, run.external_id) == ("completed", "neutral", "1")


def test_nothing_changed_means_nothing_written(bot, pull):
    assert bot.look(pull) == []


def test_an_unrelated_pull_request_gets_no_write(bot, repo):
    pull = repo.open_pull(UNRELATED, body="Fixes #7")
    assert bot.look(pull) == []
    assert bot.store.pulls.get(repo.id, pull.number).review is None


def test_a_clean_pull_request_gets_no_review(bot, repo):
    pull = repo.open_pull(source({20: "right A"}))
    bot.look(pull)
    assert (pull.reviews, conclusions(pull)) == ([], ["success"])


def test_findings_keep_their_comments_when_lines_shift_and_on_a_rebase(bot, repo, pull):
    bodies = [thread.body for thread in pull.threads]
    pull.push(source({20: "wrong A", 50: "vague B"}, above=5))
    bot.look(pull)
    repo.push(UNRELATED)
    pull.rebase()
    bot.look(pull)
    assert [thread.line for thread in pull.threads] == [25, 55]
    assert [thread.body for thread in pull.threads] == bodies
    assert len(pull.reviews) == len(pull.comments) == 1
    assert pull.head[:10] in progress_of(pull)


def test_a_push_gets_one_review_with_only_what_is_new(bot, pull):
    pull.push(source({20: "wrong A", 50: "vague B", 80: "wrong D", 90: "wrong E"}))
    bot.look(pull)
    assert [[one.line for one in review.threads] for review in pull.reviews] == [[20, 50], [80, 90]]
    assert f"found 2 errors in {pull.head[:10]}, beside its earlier" in pull.reviews[1].body


def test_a_fixed_finding_is_edited_to_say_so_and_keeps_its_replies(bot, pull):
    thread = pull.threads[0]
    thread.reply("Thanks, will do.")
    pull.push(source({20: "right A", 50: "vague B"}))
    bot.look(pull)
    assert f"**Fixed** as of {pull.head[:10]}" in thread.body
    assert "A is wrong" in thread.body
    assert "```suggestion" not in thread.body
    assert thread.comments[1].body == "Thanks, will do."
    assert outcomes(bot, pull)["dxil-op-class"] is Outcome.FIXED
    fixed = thread.body
    pull.push(UNRELATED)
    bot.look(pull)
    assert thread.body == fixed


def test_a_finding_that_returns_takes_its_old_comment_back(bot, pull):
    for line in ("right A", "wrong A"):
        pull.push(source({20: line, 50: "vague B"}))
        bot.look(pull)
    assert len(pull.threads) == 2
    assert "Fixed" not in pull.threads[0].body
    assert outcomes(bot, pull)["dxil-op-class"] is Outcome.OPEN


def test_a_finding_that_is_resolved_while_open_is_not_raised_again(bot, pull):
    thread = pull.threads[0]
    thread.resolve()
    said = thread.body
    pull.push(source({30: "wrong A again"}))
    bot.look(pull)
    assert (len(pull.reviews), thread.body) == (1, said)
    assert "A is wrong" not in progress_of(pull) + pull.check_runs[-1].output["summary"]
    assert "resolved by hand: 1 finding" in progress_of(pull)
    assert outcomes(bot, pull)["dxil-op-class"] is Outcome.RESOLVED


def test_findings_on_the_same_lines_share_a_comment_until_each_is_fixed(bot, repo):
    pull = repo.open_pull(source({20: "wide A", 21: "vague B"}))
    bot.look(pull)
    (thread,) = pull.threads
    assert (thread.start_line, thread.line, thread.body.count("```suggestion")) == (20, 21, 1)
    pull.push(source({20: "right A", 21: "vague B"}))
    bot.look(pull)
    assert pull.threads == [thread]
    assert "A is wide" not in thread.body
    assert "B is vague" in thread.body
    assert "**Fixed**" in thread.body


def test_an_outdated_comment_offers_no_suggestion_and_is_repeated_with_the_progress(bot, pull):
    pull.push(source({20: "wrong A still", 50: "vague B"}))
    bot.look(pull)
    assert pull.threads[0].is_outdated
    assert "```suggestion" not in pull.threads[0].body
    assert "right A still" in pull.threads[0].body
    assert "A is wrong" in progress_of(pull)


def test_a_suggestion_that_leaves_its_hunk_is_shown_as_code(bot, repo):
    repo.push(source({23: "wide A"}))
    pull = repo.open_pull(source({20: "edited", 23: "wide A"}))
    bot.look(pull)
    (thread,) = pull.threads
    assert (thread.start_line, thread.line) == (None, 23)
    assert "```suggestion" not in thread.body
    assert "```\nright A\n```" in thread.body


def test_a_finding_outside_the_diff_goes_into_the_progress_comment(bot, repo):
    repo.push(source({90: "wrong A"}))
    pull = repo.open_pull(source({20: "edited", 90: "wrong A"}))
    bot.look(pull)
    assert pull.reviews == []
    assert f"/blob/{pull.head}/{PATH}#L90" in progress_of(pull)


def test_a_flood_of_findings_stays_within_the_limits(bot, repo):
    lines = {number: f"wrong {number}{'é' * 900}" for number in range(2, 100)}
    lines[1] = " ".join(f"wrong {number}" for number in range(300))
    lines[100] = "vague A"
    pull = repo.open_pull(source(lines))
    bot.look(pull)
    assert len(pull.threads) == MAX_NEW_COMMENTS
    assert [thread.line for thread in pull.threads] == list(range(1, MAX_NEW_COMMENTS + 1))
    assert "did not fit" in progress_of(pull)
    assert bot.look(pull) == []


def test_a_warning_without_a_suggestion_is_made_inline_three_times_at_most(bot, repo):
    lines = {number: f"vague N{number}" for number in range(1, 6)}
    pull = repo.open_pull(source(lines))
    bot.look(pull)
    pull.push(source(lines | {50: "vague N50", 60: "wrong A"}))
    bot.look(pull)
    assert [thread.line for thread in pull.threads] == [1, 2, 3, 60]
    assert all(f"N{number} is vague" in progress_of(pull) for number in (4, 5, 50))


def test_a_draft_gets_its_inline_comments_when_it_is_ready(bot, repo):
    pull = repo.open_pull(source({20: "wrong A"}), draft=True)
    bot.look(pull)
    assert pull.reviews == []
    assert "A is wrong" in progress_of(pull)
    pull.mark_ready()
    bot.look(pull)
    assert len(pull.threads) == 1
    assert "A is wrong" not in progress_of(pull)


@pytest.mark.parametrize("author", ["mallory", "hlsl-check", "other[bot]"])
def test_a_marker_in_anothers_comment_is_not_ours(bot, repo, author):
    pull = repo.open_pull(source({20: "wrong A"}))
    copy = pull.comment("<!-- hlsl-check progress -->\n\nMine", author)
    bot.look(pull)
    assert copy.body.endswith("Mine")
    assert "firstbitlow" in progress_of(pull)


def test_the_progress_comment_is_found_past_the_first_hundred(bot, repo):
    pull = repo.open_pull(source({20: "wrong A"}))
    for number in range(150):
        pull.comment(f"Remark {number}")
    bot.look(pull)
    assert bot.look(pull) == []


def test_a_deleted_progress_comment_comes_back(bot, pull):
    pull.comments.clear()
    assert len(bot.look(pull)) == 1
    assert "firstbitlow" in progress_of(pull)


def test_text_from_the_pull_request_mentions_nobody(bot, repo):
    pull = repo.open_pull(source({20: "vague @everyone", 30: "vague <img/src=x>"}))
    bot.look(pull)
    assert "`@everyone`" in pull.threads[0].body
    assert "<img" not in pull.threads[1].body


def test_a_pull_request_that_stops_being_about_hlsl_says_so(bot, pull):
    pull.push(source({}) | UNRELATED)
    bot.look(pull)
    assert "Nothing here concerns an HLSL function" in progress_of(pull)
    assert all("Fixed" in thread.body for thread in pull.threads)


@pytest.mark.parametrize("button", ["rerun_check", "rerun_suite"])
def test_the_rerun_button_gives_one_new_check_run(bot, pull, button):
    getattr(pull, button)()
    assert len(bot.look(pull)) == 1
    assert conclusions(pull) == ["neutral", "neutral"]
    assert bot.look(pull) == []


def test_a_merged_pull_request_is_only_recorded(bot, repo, pull):
    pull.push(source({20: "wrong Z"}))
    pull.merge()
    assert bot.look(pull) == []
    record = bot.store.pulls.get(repo.id, pull.number)
    assert (record.state, record.review.intrinsics[0].name) == (PullState.MERGED, "firstbitlow")


def test_a_locked_pull_request_gets_no_write(bot, repo):
    pull = repo.open_pull(source({20: "wrong A"}))
    pull.locked = True
    assert bot.look(pull) == []
