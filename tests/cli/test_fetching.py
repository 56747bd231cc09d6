"""What `review PR_URL` fetches, and who gets to see the token."""

import base64
import os
import shutil

import pytest

from hlsl_check.config import CONFIG_PATH
from hlsl_check.github import diff
from tests.support.fake_github import FakeGitHub, payloads, rest_reads
from tests.support.mistake import base_and_faulty_head

NOTHING = "Nothing here concerns an HLSL function.\n"
README = {"README.md": "More\n"}
SHARED_FILE = "clang/lib/Sema/SemaChecking.cpp"


@pytest.fixture
def repo(github, monkeypatch):
    monkeypatch.setenv("HLSL_CHECK_GITHUB_API_URL", github.api_url)
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)
    monkeypatch.setattr("time.sleep", lambda _: None)
    return github.create_repository("llvm/llvm-project", base_and_faulty_head()[0])


@pytest.fixture
def url(repo):
    return repo.open_pull(base_and_faulty_head()[1]).html_url


@pytest.fixture
def token(github, repo, monkeypatch):
    token = github.personal_token()
    monkeypatch.setenv("GITHUB_TOKEN", token)
    return token


@pytest.fixture
def before_git(tmp_path, monkeypatch):
    """Has a line of shell run before each git of ours. The fake's own are left alone."""

    def install(line):
        script = tmp_path / "bin/git"
        script.parent.mkdir()
        real = shutil.which("git")
        script.write_text(f'#!/bin/sh\nif [ -n "$GIT_DIR" ]; then {line}; fi\nexec {real} "$@"\n')
        script.chmod(0o755)
        monkeypatch.setenv("PATH", f"{script.parent}{os.pathsep}{os.environ['PATH']}")

    return install


@pytest.fixture
def list_of_three(monkeypatch):
    monkeypatch.setattr(rest_reads, "MAX_LISTED_FILES", 3)
    monkeypatch.setattr(diff, "MAX_FILES", 3)


def callers(github):
    return {request.caller for request in github.git_server.requests}


def test_git_is_given_the_token(run, github, url, token):
    github.git_server.throttles_anonymous = True
    assert run("review", url).status == 1
    assert callers(github) == {"alice"}
    assert "/graphql" not in {request.path for request in github.requests}


def test_a_throttled_fetch_says_to_set_a_token(run, github, url):
    github.git_server.throttles_anonymous = True
    status, _, err = run("review", url)
    assert status == 2
    assert "limiting some unauthenticated downloads" in err
    assert "GITHUB_TOKEN" in err


def test_the_token_is_in_no_command_file_or_trace(
    run, github, url, token, before_git, tmp_path, monkeypatch
):
    log, settings = tmp_path / "log", tmp_path / "gitconfig"
    before_git(f'echo "$@" >> {log}; find "$GIT_DIR" -type f -exec cat {{}} + >> {log}')
    settings.write_text(f"[trace2]\neventTarget = {log}\nconfigParams = http.*\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    monkeypatch.setenv("GIT_TRACE_CURL", str(log))
    monkeypatch.setenv("GIT_TRACE_REDACT", "0")
    _, out, err = run("review", url)
    seen = log.read_text(errors="replace") + out + err
    assert (callers(github), "fetch" in seen) == ({"alice"}, True)
    assert token not in seen
    assert base64.b64encode(f"x-access-token:{token}".encode()).decode() not in seen


def test_the_users_settings_stay_but_for_another_authorization(
    run, github, url, token, monkeypatch
):
    settings = {
        f"http.{github.url}/.extraHeader": "Authorization: basic b3RoZXI=",
        "http.userAgent": "mine",
    }
    monkeypatch.setenv("GIT_CONFIG_COUNT", "2")
    for number, (key, value) in enumerate(settings.items()):
        monkeypatch.setenv(f"GIT_CONFIG_KEY_{number}", key)
        monkeypatch.setenv(f"GIT_CONFIG_VALUE_{number}", value)
    assert (run("review", url).status, callers(github)) == (1, {"alice"})
    assert {request.headers["user-agent"] for request in github.git_server.requests} == {"mine"}


@pytest.mark.parametrize("way", ["redirect", "clone address", "insteadOf"])
def test_no_other_host_gets_the_token(run, github, url, token, tmp_path, monkeypatch, way):
    with FakeGitHub(tmp_path / "other") as other:
        other.create_repository("llvm/llvm-project", {"a": "a"})
        if way == "redirect":
            github.git_server.redirects_to = other.url
        elif way == "clone address":
            usual = payloads.full_repository
            elsewhere = {"clone_url": f"{other.url}/llvm/llvm-project.git"}
            monkeypatch.setattr(payloads, "full_repository", lambda repo: usual(repo) | elsewhere)
        else:
            (tmp_path / "gitconfig").write_text(f'[url "{other.url}"]\ninsteadOf = {github.url}\n')
            monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
        assert run("review", url).status == 1
    assert github.git_server.requests or other.git_server.requests
    assert not any("authorization" in request.headers for request in other.git_server.requests)


@pytest.mark.parametrize("fault", ["exit 128", "echo git version 2.30.2.windows.1; exit"])
def test_with_a_token_the_api_stands_in_for_git(run, github, url, token, before_git, fault):
    before_git(fault)
    assert (run("review", url).status, github.git_server.requests) == (1, [])


def test_without_a_token_an_old_git_is_named(run, url, before_git):
    before_git("echo git version 2.25.1; exit")
    status, _, err = run("review", url)
    assert status == 2
    assert "git 2.25 is too old; this needs 2.29" in err


@pytest.mark.parametrize("has_token", [False, True])
@pytest.mark.parametrize("fault", [None, "config", "git", "push", "502"])
def test_an_unrelated_pull_request_costs_no_fetch_and_never_fails(
    run, github, repo, request, before_git, has_token, fault
):
    if has_token:
        request.getfixturevalue("token")
    pull = repo.open_pull(README)
    if fault == "config":
        repo.push({CONFIG_PATH: "not TOML"})
    elif fault == "git":
        before_git("exit 127")
    elif fault == "push":
        github.faults.run(lambda: pull.push({"README.md": "Again\n"}), path="/files")
    elif fault == "502":
        github.faults.add("error-before", path="/files", times=2)
    assert run("review", pull.html_url) == (0, NOTHING, "")
    assert github.git_server.requests == []
    assert len(github.requests) == 3 or fault == "502"


def test_an_unrelated_edit_that_github_shows_no_diff_for_costs_no_fetch(run, github, repo, token):
    repo.push({SHARED_FILE: "int a;\n"})
    pull = repo.open_pull({SHARED_FILE: "int b;\n"})
    pull.withheld_patches.add(SHARED_FILE)
    assert run("review", pull.html_url) == (0, NOTHING, "")
    assert github.git_server.requests == []


@pytest.mark.usefixtures("list_of_three")
def test_a_huge_pull_request_fails_only_if_it_shows_a_sign_of_hlsl(run, github, repo, url):
    files = {f"libcxx/{number}.h": "int a;\n" for number in range(5)}
    status, out, _ = run("review", repo.open_pull(files).html_url)
    assert (status, github.git_server.requests) == (0, [])
    assert "GitHub lists only 3 of the changed files" in out
    for related in (url, repo.open_pull(files, title="[HLSL] Move all").html_url):
        status, _, err = run("review", related)
        assert (status, "review it from a checkout" in err) == (2, True)


def test_an_issue_that_is_named_is_reviewed_whatever_the_change(run, repo, tmp_path):
    (tmp_path / "issue.md").write_text(
        "Implement the `sin` HLSL Function\n\n- [ ] Implement `sin` clang builtin,\n"
    )
    assert (
        "sin: 12 of 12" in run("review", repo.open_pull(README).html_url, "--issue", "issue.md").out
    )
