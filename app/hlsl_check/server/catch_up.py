"""Finds what no webhook told us. GitHub never sends a failed delivery again by itself.

It asks what changed instead of replaying deliveries, so it also works after GitHub has
forgotten them, and for a server that GitHub cannot reach.
"""

import logging
from datetime import datetime, timedelta
from typing import Any

from hlsl_check.github.errors import GitHubError, RateLimited
from hlsl_check.server.events import RepositoryPayload
from hlsl_check.server.failures import explain
from hlsl_check.server.missed import find_missed, find_queued
from hlsl_check.server.tasks import Kind, Task
from hlsl_check.server.waits import pause_installation, rest_after
from hlsl_check.store import KEEP_UNUSED, Store
from hlsl_check.store.app_state import Suspension
from hlsl_check.store.queue import JobKey, Reason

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
    try:
        installations = _active_installations(task)
    except GitHubError as error:
        all_known = {one.installation_id for one in known}
        task.store.repositories.mark_sync_failed(all_known, explain(error).advice)
        raise
    task.store.queue.ensure([JobKey(Kind.DELIVERIES)], Reason.ROUND)
    present: set[int] = set()
    errors: list[GitHubError] = []
    for installation in installations:
        try:
            present |= _sync_installation(task, installation, started)
        except GitHubError as error:  # One installation's trouble must not stop the others.
            present |= {one.id for one in known if one.installation_id == installation["id"]}
            task.store.repositories.mark_sync_failed([installation["id"]], explain(error).advice)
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


def _active_installations(task: Task) -> list[dict[str, Any]]:
    """Stores which of the others are suspended."""
    with task.app.own_client() as client:
        installations = list(client.pages("/app/installations"))
    suspended = [one for one in installations if one.get("suspended_at")]
    task.store.app_state.replace_suspensions([_suspension(one) for one in suspended])
    return [one for one in installations if one not in suspended]


def _suspension(installation: dict[str, Any]) -> Suspension:
    account = installation["account"] or {}
    name = account.get("login") or account.get("slug", "")
    return Suspension(installation["id"], name, _time(installation["suspended_at"]))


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
    knowledge = repositories.knowledge()
    moved = [
        one
        for one in listed
        if _is_pushed(one, synced_to.get(one["id"]))
        or one["default_branch"] != knowledge[one["id"]].scanned_branch
    ]
    task.store.queue.ensure((JobKey(Kind.SCAN, one["id"]) for one in moved), Reason.ROUND)
    queues = (JobKey(Kind.MERGE_QUEUE, one["id"]) for one in moved if knowledge[one["id"]].is_llvm)
    task.store.queue.ensure(queues, Reason.ROUND)
    installed_at = _time(installation["created_at"])
    # A repository that the installation's last round did not list has been added since.
    last_rounds = [synced_to[one["id"]] for one in listed if one["id"] in synced_to]
    first_look = max(installed_at, started - _FIRST_LOOK, *last_rounds)
    repositories.start_catching_up(installation["id"], installed_at, first_look)
    repositories.mark_synced(installation["id"], started - OVERLAP)
    task.store.queue.ensure((JobKey(Kind.CATCH_UP, one["id"]) for one in listed), Reason.ROUND)
    task.store.queue.revive(installation["id"])
    return {one["id"] for one in listed}


def _is_pushed(repository: dict[str, Any], since: datetime | None) -> bool:
    """Whether it is new to us, or any branch of it has moved since the last round."""
    pushed_at = repository.get("pushed_at")
    return since is None or (pushed_at is not None and _time(pushed_at) >= since)


def catch_up_repository(task: Task) -> None:
    """Queues a look at each pull request that changed, and wherever a command was given."""
    repository, started = task.repository(), task.store.database.now()
    since = task.store.repositories.caught_up_to(repository.id) or started
    with task.app.client(repository.installation_id) as client:
        task.store.queue.add_missed(find_missed(client, task.store, repository, since))
    task.store.repositories.mark_caught_up(repository.id, max(since, started - OVERLAP))
    _retry_failed_looks(task.store, repository.id)


def catch_up_merge_queue(task: Task) -> None:
    """Joining a merge queue makes a branch, and changes nothing in the list of pull requests."""
    repository = task.repository()
    with task.app.client(repository.installation_id) as client:
        task.store.queue.add_missed(find_queued(client, task.store, repository))


def _retry_failed_looks(store: Store, repository_id: int) -> None:
    """The cause may lie outside the pull request, and so may pass with no sign on it."""
    now = store.database.now()
    for look in store.pulls.failed_looks(repository_id):
        is_rested = look.last_tried_at + rest_after(look.last_tried_at - look.since) <= now
        if is_rested and now - look.since < KEEP_UNUSED:
            reason = Reason.SURVEY if look.is_of_survey else Reason.RETRY
            store.queue.ensure([JobKey(Kind.PULL, repository_id, look.number)], reason)


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text)
