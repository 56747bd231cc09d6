"""What `/health` tells a visitor of a server that has no token, in Chromium."""

import re

import pytest
import requests

from tests.dashboard.reading import Visitor
from tests.dashboard.stepped import stepped_app
from tests.dashboard.world import PRIVATE, TOKEN
from tests.support.browser import new_visitor, serious_violations
from tests.support.llvm import small_llvm

ALL_WELL = "No job is failing"


@pytest.fixture
def repo(stepped):
    return stepped.install(PRIVATE, small_llvm(), private=True)


@pytest.fixture
def page(browser):
    opened = new_visitor(browser, viewport={"width": 360, "height": 740})
    yield opened
    opened.context.close()


@pytest.fixture
def health(page, stepped):
    def read():
        assert page.goto(f"{stepped.url}/health").ok
        assert not re.search("secret-compiler|acme", page.content())
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        return page.inner_text("main")

    return read


@pytest.mark.parametrize("path", ["", "/installation/repositories"])
@pytest.mark.parametrize(
    ("fault", "cause", "remedy"),
    [("error-before", "502", "GitHub's status page"), ("bad-credentials", "401", "private key")],
)
def test_it_says_what_fails_and_why_until_that_is_mended(
    github, stepped, repo, health, path, fault, cause, remedy
):
    assert ALL_WELL in health()
    github.faults.add(fault, path=path, times=1000)
    stepped.wait(minutes=8)
    text = health()
    assert ALL_WELL not in text
    assert re.search(
        f"Listing the App's repositories.*GitHub answers {cause}.*{remedy}", text, re.DOTALL
    )
    github.faults.clear()
    stepped.wait(minutes=2)
    assert ALL_WELL in health()


def test_an_error_about_the_whole_app_is_not_quoted(github, stepped, repo, health, monkeypatch):
    faults = "tests.support.fake_github.faults.LASTING_FAULTS"
    monkeypatch.setattr(faults, {"forbidden": (403, "The `acme` organization has an allow list")})
    github.faults.add("forbidden", times=1000)
    stepped.wait(minutes=6)
    assert "GitHub answers 403" in health()


def test_it_shows_a_suspension_while_it_lasts(stepped, repo, health, page):
    repo.installation.is_suspended = True
    stepped.wait(minutes=6)
    assert "An installation of the App is suspended" in health()
    assert serious_violations(page) == []
    repo.installation.is_suspended = False
    stepped.wait(minutes=6)
    assert "suspended" not in health()


def test_who_has_signed_in_learns_whose_installation_is_suspended(github, tmp_path):
    with stepped_app(github, tmp_path, DASHBOARD_TOKEN=TOKEN) as app:
        app.install(PRIVATE, small_llvm(), private=True).installation.is_suspended = True
        app.wait(minutes=6)
        text = Visitor(app.url, TOKEN).page("/health").text
    assert "The installation on acme is suspended" in text


def test_it_shows_a_wrong_secret_until_a_delivery_comes_through(github, stepped, repo, health):
    right, github.app.webhook_secret = github.app.webhook_secret, "another"
    pull = repo.open_pull({"README.md": "A change\n"})
    stepped.wait(minutes=6)
    assert re.search("Webhooks are refused.*HLSL_CHECK_WEBHOOK_SECRET", health(), re.DOTALL)
    github.app.webhook_secret = right
    pull.edit(title="Another title")
    assert "refused" not in health()
    stepped.wait(minutes=6)
    assert "refused" not in health()


def test_it_shows_a_webhook_that_does_not_arrive(github, stepped, repo, health):
    github.app.webhook_url = f"{stepped.url}/nowhere"
    repo.open_pull({"README.md": "A change\n"})
    stepped.wait(minutes=6)
    assert re.search("did not arrive.*GitHub got 404", health(), re.DOTALL)


def test_a_strangers_junk_raises_no_alarm(stepped, repo, health):
    headers = {"X-Hub-Signature-256": "sha256=00", "X-GitHub-Event": "ping"}
    assert requests.post(f"{stepped.url}/webhook", b"{}", headers=headers).status_code == 401
    stepped.wait(minutes=6)
    assert not re.search("refused|did not arrive", health())
