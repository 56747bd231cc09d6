import socket

import pytest

from hlsl_check.errors import InputError
from hlsl_check.github.app import EVENTS, PERMISSIONS, GitHubApp
from hlsl_check.github.client import Client, web_url
from hlsl_check.github.errors import Gone, RateLimited, Refused, RetryLater

REPO = "/repos/llvm/llvm-project"
QUERY = 'query { repository(owner: "llvm", name: "llvm-project") { url } }'


def test_the_fake_grants_no_more_than_the_app_asks_for(github):
    assert github.app.permissions == PERMISSIONS
    assert tuple(github.app.events) == EVENTS


def test_clients_share_one_token(github, app, repo, client):
    with app.client(repo.installation.id) as second:
        second.get(REPO)
    assert [request.path for request in github.requests] == [REPO]
    assert github.requests[0].headers["x-github-api-version"] == "2022-11-28"


def test_an_expired_token_is_replaced_at_once(github, client):
    github.tokens.clear()
    assert client.get(REPO)["name"] == "llvm-project"
    assert [request.status for request in github.requests] == [401, 201, 200]


def test_an_uninstall_is_for_good(github, repo, client):
    github.uninstall(repo.installation)
    with pytest.raises(Gone):
        client.get(REPO)


def test_a_suspension_is_for_good(repo, client):
    repo.installation.is_suspended = True
    with pytest.raises(Gone):
        client.get(REPO)


def test_a_wrong_app_id_is_not_taken_for_an_uninstall(github, repo):
    app = GitHubApp(1, github.app.private_key, github.api_url)
    with pytest.raises(Refused, match="Integration not found"):
        app.client(github.install(repo).id).get(REPO)


def test_a_damaged_key_is_named(github):
    with pytest.raises(InputError, match="private key"):
        GitHubApp(github.app.id, "not a key", github.api_url).own_client().get("/app")


@pytest.mark.parametrize("fault", ["error-before", "error-after", "hang-up-after"])
def test_a_failed_write_is_not_sent_again(github, repo, client, fault):
    pull = repo.open_pull({"a": "a\n"})
    github.faults.add(fault)
    with pytest.raises(RetryLater):
        client.post(f"{REPO}/issues/{pull.number}/comments", {"body": "Hello"})
    assert len(github.requests) == 1
    assert len(pull.comments) == fault.endswith("after")


@pytest.mark.parametrize("fault", ["rate-limit", "secondary-limit"])
@pytest.mark.parametrize("ask", [lambda one: one.get(REPO), lambda one: one.graphql(QUERY)])
def test_a_rate_limit_gives_its_delay(github, client, fault, ask):
    github.faults.limit_seconds = 900
    github.faults.add(fault)
    with pytest.raises(RateLimited) as raised:
        ask(client)
    assert 890 < raised.value.delay <= 900


def test_a_server_that_does_not_answer_is_tried_later():
    with socket.create_server(("127.0.0.1", 0)) as closed:
        port = closed.getsockname()[1]
    with pytest.raises(RetryLater, match="no answer"):
        Client(f"http://127.0.0.1:{port}").get(REPO)


def test_a_write_to_an_old_name_does_not_pass_for_done(repo, client):
    pull = repo.open_pull({"a": "a\n"})
    repo.rename("llvm/monorepo")
    assert client.get(REPO)["full_name"] == "llvm/monorepo"
    with pytest.raises(RetryLater, match="307"):
        client.post(f"{REPO}/issues/{pull.number}/comments", {"body": "Hello"})


def test_a_missing_permission_is_refused(repo, client):
    del repo.installation.permissions["checks"]
    with pytest.raises(Refused, match="not accessible"):
        client.post(f"{REPO}/check-runs", {"name": "a", "head_sha": repo.branches["main"]})


def test_pages_follow_links_only_as_far_as_they_are_read(github, repo, client):
    for number in range(250):
        repo.open_issue(f"Issue {number}", "")
    assert next(client.pages(f"{REPO}/issues"))["number"] == 250
    assert len(github.requests) == 1
    numbers = [issue["number"] for issue in client.pages(f"{REPO}/issues", direction="asc")]
    assert numbers == list(range(1, 251))


@pytest.mark.parametrize(
    ("api", "web"),
    [
        ("https://api.github.com", "https://github.com"),
        ("https://api.team.ghe.com/", "https://team.ghe.com"),
        ("https://api.example.org/api/v3", "https://api.example.org"),
    ],
)
def test_the_web_address_of_an_api(api, web):
    assert web_url(api) == web
