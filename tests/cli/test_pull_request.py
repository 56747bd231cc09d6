"""`review PR_URL`, and the Action that runs it."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tests.support.mistake import base_and_faulty_head
from tests.support.reviews import DXIL

ACTION = (Path(__file__).parents[2] / "action.yml").read_text()
INSTALL_SCRIPT, REVIEW_SCRIPT = map(
    textwrap.dedent, re.findall(r"run: \|\n((?: {8}.*\n)+)", ACTION)
)
CONFIG = ".github/hlsl-check.toml"
ISSUE = "- [ ] Implement `firstbitlow` clang builtin,\n- [ ] Tell the driver team\n"


@pytest.fixture
def url(github, monkeypatch):
    """Of a pull request from a fork, which tries to turn a rule off."""
    base, head = base_and_faulty_head()
    repository = github.create_repository("llvm/llvm-project", base)
    issue = repository.open_issue("Implement the `firstbitlow` HLSL Function", ISSUE)
    files = head | {CONFIG: '[rules]\ndxil-op-class = "off"\n'}
    pull = repository.open_pull(files, body=f"Fixes #{issue.number}", from_fork=True)
    monkeypatch.setenv("HLSL_CHECK_GITHUB_API_URL", github.api_url)
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)
    return f"{github.url}/llvm/llvm-project/pull/{pull.number}"


def test_a_pull_request_is_reviewed_without_a_write(run, github, url):
    status, out, _ = run("review", url, "--format", "markdown")
    assert (status, github.writes) == (1, [])
    assert "Tell the driver team" in out
    assert f"({github.url}/llvm/llvm-project/blob/" in out


def run_action(tmp_path, url, fail_on_error="false", script=REVIEW_SCRIPT):
    environment = {
        "PYTHON": sys.executable,
        "PULL_REQUEST": url,
        "FAIL_ON_ERROR": fail_on_error,
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
    }
    command = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


@pytest.mark.parametrize(("fail_on_error", "status"), [("false", 0), ("true", 1)])
def test_the_action_annotates_by_the_config_of_the_base(tmp_path, url, fail_on_error, status):
    result = run_action(tmp_path, url, fail_on_error)
    assert result.returncode == status
    assert f"::error file={DXIL}" in result.stdout
    assert "title=dxil-op-class" in result.stdout
    assert "11 of 12 steps (wrong: dxil-op)" in (tmp_path / "summary.md").read_text()


def test_the_action_fails_when_it_cannot_review(tmp_path, url):
    assert run_action(tmp_path, f"{url}99").returncode == 2
    assert run_action(tmp_path, "").returncode == 2


def test_the_action_fails_when_python_cannot_start_the_program(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", "false")
    assert run_action(tmp_path, "a pull request", fail_on_error="false").returncode == 1


@pytest.mark.parametrize("script", [INSTALL_SCRIPT, REVIEW_SCRIPT], ids=["install", "review"])
@pytest.mark.parametrize("callers", ["", "/opt/lib"])
def test_the_actions_python_finds_its_library_in_a_container(
    tmp_path, monkeypatch, script, callers
):
    python = tmp_path / "tool cache/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text('#!/bin/sh\necho "$LD_LIBRARY_PATH"\n')
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setenv("LD_LIBRARY_PATH", callers)
    monkeypatch.setenv("GITHUB_ENV", str(tmp_path / "for-later-steps"))
    folders = run_action(tmp_path, "a pull request", script=script).stdout.strip().split(":")
    assert folders == [str(tmp_path / "tool cache/lib"), *callers.split()]
    assert "update-environment: false" in ACTION
    assert not (tmp_path / "for-later-steps").exists()
