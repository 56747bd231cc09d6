import hmac
import http.client
import json
import logging
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from urllib.parse import urlsplit

import pytest
import requests
from sqlalchemy import func, select

from hlsl_check.server.bodies import MAX_PAYLOAD_BYTES
from hlsl_check.store.pulls import PullRecord, PullState
from hlsl_check.store.tables import Base, DeliveryRow, PullRow
from tests.support.server import running_server, wait_until

HEADER = "clang/lib/Headers/hlsl/hlsl_intrinsics.h"


@pytest.fixture
def repo(github):
    created = github.create_repository("team/llvm-project", {HEADER: "", "README.md": ""})
    github.install(created)
    return created


@pytest.fixture
def server(github, repo, tmp_path):
    with running_server(github, tmp_path, jobs=0) as running:
        yield running


def take_jobs(server):
    jobs = list(iter(server.store.queue.claim, None))
    for job in jobs:
        server.store.queue.finish(job)
    return jobs


def take_subjects(server):
    return sorted((job.key.kind, job.key.number) for job in take_jobs(server))


def stored_rows(server):
    with server.store.database.read() as connection:
        counts = (select(func.count()).select_from(t) for t in Base.metadata.tables.values())
        return sum(map(connection.scalar, counts))


def post(server, body, secret, event="pull_request", **overrides):
    headers = {
        "X-GitHub-Event": event,
        "X-GitHub-Delivery": "guid",
        "X-Hub-Signature-256": "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest(),
    }
    return requests.post(f"{server.url}/webhook", body, headers=headers | overrides)


def test_githubs_own_test_vector_is_accepted(github, tmp_path):
    digest = "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    secret = "It's a Secret to Everybody"
    with running_server(github, tmp_path, jobs=0, WEBHOOK_SECRET=secret) as server:
        signature = {"X-Hub-Signature-256": f"sha256={digest}"}
        assert post(server, b"Hello, World!", "", "ping", **signature).status_code == 202


@pytest.mark.parametrize("signature", [None, "", "sha256=", "sha256=" + "0" * 64, "sha256=\xe9"])
@pytest.mark.parametrize("is_json", [True, False])
def test_a_wrong_or_absent_signature_gets_401_and_stores_nothing(
    github, repo, server, signature, is_json
):
    github.webhooks.hold = True
    repo.open_pull({HEADER: "x"})
    body = github.webhooks.signed(github.webhooks.held[0])[0] if is_json else b"{"
    answer = post(server, body, "", **{"X-Hub-Signature-256": signature})
    assert (answer.status_code, stored_rows(server)) == (401, 0)


@pytest.mark.parametrize("settings", [{"with_credentials": False}, {"WEBHOOK_SECRET": ""}])
def test_with_no_secret_an_empty_one_is_not_accepted(github, tmp_path, settings):
    with running_server(github, tmp_path, jobs=0, **settings) as server:
        assert (post(server, b"{}", "", "ping").status_code, stored_rows(server)) == (401, 0)


@pytest.mark.parametrize("content_type", ["json", "form"])
def test_the_job_is_stored_by_the_time_of_the_answer(github, repo, server, content_type):
    github.app.webhook_content_type = content_type
    pull = repo.open_pull({HEADER: "x"}, title="ünï & %20")
    assert github.webhooks.log[-1].status_code == 202
    [job] = take_jobs(server)
    assert (job.key, job.head_sha) == (("pull", repo.id, pull.number), pull.head)
    assert server.store.repositories.get(repo.id).installation_id == repo.installation.id


def test_each_event_on_a_pull_request_asks_for_a_look(repo, server):
    pull = repo.open_pull({HEADER: "x"}, draft=True)
    take_jobs(server)
    for act in (
        lambda: pull.push({HEADER: "y"}),
        lambda: pull.edit(body="Fixes #1"),
        lambda: pull.comment("/hlsl-check"),
        lambda: pull.announce("converted_to_draft"),
        pull.mark_ready,
        pull.close,
        pull.reopen,
    ):
        act()
        assert take_subjects(server) == [("pull", pull.number)]


def test_a_command_on_an_issue_asks_for_a_look(repo, server):
    repo.open_issue("Implement foo", "", number=5).comment("/hlsl-check")
    assert take_subjects(server) == [("issue", 5)]


def test_other_events_ask_for_nothing(github, repo, server):
    pull = repo.open_pull({HEADER: "x"})
    take_jobs(server)
    pull.comment("Looks good")
    pull.comment("/hlsl-check", author=github.app.login)
    pull.announce("locked")
    repo.push({HEADER: "z"}, branch="topic")
    repo.push({"README.md": "new"})
    assert {delivery.status_code for delivery in github.webhooks.log[-5:]} == {202}
    assert take_jobs(server) == []


def test_a_relevant_push_to_the_default_branch_asks_for_a_scan(repo, server):
    repo.push({HEADER: "z"})
    assert take_subjects(server) == [("scan", 0)]


def test_a_rerun_of_a_forks_check_suite_finds_its_pull_request_by_the_head(repo, server):
    pull = repo.open_pull({HEADER: "x"}, from_fork=True)
    take_jobs(server)
    server.store.pulls.save(PullRecord(repo.id, 1, "", "alice", PullState.OPEN, False, pull.head))
    server.store.pulls.save(PullRecord(repo.id, 2, "", "alice", PullState.OPEN, False, "other"))
    pull.rerun_suite()
    assert take_subjects(server) == [("pull", 1)]


def test_an_uninstall_asks_for_the_installations_to_be_read(github, repo, server):
    github.uninstall(repo.installation)
    assert take_subjects(server) == [("installations", 0)]


def test_a_burst_with_duplicates_leaves_one_job_a_pull_request(github, repo, server):
    github.webhooks.hold = True
    for pull in [repo.open_pull({HEADER: str(n)}) for n in range(3)]:
        pull.edit(body="again")
    with ThreadPoolExecutor(8) as pool:
        sent = list(pool.map(github.webhooks.send, github.webhooks.held * 5))
    assert {delivery.status_code for delivery in sent} == {202}
    assert take_subjects(server) == [("pull", 1), ("pull", 2), ("pull", 3)]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"<html>", "Invalid JSON"),
        (b"payload=", "Invalid JSON"),
        (b"[" * 100_000, "Invalid JSON"),
        (b"[]", "body"),
        (b'{"action": "opened"}', "repository"),
        (json.dumps({"repository": {"id": 2**70}}).encode(), "repository.id"),
    ],
    ids=lambda value: value[:12],
)
def test_a_signed_payload_that_is_no_event_gets_400_with_the_cause(github, server, body, cause):
    answer = post(server, body, github.app.webhook_secret)
    assert (answer.status_code, stored_rows(server)) == (400, 0)
    assert cause in answer.text


def test_an_oversized_payload_is_refused_before_it_is_sent(server):
    with start_post(server, MAX_PAYLOAD_BYTES + 1, sent=0) as connection:
        answer = connection.getresponse()
        assert (answer.status, answer.read()) == (413, b"the payload is larger than 25 MiB\n")


def test_an_oversized_payload_of_unstated_length_is_refused(server, monkeypatch):
    monkeypatch.setattr("hlsl_check.server.bodies._TIMEOUT_SECONDS", 600)
    chunks = (b" " * 2**20 for _ in range(26))
    headers = {"X-Hub-Signature-256": "sha256=0"}
    assert requests.post(f"{server.url}/webhook", chunks, headers=headers).status_code == 413


def start_post(server, length, sent):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=60)
    headers = {"Content-Length": length, "X-Hub-Signature-256": "sha256=0"}
    connection.request("POST", "/webhook", b" " * sent, headers)
    return closing(connection)


def test_a_payload_that_stalls_is_refused(server, monkeypatch):
    monkeypatch.setattr("hlsl_check.server.bodies._TIMEOUT_SECONDS", 0.1)
    with start_post(server, length=100, sent=50) as connection:
        assert connection.getresponse().status == 408


def test_large_payloads_share_a_limit_that_spares_the_usual_ones(github, server, monkeypatch):
    monkeypatch.setattr("hlsl_check.server.bodies._TIMEOUT_SECONDS", 600)

    def status(size):
        return post(server, b" " * size, github.app.webhook_secret, "ping").status_code

    stalled = partial(start_post, server, MAX_PAYLOAD_BYTES, sent=18 << 20)
    with stalled(), stalled():
        wait_until(lambda: status(MAX_PAYLOAD_BYTES) == 503)
        assert status(24_000) == 202
    wait_until(lambda: status(MAX_PAYLOAD_BYTES) == 202)


def test_a_rerun_that_cannot_be_looked_up_gets_503(github, repo, server, caplog):
    caplog.set_level(logging.CRITICAL)
    pull = repo.open_pull({HEADER: "x"})
    PullRow.__table__.drop(server.store.database.engine)
    pull.rerun_suite()
    assert github.webhooks.log[-1].status_code == 503


def test_what_cannot_be_stored_gets_503_and_the_next_delivery_is_taken(github, server, caplog):
    caplog.set_level(logging.CRITICAL)
    DeliveryRow.__table__.drop(server.store.database.engine)
    assert post(server, b"{}", github.app.webhook_secret, "ping").status_code == 503
    assert requests.get(f"{server.url}/metrics").status_code == 503
    DeliveryRow.__table__.create(server.store.database.engine)
    assert post(server, b"{}", github.app.webhook_secret, "ping").status_code == 202


def test_metrics_count_but_name_nothing(github, server):
    secret = github.create_repository("team/secret-plans", {HEADER: ""}, private=True)
    public = github.create_repository("team/open-plans", {HEADER: ""})
    github.install(secret, public)
    secret.open_pull({HEADER: "x"})
    public.open_pull({HEADER: "x"})
    post(server, b"{}", "wrong")
    metrics = requests.get(f"{server.url}/metrics").text
    assert 'hlsl_check_webhooks_total{status="202"} 1.0' in metrics
    assert 'hlsl_check_webhooks_total{status="401"} 1.0' in metrics
    assert 'hlsl_check_jobs{state="waiting"} 2.0' in metrics
    assert "plans" not in metrics
    assert set(re.findall(r'(\w+)="', metrics)) == {"status", "state"}
    assert requests.get(f"{server.url}/healthz").json() == {"status": "ok", "set_up": True}
