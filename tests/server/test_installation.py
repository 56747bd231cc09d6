"""The pages about the App's installation, which anyone can open."""

import re
from datetime import timedelta
from urllib.parse import urljoin

import pytest
import requests
from sqlalchemy import select

from hlsl_check.server.tasks import Kind
from hlsl_check.store.repositories import Repository
from hlsl_check.store.tables import JobRow
from tests.support.server import Process, environment_for, running_server

CLAIM = {"installation_id": 1, "setup_action": "install"}


@pytest.fixture
def server(github, tmp_path):
    with running_server(github, tmp_path, jobs=0) as running:
        github.webhooks.hold = True
        yield running


def visit(server, path="installed"):
    return requests.get(f"{server.url}/setup/{path}", CLAIM, allow_redirects=False)


def heading(answer):
    return re.search("<h1>(.*)</h1>", answer.text, re.DOTALL)[1].strip()


def requested_syncs(server):
    with server.store.database.read() as connection:
        return connection.scalar(select(JobRow.requests).filter_by(kind=Kind.INSTALLATIONS))


def private_repository(github, owner):
    return github.create_repository(f"{owner}/secret", {"README.md": ""}, private=True)


def install_and_store(github, server):
    repo = private_repository(github, "acme")
    installation = github.install(repo)
    server.store.repositories.put(
        Repository(repo.id, repo.full_name, installation.id, True, "main")
    )
    return installation


def test_however_many_visits_cost_github_few_requests_and_queue_few_syncs(github, server):
    github.install(private_repository(github, "acme"))
    for path in ("installed", "install", "confirm", "created") * 25:
        visit(server, path)
    assert len(github.requests) < 25
    assert 1 <= requested_syncs(server) <= 5


def test_a_visit_queues_nothing_when_the_store_is_up_to_date(github, server):
    install_and_store(github, server)
    assert heading(visit(server)) == "The bot is installed"
    assert requested_syncs(server) is None


def test_an_answer_that_is_held_back_says_so_and_is_renewed(github, server, monkeypatch):
    answers = [visit(server) for _ in range(10)]
    assert 'http-equiv="refresh"' not in answers[0].text
    github.install(private_repository(github, "acme"))
    held = visit(server)
    assert heading(held) == "The App is not installed yet"
    assert 'http-equiv="refresh"' in held.text
    monkeypatch.setattr("hlsl_check.server.installation_watch.SECONDS_A_LOOK", 0.001)
    assert heading(visit(server)) == "The bot is installed"
    assert requested_syncs(server) == 1


def test_several_accounts_are_each_told_of_and_none_is_named(github, server):
    github.install(private_repository(github, "acme-one"))
    github.suspend(github.install(private_repository(github, "acme-two")))
    github.request_installation(private_repository(github, "acme-three"))
    answer = visit(server)
    assert heading(answer) == "The bot is partly installed"
    assert all(words in answer.text for words in ("It reviews", "unsuspend", "approve"))
    assert not re.search("acme|secret", answer.text)


def test_an_installation_with_no_repository_is_told_apart(github, server):
    github.install()
    assert heading(visit(server)) == "The App has no repository"


@pytest.mark.parametrize("path", ["installed", "install"])
def test_when_github_fails_the_state_is_unknown_until_the_next_try(github, server, path, caplog):
    github.faults.add("error-before")
    failed = visit(server, path)
    assert (failed.status_code, heading(failed)) == (502, "The installation's state is unknown")
    assert "GitHub answered 502" in failed.text
    assert "could not ask GitHub" in caplog.text
    again = re.search('href="([^"]*)">Check again', failed.text)[1]
    assert heading(requests.get(urljoin(failed.url, again))) == "The App is not installed yet"


def test_an_app_that_was_deleted_on_github_is_told_from_an_outage(github, server):
    github.app.id += 1
    assert "credentials.json" in visit(server).text


def test_serve_prints_the_way_to_the_install_while_it_knows_no_repository(github, tmp_path):
    with Process(["serve", "--port", "0"], environment_for(github, tmp_path), tmp_path) as process:
        answer = requests.get(process.printed_url("No repository is known yet: see "))
    assert f'href="{github.url}/apps/hlsl-check/installations/new"' in answer.text


def test_one_accounts_trouble_neither_hides_nor_holds_up_another(github, server):
    for owner in ("troubled", "new"):
        github.install(private_repository(github, owner))
    github.faults.add("error-before", path="/installation/repositories")
    answer = visit(server)
    assert (heading(answer), requested_syncs(server)) == ("The bot is partly installed", 1)
    assert "does not list its repositories" in answer.text


def test_a_visit_waits_out_an_installations_rate_limit(github, server):
    installation = install_and_store(github, server)
    server.store.repositories.pause(installation.id, timedelta(hours=1))
    assert heading(visit(server)) == "The App cannot read its repositories"
    assert not [request for request in github.requests if "repositories" in request.path]
    assert requested_syncs(server) is None
