"""Gives each commit of a merge queue the check of its pull request.

A required check must come on both. The pull request's counts, as it knows what people have waived.
"""

from hlsl_check.config_salvage import config_as_meant
from hlsl_check.github.errors import RetryLater
from hlsl_check.github.reader import Reader
from hlsl_check.github.writer import Writer
from hlsl_check.server.job import Assignment, JobContext
from hlsl_check.server.tasks import Kind
from hlsl_check.store.queue import JobKey


def check_merge_queue(context: JobContext, assignment: Assignment) -> None:
    unreviewed = []
    with context.app.client(assignment.installation_id) as client:
        reader = Reader(context.app, client, assignment.repository_id, assignment.repository)
        for group in reader.merge_groups():
            if group.check_run:
                continue
            pull = reader.pull_request(group.number)
            config = config_as_meant(pull.config_text).config
            if not config.block_merge or config.dry_run:
                continue
            if pull.check_run:
                writer = Writer(client, pull, context.before_write, config)
                writer.post_check_run(group.head, pull.check_run)
            else:
                unreviewed.append(JobKey(Kind.PULL, assignment.repository_id, pull.number))
    if unreviewed:
        context.store.queue.add(*unreviewed)
        raise RetryLater("a pull request in the merge queue has no check yet")
