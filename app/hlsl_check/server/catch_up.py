"""Finds what no webhook told us. GitHub never sends a failed delivery again by itself.

It asks what changed instead of replaying deliveries, so it also works after GitHub has
forgotten them, and for a server that GitHub cannot reach.
"""

import json
import logging
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any

from hlsl_check.github.client import Client
from hlsl_check.github.errors import GitHubError, Gone, RateLimited, Refused
from hlsl_check.server.events import (
    RERUN_EVENTS,
    SYNC_INSTALLATIONS,
    Comment,
    RepositoryPayload,
    read_delivery,
)
from hlsl_check.server.tasks import Kind, Task
from hlsl_check.server.waits import pause_installation
from hlsl_check.store.queue import JobKey

log = logging.getLogger(__name__)

# Rounds overlap, because GitHub's lists lag and its clock is not ours.
OVERLAP = timedelta(seconds=90)
# How far back the first round of a repository looks, though never to before the installation.
_FIRST_LOOK = timedelta(days=7)
# While one installation waits out a rate limit, the others still get a round this often.
_MAX_WAIT_SECONDS = 120


def sync_installations(task: Task) -> None:
    """Stores which repositories the App has now, and queues a catch-up for each."""
    # Read first, so that a repository that a webhook adds meanwhile is not taken for removed.
    known = task.store.repositories.installed(include_private=True)
    started = task.store.database.now()
    with task.app.own_client() as client:
        installations = [
            one for one in client.pages("/app/installations") if not one.get("suspended_at")
        ]
        _recover_reruns(task, client)
    present: set[int] = set()
    errors: list[GitHubError] = []
    for installation in installations:
        try:
            present |= _sync_installation(task, installation, started)
        except GitHubError as error:  # One installation's trouble must not stop the others.
            present |= {one.id for one in known if one.installation_id == installation["id"]}
            if isinstance(error, RateLimited):
                pause = pause_installation(task.store.repositories, installation["id"], error)
                delay = min(pause.total_seconds(), _MAX_WAIT_SECONDS)
                error = RateLimited(str(error), error.status, delay)
            errors.append(error)
    for repository in known:
        if repository.id not in present:
            task.store.repositories.remove(repository.id)
            log.info("repository removed", extra={"repository_id": repository.id})
    if errors:
        raise errors[0]


def _sync_installation(task: Task, installation: dict[str, Any], started: datetime) -> set[int]:
    repositories = task.store.repositories
    if pause := repositories.pause_left(installation["id"]):
        raise RateLimited(
            "the installation's rate limit has not ended", delay=pause.total_seconds()
        )
    with task.app.client(installation["id"]) as client:
        listed = list(client.pages("/installation/repositories", key="repositories"))
    repositories.put(
        *(RepositoryPayload.model_validate(one).installed_by(installation["id"]) for one in listed)
    )
    synced_to = repositories.synced_to()
    pushed = [one for one in listed if _is_pushed(one, synced_to.get(one["id"]))]
    task.store.queue.add(*(JobKey(Kind.SCAN, one["id"]) for one in pushed))
    repositories.mark_synced(installation["id"], started - OVERLAP)
    first_look = max(_time(installation["created_at"]), started - _FIRST_LOOK)
    repositories.start_catching_up(installation["id"], first_look)
    task.store.queue.add(*(JobKey(Kind.CATCH_UP, one["id"]) for one in listed))
    return {one["id"] for one in listed}


def _is_pushed(repository: dict[str, Any], since: datetime | None) -> bool:
    """Whether it is new to us, or any branch of it has moved since the last round."""
    pushed_at = repository.get("pushed_at")
    return since is None or (pushed_at is not None and _time(pushed_at) >= since)


def catch_up_repository(task: Task) -> None:
    """Queues a look at each pull request that changed, and wherever a command was given."""
    repository, started = task.repository(), task.store.database.now()
    since = task.store.repositories.caught_up_to(repository.id) or started
    path = f"/repos/{repository.full_name}"
    with task.app.client(repository.installation_id) as client:
        pulls = client.pages(f"{path}/pulls", state="all", sort="updated", direction="desc")
        changed = takewhile(lambda pull: _time(pull["updated_at"]) >= since, pulls)
        subjects = [(Kind.PULL, pull["number"]) for pull in changed]
        subjects += _commanded(client, path, since)
    task.store.queue.add(*(JobKey(kind, repository.id, number) for kind, number in subjects))
    task.store.repositories.mark_caught_up(repository.id, max(since, started - OVERLAP))


def _commanded(client: Client, path: str, since: datetime) -> Iterator[tuple[Kind, int]]:
    try:
        for comment in client.pages(f"{path}/issues/comments", since=f"{since:%Y-%m-%dT%H:%M:%SZ}"):
            if Comment.model_validate(comment).may_be_command():
                *_, section, number = comment["html_url"].partition("#")[0].split("/")
                yield Kind.PULL if section == "pull" else Kind.ISSUE, int(number)
    except Gone:
        return  # Issues are off. A comment on a pull request also counts as a change of it.


def _recover_reruns(task: Task, client: Client) -> None:
    """A press of a check's re-run button leaves no trace but its delivery."""
    since = min(task.store.repositories.synced_to().values(), default=None)
    if since is None:
        return
    try:
        log_entries = client.pages("/app/hook/deliveries")
        for entry in takewhile(lambda entry: _time(entry["delivered_at"]) >= since, log_entries):
            guid, event = entry["guid"], entry["event"]
            is_rerun = event in RERUN_EVENTS and entry["action"] == "rerequested"
            if is_rerun and not task.store.deliveries.has(guid):
                payload = client.get(f"/app/hook/deliveries/{entry['id']}")["request"]["payload"]
                if payload:
                    delivery = read_delivery(guid, event, json.dumps(payload), task.store.pulls)
                    task.store.deliveries.record([delivery], SYNC_INSTALLATIONS)
    except (Gone, Refused):
        return  # The App has no webhook, and so no log.


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text)
