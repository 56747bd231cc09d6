"""Reads a pull request or an issue by its web address, for the command line. It never writes."""

import base64
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from hlsl_check.change.model import Change
from hlsl_check.change.relevance import may_concern_hlsl
from hlsl_check.checklist.issue import parse_issue
from hlsl_check.checklist.model import Checklist
from hlsl_check.config import CONFIG_PATH, Config
from hlsl_check.config_salvage import MeantConfig, config_as_meant
from hlsl_check.encoding import decode_saved
from hlsl_check.errors import InputError
from hlsl_check.github.client import DEFAULT_API_URL, Client, web_url
from hlsl_check.github.diff import Diff, PullRange, TooManyFiles, diff_of, listed_files, read_diff
from hlsl_check.github.errors import GitHubError, Gone, RateLimited, RetryLater
from hlsl_check.github.issues import Lineage, Linked, read_issue, read_linked, references_in
from hlsl_check.github.remote_trees import RemoteTrees
from hlsl_check.source.tree import Tree

# Each may cost a request for the repository and for each that it is a fork of, out of 60 an hour.
MAX_ANONYMOUS_REFERENCES = 10
RETRY_SECONDS = (1, 3)
PARTLY_LISTED = "GitHub lists only {:,} of the changed files. The others were not looked at."


class OpenedPullRequest:
    """Each part is read when it is first asked for, so what is not needed cannot fail."""

    def __init__(self, client: Client, url: str, scratch: Path) -> None:
        self._client = client
        self._url = url
        name, number = _parse(url, "pull", "a pull request")
        self._repository = client.get(f"/repos/{name}")
        self._name = self._repository["full_name"]
        self._path = f"/repos/{self._name}/pulls/{number}"
        self._pull = client.get(self._path)
        base, head = self._pull["base"]["sha"], self._pull["head"]["sha"]
        self._range = PullRange(self._name, number, base, head, self._pull["changed_files"])
        self._trees = RemoteTrees(client, _token(), self._repository, scratch)
        self._too_many_files: TooManyFiles | None = None
        self._listed = Change(
            self._read_diff().files, self._pull["title"], self._pull["body"] or ""
        )
        self.blob_url = f"{self._repository['html_url']}/blob/{head}"

    @property
    def may_concern_hlsl(self) -> bool:
        """By the files that GitHub lists; if those are not all, by the title too."""
        is_announced = bool(self._too_many_files) and "hlsl" in self._listed.title.lower()
        return is_announced or may_concern_hlsl(self._listed)

    @property
    def notes(self) -> list[str]:
        if self._too_many_files:
            return [PARTLY_LISTED.format(len(self._listed.files))]
        return self._linked.notes

    @cached_property
    def change(self) -> Change:
        """All of it, at the head that `tree` has, or else an InputError."""
        if self._too_many_files:
            raise self._too_many_files
        if self._client.get(self._path)["head"]["sha"] != self._range.head:
            raise InputError(f"{self._url} was pushed to while it was being read; try again")
        return self._listed

    @property
    def tree(self) -> Tree:
        return self._trees.for_many_files(self._range.head)

    @cached_property
    def config(self) -> MeantConfig:
        branches = (self._pull["base"]["ref"], self._repository["default_branch"])
        return _read_config(self._client, self._name, branches)

    @property
    def checklists(self) -> list[Checklist]:
        return list(self._linked.checklists.values())

    @cached_property
    def _linked(self) -> Linked:
        if not self.may_concern_hlsl:
            return Linked()
        return _read_linked(self._client, self._repository, self._listed)

    def _read_diff(self) -> Diff:
        tree_at = self._trees.for_few_files
        try:
            return read_diff(self._client, self._range, tree_at)
        except TooManyFiles as error:
            self._too_many_files = error
            entries = listed_files(self._client, self._range)
            return diff_of(entries, self._client, self._range, tree_at)


@contextmanager
def open_pull_request(url: str) -> Iterator[OpenedPullRequest]:
    """It can be read until the block ends."""
    with _client_for(url) as client, TemporaryDirectory(prefix="hlsl-check-") as scratch:
        yield _open_patiently(client, url, Path(scratch))


def _open_patiently(client: Client, url: str, scratch: Path) -> OpenedPullRequest:
    """A passing fault, or a list of files that lags behind a push, is not to fail a job."""
    for seconds in RETRY_SECONDS:
        try:
            return OpenedPullRequest(client, url, scratch)
        except RateLimited:
            raise
        except RetryLater:
            time.sleep(seconds)
    return OpenedPullRequest(client, url, scratch)


def read_checklist(url: str) -> Checklist:
    with _client_for(url) as client:
        name, number = _parse(url, "issues", "an issue")
        issue = read_issue(client, client.get(f"/repos/{name}")["full_name"], number)
    if issue is None:
        raise InputError(f"there is no issue at {url}")
    checklist = parse_issue(issue.body, issue.title, issue.url)
    if checklist is None:
        raise InputError(f"{url} is not the checklist of an HLSL function")
    return checklist


@contextmanager
def _client_for(url: str) -> Iterator[Client]:
    """The address never chooses the API, so it cannot send the token elsewhere."""
    variables = ("HLSL_CHECK_GITHUB_API_URL", "GITHUB_API_URL")
    api_url = next(filter(None, map(os.environ.get, variables)), DEFAULT_API_URL).strip()
    if not re.match(r"https?://[\w\[]", api_url):
        raise InputError(f"{' or '.join(variables)} must be a web address, not {api_url!r}")
    host = urlsplit(web_url(api_url)).netloc.lower()
    if _host(url) not in (host, "github.com"):
        raise InputError(f"{url} is not on {host}; for another GitHub, set {variables[0]}")
    with Client(api_url, _token()) as client:
        try:
            yield client
        except GitHubError as error:
            raise InputError(f"cannot read {url}: {_cause(error, client)}") from None


def _token() -> str:
    return os.environ.get("GITHUB_TOKEN", "").strip()


def _cause(error: GitHubError, client: Client) -> str:
    if isinstance(error, RateLimited):
        wait = f"GitHub's rate limit is spent for {error.delay / 60:.0f} more minutes"
        return f"{wait}; set GITHUB_TOKEN for a higher one" if client.is_anonymous else wait
    if isinstance(error, Gone):
        remedy = "set GITHUB_TOKEN" if client.is_anonymous else "GITHUB_TOKEN cannot read it"
        return f"it does not exist, or it is private ({remedy})"
    return "GitHub rejects GITHUB_TOKEN" if error.status == 401 else str(error)


def _host(url: str) -> str:
    return re.split(r"[/?#]", url.partition("://")[2])[0].lower().removeprefix("www.")


def _parse(url: str, section: str, what: str) -> tuple[str, int]:
    pattern = rf"(?a)\w+://[^/]+/([\w-]+/(?!\.\.?/)[\w.-]+)/{section}/(\d{{1,9}})(?:[/.?#].*)?"
    found = re.fullmatch(pattern, url.strip())
    if found is None:
        raise InputError(f"{url} is not the address of {what} (.../OWNER/NAME/{section}/NUMBER)")
    return found[1], int(found[2])


def _read_config(client: Client, repository: str, branches: Iterable[str]) -> MeantConfig:
    """That of the first branch that has one."""
    for branch in dict.fromkeys(branches):
        with suppress(Gone):
            file = client.get(f"/repos/{repository}/contents/{CONFIG_PATH}", ref=branch)
            return config_as_meant(decode_saved(base64.b64decode(file["content"])))
    return MeantConfig(Config())


def _read_linked(client: Client, repository: Any, change: Change) -> Linked:
    references = references_in(change, client.api_url)
    limit = MAX_ANONYMOUS_REFERENCES if client.is_anonymous else None
    return read_linked(client, Lineage.of(repository), references[:limit])
