"""Looks at an issue again, and answers its commands with the progress of its function."""

import shlex
from collections.abc import Sequence

from hlsl_check.analysis import Analysis
from hlsl_check.checklist.issue import parse_issue
from hlsl_check.config import Config
from hlsl_check.config_salvage import config_as_meant
from hlsl_check.errors import InputError
from hlsl_check.github.access import write_access_to
from hlsl_check.github.client import Client
from hlsl_check.github.issues import read_linked
from hlsl_check.github.model import Conversation
from hlsl_check.github.reader import Reader
from hlsl_check.github.tree import GitHubTree, ObjectCache
from hlsl_check.github.writer import Writer
from hlsl_check.report.inline import links_below
from hlsl_check.report.markdown import progress_comment
from hlsl_check.review import status
from hlsl_check.server.answers import CommandDesk
from hlsl_check.server.instructions import Command, Verb
from hlsl_check.server.job import Assignment, JobContext


def look_at_issue(context: JobContext, assignment: Assignment) -> None:
    with context.app.client(assignment.installation_id) as client:
        reader = Reader(context.app, client, assignment.repository_id, assignment.repository)
        issue = reader.issue(assignment.number)
        config = config_as_meant(issue.config_text).config
        writer = Writer(client, issue, context.before_write, config)
        may_write = write_access_to(client, issue.repository)
        store = context.store
        desk = CommandDesk(may_write, writer, issue, store.commands, assignment.repository_id)
        desk.answer_all(
            lambda commands, _: _progress(client, store.objects, issue, config, commands)
        )


def _progress(
    client: Client,
    cache: ObjectCache,
    issue: Conversation,
    config: Config,
    commands: Sequence[Command],
) -> str:
    for command in commands:
        if command.verb is not Verb.REVIEW:
            raise InputError(f"`{command.verb}` works only on a pull request.")
    references = [reference for command in commands for reference in command.issues]
    linked = list(read_linked(client, issue.lineage, references).checklists.values())
    own = parse_issue(issue.body, issue.title, issue.url)
    named = [name for command in commands for name in command.functions]
    listed = [checklist.function for checklist in linked]
    if own and not (named or references):
        listed = [own.function]
    names = list(dict.fromkeys([*named, *listed]))
    if not names:
        which = "That" if references else "This"
        raise InputError(f"{which} issue is not the checklist of an HLSL function, so name one.")
    words = dict.fromkeys([*(word for command in commands for word in command.words), *listed])
    tree = GitHubTree(client, issue.repository, issue.branch_tip, cache)
    text = progress_comment(
        status(Analysis(tree, [*linked, own] if own else linked), names, config),
        link=links_below(f"{issue.repository_url}/blob/{issue.branch_tip}"),
        repository_url=issue.repository_url,
        command=f"hlsl-check status {shlex.join(words)}",
    )
    return f"{text}\n\n<sub>As of {issue.branch_tip[:10]}, on the default branch.</sub>"
