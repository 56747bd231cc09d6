"""Times a signed webhook to its posted review, with a warm cache, and counts the API requests.

    python -m benchmarks.webhook LLVM_CHECKOUT [--rounds 9] [--latency 0.1]

`hlsl-check serve` runs on SQLite against the fake GitHub, which takes `--latency` seconds over each
request beside its own work. Each round is a new pull request that adds `firstbitlow` with one
mistake, in 15 files that the cache has not seen. The checkout must be a git repository.
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.checkouts import FUNCTION
from tests.support.bot import serving
from tests.support.fake_github import FakeGitHub
from tests.support.llvm import files_of
from tests.support.pulls import checklist_issue, faulty_change, function_as_change
from tests.support.server import wait_until

GOAL_SECONDS = 2


def time_one(github, repo, changes, settled):
    github.webhooks.hold = True
    pull = repo.open_pull(changes, title=f"[HLSL] Implement {FUNCTION}", body="Fixes #99116")
    github.webhooks.hold = False
    started = time.perf_counter()
    github.webhooks.send(github.webhooks.held.pop())
    wait_until(lambda: pull.reviews)
    figures = {"seconds to the review": time.perf_counter() - started}
    wait_until(lambda: pull.check_runs)
    figures["seconds to the last write"] = time.perf_counter() - started
    figures["requests, first review"] = len(settled())
    pull.edit(body="Fixes #99116.")
    figures["requests, unchanged"] = len(settled())
    repo.open_pull({f"llvm/lib/Target/X86/{number}.td": "\n" for number in range(15)})
    figures["requests, unrelated"] = len(settled())
    return figures


def measure(scratch, github, options):
    upstream = github.create_repository("llvm/llvm-project", options.llvm)
    checklist_issue(upstream, FUNCTION)
    repo, files = github.fork(upstream, "team/llvm-project"), files_of(options.llvm)
    changes = function_as_change(repo, files, FUNCTION)
    # The scan of the default branch that follows the installation warms the cache.
    with serving(github, scratch, repo) as settled:
        github.latency = options.latency
        rounds = [
            time_one(github, repo, faulty_change(files, changes, salt), settled)
            for salt in range(1, options.rounds + 1)
        ]
    print(f"{'':<28}{'median':>8}{'least':>8}{'most':>8}")
    for figure in rounds[0]:
        values = [one[figure] for one in rounds]
        summary = (statistics.median(values), min(values), max(values))
        print(f"{figure:<28}" + "".join(f"{value:>8.3g}" for value in summary))
    print(f"goal: under {GOAL_SECONDS} s; load average {os.getloadavg()[0]:.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("llvm", type=Path, metavar="LLVM_CHECKOUT")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--latency", type=float, default=0.1)
    options = parser.parse_args()
    # Checking each exchange against GitHub's schemas would be timed too.
    os.environ.pop("HLSL_CHECK_TEST_GITHUB_SCHEMAS", None)
    with tempfile.TemporaryDirectory() as scratch, FakeGitHub(scratch) as github:
        measure(Path(scratch), github, options)


if __name__ == "__main__":
    main()
