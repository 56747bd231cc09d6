"""Real processes against a GitHub that misbehaves. Nothing may be lost, and nothing said twice.

HLSL_CHECK_TEST_FAULT_RUN is `short` (about a minute a database) or `full` (about five).
HLSL_CHECK_TEST_SEED fixes the random choices. The timing of the processes is never the same.
With `pytest -s` it prints what happened.
"""

import os
import time
from random import Random

import pytest

from hlsl_check.server.events import SYNC_INSTALLATIONS
from hlsl_check.store.health import read_failures
from tests.faults.cluster import EVERYONE, running_cluster
from tests.faults.people import MISTAKES, Contribution, Project
from tests.faults.trouble import REQUIRED, Trouble
from tests.support.server import wait_until

# The least numbers of pull requests, deliveries and kills.
SIZES = {"short": (8, 100, 3), "full": (50, 1000, 20)}
SIZE = os.environ.get("HLSL_CHECK_TEST_FAULT_RUN")
SEED = int(os.environ.get("HLSL_CHECK_TEST_SEED", "1"))
SECONDS_BETWEEN_ACTIONS = 0.25
# Only so that a run that is stuck ends.
DEADLINE_SECONDS = {"short": 600, "full": 1800}.get(SIZE)

pytestmark = pytest.mark.skipif(not SIZE, reason="HLSL_CHECK_TEST_FAULT_RUN is not set")


def test_every_pull_request_ends_with_exactly_its_right_review(github, database_url, tmp_path):
    pull_count, delivery_count, kill_count = SIZES[SIZE]
    github.webhooks.hold, github.latency = True, 0.01
    project, random = Project(github), Random(SEED)
    subjects = [*MISTAKES] * 3 + [None]
    work = [Contribution(project, subjects[n % len(subjects)]) for n in range(pull_count)]
    deliveries, deadline = github.webhooks.log, time.monotonic() + DEADLINE_SECONDS

    with running_cluster(github, database_url, tmp_path) as cluster:
        trouble, planned_kills = Trouble(github, cluster, SEED), 0
        seen = trouble.seen
        while (
            len(deliveries) < delivery_count
            or seen["kills in mid-write"] < kill_count
            or not all(seen[kind] for kind in REQUIRED)
        ):
            assert time.monotonic() < deadline, seen
            contribution = next((one for one in work if not one.pull), None) or random.choice(work)
            with trouble.turn:
                contribution.act(random)
            trouble.plan_for(contribution)
            if planned_kills < kill_count * min(len(deliveries) / delivery_count, 1):
                planned_kills += 1
                trouble.plan_kill()
            trouble.deliver()
            # Slower while the server is down, so that most deliveries do arrive.
            time.sleep(SECONDS_BETWEEN_ACTIONS * (1 if cluster.restart_the_dead() else 4))

        trouble.end()
        cluster.store.queue.add(SYNC_INSTALLATIONS)  # Rather than wait for the next round.
        wait_until(cluster.is_idle, DEADLINE_SECONDS)
        assert read_failures(cluster.store.database, include_private=True) == []
        seen["processes killed"] = cluster.killed

    log = cluster.log
    seen.update(f"deliveries answered {delivery.status_code}" for delivery in deliveries)
    seen.update(f"jobs {line['outcome']}" for line in log if "outcome" in line)
    seen["API requests"] = len(github.requests)
    seen["reviews"] = sum(len(one.pull.reviews) for one in work)
    seen["inline comments"] = sum(len(one.pull.threads) for one in work)
    print(*(f"\n{count:>6} {name}" for name, count in sorted(seen.items())))
    for contribution in work:
        contribution.check()
    assert [line for line in log if "exception" in line] == []


def test_work_resumes_after_every_process_is_killed(github, database_url, tmp_path):
    contribution, killed_at = Contribution(Project(github), "firstbitlow"), []

    def kill():
        cluster.kill(EVERYONE)
        killed_at.append(time.monotonic())

    with running_cluster(github, database_url, tmp_path) as cluster:
        github.faults.run(kill, "POST", "/comments")
        contribution.act(Random(SEED))
        wait_until(lambda: killed_at)
        cluster.restart_the_dead()
        wait_until(lambda: contribution.pull.check_runs)
        seconds = time.monotonic() - killed_at[0]
    print(f"\nthe review was finished {seconds:.1f} s after the kill")
    contribution.check()
    # The short run shares its machine. tests/store/test_queue.py holds the lease on a mock clock.
    assert SIZE == "short" or seconds <= 30
