"""What a pull request changes.

This uses the list of files, not the diff: GitHub refuses that above 300 files or 20,000 lines, and
only the list shows which lines can take a comment.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from hlsl_check.change.diff import MAX_DIFF_LINES
from hlsl_check.change.hunks import file_change_between, file_change_from_patch
from hlsl_check.change.model import FileChange
from hlsl_check.change.relevance import is_relevant_file
from hlsl_check.errors import InputError
from hlsl_check.github.client import Client
from hlsl_check.github.errors import RetryLater
from hlsl_check.source.tree import Tree

# GitHub lists no more.
MAX_FILES = 3000


@dataclass(frozen=True)
class PullRange:
    repository: str
    number: int
    # It may be ahead of the merge base.
    base: str
    head: str
    # GitHub may give 0 for a change that it has not counted.
    file_count: int


class TooManyFiles(InputError):
    def __init__(self, count: str) -> None:
        super().__init__(
            f"the pull request changes {count} files, and GitHub lists at most {MAX_FILES:,}; "
            "review it from a checkout"
        )


class Side(StrEnum):
    """Whose line numbers a comment uses. GitHub names them by the columns of a split diff."""

    BASE = "LEFT"
    HEAD = "RIGHT"


@dataclass(frozen=True)
class Anchor:
    """The lines of the diff that a comment is on."""

    # As GitHub lists the file: a renamed one by its new path, on both sides.
    path: str
    side: Side
    lines: range


@dataclass(frozen=True)
class Diff:
    files: Mapping[str, FileChange]
    # The paths whose hunks GitHub shows.
    shown: frozenset[str]

    def shown_lines(self, path: str, lines: range) -> tuple[str, ...] | None:
        """Their text if one shown hunk holds them all, which a comment on them needs."""
        for hunk in self.files[path].hunks if path in self.shown else ():
            first, stop = lines.start - hunk.new_start, lines.stop - hunk.new_start
            if 0 <= first < stop <= len(hunk.new_lines):
                return tuple(hunk.new_lines[first:stop])
        return None

    def shown_removal(self, path: str, base_lines: range) -> Anchor | None:
        """Those of the lines that one shown hunk removes. `path` may be a file's former one."""
        file = self.files.get(path) or self._renamed_from(path)
        if file is None or file.path not in self.shown:
            return None
        for hunk in file.hunks:
            if numbers := [number for number in hunk.removed_lines if number in base_lines]:
                return Anchor(file.path, Side.BASE, range(numbers[0], numbers[-1] + 1))
        return None

    def _renamed_from(self, path: str) -> FileChange | None:
        return next((file for file in self.files.values() if file.old_path == path), None)


def read_diff(client: Client, pull: PullRange, tree_at: Callable[[str], Tree]) -> Diff:
    """The list has no commit to be pinned to: check the head again before acting on it."""
    return diff_of(_all_files(client, pull), client, pull, tree_at)


def diff_of(
    entries: list[Any], client: Client, pull: PullRange, tree_at: Callable[[str], Tree]
) -> Diff:
    """`entries` are the files of a pull request or a comparison, as GitHub lists them."""
    files = {
        entry["filename"]: file_change_from_patch(
            entry["filename"],
            entry.get("patch", ""),
            old_path=_old_path(entry),
            is_deleted=entry["status"] == "removed",
        )
        for entry in entries
    }
    shown = frozenset(path for path, file in files.items() if file.hunks)
    # A large change is listed with no patch, and as having no changed lines.
    if hidden := [f for f in files.values() if f.path not in shown and is_relevant_file(f)]:
        files |= _compare_texts(client, pull, hidden, tree_at)
    return Diff(files, shown)


def listed_files(client: Client, pull: PullRange) -> list[Any]:
    return list(client.pages(f"/repos/{pull.repository}/pulls/{pull.number}/files"))


def _all_files(client: Client, pull: PullRange) -> list[Any]:
    """Or else an error, as a review of some would pass what is wrong in the others."""
    if pull.file_count > MAX_FILES:
        raise TooManyFiles(f"{pull.file_count:,}")
    entries = listed_files(client, pull)
    if len(entries) < pull.file_count:
        raise RetryLater(f"GitHub lists {len(entries)} of {pull.file_count} changed files")
    if len(entries) >= MAX_FILES > pull.file_count:
        raise TooManyFiles(f"{MAX_FILES:,} or more")
    if not entries and not _changes_nothing(client, pull):
        raise RetryLater("GitHub lists none of the changed files")
    return entries


def _changes_nothing(client: Client, pull: PullRange) -> bool:
    # Backwards, as a comparison gives the tree of its first commit but not of its second.
    answer = client.get(f"/repos/{pull.repository}/compare/{pull.head}...{pull.base}", per_page=1)
    head, merge_base = answer["base_commit"], answer["merge_base_commit"]
    return bool(head["commit"]["tree"]["sha"] == merge_base["commit"]["tree"]["sha"])


def _old_path(entry: Any) -> str | None:
    is_new = entry["status"] in ("added", "copied")
    return None if is_new else str(entry.get("previous_filename", entry["filename"]))


def _compare_texts(
    client: Client, pull: PullRange, files: list[FileChange], tree_at: Callable[[str], Tree]
) -> dict[str, FileChange]:
    new = tree_at(pull.head).read([file.path for file in files])
    old = {}
    if old_paths := [file.old_path for file in files if file.old_path]:
        path = f"/repos/{pull.repository}/compare/{pull.base}...{pull.head}"
        merge_base = client.get(path, per_page=1)["merge_base_commit"]["sha"]
        old = tree_at(merge_base).read(old_paths)
    if any(sum(text.count("\n") for text in side.values()) > MAX_DIFF_LINES for side in (old, new)):
        raise InputError(
            f"the files that GitHub shows no diff for are longer than the limit of "
            f"{MAX_DIFF_LINES:,} lines"
        )
    return {
        file.path: file_change_between(
            file.path, old.get(file.old_path or ""), new.get(file.path), old_path=file.old_path
        )
        for file in files
        # Like git, show no lines of a binary file.
        if "\0" not in new.get(file.path, "")
    }
