"""`serve` and `worker` as people run them."""

import os
import socket
import time

import pytest
import requests

from hlsl_check.cli import main
from tests.support.llvm import small_llvm, without_function
from tests.support.server import Process, environment_for, running_server, wait_until

SERVE = ["serve", "--port", "0"]


@pytest.fixture
def repo(github):
    base = without_function(small_llvm(), "firstbitlow")
    created = github.create_repository("team/llvm-project", base)
    github.install(created)
    return created


def test_a_webhook_that_was_answered_survives_a_kill_and_a_worker_reviews_it(
    github, repo, database_url, tmp_path
):
    environment = environment_for(github, tmp_path, DATABASE_URL=database_url)
    with Process([*SERVE, "--jobs", "0"], environment, tmp_path) as server:
        github.app.webhook_url = f"{server.printed_url()}/webhook"
        pull = repo.open_pull(small_llvm(), title="Implement firstbitlow")
    github.faults.add("error-before", path="^/app/installations$", times=1000)  # No catch-up.
    with Process(["worker"], environment, tmp_path):
        wait_until(lambda: pull.check_runs)
    [progress] = pull.bot_comments
    assert "12 of 12" in progress.body


def test_what_was_missed_while_down_is_done_at_start(github, repo, tmp_path):
    pull = repo.open_pull(small_llvm(), title="Implement firstbitlow")
    command = pull.comment("/hlsl-check help")
    with running_server(github, tmp_path) as server:
        server.settle()
    assert (len(command.reactions), len(pull.bot_comments), len(pull.check_runs)) == (1, 2, 1)


def test_a_server_that_no_webhook_reaches_catches_up_at_intervals(github, repo, tmp_path):
    with running_server(github, tmp_path, CATCH_UP_SECONDS=1) as server:
        github.app.webhook_url = None
        server.settle()
        pull = repo.open_pull(small_llvm(), title="Implement firstbitlow")
        assert wait_until(lambda: pull.check_runs)


def test_a_webhook_wakes_a_worker_without_waiting_for_its_poll(github, repo, tmp_path, monkeypatch):
    monkeypatch.setattr("hlsl_check.server.service._POLL_SECONDS", 3600)
    with running_server(github, tmp_path, jobs=1) as server:
        server.settle()
        pull = repo.open_pull(small_llvm(), title="Implement firstbitlow")
        wait_until(lambda: pull.check_runs)
        pull.rerun_check()
        wait_until(lambda: len(pull.check_runs) == 2)


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot send SIGTERM")
@pytest.mark.parametrize("command", [SERVE, ["worker"]], ids=lambda command: command[0])
def test_on_sigterm_the_running_job_is_finished_and_the_exit_is_clean(
    github, repo, tmp_path, command
):
    def terminate_in_mid_job():
        process.child.terminate()
        time.sleep(1)

    pull = repo.open_pull(small_llvm(), title="Implement firstbitlow")
    github.faults.run(terminate_in_mid_job, "POST", "/comments")
    with Process(command, environment_for(github, tmp_path), tmp_path) as process:
        assert process.child.wait(180) == 0
    assert len(pull.check_runs) == 1
    assert "stopped" in [line["message"] for line in process.log]


def test_a_worker_offers_its_own_metrics(github, tmp_path):
    command = ["worker", "--metrics-port", "0"]
    with Process(command, environment_for(github, tmp_path), tmp_path) as worker:
        wait_until(lambda: any(line.get("kind") == "prune" for line in worker.log))
        [port] = wait_until(lambda: [line["port"] for line in worker.log if "port" in line])
        metrics = requests.get(f"http://127.0.0.1:{port}/metrics").text
    assert 'hlsl_check_job_attempts_total{kind="prune",outcome="done"} 1.0' in metrics


def test_a_failing_job_logs_nothing_of_a_private_repository_but_its_id(github, tmp_path):
    repo = github.create_repository("team/secret-plans", {"README.md": ""}, private=True)
    github.install(repo)
    github.faults.add("error-before", path="^/repos/", times=1000)
    with Process(["worker"], environment_for(github, tmp_path), tmp_path) as worker:
        failures = wait_until(lambda: [line for line in worker.log if "error" in line])
    assert "502" in failures[0]["error"]
    assert failures[0]["repository_id"] == repo.id
    assert "plans" not in worker.errors


def test_a_port_in_use_exits_2_with_one_line(github, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = ["serve", "--port", str(taken.getsockname()[1])]
        with Process(command, environment_for(github, tmp_path), tmp_path) as server:
            assert server.child.wait(180) == 2
    [line] = server.errors.splitlines()
    assert line.startswith("hlsl-check: cannot listen on 127.0.0.1, port")


def test_a_host_that_is_no_name_exits_2(capsys):
    assert main([*SERVE, "--host", "é..x"]) == 2
    assert "no host name" in capsys.readouterr().err
