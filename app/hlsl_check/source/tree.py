"""The files of one LLVM revision, wherever they are kept."""

from collections.abc import Collection, Mapping
from typing import NamedTuple, Protocol


class Tree(Protocol):
    """Paths are relative to the root and use `/`. Calls take many, as each may be a request."""

    @property
    def is_complete(self) -> bool:
        """False when only a diff's hunks are known. Unseen lines then read as empty."""

    def read(self, paths: Collection[str]) -> dict[str, str]:
        """The text of those paths that are files, as `decode` gives it."""

    def files_under(self, folders: Collection[str]) -> list[str]:
        """The sorted paths of all files below those folders that exist, at any depth."""


def decode(content: bytes) -> str:
    """A file's text, with no byte order mark and with `\\n` ending its lines."""
    text = content.decode("utf-8-sig", errors="replace")
    # Looking for one character is many times faster than for two.
    return text.replace("\r\n", "\n") if "\r" in text else text


class MemoryTree(NamedTuple):
    files: Mapping[str, str]
    is_complete: bool = True

    def read(self, paths: Collection[str]) -> dict[str, str]:
        return {path: self.files[path] for path in paths if path in self.files}

    def files_under(self, folders: Collection[str]) -> list[str]:
        prefixes = tuple(f"{folder}/" for folder in folders)
        return sorted(path for path in self.files if path.startswith(prefixes))
