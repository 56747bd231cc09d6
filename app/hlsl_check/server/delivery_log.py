"""Reads GitHub's log of the App's deliveries, for what nothing else records.

A press of a check's re-run button, or of a thread's resolve button, shows in no list of pull
requests. And only the log can tell a webhook that we refused from a stranger's request.
"""

import json
import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import chain, islice, takewhile
from typing import Any

from pydantic import ValidationError

from hlsl_check.github.client import Client
from hlsl_check.github.errors import GitHubError, RateLimited
from hlsl_check.server.catch_up import OVERLAP
from hlsl_check.server.events import RERUN_EVENTS, SYNC_INSTALLATIONS, THREAD_EVENT, read_delivery
from hlsl_check.server.tasks import Task
from hlsl_check.store import Store

log = logging.getLogger(__name__)

MAX_ENTRIES = 5000
# What GitHub may answer for an App that has no webhook.
_NO_LOG = (400, 404, 422)


def read_delivery_log(task: Task) -> None:
    """It moves on only after a read with no failure, so the next one finds what this one missed."""
    state, started = task.store.app_state, task.store.database.now()
    since = state.log_read_to()
    with task.app.own_client() as client:
        entries = client.pages("/app/hook/deliveries")
        latest = _first(entries)
        state.note_webhook_status(latest["status_code"] if latest else None, started)
        if latest is None:
            return
        unread = takewhile(
            lambda entry: not since or datetime.fromisoformat(entry["delivered_at"]) >= since,
            chain([latest], entries),
        )
        _recover_presses(task.store, client, islice(unread, MAX_ENTRIES))
        if next(unread, None):
            log.warning("left the oldest deliveries unread", extra={"read": MAX_ENTRIES})
    state.mark_log_read(started - OVERLAP)


def _first(entries: Iterator[Any]) -> Any:
    try:
        return next(entries, None)
    except GitHubError as error:
        if error.status in _NO_LOG:
            return None
        raise


def _recover_presses(store: Store, client: Client, entries: Iterable[Any]) -> None:
    errors = []
    for entry in entries:
        is_rerun = entry["event"] in RERUN_EVENTS and entry["action"] == "rerequested"
        is_press = is_rerun or entry["event"] == THREAD_EVENT
        if is_press and not store.deliveries.has(entry["guid"]):
            try:
                _recover(store, client, entry)
            except RateLimited:
                raise
            except GitHubError as error:  # One press must not hold up the others.
                errors.append(error)
    if errors:
        raise errors[0]


def _recover(store: Store, client: Client, entry: Any) -> None:
    # If GitHub kept no payload, no later try would do better.
    with suppress(ValidationError):
        payload = client.get(f"/app/hook/deliveries/{entry['id']}")["request"]["payload"]
        delivery = read_delivery(entry["guid"], entry["event"], json.dumps(payload), store.pulls)
        store.deliveries.record([delivery], SYNC_INSTALLATIONS)
