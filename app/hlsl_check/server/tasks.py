"""The kinds of job, and what the code that does one is given."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from hlsl_check.github.app import GitHubApp
from hlsl_check.store import Store
from hlsl_check.store.queue import Job, LeaseLost
from hlsl_check.store.repositories import Repository


class Kind(StrEnum):
    """These names are stored, so they stay."""

    PULL = "pull"
    ISSUE = "issue"
    SCAN = "scan"
    CATCH_UP = "catch-up"
    INSTALLATIONS = "installations"
    MERGE_QUEUE = "merge-queue"
    DELIVERIES = "deliveries"
    SURVEY = "survey"
    DASHBOARD = "dashboard"
    PRUNE = "prune"


@dataclass(frozen=True)
class Task:
    """One attempt at a job."""

    job: Job
    app: GitHubApp
    # Its writes raise LeaseLost once another worker has the job.
    store: Store

    def repository(self) -> Repository:
        repository = self.store.repositories.get(self.job.key.repository_id)
        if repository is None:
            self.store.queue.finish(self.job)
            raise LeaseLost(self.job.key)
        return repository

    def confirm_lease(self) -> None:
        self.store.queue.renew(self.job)


@dataclass(frozen=True)
class Handler:
    """A job can be cut off at any point and run again, so `run` must be safe to repeat."""

    run: Callable[[Task], None]
    # Tells people, with the reason, that the job was given up.
    report_failure: Callable[[Task, str], None] | None = None
    # Set for a job about the whole App that runs at start and then at this interval.
    repeat: timedelta | None = None
