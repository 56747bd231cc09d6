"""Finds the changes and commands in one repository that the bot has not handled."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import takewhile
from typing import Any

from hlsl_check.github.client import Client
from hlsl_check.github.errors import Gone
from hlsl_check.github.merge_queue import QUEUE_BRANCHES, queued_number
from hlsl_check.github.model import pull_fingerprint
from hlsl_check.server.commands import command_lines
from hlsl_check.server.events import Comment
from hlsl_check.server.tasks import Kind
from hlsl_check.store import Store
from hlsl_check.store.queue import JobKey, JobRequest
from hlsl_check.store.repositories import Repository


def find_missed(
    client: Client, store: Store, repository: Repository, since: datetime
) -> list[JobRequest]:
    path = f"/repos/{repository.full_name}"
    pulls = client.pages(f"{path}/pulls", state="all", sort="updated", direction="desc")
    updated = takewhile(lambda pull: datetime.fromisoformat(pull["updated_at"]) >= since, pulls)
    present = {pull["number"]: _fingerprint(pull) for pull in updated}
    handled = store.pulls.fingerprints(repository.id, list(present))
    news = {
        JobKey(Kind.PULL, repository.id, number): fingerprint
        for number, fingerprint in present.items()
        if fingerprint != handled.get(number)
    }
    for comment in filter(_is_command, _comments(client, path, since, list(present))):
        *_, section, number = comment["html_url"].partition("#")[0].split("/")
        key = JobKey(Kind.PULL if section == "pull" else Kind.ISSUE, repository.id, int(number))
        answered = store.commands.handled(repository.id, key.number)
        if comment["id"] not in (command.comment_id for command in answered):
            news[key] = f"{news.get(key, '')} {comment['id']}"
    return [JobRequest(key, news=found) for key, found in news.items()]


def find_queued(client: Client, store: Store, repository: Repository) -> list[JobRequest]:
    refs = client.get(f"/repos/{repository.full_name}/git/matching-refs/heads/{QUEUE_BRANCHES}")
    # A mirror has the branches of another repository's queue.
    known = store.pulls.open_heads(repository.id)
    return [
        JobRequest(JobKey(Kind.PULL, repository.id, number), news=ref["object"]["sha"])
        for ref in refs
        if (number := queued_number(ref["ref"])) and number in known
    ]


def _is_command(comment: dict[str, Any]) -> bool:
    return Comment.model_validate(comment).may_be_command() and bool(command_lines(comment["body"]))


def _fingerprint(pull: dict[str, Any]) -> str:
    return pull_fingerprint(
        title=pull["title"],
        body=pull["body"] or "",
        state="merged" if pull["merged_at"] else pull["state"],
        base_branch=pull["base"]["ref"],
        head=pull["head"]["sha"],
        is_draft=pull.get("draft", False),
        is_locked=pull["locked"],
    )


def _comments(
    client: Client, path: str, since: datetime, updated_pulls: Sequence[int]
) -> Iterator[Any]:
    moment = f"{since:%Y-%m-%dT%H:%M:%SZ}"
    try:
        yield from client.pages(f"{path}/issues/comments", since=moment)
    except Gone:
        # Issues are off. A comment on a pull request also counts as an update of it.
        for number in updated_pulls:
            yield from client.pages(f"{path}/issues/{number}/comments", since=moment)
