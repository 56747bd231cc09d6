"""Times a new pull request's review while catch-up goes over those that webhooks have handled.

    python -m benchmarks.catch_up [--handled 200] [--latency 0.1]

The server runs on SQLite against the fake GitHub, with the tests' small LLVM. Each pull request
adds `firstbitlow`. Once the handled ones have their reviews, a round of catch-up starts, and a new
pull request is opened: first with a webhook, and then again with none and a further round.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

from hlsl_check.server.events import SYNC_INSTALLATIONS
from hlsl_check.server.tasks import Kind
from tests.support.fake_github import FakeGitHub
from tests.support.llvm import small_llvm, without_function
from tests.support.pulls import difference
from tests.support.server import running_server, unfinished_jobs, wait_until

BASE = without_function(small_llvm(), "firstbitlow")
CHANGE = difference(BASE, small_llvm())


def open_pull(repo):
    notes = {"NOTES.md": f"{len(repo.pulls)}\n"}
    return repo.open_pull(CHANGE | notes, "[HLSL] Implement firstbitlow")


def time_new_pull(github, repo, server, *, has_webhook):
    def jobs():
        return {job.kind for job in unfinished_jobs(server.store, server.service.settings)}

    # As if all had been handled since the last round.
    server.store.repositories.mark_caught_up(repo.id, repo.created_at)
    github.requests.clear()
    server.store.queue.add(SYNC_INSTALLATIONS)
    wait_until(lambda: jobs().isdisjoint([Kind.INSTALLATIONS, Kind.CATCH_UP]))
    github.webhooks.hold, started = not has_webhook, time.perf_counter()
    pull = open_pull(repo)
    if not has_webhook:
        server.store.queue.add(SYNC_INSTALLATIONS)
    wait_until(lambda: pull.check_runs, seconds=1800)
    seconds = time.perf_counter() - started
    wait_until(lambda: not jobs(), seconds=1800)
    webhook = "with a webhook" if has_webhook else "with none"
    print(f"{webhook:<16}{seconds:>6.1f} s{len(github.requests):>6} requests", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--handled", type=int, default=200)
    parser.add_argument("--latency", type=float, default=0.1)
    options = parser.parse_args()
    # Checking each exchange against GitHub's schemas would be timed too.
    os.environ.pop("HLSL_CHECK_TEST_GITHUB_SCHEMAS", None)
    with (
        tempfile.TemporaryDirectory() as scratch,
        FakeGitHub(scratch) as github,
        running_server(github, Path(scratch), jobs=4, CATCH_UP_SECONDS=3600) as server,
    ):
        repo = github.create_repository("team/llvm-project", BASE)
        github.install(repo)
        server.settle()
        for _ in range(options.handled):
            open_pull(repo)
            server.settle()
        github.latency = options.latency
        for has_webhook in (True, False):
            time_new_pull(github, repo, server, has_webhook=has_webhook)
    print(f"load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
