"""Times the dashboard's pages on a full database and on a tenth of it, and the static site.

    python -m benchmarks.dashboard LLVM_CHECKOUT [--rounds 9]

The full database has a real scan of the checkout, a change of state on each day of three years,
and 10,000 reviewed pull requests with three findings each, 200 of them open. Requests go over
loopback to `hlsl-check serve` on SQLite and accept gzip. Each cell is the median wall time in ms,
with the server's CPU time in brackets. Linux only.
"""

import argparse
import gzip
import http.client
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count, cycle
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from urllib.parse import urlsplit

from hlsl_check.dashboard.snapshot import take_snapshot
from hlsl_check.history.entries import entries_for
from hlsl_check.history.letters import states_in
from hlsl_check.history.snapshot import Commit
from hlsl_check.model import Review, State
from hlsl_check.server.dashboard.jobs import RELEASE
from hlsl_check.source.checkout import CheckoutTree
from hlsl_check.store import Store
from hlsl_check.store.pulls import FindingOutcome, Outcome, PullRecord, PullState
from hlsl_check.store.repositories import Repository
from tests.support.server import Process

DAYS, PULLS, ONE_OPEN_IN = 3 * 365, 10_000, 50
REPOSITORY = Repository(1, "llvm/llvm-project", 1, False, "main")
PATHS = (
    *("/", "/functions/dot", "/functions/InstanceIndex", "/pulls", "/audit", "/rules", "/health"),
    *("/api/functions", "/api/history", "/functions.csv", "/badge.svg"),
)


def history(snapshot, days):
    """Each day takes one step or shape of one function further, up to the snapshot."""
    states, now, revisions = dict(states_in(snapshot.review)), datetime.now(UTC), []
    done = [
        (name, at) for name in states for at, letter in enumerate(states[name]) if letter in "dn"
    ]
    for day, (name, at) in zip(range(days), cycle(done)):
        subject = f"[HLSL] Take {name} one step further (#{day})"
        revisions.append((Commit(f"{day:040x}", now - timedelta(day), subject), dict(states)))
        letter = "d" if states[name][at] == "m" else "m"
        states[name] = states[name][:at] + letter + states[name][at + 1 :]
    return list(entries_for(reversed(revisions)))


def pull(snapshot, number):
    """It brings a function with all the evidence of a finished one."""
    intrinsics, findings = snapshot.review.intrinsics, snapshot.review.findings
    model = max(intrinsics, key=lambda each: sum(step.state is State.DONE for step in each.steps))
    name = intrinsics[number % len(intrinsics)].name
    steps = tuple(replace(step, in_change=True) for step in model.steps)
    found = tuple(findings[(number + offset) % len(findings)] for offset in range(3))
    state = PullState.MERGED if number % ONE_OPEN_IN else PullState.OPEN
    review = Review((replace(model, name=name, steps=steps),), found)
    title = f"[HLSL] Implement the {name} HLSL function"
    return PullRecord(
        REPOSITORY.id, number, title, "author", state, False, f"{number:040x}", review
    )


def fill(store, snapshot, days, pulls):
    store.repositories.put(REPOSITORY)
    store.scans.save(REPOSITORY.id, snapshot, RELEASE)
    (scanned,) = store.scans.history(REPOSITORY.id)
    store.scans.back_fill(REPOSITORY.id, history(snapshot, days), scanned)
    outcomes = cycle(Outcome)
    for number in range(1, pulls + 1):
        store.pulls.save(record := pull(snapshot, number))
        found = (FindingOutcome(f.identity, f.rule, next(outcomes)) for f in record.review.findings)
        store.pulls.save_outcomes(REPOSITORY.id, number, found)


@contextmanager
def serving(folder, database_url):
    """Gives a function from a path to wall ms, CPU ms and the size as sent."""
    settings = {"HLSL_CHECK_DATA_DIR": str(folder), "HLSL_CHECK_DATABASE_URL": database_url}
    with Process(["serve", "--port", "0", "--jobs", "0"], settings, folder) as process:
        connection = http.client.HTTPConnection(urlsplit(process.printed_url()).netloc)
        cpu_clock = (~process.child.pid << 3) | 2  # What clock_getcpuclockid gives on Linux.

        def get(path):
            connection.close()  # The server drops one that idles.
            wall, cpu = time.perf_counter(), time.clock_gettime(cpu_clock)
            connection.request("GET", path, headers={"Accept-Encoding": "gzip"})
            body = (response := connection.getresponse()).read()
            wall, cpu = time.perf_counter() - wall, time.clock_gettime(cpu_clock) - cpu
            assert response.status == 200, (path, response.status)
            assert path != "/" or b"in review" in gzip.decompress(body)
            return 1000 * wall, 1000 * cpu, len(body)

        get("/healthz")
        yield get


def cell(samples):
    wall, cpu, *_ = map(statistics.median, zip(*samples, strict=True))
    return f"{wall:.0f} ({cpu:.0f})"


def time_pages(folder, snapshot, days, pulls, rounds):
    url = f"sqlite:///{folder / f'{pulls}.db'}"
    with closing(Store.open(url)) as store:
        fill(store, snapshot, days, pulls)
        print(f"\n{len(store.scans.history(REPOSITORY.id)):,} points, {pulls:,} pull requests\n")
        pushes = count()

        def scan():
            """One function goes or comes back, so that the history grows."""
            last = None if next(pushes) % 2 else -1
            review = replace(snapshot.review, intrinsics=snapshot.review.intrinsics[:last])
            names = {progress.name for progress in review.intrinsics}
            guides = {name: guide for name, guide in snapshot.guides.items() if name in names}
            store.scans.save(
                REPOSITORY.id, replace(snapshot, review=review, guides=guides), RELEASE
            )

        events = (lambda: None, lambda: store.pulls.save(pull(snapshot, ONE_OPEN_IN)), scan)
        print("| Path | Again | First after a review | First after a scan | KB |")
        print("|---|---|---|---|---|")
        with serving(folder, url) as get:
            for path in PATHS:
                size = get(path)[2] / 1000
                cells = [cell([(event(), get(path))[1] for _ in range(rounds)]) for event in events]
                print(f"| `{path}` | {' | '.join(cells)} | {size:.1f} |", flush=True)
    firsts = []
    for _ in range(3):
        with serving(folder, url) as get:
            firsts.append(get("/"))
    print(f"\nThe first `/` after the server starts: {cell(firsts)}")


def time_site(llvm, folder):
    def run():
        wall, cpu = time.perf_counter(), sum(getrusage(RUSAGE_CHILDREN)[:2])
        command = [sys.executable, "-m", "hlsl_check", "dashboard", "--repo", llvm, "--out", folder]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return 1000 * (time.perf_counter() - wall), 1000 * (
            sum(getrusage(RUSAGE_CHILDREN)[:2]) - cpu
        )

    timing = cell([run() for _ in range(3)])
    print(f"\n`hlsl-check dashboard`, {len(list(folder.rglob('*.html')))} pages: {timing}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("llvm", type=Path, metavar="LLVM_CHECKOUT")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    commit = Commit("f" * 40, datetime.now(UTC), "The latest commit")
    snapshot = take_snapshot(CheckoutTree(arguments.llvm), commit, "")
    with tempfile.TemporaryDirectory() as scratch:
        for share in (10, 1):
            time_pages(Path(scratch), snapshot, DAYS // share, PULLS // share, arguments.rounds)
        time_site(arguments.llvm, Path(scratch) / "site")


if __name__ == "__main__":
    main()
