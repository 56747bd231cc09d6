"""The work in a checkout, as a change."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from hlsl_check.change.authorship import conflict_lines, shared_changes, without_lines
from hlsl_check.change.base import Base, History
from hlsl_check.change.commits import describe
from hlsl_check.change.diff import parse_diff
from hlsl_check.change.hunks import file_change_between
from hlsl_check.change.model import Change, FileChange
from hlsl_check.errors import InputError
from hlsl_check.git import run_git
from hlsl_check.source.checkout import CheckoutTree

# Unlike `git diff`, this heeds none of the user's settings for prefixes, colour, diff tools and
# text conversion. `--text` overrules attributes such as `-diff`.
_DIFF = ("diff-index", "--patch", "--text", "--find-renames", "--relative")
_UNTRACKED = ("ls-files", "-z", "--others", "--exclude-standard")
_MESSAGES = ("log", "-z", "--reverse", "--no-show-signature", "--encoding=UTF-8", "--format=%B")


@dataclass(frozen=True, kw_only=True)
class WorkingChange(Change):
    # Such as `upstream/main at 0123456789ab`.
    base: str
    is_base_head: bool
    # The files with unresolved conflicts. The lines of those are left out of the change.
    conflicted: Sequence[str]


def working_change(checkout: CheckoutTree, base: str | None, paths: Sequence[str]) -> WorkingChange:
    """From the merge base to the working tree, untracked files included, below those paths."""
    # This and the diff read the whole index, which takes a while in LLVM.
    with ThreadPoolExecutor() as pool:
        untracked = pool.submit(_untracked_files, checkout, paths)
        history = History(checkout.root)

        def change_since(start: Base) -> WorkingChange:
            log = pool.submit(run_git, checkout.root, *_MESSAGES, *history.commits_since(start))
            name = pool.submit(history.describe, start)
            try:
                diffs = [_tracked_files(checkout.root, commit, paths) for commit in start.commits]
            except InputError as error:
                raise InputError(f"cannot compare with {name.result()}: {error}") from None
            files = reduce(shared_changes, diffs) | untracked.result()
            conflicts = {path: lines for path in files if (lines := conflict_lines(files[path]))}
            files |= {path: without_lines(files[path], lines) for path, lines in conflicts.items()}
            return WorkingChange(
                files,
                *describe(_entries(log.result())),
                base=name.result(),
                is_base_head=history.head in start.commits,
                conflicted=list(conflicts),
            )

        if base:
            return change_since(history.requested_base(base))
        change = change_since(history.usual_base())
        upstream = history.upstream_base() if change.is_base_head and not change.files else None
        return change_since(upstream) if upstream else change


def _tracked_files(root: Path, commit: str, paths: Sequence[str]) -> dict[str, FileChange]:
    diff = run_git(root, *_DIFF, commit, "--", *paths)
    if b"\0" in diff:
        diff = b"".join(map(_without_binary_lines, re.split(rb"(?m)^(?=diff --git )", diff)))
    return dict(parse_diff(diff, is_made_with_text=True).files) if diff else {}


def _without_binary_lines(section: bytes) -> bytes:
    """`section` is one file's part of a diff."""
    if b"\0" not in section:
        return section
    return section.partition(b"\n--- ")[0] + b"\nBinary files differ\n"


def _untracked_files(checkout: CheckoutTree, paths: Sequence[str]) -> dict[str, FileChange]:
    texts = checkout.read(_entries(run_git(checkout.root, *_UNTRACKED, "--", *paths)))
    # Like git, show no lines of a binary file.
    return {
        path: file_change_between(path, None, "" if "\0" in text else text)
        for path, text in texts.items()
    }


def _entries(output: bytes) -> list[str]:
    return output.decode(errors="replace").split("\0")[:-1]
