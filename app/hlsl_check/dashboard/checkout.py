"""A local checkout's board, and what git knows of where the checkout came from."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from hlsl_check.change.relevance import relevant_paths
from hlsl_check.config import CONFIG_PATH
from hlsl_check.dashboard.board import Board
from hlsl_check.dashboard.origin import Origin
from hlsl_check.dashboard.snapshot import take_snapshot
from hlsl_check.encoding import decode_saved
from hlsl_check.errors import InputError
from hlsl_check.git import run_git
from hlsl_check.history.entries import Entry
from hlsl_check.history.snapshot import Commit
from hlsl_check.source.checkout import SIGNS_OF_LLVM, CheckoutTree

# Only the name is kept: the address may hold a password.
_GITHUB_REMOTE = re.compile(
    r"(?:\w+://)?(?:[^@/]+@)?(?:www\.|ssh\.)?github\.com(?::\d+/|[:/])"
    r"(?P<name>[\w-]+/[\w.-]+?)(?:\.git)?/?",
    re.ASCII | re.IGNORECASE,
)
_LOG = ("log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H %cI %s")


def checkout_board(root: Path, history: Sequence[Entry] = ()) -> Board:
    """Of the working tree as it is now."""
    if not any((root / sign).is_dir() for sign in SIGNS_OF_LLVM):
        raise InputError(f"{root.name} has gone, or no longer holds LLVM")
    tree = CheckoutTree(root)
    commit, origin = _describe(root)
    config_text = decode_saved(tree.read_bytes(CONFIG_PATH) or b"")
    return Board(origin, take_snapshot(tree, commit, config_text), history)


def read_commits(root: Path, *selection: str) -> list[Commit]:
    """`selection` is as for `git log`."""
    fields = (line.split(" ", 2) for line in git_lines(root, *_LOG, *selection))
    return [Commit(sha, datetime.fromisoformat(at), subject) for sha, at, subject in fields]


def git_lines(root: Path, *arguments: str) -> list[str]:
    output = run_git(root, *arguments).decode(errors="replace")
    return output.split("\0" if "-z" in arguments else "\n")[:-1]


def _describe(root: Path) -> tuple[Commit | None, Origin]:
    origin = Origin(root.name)
    try:
        head = read_commits(root, "-1", "HEAD", "--")[0]
    except InputError:
        return None, origin  # It is an unpacked archive, or there is no git.
    # The folder may lie within the checkout of something else.
    if not _files_in(root, "HEAD"):
        return None, origin
    paths = ("--", CONFIG_PATH, *relevant_paths())
    untracked = git_lines(root, "ls-files", "-z", "--others", "--exclude-standard", *paths)
    origin = replace(
        origin,
        branch=next(iter(git_lines(root, "branch", "--show-current")), None),
        has_uncommitted_changes=bool(untracked or _changed_since(root, "HEAD")),
    )
    published = list(_published_ancestors(root))
    if not published:
        return head, origin
    unpublished, name, base = min(published, key=lambda each: len(each[0]))
    url = f"https://github.com/{name}"
    prefix = git_lines(root, "rev-parse", "--show-prefix")[0]
    return head, replace(
        origin,
        name=name,
        url=url,
        blob_url=f"{url}/blob/{base}/{prefix}".removesuffix("/"),
        published_files=_files_in(root, base) - _changed_since(root, base),
        unpublished_commits=unpublished,
    )


def _published_ancestors(root: Path) -> Iterator[tuple[set[str], str, str]]:
    """For each remote on GitHub: the commits that it lacks, its name, and the newest it has."""
    for remote in git_lines(root, "remote"):
        # A remote that was never fetched, or that shares no history, proves nothing.
        with suppress(InputError):
            address = git_lines(root, "remote", "get-url", "--", remote)[0]
            found = _GITHUB_REMOTE.fullmatch(address)
            if found and (tips := _fetched_tips(root, remote)):
                lacking = git_lines(root, "rev-list", "HEAD", "--not", *tips, "--")
                base = git_lines(root, "merge-base", "HEAD", *tips)[0]
                yield set(lacking), found["name"], base


def _fetched_tips(root: Path, remote: str) -> list[str]:
    """The refs are named by the refspecs, as a clone of one tag has none below `refs/remotes`."""
    refspecs = git_lines(root, "config", "--get-all", f"remote.{remote}.fetch")
    places = [spec.partition(":")[2].partition("*")[0] for spec in refspecs]
    # A mirror fetches into the refs that also hold local work.
    places = [place for place in places if place.startswith(("refs/remotes/", "refs/tags/"))]
    if not places:
        return []
    # Upstream has thousands of branches, more than a command line holds.
    options = ("--count=200", "--sort=-creatordate", "--format=%(objectname)")
    return git_lines(root, "for-each-ref", *options, *places)


def _files_in(root: Path, commit: str) -> set[str]:
    return set(git_lines(root, "ls-tree", "-z", "-r", "--name-only", commit, *relevant_paths()))


def _changed_since(root: Path, commit: str) -> set[str]:
    options = ("-z", "--name-only", "--no-renames", "--relative")
    return set(git_lines(root, "diff", *options, commit, "--", CONFIG_PATH, *relevant_paths()))
