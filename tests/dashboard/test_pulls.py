"""Which pull requests the pages show, and what they say of the rest."""

from datetime import timedelta

import pytest

from tests.dashboard.reading import status_of
from tests.dashboard.world import UPSTREAM, flawed_llvm
from tests.support.bot import reactions_to
from tests.support.pulls import difference, with_wrong_class

BASE = flawed_llvm("firstbitlow")
FINISHING = difference(BASE, flawed_llvm())
TITLE = "[HLSL] Implement firstbitlow"
RELEASE_BRANCH = "release/22.x"


def activity(app):
    return app.page("/functions/firstbitlow").one(aria_labelledby="pulls").text


def listed(app):
    return [pull["number"] for pull in app.json("pulls")]


def test_one_into_another_branch_is_listed_but_is_not_on_the_grid(stepped):
    repo = stepped.install(UPSTREAM, BASE)
    repo.push({"README.md": "22\n"}, branch=RELEASE_BRANCH)
    pull = repo.open_pull(FINISHING, TITLE, base=RELEASE_BRANCH)
    stepped.settle()
    assert status_of(stepped.page(), "firstbitlow") == "not started"
    assert f"into {RELEASE_BRANCH}" in stepped.page("/pulls").one(id="pull-1").text
    assert stepped.json("pulls")[0]["base_branch"] == RELEASE_BRANCH
    assert stepped.json("functions/firstbitlow")["open_pulls"] == []
    pull.merge()
    stepped.settle()
    assert stepped.json("functions/firstbitlow")["merged_pulls"] == []
    assert "#1" not in activity(stepped)


def test_one_whose_review_cannot_run_stays_in_the_list_and_says_why(stepped, monkeypatch):
    repo = stepped.install(UPSTREAM, BASE)
    reviewed = repo.open_pull(FINISHING, TITLE)
    stepped.settle()
    monkeypatch.setattr("hlsl_check.github.diff.MAX_FILES", 1)
    reviewed.push({"README.md": "More\n"})
    repo.open_pull(FINISHING, TITLE).comment("/hlsl-check")
    stepped.settle()
    never, earlier = (card.text for card in stepped.page("/pulls").all(kind="pull"))
    assert all("GitHub lists at most 1;" in text for text in (never, earlier))
    assert ("12 of 12" in earlier, "No findings" in never) == (True, False)
    assert all("GitHub lists at most 1;" in pull["failure"] for pull in stepped.json("pulls"))


def test_one_that_was_closed_is_on_its_functions_page(stepped):
    repo = stepped.install(UPSTREAM, BASE)
    assert "closed before the App was installed are not listed" in activity(stepped)
    pull = repo.open_pull(FINISHING, TITLE)
    stepped.settle()
    pull.close()
    stepped.settle()
    assert f"closed #1 {TITLE}" in activity(stepped)
    function = stepped.json("functions/firstbitlow")
    assert (function["merged_pulls"], function["closed_pulls"]) == ([], [1])


@pytest.fixture
def old(github):
    """A repository without the App. Its first pull request has an error and an old command."""
    repo = github.create_repository(UPSTREAM, BASE)
    faulty = repo.open_pull(difference(BASE, with_wrong_class(flawed_llvm())), TITLE)
    command = faulty.comment("/hlsl-check help")
    repo.open_pull(FINISHING, "A title that gives nothing away")
    repo.open_pull({"README.md": "A change\n"})
    for days, thing in enumerate([*reversed(repo.pulls), command], 1):
        thing.updated_at -= timedelta(days=days)
    return repo


def test_those_from_before_the_installation_are_shown_and_not_written_to(github, stepped, old):
    github.install(old)
    stepped.wait(minutes=10, step=5)
    assert (listed(stepped), github.writes) == ([2, 1], [])
    assert status_of(stepped.page(), "firstbitlow") == "in review"
    assert stepped.page("/pulls").one(kind="lead").text.startswith("2 open pull requests")
    assert not any(rule["outcomes"] for rule in stepped.json("rules"))

    faulty = old.pulls[0]
    command = faulty.comment("/hlsl-check")
    stepped.settle()
    assert (reactions_to(command), len(faulty.reviews)) == (["+1"], 1)


def test_they_are_not_written_to_when_their_review_fails_either(github, stepped, old, monkeypatch):
    monkeypatch.setattr("hlsl_check.github.diff.MAX_FILES", 1)
    github.faults.add("forbidden", path="/3/files", times=1000)
    github.install(old)
    stepped.wait(minutes=30)
    assert (listed(stepped), github.writes) == ([1], [])


def test_until_they_are_found_the_list_does_not_claim_that_there_are_none(github, stepped, old):
    github.faults.add("error-before", path="/pulls$", times=1000)
    github.install(old)
    stepped.settle()
    text = stepped.page("/pulls").text
    assert ("0 open" in text, "has yet to look at some" in text) == (False, True)


@pytest.mark.parametrize(("bound", "value", "found"), [("LOOKS", 1, [1]), ("LISTED", 2, [2])])
def test_of_too_many_the_likeliest_are_shown_and_the_list_says_so(
    github, stepped, old, monkeypatch, bound, value, found
):
    monkeypatch.setattr(f"hlsl_check.server.dashboard.survey.MAX_{bound}", value)
    github.install(old)
    stepped.settle()
    assert listed(stepped) == found
    text = stepped.page("/pulls").text
    assert "At least 1 open pull request" in text
    assert "Too many were open before the bot came" in text
    assert "some open ones may be missing" in activity(stepped)
    assert "More may be in review" in stepped.page().text
    assert stepped.json("summary")["unknown_pulls"]
