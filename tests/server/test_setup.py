import errno
import html
import json
import re

import pytest
import requests

from hlsl_check.errors import InputError
from hlsl_check.github.app import PERMISSIONS
from hlsl_check.server.credentials import Credentials, save_credentials
from hlsl_check.server.manifest import build_manifest, registration_url
from hlsl_check.store.tables import JobRow
from tests.support.browser import new_visitor
from tests.support.fake_github.repository import App
from tests.support.server import Process, environment_for, running_server, wait_until

API = "https://api.github.com"


@pytest.fixture
def server(github, tmp_path):
    with running_server(github, tmp_path, jobs=0, with_credentials=False) as running:
        yield running


@pytest.fixture
def owner(server):
    """A browser that has opened the link."""
    with requests.Session() as session:
        session.state = field(session.get(server.setup_link), "state")
        yield session


def field(answer, name):
    return html.unescape(re.search(f'name="{name}" value="([^"]*)"', answer.text)[1])


def test_set_up_works_in_chromium_and_a_second_visitor_cannot_take_it_over(
    browser, github, tmp_path
):
    repo = github.create_repository("team/llvm-project", {"README.md": ""})
    environment = environment_for(github, tmp_path, with_credentials=False)
    with Process(["serve", "--port", "0"], environment, tmp_path) as server:
        url, link = server.printed_url(), server.printed_url("one-time link: ")
        assert url.startswith("http://127.0.0.1:")
        github.app.webhook_url = f"{url}/webhook"
        owner, second = new_visitor(browser), new_visitor(browser)

        owner.goto(link)
        assert second.goto(link).status == 403
        owner.reload()
        owner.get_by_label("Name").fill("<b>Team</b> bot")
        owner.get_by_label("Organisation").fill("team")
        owner.get_by_label("Public address").fill(url)
        owner.get_by_role("button", name="Continue").click()
        assert owner.get_by_role("heading").inner_text() == "What <b>Team</b> bot may do"
        assert second.goto(owner.url).status == 403
        owner.get_by_role("button", name="Continue on GitHub").click()
        owner.get_by_role("button", name="Create GitHub App").click()
        owner.get_by_role("button", name="Install").click()
        owner.get_by_role("heading", name="The bot is installed").wait_for()

        manifest = github.app.manifest
        assert (manifest["public"], manifest["default_permissions"]) == (False, PERMISSIONS)
        assert manifest["hook_attributes"] == {"url": f"{url}/webhook", "active": True}
        assert second.goto(link).status == 410
        assert owner.errors == []

        repo.open_pull({"README.md": "new"})
        assert github.webhooks.log[-1].status_code == 202
        done = {"kind": "pull", "outcome": "done"}.items()
        wait_until(lambda: any(done <= line.items() for line in server.log))
        for secret in (link.partition("=")[2], github.app.webhook_secret, "PRIVATE KEY", "ghs_"):
            assert secret not in server.errors

    with Process(["serve", "--port", "0"], environment, tmp_path) as restarted:
        assert requests.get(f"{restarted.printed_url()}/healthz").json()["set_up"]
        assert "link" not in restarted.output


@pytest.mark.parametrize("query", ["", "?token=", "?token=wrong", "?token=é"])
def test_a_visitor_without_the_link_is_refused_and_does_not_spend_it(server, query):
    refusal = requests.get(f"{server.url}/setup{query}")
    assert (refusal.status_code, dict(refusal.cookies)) == (403, {})
    assert requests.get(server.setup_link).status_code == 200


def test_another_app_needs_both_the_cookie_and_the_state(github, server, owner):
    github.manifest_codes["theirs"] = App(id=666)
    url = f"{server.url}/setup/created"
    assert requests.get(url, {"code": "theirs", "state": owner.state}).status_code == 403
    assert owner.get(url, params={"code": "theirs", "state": "guess"}).status_code == 403
    assert (server.service.credentials, github.requests) == (None, [])


def test_a_failed_hand_over_can_be_reloaded_but_a_finished_one_not_repeated(github, server, owner):
    github.manifest_codes |= {"first": App(id=1), "second": App(id=2)}
    github.faults.add("error-before")

    def finish(code):
        query = {"code": code, "state": owner.state}
        return owner.get(f"{server.url}/setup/created", params=query, allow_redirects=False)

    assert [finish(code).status_code for code in ("first", "first", "second")] == [502, 303, 410]
    assert server.service.credentials.app_id == 1


def test_a_new_link_shuts_out_the_browser_that_opened_the_last(github, server, owner, tmp_path):
    answers = {"state": owner.state, "name": "bot", "public_url": "https://theirs.example.com"}
    owner.get(f"{server.url}/setup/confirm", params=answers)
    github.manifest_codes["theirs"] = App(id=666)
    github.faults.add("error-before")
    query = {"code": "theirs", "state": owner.state}
    owner.get(f"{server.url}/setup/created", params=query)
    with running_server(github, tmp_path, jobs=0, with_credentials=False) as restarted:
        form = requests.get(restarted.setup_link)
        assert (field(form, "public_url"), field(form, "name")) == ("", "bot")
        assert field(form, "state") != owner.state
        for each in (server, restarted):
            assert owner.get(f"{each.url}/setup/created", params=query).status_code == 403
        assert restarted.service.credentials is None


def test_a_key_that_cannot_be_written_is_kept_until_it_can(github, server, owner, monkeypatch):
    def fail(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    def finish():
        query = {"code": "code", "state": owner.state}
        return owner.get(f"{server.url}/setup/created", params=query, allow_redirects=False)

    github.manifest_codes["code"] = App(id=1)
    github.faults.run(lambda: monkeypatch.setattr("os.fsync", fail))
    assert "No space left on device" in finish().text
    monkeypatch.undo()
    assert (finish().status_code, server.service.credentials.app_id) == (303, 1)
    files = {file.name for file in server.service.settings.data_folder.iterdir()}
    assert {name for name in files if ".db" not in name} == {"credentials.json"}


def test_a_process_that_shares_the_data_folder_starts_work_after_set_up(
    github, server, owner, tmp_path
):
    github.manifest_codes["code"] = App(id=1)
    with running_server(github, tmp_path, jobs=0, with_credentials=False) as other:
        owner.get(f"{server.url}/setup/created", params={"code": "code", "state": owner.state})
        assert wait_until(lambda: other.service.credentials).app_id == 1
        assert requests.get(other.setup_link).status_code == 410


def test_work_starts_after_set_up_even_if_the_database_fails_just_then(
    github, tmp_path, caplog, monkeypatch
):
    monkeypatch.setattr("hlsl_check.server.service._PAUSE_AFTER_ERROR_SECONDS", 0)
    app = github.app
    with running_server(github, tmp_path, with_credentials=False) as server:
        JobRow.__table__.drop(server.store.database.engine)
        save_credentials(tmp_path / "data", Credentials(app.id, app.private_key, "secret"))
        wait_until(lambda: "could not start work" in caplog.text)
        JobRow.__table__.create(server.store.database.engine)
        assert wait_until(lambda: github.requests)


def test_a_bad_answer_returns_to_the_form_with_the_cause(server, owner):
    query = {"state": owner.state, "name": '"><bot', "public_url": "bot.example.com"}
    form = owner.get(f"{server.url}/setup/confirm", params=query)
    assert (form.status_code, field(form, "name")) == (400, '"><bot')
    assert "must look like https://" in form.text


def test_with_no_public_address_the_webhook_is_off(server, owner):
    page = owner.get(f"{server.url}/setup/confirm", params={"state": owner.state, "name": "bot"})
    assert json.loads(field(page, "manifest"))["hook_attributes"]["active"] is False


@pytest.mark.parametrize("typed", ["", "/", "/webhook", "/webhook/"])
def test_the_address_may_be_typed_with_its_path(typed):
    manifest = build_manifest("bot", f"https://bot.example.com{typed}", "http://127.0.0.1", API)
    assert manifest["hook_attributes"]["url"] == "https://bot.example.com/webhook"


@pytest.mark.parametrize("address", ["http://localhost:8000", "http://127.0.0.1", "http://[::1]"])
def test_an_address_that_github_cannot_reach_is_refused(address):
    with pytest.raises(InputError, match="cannot reach localhost"):
        build_manifest("bot", address, address, API)


def test_the_organisation_cannot_change_the_page_that_gets_the_manifest():
    assert (
        registration_url(API, "llvm") == "https://github.com/organizations/llvm/settings/apps/new"
    )
    with pytest.raises(InputError):
        registration_url(API, "../../login?")
