"""From a webhook's payload to the jobs that it calls for.

A payload can be late, repeated or out of order, so it only says where to look again.
"""

from typing import Annotated

from pydantic import BaseModel, Field

from hlsl_check.change.relevance import is_relevant_path
from hlsl_check.config import CONFIG_PATH
from hlsl_check.github.merge_queue import queued_number
from hlsl_check.server.commands import mentions_command
from hlsl_check.server.tasks import Kind
from hlsl_check.store.deliveries import Delivery
from hlsl_check.store.pulls import Pulls
from hlsl_check.store.queue import JobKey, JobRequest
from hlsl_check.store.repositories import Repository

SYNC_INSTALLATIONS = JobKey(Kind.INSTALLATIONS)

_PULL_ACTIONS = {
    "opened",
    "reopened",
    "synchronize",
    "ready_for_review",
    "converted_to_draft",
    "edited",
    "closed",
    # What could not be said while it was locked.
    "unlocked",
}
# A push lists this many commits at most.
_MAX_LISTED_COMMITS = 2048

Id = Annotated[int, Field(gt=0, lt=2**63)]


class RepositoryPayload(BaseModel):
    id: Id
    full_name: str
    private: bool
    default_branch: str

    def installed_by(self, installation_id: int) -> Repository:
        return Repository(
            self.id, self.full_name, installation_id, self.private, self.default_branch
        )


class _Installation(BaseModel):
    id: Id


class _Numbered(BaseModel):
    number: Id


class _Head(BaseModel):
    sha: str


class _Pull(_Numbered):
    head: _Head


class _Issue(_Numbered):
    pull_request: dict[str, object] | None = None


class _User(BaseModel):
    type: str = "User"


class Comment(BaseModel):
    body: str | None = None
    user: _User | None = None

    @property
    def is_from_bot(self) -> bool:
        return self.user is not None and self.user.type == "Bot"

    def may_be_command(self) -> bool:
        return not self.is_from_bot and mentions_command(self.body or "")


class _Thread(BaseModel):
    comments: list[Comment]


class _Check(BaseModel):
    head_sha: str
    external_id: str | None = None
    head_branch: str | None = None


class _MergeGroup(BaseModel):
    head_ref: str


class _Commit(BaseModel):
    added: list[str] = []
    modified: list[str] = []
    removed: list[str] = []


class _RepositoryEvent(BaseModel):
    action: str = ""
    repository: RepositoryPayload
    installation: _Installation

    def requests(self, pulls: Pulls) -> list[JobRequest]:
        """Renamed, transferred, deleted, made private or public."""
        return [JobRequest(SYNC_INSTALLATIONS)]

    def key(self, kind: Kind, number: int = 0) -> JobKey:
        return JobKey(kind, self.repository.id, number)

    def reruns(self, check: _Check, pulls: Pulls) -> list[JobRequest]:
        if self.action != "rerequested":
            return []
        # GitHub leaves a check's `pull_requests` empty when the head is in a fork.
        heads = pulls.open_heads(self.repository.id)
        numbers = {number for number, head in heads.items() if head == check.head_sha}
        if queued := queued_number(check.head_branch or ""):
            numbers.add(queued)
        if check.external_id and check.external_id.isdecimal() and len(check.external_id) < 19:
            numbers = {int(check.external_id)}
        return [JobRequest(self.key(Kind.PULL, number)) for number in numbers]


class _PullRequestEvent(_RepositoryEvent):
    pull_request: _Pull

    def requests(self, pulls: Pulls) -> list[JobRequest]:
        if self.action not in _PULL_ACTIONS:
            return []
        pull = self.pull_request
        return [JobRequest(self.key(Kind.PULL, pull.number), pull.head.sha)]


class _ThreadEvent(_RepositoryEvent):
    """A thread was resolved, or no longer is."""

    pull_request: _Numbered
    thread: _Thread

    def requests(self, pulls: Pulls) -> list[JobRequest]:
        if not any(comment.is_from_bot for comment in self.thread.comments):
            return []
        return [JobRequest(self.key(Kind.PULL, self.pull_request.number))]


class _MergeGroupEvent(_RepositoryEvent):
    merge_group: _MergeGroup

    def requests(self, pulls: Pulls) -> list[JobRequest]:
        number = queued_number(self.merge_group.head_ref)
        is_due = self.action == "checks_requested"
        return [JobRequest(self.key(Kind.PULL, number))] if is_due and number else []


class _CommentEvent(_RepositoryEvent):
    issue: _Issue
    comment: Comment

    def requests(self, pulls: Pulls) -> list[JobRequest]:
        if self.action == "deleted" or not self.comment.may_be_command():
            return []
        kind = Kind.ISSUE if self.issue.pull_request is None else Kind.PULL
        return [JobRequest(self.key(kind, self.issue.number))]


class _CheckRunEvent(_RepositoryEvent):
    check_run: _Check

    def requests(self, pulls: Pulls) -> list[JobRequest]:
        return self.reruns(self.check_run, pulls)


class _CheckSuiteEvent(_RepositoryEvent):
    check_suite: _Check

    def requests(self, pulls: Pulls) -> list[JobRequest]:
        return self.reruns(self.check_suite, pulls)


class _PushEvent(_RepositoryEvent):
    ref: str
    forced: bool = False
    commits: list[_Commit] = []

    def requests(self, pulls: Pulls) -> list[JobRequest]:
        if self.ref != f"refs/heads/{self.repository.default_branch}":
            return []
        paths = (path for c in self.commits for path in (*c.added, *c.modified, *c.removed))
        lists_every_change = not self.forced and 0 < len(self.commits) < _MAX_LISTED_COMMITS
        if lists_every_change and not any(map(_bears_on_scan, paths)):
            return []
        return [JobRequest(self.key(Kind.SCAN))]


def _bears_on_scan(path: str) -> bool:
    return path == CONFIG_PATH or is_relevant_path(path)


THREAD_EVENT = "pull_request_review_thread"
_REPOSITORY_EVENTS: dict[str, type[_RepositoryEvent]] = {
    "pull_request": _PullRequestEvent,
    THREAD_EVENT: _ThreadEvent,
    "merge_group": _MergeGroupEvent,
    "issue_comment": _CommentEvent,
    "check_run": _CheckRunEvent,
    "check_suite": _CheckSuiteEvent,
    "push": _PushEvent,
    "repository": _RepositoryEvent,
}
_INSTALLATION_EVENTS = {"installation", "installation_repositories", "installation_target"}
# Reading one of these queries the database.
RERUN_EVENTS = {"check_run", "check_suite"}


def read_delivery(guid: str, event: str, payload: bytes | str, pulls: Pulls) -> Delivery:
    """Raises ValidationError if the payload is not what GitHub sends for that event."""
    if event in _INSTALLATION_EVENTS:
        return Delivery(guid, event, requests=(JobRequest(SYNC_INSTALLATIONS),))
    if event not in _REPOSITORY_EVENTS:
        return Delivery(guid, event)
    parsed = _REPOSITORY_EVENTS[event].model_validate_json(payload)
    repository = parsed.repository.installed_by(parsed.installation.id)
    return Delivery(guid, event, repository, tuple(parsed.requests(pulls)))
