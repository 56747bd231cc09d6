import os
from unittest.mock import patch

import pytest

from hlsl_check.cli import main
from hlsl_check.server.doctor import UPSTREAM, UPSTREAM_ISSUE
from tests.support.server import environment_for


@pytest.fixture
def repo(github):
    upstream = github.create_repository(UPSTREAM, {"README.md": ""})
    upstream.open_issue("Implement the `firstbitlow` HLSL Function", "", number=UPSTREAM_ISSUE)
    fork = github.fork(upstream, "team/llvm-project")
    github.install(fork)
    github.app.webhook_url = f"{github.url}/webhook"
    github.webhooks.log[-1].status_code = 202
    return fork


@pytest.fixture
def doctor(github, repo, tmp_path, capsys):
    def run(**settings):
        with patch.dict(os.environ, environment_for(github, tmp_path, **settings), clear=True):
            status = main(["doctor"])
        return status, " ".join(capsys.readouterr().out.split())

    return run


def test_a_sound_installation_passes_every_check_and_nothing_is_written(github, doctor):
    status, report = doctor()
    topics = ("database", "credentials", "permissions", "events", "webhook", "upstream issue")
    assert status == 0
    assert all(f"ok {topic}:" in report for topic in topics), report
    assert [one.path for one in github.writes if "access_tokens" not in one.path] == []


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"with_credentials": False}, "FAILED credentials: there are none Run `hlsl-check serve`"),
        ({"APP_ID": 1}, "FAILED credentials: GitHub does not accept App 1"),
        ({"PRIVATE_KEY_FILE": "absent.pem"}, "FAILED credentials: cannot read the private key"),
        ({"DATABASE_URL": "mysql://db"}, "FAILED database: the database must be SQLite or"),
        ({"WEBHOOK_SECRET": ""}, "FAILED webhook: this server has no secret Set one secret"),
    ],
)
def test_a_bad_setting_is_named(doctor, settings, expected):
    status, report = doctor(**settings)
    assert status == 1
    assert expected in report


FAULTS = {
    "permissions: lacks checks: write Grant it at http": lambda github, repo: (
        github.app.permissions.update(checks="read")
    ),
    "events: lacks issue_comment Subscribe at http": lambda github, repo: github.app.events.remove(
        "issue_comment"
    ),
    "installation: team has not accepted contents: read Accept it at": lambda github, repo: (
        repo.installation.permissions.pop("contents")
    ),
    "permissions: lacks merge_queues: read": lambda github, repo: github.app.permissions.pop(
        "merge_queues"
    ),
    "events: lacks merge_group Subscribe": lambda github, repo: github.app.events.remove(
        "merge_group"
    ),
    "installation: the App is installed nowhere": lambda github, repo: github.installations.clear(),
    "upstream issue: cannot read": lambda github, repo: repo.parent.conversations.clear(),
    "GitHub: GET": lambda github, repo: github.faults.add("error-before"),
}


@pytest.mark.parametrize("expected", FAULTS)
def test_a_fault_on_github_is_named_with_its_remedy(github, repo, doctor, expected):
    FAULTS[expected](github, repo)
    status, report = doctor()
    assert status == 1
    assert f"FAILED {expected}" in report


@pytest.mark.parametrize(("code", "remedy"), [(401, "Set one secret"), (0, "Make that address")])
def test_a_failed_delivery_is_explained(github, doctor, code, remedy):
    github.webhooks.log[-1].status_code = code
    status, report = doctor()
    assert status == 1
    assert f"({code}) {remedy}" in report


def test_a_spare_permission_and_a_webhook_that_is_off_only_warn(github, doctor):
    github.app.permissions["contents"] = "write"
    github.app.webhook_url = None
    status, report = doctor()
    assert status == 0
    assert "warning permissions: needs no contents: write" in report
    assert "warning webhook: it is off" in report
