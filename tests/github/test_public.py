import json

import pytest

from hlsl_check.cli import main
from hlsl_check.config import CONFIG_PATH, Config
from hlsl_check.errors import InputError
from hlsl_check.github.public import open_pull_request, read_checklist
from tests.support.llvm import files_of, small_llvm
from tests.support.pulls import checklist_issue, function_as_change


@pytest.fixture(autouse=True)
def environment(github, monkeypatch):
    monkeypatch.setenv("HLSL_CHECK_GITHUB_API_URL", github.api_url)
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)


@pytest.mark.parametrize("is_private", [False, True])
@pytest.mark.parametrize("tree", ["small", "22"])
def test_a_pull_request_is_reviewed_by_its_address(
    request, github, monkeypatch, capsys, tree, is_private
):
    source = small_llvm() if tree == "small" else request.getfixturevalue("llvm_22")
    upstream = github.create_repository("llvm/llvm-project", source)
    issue = checklist_issue(upstream, "firstbitlow")
    repo = github.fork(upstream, "team/llvm-project")
    changes = function_as_change(
        repo, source if tree == "small" else files_of(source), "firstbitlow"
    )
    pull = repo.open_pull(changes, body="Fixes #99116")
    pull.withheld_patches.add("llvm/lib/Target/DirectX/DXIL.td")
    if is_private:
        repo.private, repo.collaborators["alice"] = True, "read"
        monkeypatch.setenv("GITHUB_TOKEN", github.personal_token("alice") + "\n")

    assert main(["review", f"{pull.html_url}/files#diff-1", "--format", "json"]) == 0
    (function,) = json.loads(capsys.readouterr().out)["intrinsics"]
    assert function["name"] == "firstbitlow"
    assert {step["state"] for step in function["steps"]} == {"done"}
    assert issue.html_url in json.dumps(function)
    assert github.writes == []
    assert len(github.requests) <= (60 if is_private else 8)


def test_the_config_is_the_base_branchs(repo):
    repo.push({CONFIG_PATH: "block-merge = true\n".encode("utf-16")})
    with open_pull_request(repo.open_pull({CONFIG_PATH: "dry-run = true\n"}).html_url) as pull:
        assert pull.config == (Config(block_merge=True), ())


def test_a_stacked_pull_request_takes_what_the_default_branchs_config_means(repo):
    repo.push({"a": "a\n"}, "part-1")
    repo.push({CONFIG_PATH: '[rules]\ndxil-op-name = "off"\noops'})
    with open_pull_request(repo.open_pull({"b": "b\n"}, base="part-1").html_url) as pull:
        assert pull.config.config.rules == {"dxil-op-name": None}
        assert "not valid TOML" in pull.config.notes[0]


def test_an_issue_is_read_by_its_address_under_an_old_name_too(repo):
    url = checklist_issue(repo, "clip").html_url
    repo.rename("llvm/monorepo")
    assert read_checklist(url).function == "clip"
    with pytest.raises(InputError, match="not the checklist"):
        read_checklist(repo.open_issue("A crash", "It crashes.").html_url)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("llvm/llvm-project/pull/9", "does not exist, or it is private"),
        ("llvm/llvm-project/issues/1", "not the address of a pull request"),
        ("llvm/../pull/1", "not the address of a pull request"),
    ],
)
def test_a_wrong_address_is_explained(github, repo, capsys, path, cause):
    assert main(["review", f"{github.url}/{path}"]) == 2
    assert cause in capsys.readouterr().err


def test_an_address_on_another_host_is_not_sent_the_token(github, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GITHUB_TOKEN", github.personal_token())
    with type(github)(tmp_path / "other") as other:
        pull = other.create_repository("llvm/llvm-project", {"a": "a"}).open_pull({"b": "b"})
        assert main(["review", pull.html_url]) == 2
    assert "HLSL_CHECK_GITHUB_API_URL" in capsys.readouterr().err
    assert other.requests == github.requests == []


def test_a_spent_limit_and_a_bad_token_say_what_to_do(github, repo, monkeypatch, capsys):
    url = repo.open_pull({"a": "a\n"}).html_url
    github.anonymous_requests = 60
    assert main(["review", url]) == 2
    assert "set GITHUB_TOKEN" in capsys.readouterr().err
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_expired")
    assert main(["review", url]) == 2
    assert "rejects GITHUB_TOKEN" in capsys.readouterr().err
