"""Reads a pull request or an issue by its web address, for the command line. It never writes."""

import base64
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any
from urllib.parse import urlsplit

from hlsl_check.change.model import Change
from hlsl_check.change.relevance import may_concern_hlsl
from hlsl_check.checklist.issue import parse_issue
from hlsl_check.checklist.model import Checklist
from hlsl_check.config import CONFIG_PATH, Config, parse_config
from hlsl_check.encoding import decode_saved
from hlsl_check.errors import InputError
from hlsl_check.github.client import DEFAULT_API_URL, Client, web_url
from hlsl_check.github.diff import PullRange, read_diff
from hlsl_check.github.errors import GitHubError, Gone, RateLimited
from hlsl_check.github.git_tree import GitTree
from hlsl_check.github.issues import Lineage, Linked, read_issue, read_linked, references_in
from hlsl_check.github.tree import GitHubTree, MemoryCache
from hlsl_check.source.tree import Tree

# Each may cost a request for the repository and for each that it is a fork of, out of 60 an hour.
MAX_ANONYMOUS_REFERENCES = 10


@dataclass(frozen=True)
class OpenedPullRequest:
    change: Change
    tree: Tree
    checklists: list[Checklist]
    config: Config
    notes: list[str]
    blob_url: str


@contextmanager
def open_pull_request(url: str) -> Iterator[OpenedPullRequest]:
    """The tree fetches files as they are read, until the block ends."""
    with _client_for(url) as client, TemporaryDirectory(prefix="hlsl-check-") as scratch:
        name, number = _parse(url, "pull", "a pull request")
        repository = client.get(f"/repos/{name}")
        name = repository["full_name"]
        pull = client.get(f"/repos/{name}/pulls/{number}")
        base, head = pull["base"]["sha"], pull["head"]["sha"]
        # An Enterprise server may want credentials from git even for a public repository.
        is_enterprise_user = client.api_url != DEFAULT_API_URL and not client.is_anonymous

        @cache
        def tree_at(commit: str) -> Tree:
            if repository["private"] or is_enterprise_user:
                return GitHubTree(client, name, commit, MemoryCache())
            return GitTree(repository["clone_url"], commit, Path(mkdtemp(dir=scratch)))

        span = PullRange(name, number, base, head, pull["changed_files"])
        change = Change(read_diff(client, span, tree_at).files, pull["title"], pull["body"] or "")
        if client.get(f"/repos/{name}/pulls/{number}")["head"]["sha"] != head:
            raise InputError(f"{url} was pushed to while it was being read; try again")
        config = _read_config(client, name, pull["base"]["ref"])
        linked = _read_linked(client, repository, change) if may_concern_hlsl(change) else Linked()
        checklists = list(linked.checklists.values())
        blob_url = f"{repository['html_url']}/blob/{head}"
        yield OpenedPullRequest(change, tree_at(head), checklists, config, linked.notes, blob_url)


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
    with Client(api_url, os.environ.get("GITHUB_TOKEN", "").strip()) as client:
        try:
            yield client
        except GitHubError as error:
            raise InputError(f"cannot read {url}: {_cause(error, client)}") from None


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


def _read_config(client: Client, repository: str, branch: str) -> Config:
    try:
        file = client.get(f"/repos/{repository}/contents/{CONFIG_PATH}", ref=branch)
    except Gone:
        return Config()
    return parse_config(decode_saved(base64.b64decode(file["content"])))


def _read_linked(client: Client, repository: Any, change: Change) -> Linked:
    relatives = (repository, repository.get("parent"), repository.get("source"))
    lineage = Lineage(tuple({one["full_name"]: None for one in relatives if one}))
    references = references_in(change, client.api_url)
    limit = MAX_ANONYMOUS_REFERENCES if client.is_anonymous else None
    return read_linked(client, lineage, references[:limit])
