"""The fake must be as awkward as GitHub, or the tests that use it prove nothing."""

import hmac
import os
import time

import jwt
import pytest
import requests

from hlsl_check.github.client import Client
from hlsl_check.github.errors import Gone, Refused
from tests.support.fake_github.schemas import VARIABLE

REPO = "/repos/llvm/llvm-project"
LINES = [f"line {number}\n" for number in range(1, 41)]


@pytest.fixture
def pull(repo):
    """Its hunks are lines 2 to 8 and 27 to 33."""
    repo.push({"a.txt": "".join(LINES)})
    changed = [line.upper() if line in (LINES[4], LINES[29]) else line for line in LINES]
    return repo.open_pull({"a.txt": "".join(changed)})


def post_review(client, pull, *ranges, side="RIGHT", path="a.txt"):
    comments = [
        {"path": path, "body": "Why?", "line": last, "side": side}
        | ({"start_line": first, "start_side": side} if first < last else {})
        for first, last in ranges
    ]
    fields = {"event": "COMMENT", "body": "A review", "comments": comments}
    return client.post(f"{REPO}/pulls/{pull.number}/reviews", fields)


@pytest.mark.parametrize("outside", [(9, 9), (1, 2), (8, 27)])
def test_one_comment_outside_a_hunk_fails_the_whole_review(client, pull, outside):
    with pytest.raises(Refused, match="Line could not be resolved"):
        post_review(client, pull, (2, 8), outside)
    assert pull.reviews == []


def test_a_comment_follows_its_lines_until_they_are_edited(client, pull):
    post_review(client, pull, (4, 6), (30, 30))
    text = pull.repository.git.find(f"{pull.head}:a.txt").content.decode()
    pull.push({"a.txt": "new\n" + text.replace("LINE 30", "line thirty")})
    assert [(one.start_line, one.line) for one in pull.threads] == [(5, 7), (None, None)]


@pytest.mark.parametrize("refused", [(4, 4), (5, 6), (5, 30), (20, 20)])
def test_the_left_takes_only_removed_lines_of_one_hunk(client, pull, refused):
    with pytest.raises(Refused, match="Line could not be resolved"):
        post_review(client, pull, refused, side="LEFT")


def test_a_comment_on_the_left_follows_the_base_until_its_lines_are_back(client, repo, pull):
    post_review(client, pull, (5, 5), (30, 30), side="LEFT")
    pull.push({"a.txt": "".join(["new\n", *LINES[:29], *LINES[30:]])})
    assert [one.line for one in pull.threads] == [None, 30]
    repo.push({"a.txt": "".join(["new\n", *LINES])})
    pull.rebase()
    assert [one.line for one in pull.threads] == [None, 31]


def test_a_deleted_file_has_no_right_and_a_renamed_one_only_its_new_path(client, repo, pull):
    deleting = repo.open_pull({"a.txt": None})
    renaming = repo.open_pull({"a.txt": None, "b.txt": "".join(LINES[1:])})
    for each, side in ((deleting, "RIGHT"), (renaming, "LEFT")):
        with pytest.raises(Refused, match="Line could not be resolved"):
            post_review(client, each, (1, 1), side=side)
    post_review(client, deleting, (1, 40), side="LEFT")
    post_review(client, renaming, (1, 1), side="LEFT", path="b.txt")
    assert [one.lines for one in deleting.threads + renaming.threads] == [range(1, 41), range(1, 2)]


def test_bodies_count_characters_and_summaries_count_bytes(client, pull):
    comments = f"{REPO}/issues/{pull.number}/comments"
    client.post(comments, {"body": "é" * 65_536})
    with pytest.raises(Refused):
        client.post(comments, {"body": "e" * 65_537})
    output = {"title": "A", "summary": "é" * 40_000}
    with pytest.raises(Refused):
        client.post(f"{REPO}/check-runs", {"name": "a", "head_sha": pull.head, "output": output})


def test_a_large_diff_is_refused(github, repo):
    pull = repo.open_pull({f"{number}.txt": "a\n" for number in range(301)})
    url = f"{github.api_url}{REPO}/pulls/{pull.number}"
    assert requests.get(url, headers={"Accept": "application/vnd.github.diff"}).status_code == 406


def test_a_jwt_may_last_ten_minutes(github):
    now = int(time.time())
    claims = {"iss": str(github.app.id), "iat": now, "exp": now + 700}
    token = jwt.encode(claims, jwt.Key.load(github.app.private_key, "RS256"))
    with pytest.raises(Refused, match="too far"):
        Client(github.api_url, token).get("/app")


def test_a_token_sees_public_repositories_and_its_own_private_ones(github, client):
    github.create_repository("other/public", {"a": "a"})
    github.create_repository("other/private", {"a": "a"}, private=True)
    assert client.get("/repos/other/public")["private"] is False
    with pytest.raises(Gone):
        client.get("/repos/other/private")


def test_a_failed_delivery_can_be_sent_again_with_its_guid(github, app, client, pull):
    pull.close()
    with app.own_client() as own:
        assert list(own.pages("/app/hook/deliveries", status="failure")) == []
        newest = next(own.pages("/app/hook/deliveries"))
        own.post(f"/app/hook/deliveries/{newest['id']}/attempts")
    github.webhooks.flush()
    first, second = github.webhooks.log[-2:]
    assert (second.guid, second.redelivery) == (first.guid, True)
    body, headers = github.webhooks.signed(second)
    digest = hmac.new(github.app.webhook_secret.encode(), body, "sha256").hexdigest()
    assert headers["X-Hub-Signature-256"] == f"sha256={digest}"


@pytest.mark.skipif(VARIABLE not in os.environ, reason=f"{VARIABLE} names no folder")
class TestAgainstPublishedSchemas:
    def test_every_event_and_list_conforms(self, github, app, repo, client, pull):
        client.post(
            f"{REPO}/check-runs", {"name": "a", "head_sha": pull.head, "conclusion": "neutral"}
        )
        pull.rerun_check()
        pull.rerun_suite()
        pull.comment("Hello")
        repo.open_issue("An issue", None).comment("Hello")
        pull.edit(title="New", body="New")
        for action in (pull.mark_ready, pull.rebase, pull.close, pull.reopen, pull.merge):
            action()
        for path in ("pulls", "issues", "issues/comments", "branches/main"):
            client.get(f"{REPO}/{path}")
        client.get("/installation/repositories")
        delivery = f"hook/deliveries/{github.webhooks.log[0].id}"
        for path in ("installations", "hook/config", "hook/deliveries", delivery):
            app.own_client().get(f"/app/{path}")
        repo.set_private(True)
        github.uninstall(repo.installation)
        assert github.schemas.violations == []

    def test_a_wrong_request_is_noticed(self, github, client, pull):
        fields = {"name": "a", "head_sha": pull.head, "conclusion": "fine", "colour": "red"}
        client.post(f"{REPO}/check-runs", fields)
        violations = "\n".join(github.schemas.violations)
        github.schemas.violations.clear()
        assert "request: $.conclusion" in violations
        assert "unknown fields {'colour'}" in violations


def test_a_suspended_installation_hears_only_of_its_suspension(github, repo):
    github.install(repo)
    github.suspend(repo.installation)
    repo.open_pull({"a.txt": "unheard"})
    github.unsuspend(repo.installation)
    repo.open_pull({"a.txt": "heard"})
    actions = [delivery.payload["action"] for delivery in github.webhooks.log]
    assert actions == ["created", "suspend", "unsuspend", "opened"]
