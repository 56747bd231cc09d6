"""The fault run's final check notices each thing that it is there to notice."""

from contextlib import contextmanager
from dataclasses import replace
from random import Random

import pytest

from hlsl_check.github.marker import Kind, split_marker
from tests.faults.people import Contribution, Project
from tests.support.server import running_server

# Opens a pull request that has both mistakes and is no draft.
SEED_WITH_FINDINGS = 9


@contextmanager
def altered(subject, name, value):
    """And meanwhile the check must fail."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subject, name, value)
        with pytest.raises((AssertionError, ValueError, IndexError)):
            yield


def test_it_fails_on_whatever_is_lost_repeated_or_stale(github, tmp_path):
    contribution = Contribution(Project(github), "firstbitlow")
    with running_server(github, tmp_path) as server:
        contribution.act(Random(SEED_WITH_FINDINGS))
        pull, repo = contribution.pull, contribution.project.repo
        contribution.commands.append(command := pull.comment("/hlsl-check help"))
        server.settle()
    contribution.check()

    by_kind = {split_marker(one.body)[0].kind: one for one in pull.bot_comments}
    progress, reply = by_kind[Kind.PROGRESS], by_kind[Kind.REPLY]
    [review], [run] = pull.reviews, repo.check_runs
    thread = review.threads[0]
    for alteration in [
        (pull, "comments", [command, reply]),
        (pull, "comments", [*pull.comments, progress]),
        (pull, "comments", [command, progress]),
        (pull, "comments", [*pull.comments, reply]),
        (progress, "body", progress.body.replace(pull.head, pull.base_sha)),
        (command, "reactions", []),
        (pull, "reviews", []),
        (pull, "reviews", [review, replace(review, threads=[])]),
        (review, "threads", [*review.threads, thread]),
        (thread, "original_lines", range(1, 2)),
        (repo, "check_runs", []),
        (repo, "check_runs", [run, run]),
        (run, "status", "in_progress"),
        (run, "output", {"summary": "Not reviewed"}),
        (repo, "queued_suites", {pull.head}),
        (contribution, "function", None),
    ]:
        with altered(*alteration):
            contribution.check()
