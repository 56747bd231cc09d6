"""Checks of an installation. Each failure says how to mend it."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from typing import Any

from hlsl_check.errors import InputError
from hlsl_check.github.app import EVENTS, PERMISSIONS, GitHubApp
from hlsl_check.github.client import Client
from hlsl_check.github.errors import GitHubError, Gone, Refused
from hlsl_check.github.issues import read_issue
from hlsl_check.server.credentials import Credentials, load_credentials
from hlsl_check.server.installation_watch import install_url
from hlsl_check.server.manifest import apps_url
from hlsl_check.server.settings import PREFIX, Settings
from hlsl_check.store import Store
from hlsl_check.store.health import read_failures

UPSTREAM = "llvm/llvm-project"
# The issue that holds firstbitlow's checklist.
UPSTREAM_ISSUE = 99116
_LEVELS = (None, "read", "write", "admin")
_RETRY = f"Check the network and {PREFIX}GITHUB_API_URL, and try again."


class Grade(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "FAILED"


@dataclass(frozen=True)
class Diagnosis:
    grade: Grade
    topic: str
    finding: str
    remedy: str = ""


def diagnose(settings: Settings) -> Iterator[Diagnosis]:
    yield from _database(settings)
    try:
        credentials = load_credentials(settings)
    except InputError as error:
        remedy = (
            "Run as the user that runs `serve`, with its variables. "
            "The App's settings page on GitHub shows its id and generates a key."
        )
        yield Diagnosis(Grade.FAILED, "credentials", str(error), remedy)
        return
    if credentials is None:
        remedy = "Run `hlsl-check serve` and open the link that it prints."
        yield Diagnosis(Grade.FAILED, "credentials", "there are none", remedy)
        return
    try:
        yield from _github(settings, credentials)
    except GitHubError as error:
        yield Diagnosis(Grade.FAILED, "GitHub", str(error), _RETRY)


def _database(settings: Settings) -> Iterator[Diagnosis]:
    try:
        store = Store.open(settings.database_url)
    except InputError as error:
        remedy = f"Check {PREFIX}DATABASE_URL, and that the database is running and writable."
        yield Diagnosis(Grade.FAILED, "database", str(error), remedy)
        return
    with closing(store):
        engine = store.database.engine
        found = f"{engine.url.database} ({engine.name}) has the present schema"
        yield Diagnosis(Grade.OK, "database", found)
        for job in islice(read_failures(store.database, include_private=True), 5):
            subject = f"{job.repository}#{job.number}" if job.number else job.repository
            remedy = "Comment /hlsl-check there to try again." if job.number else ""
            found = f"{job.kind} {subject}".strip() + f": {job.error}"
            yield Diagnosis(Grade.WARNING, "jobs", found, remedy)


def _github(settings: Settings, credentials: Credentials) -> Iterator[Diagnosis]:
    app = GitHubApp(credentials.app_id, credentials.private_key, settings.api_url)
    with app.own_client() as client:
        try:
            about = client.get("/app")
        except (Refused, Gone) as error:
            remedy = (
                "Check that the key belongs to that App, that this machine's clock is right, "
                f"and that {settings.api_url} is GitHub's API."
            )
            found = f"GitHub does not accept App {credentials.app_id} with this key: {error}"
            yield Diagnosis(Grade.FAILED, "credentials", found, remedy)
            return
        yield Diagnosis(Grade.OK, "credentials", f"App {about['slug']} ({credentials.app_id})")
        page = _settings_page(settings.api_url, about)
        yield _permissions(about["permissions"], f"{page}/permissions")
        yield _events(about["events"], f"{page}/permissions")
        yield _webhook(client, credentials, page)
        installations = list(client.pages("/app/installations"))
    if not installations:
        remedy = f"Install it at {install_url(about)}"
        yield Diagnosis(Grade.FAILED, "installation", "the App is installed nowhere", remedy)
    yield from map(_installation, installations)
    active = next((one for one in installations if not one.get("suspended_at")), None)
    with app.client(active["id"]) if active else Client(settings.api_url) as client:
        yield _upstream(client)


def _settings_page(api_url: str, about: Mapping[str, Any]) -> str:
    owner = about["owner"]
    organisation = owner["login"] if owner.get("type") == "Organization" else ""
    return f"{apps_url(api_url, organisation)}/{about['slug']}"


def _exceeding(permissions: Mapping[str, str], limits: Mapping[str, str]) -> str:
    """Those permissions that go beyond the limits, in words."""
    return ", ".join(
        f"{name}: {level}"
        for name, level in permissions.items()
        if _LEVELS.index(level) > _LEVELS.index(limits.get(name))
    )


def _permissions(granted: Mapping[str, str], page: str) -> Diagnosis:
    if lacking := _exceeding(PERMISSIONS, granted):
        return Diagnosis(Grade.FAILED, "permissions", f"lacks {lacking}", f"Grant it at {page}")
    if spare := _exceeding(granted, PERMISSIONS):
        return Diagnosis(Grade.WARNING, "permissions", f"needs no {spare}", f"Drop it at {page}")
    return Diagnosis(Grade.OK, "permissions", "all that it needs, and no more")


def _lacking_events(subscribed: list[str]) -> str:
    # Write access to checks brings their events with it.
    needed = [event for event in EVENTS if not event.startswith("check_")]
    return ", ".join(event for event in needed if event not in subscribed)


def _events(subscribed: list[str], page: str) -> Diagnosis:
    if lacking := _lacking_events(subscribed):
        return Diagnosis(Grade.FAILED, "events", f"lacks {lacking}", f"Subscribe at {page}")
    return Diagnosis(Grade.OK, "events", "all that it needs")


def _webhook(client: Client, credentials: Credentials, page: str) -> Diagnosis:
    try:
        url = client.get("/app/hook/config").get("url")
        latest = next(client.pages("/app/hook/deliveries"), None) if url else None
    except Gone:
        url = latest = None
    set_secret = f"Set one secret both at {page} and in {PREFIX}WEBHOOK_SECRET."
    if latest is None:
        found = f"nothing was sent to {url} in three days" if url else "it is off"
        remedy = f"Without it, reviews wait for the next catch-up. Switch it on at {page}"
        return Diagnosis(Grade.WARNING, "webhook", found, remedy)
    if not credentials.webhook_secret:
        return Diagnosis(Grade.FAILED, "webhook", "this server has no secret", set_secret)
    found = f"the latest delivery to {url}: {latest['status']} ({latest['status_code']})"
    if 200 <= latest["status_code"] < 300:
        return Diagnosis(Grade.OK, "webhook", found)
    reach = f"Make that address reach this server's /webhook, or change it at {page}"
    remedy = set_secret if latest["status_code"] == 401 else reach
    return Diagnosis(Grade.FAILED, "webhook", found, remedy)


def _installation(installation: Mapping[str, Any]) -> Diagnosis:
    account = installation["account"].get("login") or installation["account"].get("slug")
    page = installation["html_url"]
    if installation.get("suspended_at"):
        found = f"{account} has suspended the App"
        return Diagnosis(Grade.FAILED, "installation", found, f"Unsuspend it at {page}")
    permissions = _exceeding(PERMISSIONS, installation["permissions"])
    if lacking := ", ".join(filter(None, [permissions, _lacking_events(installation["events"])])):
        found = f"{account} has not accepted {lacking}"
        return Diagnosis(Grade.FAILED, "installation", found, f"Accept it at {page}")
    return Diagnosis(Grade.OK, "installation", f"on {account}")


def _upstream(client: Client) -> Diagnosis:
    name = f"{UPSTREAM}#{UPSTREAM_ISSUE}"
    try:
        if read_issue(client, UPSTREAM, UPSTREAM_ISSUE):
            return Diagnosis(Grade.OK, "upstream issue", f"read {name}")
        found = f"cannot read {name}"
    except GitHubError as error:
        found = f"cannot read {name}: {error}"
    remedy = (
        "Reviews use the bundled checklists until this machine can read it, with the App's token "
        "or without one. Check for a proxy, an IP allow list or a spent rate limit."
    )
    return Diagnosis(Grade.FAILED, "upstream issue", found, remedy)
