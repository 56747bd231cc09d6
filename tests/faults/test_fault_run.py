"""Real processes against a GitHub that misbehaves. Nothing may be lost, and nothing said twice.

HLSL_CHECK_TEST_FAULT_RUN is `short` (about a minute a database) or `full` (about five).
HLSL_CHECK_TEST_SEED fixes what people do. The timing of the processes is never the same.
"""

import os
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from random import Random

import pytest

from hlsl_check.server.settings import Settings
from hlsl_check.server.tasks import Kind
from hlsl_check.store import Store
from hlsl_check.store.health import read_failures
from hlsl_check.store.queue import JobKey
from tests.faults.people import MISTAKES, Contribution, Project
from tests.support.server import Process, environment_for, unfinished_jobs, wait_until

# Pull requests, deliveries and kills.
SIZES = {"short": (8, 100, 3), "full": (50, 1000, 20)}
SIZE = os.environ.get("HLSL_CHECK_TEST_FAULT_RUN")
SEED = int(os.environ.get("HLSL_CHECK_TEST_SEED", "1"))
SECONDS_BETWEEN_ACTIONS = 0.25

pytestmark = pytest.mark.skipif(not SIZE, reason="HLSL_CHECK_TEST_FAULT_RUN is not set")


class Cluster:
    """A server that only takes webhooks, and three workers. Each is restarted once it is dead."""

    def __init__(self, github, environment, folder, stack):
        self._github = github
        self._start = lambda command: stack.enter_context(Process(command, environment, folder))
        commands = [["serve", "--port", "0", "--jobs", "0"], *[["worker", "--jobs", "2"]] * 3]
        self.running = [(command, self._start(command)) for command in commands]
        self.started = [process for _, process in self.running]
        self._github.app.webhook_url = self.running[0][1].printed_url() + "/webhook"

    def restart_the_dead(self):
        for index, (command, process) in enumerate(self.running):
            if process.child.poll() is not None:
                assert process.was_killed, process.errors
                self.running[index] = (command, replacement := self._start(command))
                self.started.append(replacement)
                if command[0] == "serve":
                    self._github.app.webhook_url = None
        if self._github.app.webhook_url is None and "\n" in self.running[0][1].output:
            self._github.app.webhook_url = self.running[0][1].printed_url() + "/webhook"

    def kill(self, indices):
        for index in indices:
            self.running[index][1].kill()


@contextmanager
def running_cluster(github, database_url, folder):
    environment = environment_for(github, folder, DATABASE_URL=database_url, CATCH_UP_SECONDS=30)
    with ExitStack() as stack:
        cluster = Cluster(github, environment, folder, stack)
        store = stack.enter_context(closing(Store.open(database_url)))
        yield cluster, store, Settings.read(environment)


def deliver_badly(github, random, keep):
    """Out of order, some twice, and some never."""
    held = github.webhooks.held
    while len(held) > keep:
        delivery, fate = held.pop(random.randrange(len(held))), random.random()
        if fate < 0.1:
            github.webhooks.drop(delivery)
            continue
        github.webhooks.send(delivery)
        if fate < 0.3:
            held.append(delivery)


def test_every_pull_request_ends_with_exactly_its_right_review(github, database_url, tmp_path):
    pull_count, delivery_count, kill_count = SIZES[SIZE]
    random, seen = Random(SEED), Counter()
    github.webhooks.hold, github.latency = True, 0.01
    project = Project(github)
    subjects = [*MISTAKES] * 3 + [None]
    work = [Contribution(project, subjects[n % len(subjects)]) for n in range(pull_count)]
    acting = threading.Lock()

    def push_in_mid_review(contribution, own_random):
        with acting:
            contribution.push(own_random)
            seen["pushes in mid-review"] += 1

    def kill_in_mid_write(victims):
        cluster.kill(victims)
        seen["kills"] += 1

    with running_cluster(github, database_url, tmp_path) as (cluster, store, settings):
        github.faults.randomly(SEED, 0.05)
        planned_kills = 0
        while len(github.webhooks.log) < delivery_count or seen["kills"] < kill_count:
            assert len(github.webhooks.log) < 3 * delivery_count, "too few writes to kill in"
            unopened = [one for one in work if one.pull is None]
            contribution = unopened[0] if unopened else random.choice(work)
            with acting:
                contribution.act(random)
            if random.random() < 0.1:
                push = partial(push_in_mid_review, contribution, Random(random.random()))
                github.faults.run(push, path=f"/(pulls|issues)/{contribution.pull.number}/")
            if random.random() < 0.02:
                github.faults.add("unprocessable", "POST", "/reviews")
            if planned_kills < min(
                kill_count * len(github.webhooks.log) / delivery_count, kill_count
            ):
                planned_kills += 1
                victims = random.choice([[0], [1], [2, 3], [1, 2, 3], [0, 1, 2, 3]])
                write = random.choice(["/reviews", "/comments", "/check-runs", "/reactions"])
                github.faults.run(partial(kill_in_mid_write, victims), "POST", write)
            deliver_badly(github, random, keep=8)
            cluster.restart_the_dead()
            # Slower while the server is down, so that most deliveries do arrive.
            time.sleep(SECONDS_BETWEEN_ACTIONS * (1 if github.app.webhook_url else 4))

        def is_idle():
            cluster.restart_the_dead()
            return not unfinished_jobs(store, settings)

        github.faults.clear()
        time.sleep(1)  # A push in mid-review may be under way.
        deliver_badly(github, random, keep=0)
        store.queue.add(JobKey(Kind.INSTALLATIONS))  # Rather than wait for the next round.
        wait_until(is_idle, 400)
        assert read_failures(store.database) == []

    for contribution in work:
        contribution.check()
    log = [line for process in cluster.started for line in process.log]
    assert [line for line in log if "exception" in line] == []
    seen.update(f"API {request.status}" for request in github.requests)
    seen.update(f"delivery {delivery.status_code}" for delivery in github.webhooks.log)
    seen.update(f"job {line['outcome']}" for line in log if "outcome" in line)
    seen["inline comments"] = sum(len(one.pull.threads) for one in work)
    print(dict(sorted(seen.items())))
    assert all(seen[kind] for kind in ("inline comments", "API 502", "job rate-limited"))


def test_work_resumes_within_30_seconds_of_a_kill(github, database_url, tmp_path):
    contribution, killed = Contribution(Project(github), "firstbitlow"), threading.Event()
    with running_cluster(github, database_url, tmp_path) as (cluster, _, _):
        github.faults.run(lambda: (cluster.kill(range(4)), killed.set()), "POST", "/comments")
        contribution.act(Random(SEED))
        assert killed.wait(60)
        cluster.restart_the_dead()
        wait_until(lambda: contribution.pull.check_runs, 30)
    contribution.check()
