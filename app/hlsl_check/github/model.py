"""An issue or a pull request, as it stood when it was read."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from hlsl_check.github.diff import Anchor, PullRange
from hlsl_check.github.issues import Lineage
from hlsl_check.github.marker import CLOSED, Kind, Marker
from hlsl_check.report.inline import Link, links_below


@dataclass(frozen=True)
class Comment:
    id: int
    # Empty for a deleted account.
    author: str
    is_by_bot: bool
    created_at: datetime
    # Only on the App's own comments, as anyone can type one.
    marker: Marker | None
    # Without the marker.
    text: str


@dataclass(frozen=True)
class Thread:
    """One of the App's comments on lines of the diff."""

    comment_id: int
    digest: str
    finding_keys: tuple[str, ...]
    text: str
    path: str
    # In the diff as it is now. None once the comment is outdated.
    anchor: Anchor | None
    is_resolved: bool
    # Empty unless a person who still has an account has resolved it.
    resolved_by: str

    @property
    def is_closed(self) -> bool:
        return self.digest == CLOSED


@dataclass(frozen=True)
class CheckRun:
    conclusion: str
    title: str
    summary: str


@dataclass(frozen=True)
class MergeGroup:
    """The commit that a merge queue tests for a pull request."""

    head: str
    check_run: CheckRun | None


@dataclass(frozen=True)
class Conversation:
    lineage: Lineage
    repository_url: str
    number: int
    title: str
    body: str
    url: str
    author: str
    # `open`, `closed` or `merged`.
    state: str
    is_archived: bool
    is_locked: bool
    # Of the base branch, or for an issue, of the default branch.
    branch_tip: str
    # From that branch, or from the default branch if it has none.
    config_text: str
    comments: tuple[Comment, ...]

    @property
    def repository(self) -> str:
        return self.lineage.names[0]

    def own_comment(self, marker: Marker) -> Comment | None:
        return next((comment for comment in self.comments if comment.marker == marker), None)


@dataclass(frozen=True)
class PullRequest(Conversation):
    range: PullRange
    commit_count: int
    base_branch: str
    is_draft: bool
    threads: tuple[Thread, ...]
    # Whether the App has posted a review of the head.
    is_reviewed: bool
    # A review of the App's that a failed request has left unsubmitted. It bars every other.
    pending_review_id: int | None
    # The App's on the head, unless someone has asked for it to be run again.
    check_run: CheckRun | None
    merge_groups: tuple[MergeGroup, ...]

    @property
    def link(self) -> Link:
        return links_below(f"{self.repository_url}/blob/{self.head}")

    @property
    def head(self) -> str:
        return self.range.head

    @property
    def progress(self) -> Comment | None:
        return self.own_comment(Marker(Kind.PROGRESS))

    @property
    def fingerprint(self) -> str:
        return pull_fingerprint(
            title=self.title,
            body=self.body,
            state=self.state,
            base_branch=self.base_branch,
            head=self.head,
            is_draft=self.is_draft,
            is_locked=self.is_locked,
        )


def pull_fingerprint(
    *,
    title: str,
    body: str,
    state: str,
    base_branch: str,
    head: str,
    is_draft: bool,
    is_locked: bool,
) -> str:
    """Differs when a pull request needs another look, for a reason other than a command.

    Its time of update cannot tell that: every comment moves it, the App's own too.
    """
    facts = (title, body, state, base_branch, head, is_draft, is_locked)
    return hashlib.sha256(ascii(facts).encode()).hexdigest()
