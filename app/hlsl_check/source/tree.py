"""The files of one LLVM revision, wherever they are kept."""

import os
import re
import sys
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

ALL_LINES = range(sys.maxsize)

# On Windows, `\` separates folders and `:` names a drive or a stream.
_WAY_OUT = re.compile(
    r"(?:^|/)\.{0,2}(?:/|\Z)|\0" + (r"|[\\:]" if os.name == "nt" else ""),
)


class Tree(Protocol):
    """Paths are relative to the root and use `/`. Calls take many, as each may be a request."""

    def read(self, paths: Collection[str]) -> dict[str, str]:
        """The text of those paths that are files, as `decode` gives it."""

    def files_under(self, folders: Collection[str]) -> list[str]:
        """The sorted paths of all files below those folders that exist, at any depth."""


def decode(content: bytes) -> str:
    """A file's text, with no byte order mark and with `\\n` ending its lines."""
    text = content.decode("utf-8-sig", errors="replace")
    # Looking for one character is many times faster than for two.
    return text.replace("\r\n", "\n") if "\r" in text else text


def is_inside_tree(path: str) -> bool:
    """Whether the path is relative, in normal form, and cannot climb out of a folder."""
    return not _WAY_OUT.search(path)


class MemoryTree:
    def __init__(self, files: Mapping[str, str]) -> None:
        self.files = files

    def read(self, paths: Collection[str]) -> dict[str, str]:
        return {path: self.files[path] for path in paths if path in self.files}

    def files_under(self, folders: Collection[str]) -> list[str]:
        prefixes = tuple(f"{folder}/" for folder in folders)
        return sorted(path for path in self.files if path.startswith(prefixes))


class PartialTree(MemoryTree):
    """What a diff alone shows of a tree. The lines between its hunks read as empty."""

    def __init__(self, files: Mapping[str, str], shown: Mapping[str, Sequence[range]]) -> None:
        super().__init__(files)
        self.shown = shown


class Sight(NamedTuple):
    """How much of a tree we have. Nothing else knows whether a review has only a diff."""

    tree: Tree

    def shown_lines(self, path: str) -> Sequence[range]:
        if isinstance(self.tree, PartialTree):
            return self.tree.shown.get(path, ())
        return [ALL_LINES]

    def can_see(self, path: str, first_line: int = 1, last_line: int = ALL_LINES[-1]) -> bool:
        """Whether we have all these lines, or else all of the file or folder, if it exists."""
        return any(first_line in lines and last_line in lines for lines in self.shown_lines(path))
