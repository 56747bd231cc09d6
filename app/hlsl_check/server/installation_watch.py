"""Asks GitHub where the App is installed, for pages that anyone can open."""

import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from threading import Lock
from typing import Any

from hlsl_check.github.app import GitHubApp
from hlsl_check.github.errors import GitHubError
from hlsl_check.server.service import Service

log = logging.getLogger(__name__)

# Whatever visitors do, a process looks this often in a row, and then only at this pace.
_LOOKS_IN_A_ROW = 5
SECONDS_A_LOOK = 60


class Standing(StrEnum):
    """Of the App with one account."""

    ACTIVE = "active"
    NO_REPOSITORY = "no repository"
    REQUESTED = "requested"
    SUSPENDED = "suspended"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Sighting:
    """It names no account and no repository, as they may be private."""

    install_url: str
    standings: frozenset[Standing]


@dataclass(frozen=True)
class Failure:
    """Without GitHub's words, which may name an account."""

    # None if GitHub did not answer.
    status: int | None = None


@dataclass(frozen=True)
class Look:
    answer: Sighting | Failure
    # Set if the answer is that of an earlier look.
    seconds_to_next: float | None = None


class InstallationWatch:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._latest: Sighting | Failure = Failure()
        self._lock = Lock()
        self._allowance = float(_LOOKS_IN_A_ROW)
        self._counted_at = time.monotonic()

    def look(self, app: GitHubApp) -> Look:
        if wait := self._take_turn():
            return Look(self._latest, wait)
        answer: Sighting | Failure
        try:
            answer = self._ask(app)
        except GitHubError as error:
            log.warning("could not ask GitHub for installations", extra={"error": str(error)})
            answer = Failure(error.status)
        self._latest = answer
        return Look(answer)

    def _take_turn(self) -> float:
        """Gives the seconds until a look is allowed, or 0 and counts one."""
        with self._lock:
            now = time.monotonic()
            earned = (now - self._counted_at) / SECONDS_A_LOOK
            self._allowance, self._counted_at = min(self._allowance + earned, _LOOKS_IN_A_ROW), now
            if self._allowance < 1:
                return (1 - self._allowance) * SECONDS_A_LOOK
            self._allowance -= 1
            return 0

    def _ask(self, app: GitHubApp) -> Sighting:
        """Also has the store brought up to date, as there may be no webhook to do so."""
        with app.own_client() as client:
            about = client.get("/app")
            # Before the installations, or one that is approved in between would be in neither.
            is_requested = any(client.pages("/app/installation-requests"))
            installations = list(client.pages("/app/installations"))
        standings = {Standing.REQUESTED} if is_requested else set()
        stored = self._service.store.repositories.installed(include_private=True)
        granted: set[int] = set()
        for installation in installations:
            if installation.get("suspended_at"):
                standings.add(Standing.SUSPENDED)
            elif (ids := self._repository_ids(app, installation["id"])) is None:
                standings.add(Standing.UNREADABLE)
                granted |= {one.id for one in stored if one.installation_id == installation["id"]}
            else:
                standings.add(Standing.ACTIVE if ids else Standing.NO_REPOSITORY)
                granted |= ids
        if granted != {repository.id for repository in stored}:
            self._service.request_sync()
        return Sighting(install_url(about), frozenset(standings))

    def _repository_ids(self, app: GitHubApp, installation_id: int) -> set[int] | None:
        """None if they cannot be read now. One installation's trouble must not hide the others."""
        if self._service.store.repositories.pause_left(installation_id):
            return None
        try:
            with app.client(installation_id) as client:
                listed = client.pages("/installation/repositories", key="repositories")
                return {repository["id"] for repository in listed}
        except GitHubError as error:
            fields = {"installation_id": installation_id, "error": str(error)}
            log.warning("could not ask GitHub for repositories", extra=fields)
            return None


def install_url(about: Mapping[str, Any]) -> str:
    """`about` is the App as GitHub describes it. The page also leads to existing installations."""
    return f"{about['html_url']}/installations/new"
