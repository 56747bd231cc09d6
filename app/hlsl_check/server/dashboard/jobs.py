"""The jobs that keep the dashboard fresh."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from importlib.metadata import version
from itertools import islice
from typing import Any
from urllib.parse import quote

from hlsl_check.checklist.issue import parse_issue
from hlsl_check.config import CONFIG_PATH
from hlsl_check.dashboard.snapshot import take_snapshot
from hlsl_check.encoding import decode_saved
from hlsl_check.errors import InputError
from hlsl_check.github.client import PAGE_SIZE, Client
from hlsl_check.github.errors import GitHubError, Gone, RateLimited, Refused
from hlsl_check.github.issues import LLVM
from hlsl_check.github.tree import GitHubTree
from hlsl_check.history.snapshot import Commit, Snapshot
from hlsl_check.server.tasks import Kind, Task
from hlsl_check.source.checkout import SIGNS_OF_LLVM
from hlsl_check.store import Store
from hlsl_check.store.issue_links import IssueLink, IssueLinks
from hlsl_check.store.queue import JobKey, Reason
from hlsl_check.store.repositories import Repository

RELEASE = version("hlsl-check")
# Only people with triage rights can set it, so a stranger's issue never becomes a link.
ISSUE_LABEL = "HLSL"

_log = logging.getLogger(__name__)


def scan_repository(task: Task) -> None:
    """Takes a snapshot of the default branch as it is now. Unchanged files come from the cache."""
    repository, store = task.repository(), task.store
    with task.app.client(repository.installation_id) as client:
        _scan_tip(store, client, repository)
    known = store.repositories.knowledge()[repository.id]
    if known.is_llvm and known.survey is None:
        store.queue.ensure([JobKey(Kind.SURVEY, repository.id)], Reason.SURVEY)


def _scan_tip(store: Store, client: Client, repository: Repository) -> None:
    branch, latest = repository.default_branch, store.scans.latest(repository.id)
    known = store.repositories.knowledge()[repository.id]
    try:
        tip = client.get(f"/repos/{repository.full_name}/branches/{quote(branch)}")["commit"]
    except Gone as error:
        if latest or "Branch not found" not in str(error):
            raise
        store.scans.save_empty(repository.id)
        return
    is_same_branch = known.is_llvm and known.scanned_branch == branch
    if is_same_branch and latest and (latest.commit, latest.release) == (tip["sha"], RELEASE):
        return
    tree = GitHubTree(client, repository.full_name, tip["sha"], store.objects)
    if not tree.has_any(SIGNS_OF_LLVM):
        store.scans.save_not_llvm(repository.id, branch)
        return
    if latest and latest.release != RELEASE and latest.commit != tip["sha"]:
        _rescan_latest(store, client, repository, known.scanned_branch)
    snapshot = _snapshot(tree, _commit(tip, store.database.now()))
    store.scans.save(repository.id, snapshot, RELEASE, branch)
    if latest is None:
        store.queue.add(JobKey(Kind.DASHBOARD))


def _rescan_latest(
    store: Store, client: Client, repository: Repository, branch: str | None
) -> None:
    """Lets the history tell what this release changes from what the newer commits do."""
    snapshot = store.scans.snapshot(repository.id)
    try:
        if snapshot and snapshot.commit:
            tree = GitHubTree(client, repository.full_name, snapshot.commit.sha, store.objects)
            store.scans.save(repository.id, _snapshot(tree, snapshot.commit), RELEASE, branch)
    except RateLimited:
        raise
    except (GitHubError, InputError) as error:
        # A force-push may have taken it away. The scan of the tip then counts as the rescan.
        _log.warning("could not scan the last commit again: %s", error)


def _snapshot(tree: GitHubTree, commit: Commit) -> Snapshot:
    config = tree.contents([CONFIG_PATH]).get(CONFIG_PATH, b"")
    return take_snapshot(tree, commit, decode_saved(config))


def _commit(tip: Mapping[str, Any], now: datetime) -> Commit:
    date = (tip["commit"]["committer"] or {}).get("date")
    # A committer's clock can say anything, and the chart runs up to its last point.
    at = min(datetime.fromisoformat(date), now) if date else now
    return Commit(tip["sha"], at, tip["commit"]["message"].partition("\n")[0])


def refresh_dashboard(task: Task) -> None:
    """Has what another release scanned scanned again, and reads upstream's changed issues."""
    store = task.store
    repositories = store.repositories.installed(include_private=True)
    knowledge = store.repositories.knowledge()
    for repository in repositories:
        known, scan = knowledge[repository.id], store.scans.latest(repository.id)
        if scan and (scan.release != RELEASE or known.is_llvm is None):
            store.queue.ensure([JobKey(Kind.SCAN, repository.id)], Reason.ROUND)
    if not repositories or store.repositories.pause_left(repositories[0].installation_id):
        return
    try:
        with task.app.client(repositories[0].installation_id) as client:
            _learn_issue_links(client, store.issue_links)
    except Refused:
        # An organisation's IP allow list refuses tokens. The next round goes on where this ends.
        with Client(task.app.api_url) as anonymous, suppress(RateLimited):
            _learn_issue_links(anonymous, store.issue_links)


def _learn_issue_links(client: Client, links: IssueLinks) -> None:
    """Oldest first and a page at a time, so that nothing is read twice after a failure."""
    query = {"labels": ISSUE_LABEL, "state": "all", "sort": "updated", "direction": "asc"}
    if since := links.seen_up_to():
        query["since"] = f"{since:%Y-%m-%dT%H:%M:%SZ}"
    issues = client.pages(f"/repos/{LLVM}/issues", key=None, **query)
    with suppress(Gone):  # GitHub Enterprise Server has no upstream.
        while page := list(islice(issues, PAGE_SIZE)):
            links.save(map(_link, page))


def _link(issue: Mapping[str, Any]) -> IssueLink:
    is_dropped = issue.get("state_reason") in ("duplicate", "not_planned")
    counts = not is_dropped and "pull_request" not in issue
    checklist = parse_issue(issue.get("body") or "", issue["title"]) if counts else None
    function = checklist.function if checklist and not checklist.shape else None
    return IssueLink(issue["number"], function, datetime.fromisoformat(issue["updated_at"]))
