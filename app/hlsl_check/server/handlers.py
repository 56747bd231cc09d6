"""Which code does which kind of job."""

import time
from datetime import timedelta

from hlsl_check.server.catch_up import catch_up_merge_queue, catch_up_repository, sync_installations
from hlsl_check.server.dashboard.jobs import refresh_dashboard, scan_repository
from hlsl_check.server.dashboard.survey import survey_open_pulls
from hlsl_check.server.delivery_log import read_delivery_log
from hlsl_check.server.issue_job import look_at_issue
from hlsl_check.server.job import Assignment, JobContext
from hlsl_check.server.review_job import look_at_pull_request, report_failure
from hlsl_check.server.settings import Settings
from hlsl_check.server.tasks import Handler, Kind, Task
from hlsl_check.store.queue import Reason

# The API can lag behind a webhook. But the webhook can be the stale one, so we do not wait long.
_ATTEMPTS_THAT_AWAIT_THE_HEAD = 2


def handlers_for(settings: Settings) -> dict[str, Handler]:
    def context(task: Task) -> JobContext:
        return _context(task, settings.write_interval)

    return {
        Kind.PULL: Handler(
            lambda task: look_at_pull_request(context(task), _assignment(task)),
            lambda task, reason: report_failure(context(task), _assignment(task), reason),
        ),
        Kind.ISSUE: Handler(lambda task: look_at_issue(context(task), _assignment(task))),
        Kind.SCAN: Handler(scan_repository),
        Kind.SURVEY: Handler(survey_open_pulls),
        Kind.DASHBOARD: Handler(refresh_dashboard, repeat=timedelta(hours=1)),
        Kind.CATCH_UP: Handler(catch_up_repository),
        Kind.MERGE_QUEUE: Handler(catch_up_merge_queue),
        Kind.DELIVERIES: Handler(read_delivery_log),
        Kind.INSTALLATIONS: Handler(sync_installations, repeat=settings.catch_up_interval),
        Kind.PRUNE: Handler(lambda task: task.store.prune(), repeat=timedelta(hours=6)),
    }


def _context(task: Task, write_interval: timedelta) -> JobContext:
    def before_write() -> None:
        # A job has one turn at a time, so it waits at most an interval for each running job.
        wait = task.store.write_turns.take(task.repository().installation_id, write_interval)
        time.sleep(wait.total_seconds())
        task.confirm_lease()

    return JobContext(task.app, task.store, before_write)


def _assignment(task: Task) -> Assignment:
    job, repository = task.job, task.repository()
    return Assignment(
        repository.installation_id,
        repository.id,
        repository.full_name,
        job.key.number,
        expected_head=job.head_sha if job.attempt <= _ATTEMPTS_THAT_AWAIT_THE_HEAD else None,
        is_survey=job.reason is Reason.SURVEY,
    )
