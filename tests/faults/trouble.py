"""All that goes wrong in a fault run, and a count of what did."""

import threading
from collections import Counter
from functools import partial
from random import Random

from tests.support.fake_github.faults import FAULT_KINDS

FAULT_RATE = 0.05
# By their index in the cluster, where 0 is the server.
VICTIMS = [[0], [1], [2, 3], [1, 2, 3], [0, 1, 2, 3]]
# A run that met none of one of these proves too little.
REQUIRED = [
    *(f"{kind} on a write" for kind in FAULT_KINDS),
    *(f"deliveries {fate}" for fate in ("dropped", "duplicated", "reordered")),
    "pushes in mid-review",
]


class Trouble:
    def __init__(self, github, cluster, seed):
        self._github, self._cluster, self._random = github, cluster, Random(seed)
        self.seen = Counter()
        # Pushes and kills come from the fake's threads, and the test's own acts must not overlap.
        self.turn = threading.Lock()
        self._is_over = False
        self._reply = github.faults.reply
        github.faults.reply = self._count_fault
        for kind in FAULT_KINDS:
            # One of each for certain, on the write that is the hardest to make exactly once.
            github.faults.add(kind, "POST", "/reviews")
        github.faults.randomly(seed, FAULT_RATE)

    def end(self):
        with self.turn:
            self._is_over = True
            self._github.faults.clear()
        self.deliver(keep=0)

    def deliver(self, keep=8):
        """Out of order, some twice, and some never."""
        webhooks = self._github.webhooks
        while len(webhooks.held) > keep:
            place, fate = self._random.randrange(len(webhooks.held)), self._random.random()
            delivery = webhooks.held.pop(place)
            if fate < 0.1:
                self.seen["deliveries dropped"] += 1
                webhooks.drop(delivery)
                continue
            attempt = webhooks.send(delivery)
            if attempt.status_code == 202:
                self.seen["deliveries reordered"] += place > 0
                self.seen["deliveries duplicated"] += attempt.redelivery
            if fate < 0.3:
                webhooks.held.append(delivery)

    def plan_for(self, contribution):
        """Now and then, for the look at it that is about to come."""
        number = contribution.pull.number
        if self._random.random() < 0.15:
            push = partial(contribution.push, Random(self._random.random()))
            # Each of these comes after the bot has read the head.
            self._plan("pushes in mid-review", push, None, f"/(pulls|issues)/{number}/")
        if self._random.random() < 0.05:
            self._github.faults.add("unprocessable", "POST", f"/pulls/{number}/reviews")

    def plan_kill(self):
        """The write takes effect, and its sender may never learn of it."""
        kill = partial(self._cluster.kill, self._random.choice(VICTIMS))
        # Reviews are rare, and may have ended for good, so a kill cannot wait for one alone.
        write = self._random.choice(["comments", "check-runs", "reactions"])
        self._plan("kills in mid-write", kill, "POST", f"/(reviews|{write})$")

    def _plan(self, name, act, method, path):
        def act_in_turn():
            with self.turn:
                if not self._is_over:
                    act()
                    self.seen[name] += 1

        self._github.faults.run(act_in_turn, method, path)

    def _count_fault(self, kind, request):
        with self.turn:
            self.seen[f"{kind} on a {'write' if request.is_write else 'read'}"] += 1
        return self._reply(kind, request)
