"""Reads all that a job must know of an issue or a pull request, as a rule in one request."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import Any

from hlsl_check.config import CONFIG_PATH
from hlsl_check.encoding import decode_saved
from hlsl_check.github.app import GitHubApp
from hlsl_check.github.client import Client
from hlsl_check.github.diff import Anchor, PullRange, Side
from hlsl_check.github.errors import Gone, RetryLater
from hlsl_check.github.issues import Lineage
from hlsl_check.github.marker import Kind, Marker, split_marker
from hlsl_check.github.merge_queue import QUEUE_BRANCHES, queued_number
from hlsl_check.github.model import CheckRun, Comment, Conversation, MergeGroup, PullRequest, Thread
from hlsl_check.github.objects import RemoteObjects, query_repository

CHECK_NAME = "hlsl-check"

_NAME = "nameWithOwner isFork"
_REPOSITORY = f"""
    databaseId url isArchived {_NAME} parent {{ {_NAME} parent {{ {_NAME} parent {{ {_NAME} }} }} }}
"""
_CONFIG = f"""
    ... on Commit {{ file(path: "{CONFIG_PATH}") {{ object {{ ... on Blob {{ oid text }} }} }} }}
"""
_BRANCH = f"{{ target {{ oid {_CONFIG} }} }}"
_DEFAULT_BRANCH = f"defaultBranchRef {_BRANCH}"
_QUEUE_REFS = f"refs/heads/{QUEUE_BRANCHES}"
_LATEST_RUN = f'{{checkName: "{CHECK_NAME}", checkType: LATEST}}'
_AUTHOR = "author { __typename login }"
_CONVERSATION = f"title body url state locked {_AUTHOR}"
_LISTS = {
    "comments": f"fullDatabaseId body createdAt {_AUTHOR}",
    "reviews": f"fullDatabaseId state body {_AUTHOR}",
    "reviewThreads": f"""path diffSide line startLine isOutdated isResolved resolvedBy {{ login }}
        comments(first: 1) {{ nodes {{ fullDatabaseId state body {_AUTHOR} }} }}""",
}


class Reader:
    """`name` is the repository's as last known."""

    def __init__(self, app: GitHubApp, client: Client, repository_id: int, name: str) -> None:
        self._app = app
        self._is_own_slug = cache(app.has_slug)
        self._client = client
        self._repository_id = repository_id
        self._name = name

    def issue(self, number: int) -> Conversation:
        subject = f"issue(number: {number})"
        fields = f"{_CONVERSATION} {_page('comments')}"
        repository, issue = self._query(subject, fields, _DEFAULT_BRANCH)
        branch = repository["defaultBranchRef"]
        return Conversation(**self._common(repository, number, subject, issue, branch))

    def pull_request(self, number: int) -> PullRequest:
        subject = f"pullRequest(number: {number})"
        fields = f"""
            {_CONVERSATION} isDraft changedFiles headRefOid baseRefOid
            baseRefName baseRef {_BRANCH}
            {" ".join(map(_page, _LISTS))}
            commits(last: 1) {{ totalCount nodes {{ commit {{ {self._checked_commit} }} }} }}"""
        queued = f"""refs(refPrefix: "{_QUEUE_REFS}", query: "pr-{number}-", first: 5) {{
            nodes {{ name target {{ ... on Commit {{ {self._checked_commit} }} }} }}
        }}"""
        repository, pull = self._query(subject, fields, f"{_DEFAULT_BRANCH} {queued}")
        common = self._common(repository, number, subject, pull, pull["baseRef"])
        head, base = pull["headRefOid"], common["branch_tip"] or pull["baseRefOid"]
        reviews = list(self._all(subject, pull, "reviews"))
        pending = [one for one in reviews if _is_pending(one) and self._is_own(one)]
        markers = [self._split(one)[0] for one in reviews if not _is_pending(one)]
        commits = [node["commit"] for node in pull["commits"]["nodes"]]
        runs = (_check_run(commit, number) for commit in commits if commit["oid"] == head)
        threads = map(self._thread, self._all(subject, pull, "reviewThreads"))
        return PullRequest(
            **common,
            range=PullRange(self._name, number, base, head, pull["changedFiles"]),
            base_branch=pull["baseRefName"],
            commit_count=pull["commits"]["totalCount"],
            is_draft=pull["isDraft"],
            threads=tuple(filter(None, threads)),
            is_reviewed=Marker(Kind.REVIEW, (head,)) in markers,
            pending_review_id=int(pending[0]["fullDatabaseId"]) if pending else None,
            check_run=next(runs, None),
            merge_groups=tuple(_merge_groups(repository, number)),
        )

    def config_at(self, commit: str) -> str:
        return self._config_text(self._query(f'object(expression: "{commit}")', _CONFIG)[1])

    @property
    def _checked_commit(self) -> str:
        return f"""oid checkSuites(last: 1, filterBy: {{appId: {self._app.id}}}) {{ nodes {{ status
            checkRuns(last: 1, filterBy: {_LATEST_RUN}) {{
                nodes {{ externalId conclusion title summary }}
        }} }} }}"""

    def require_unmoved(self, pull: PullRequest) -> None:
        _, now = self._query(f"pullRequest(number: {pull.number})", "headRefOid state")
        if (now["headRefOid"], now["state"].lower()) != (pull.head, pull.state):
            raise RetryLater("the pull request changed during its review")

    def _query(self, subject: str, fields: str, beside: str = "") -> tuple[Any, Any]:
        selections = f"{_REPOSITORY} {beside} subject: {subject} {{ {fields} }}"
        found = query_repository(self._client, self._name, selections)
        # An old name leads to the renamed repository, but only until another takes it.
        if found is None or found["databaseId"] != self._repository_id:
            found = query_repository(self._client, self._present_name(), selections)
        if found is None or found["subject"] is None:
            raise Gone(f"{self._name} has no {subject}")
        self._name = found["nameWithOwner"]
        return found, found["subject"]

    def _present_name(self) -> str:
        for repository in self._client.pages("/installation/repositories", "repositories"):
            if repository["id"] == self._repository_id:
                return str(repository["full_name"])
        raise Gone(f"the App is no longer installed on {self._name}")

    def _all(self, subject: str, node: Any, name: str) -> Iterator[Any]:
        yield from node[name]["nodes"]
        while (page := node[name]["pageInfo"])["hasNextPage"]:
            _, node = self._query(subject, _page(name, page["endCursor"]))
            yield from node[name]["nodes"]

    def _common(
        self, repository: Any, number: int, subject: str, node: Any, branch: Any
    ) -> dict[str, Any]:
        tip = _node_at(branch, "target")
        default_tip = _node_at(repository, "defaultBranchRef", "target")
        return {
            "lineage": self._lineage(repository),
            "repository_url": repository["url"],
            "number": number,
            "title": node["title"],
            "body": node["body"],
            "url": node["url"],
            "author": _within(node, "author", "login"),
            "state": node["state"].lower(),
            "is_archived": repository["isArchived"],
            "is_locked": node["locked"],
            "branch_tip": _within(tip, "oid"),
            "config_text": self._config_text(tip if _node_at(tip, "file") else default_tip),
            "comments": tuple(map(self._comment, self._all(subject, node, "comments"))),
        }

    def _lineage(self, repository: Any) -> Lineage:
        names = [repository["nameWithOwner"]]
        while repository["isFork"]:
            repository = repository.get("parent")
            if repository is None:
                # An organisation's IP allow list hides it from GraphQL. REST names it all the same.
                return Lineage.of(self._client.get(f"/repos/{self._name}"))
            names.append(repository["nameWithOwner"])
        return Lineage(tuple(names))

    def _config_text(self, commit: Any) -> str:
        blob = _node_at(commit, "file", "object")
        if not blob or blob["text"] is not None:
            return _within(blob, "text")
        # GraphQL gives no text for what it takes for binary, such as PowerShell's UTF-16.
        return decode_saved(RemoteObjects(self._client, self._name).blob(blob["oid"]))

    def _comment(self, node: Any) -> Comment:
        author, created_at = _within(node, "author", "login"), node["createdAt"]
        return Comment(
            int(node["fullDatabaseId"]),
            author,
            _is_by_bot(node),
            datetime.fromisoformat(created_at),
            *self._split(node),
        )

    def _thread(self, node: Any) -> Thread | None:
        for opening in node["comments"]["nodes"]:
            if _is_pending(opening):
                continue
            marker, text = self._split(opening)
            if marker and marker.kind is Kind.FINDINGS and marker.values:
                return Thread(
                    comment_id=int(opening["fullDatabaseId"]),
                    digest=marker.values[0],
                    finding_keys=marker.values[1:],
                    text=text,
                    path=node["path"],
                    anchor=_anchor(node),
                    is_resolved=node["isResolved"],
                    resolved_by=_within(node, "resolvedBy", "login"),
                )
        return None

    def _split(self, node: Any) -> tuple[Marker | None, str]:
        marker, text = split_marker(node["body"])
        return (marker, text) if marker and self._is_own(node) else (None, node["body"])

    def _is_own(self, node: Any) -> bool:
        return _is_by_bot(node) and self._is_own_slug(node["author"]["login"])


def _anchor(thread: Any) -> Anchor | None:
    last = thread["line"]
    if thread["isOutdated"] or last is None:
        return None
    first = thread["startLine"] or last
    return Anchor(thread["path"], Side(thread["diffSide"]), range(first, last + 1))


def _page(name: str, cursor: str | None = None) -> str:
    after = f', after: "{cursor}"' if cursor else ""
    return f"""{name}(first: 100{after}) {{
        nodes {{ {_LISTS[name]} }} pageInfo {{ hasNextPage endCursor }}
    }}"""


def _node_at(node: Any, *keys: str) -> Any:
    """None if a step on the way is null."""
    for key in keys:
        node = (node or {}).get(key)
    return node


def _within(node: Any, *keys: str) -> str:
    return _node_at(node, *keys) or ""


def _is_by_bot(node: Any) -> bool:
    return _within(node, "author", "__typename") == "Bot"


def _is_pending(node: Any) -> bool:
    return bool(node["state"] == "PENDING")


def _merge_groups(repository: Any, number: int) -> Iterator[MergeGroup]:
    for branch in _node_at(repository, "refs", "nodes") or ():
        if queued_number(QUEUE_BRANCHES + branch["name"]) == number:
            yield MergeGroup(branch["target"]["oid"], _check_run(branch["target"], number))


def _check_run(commit: Any, number: int) -> CheckRun | None:
    runs = (
        run
        for suite in commit["checkSuites"]["nodes"]
        # The re-run button sets the suite back to queued, and leaves its runs as they were.
        if suite["status"] == "COMPLETED"
        for run in suite["checkRuns"]["nodes"]
        if run["externalId"] == str(number)
    )
    for run in runs:
        conclusion = _within(run, "conclusion").lower()
        return CheckRun(conclusion, _within(run, "title"), _within(run, "summary"))
    return None
