"""A change, as the lines that it adds and removes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Hunk:
    # The first line of the hunk on each side, or where it would be if the side is empty.
    old_start: int
    new_start: int
    # Each is ` `, `+` or `-`, then the text without its line ending.
    lines: tuple[str, ...]

    @property
    def old_range(self) -> range:
        return range(self.old_start, self.old_start + len(self.old_lines))

    @property
    def new_range(self) -> range:
        return range(self.new_start, self.new_start + len(self.new_lines))

    @property
    def old_lines(self) -> list[str]:
        return [line[1:] for line in self.lines if line[0] != "+"]

    @property
    def new_lines(self) -> list[str]:
        return [line[1:] for line in self.lines if line[0] != "-"]

    @property
    def removed_lines(self) -> list[int]:
        """Line numbers at the base."""
        old_side = [line for line in self.lines if line[0] != "+"]
        return [number for number, line in enumerate(old_side, self.old_start) if line[0] == "-"]


@dataclass(frozen=True)
class FileChange:
    # The path at the head; for a deleted file, the path that it had.
    path: str
    hunks: tuple[Hunk, ...] = ()
    # None for a new file.
    old_path: str | None = None
    is_deleted: bool = False
    # Whether the diff shows that the file ends without a newline at the head.
    lacks_final_newline: bool = False
    # The same, before the change.
    lacked_final_newline: bool = False
    # Whether `old_path` stays, unlike that of a renamed file.
    is_copy: bool = False
    # The diff stopped within its last context lines, which are taken to be trimmed blank ones.
    # Only a tree can tell that from a diff that was cut off.
    is_padded: bool = False

    @cached_property
    def added_lines(self) -> frozenset[int]:
        """Line numbers at the head."""
        return self._numbers_of("+")

    @cached_property
    def removed_lines(self) -> frozenset[int]:
        """Line numbers at the base."""
        return frozenset(number for hunk in self.hunks for number in hunk.removed_lines)

    def removed_run(self, old_line: int) -> range:
        """A removed line, with the removed lines right above and below it."""
        first = last = old_line
        while first - 1 in self.removed_lines:
            first -= 1
        while last + 1 in self.removed_lines:
            last += 1
        return range(first, last + 1)

    def line_after(self, old_line: int) -> int:
        """Where a line of the base is at the head, or what has taken its place."""
        old = new = 1
        for hunk in self.hunks:
            if old_line < hunk.old_start:
                break
            old, new = hunk.old_start, hunk.new_start
            for line in hunk.lines:
                if line[0] != "+" and old == old_line:
                    return new
                old += line[0] != "+"
                new += line[0] != "-"
        return new + old_line - old

    @cached_property
    def removal_points(self) -> frozenset[int]:
        """The lines at the head that directly follow removed lines."""
        return self._numbers_of("-")

    @cached_property
    def added_text(self) -> str:
        return self._text_of("+")

    @cached_property
    def removed_text(self) -> str:
        return self._text_of("-")

    def _text_of(self, marker: str) -> str:
        return "\n".join(
            line[1:] for hunk in self.hunks for line in hunk.lines if line[0] == marker
        )

    def _numbers_of(self, marker: str) -> frozenset[int]:
        numbers = set()
        for hunk in self.hunks:
            number = hunk.new_start
            for line in hunk.lines:
                if line[0] == marker:
                    numbers.add(number)
                number += line[0] != "-"
        return frozenset(numbers)


@dataclass(frozen=True)
class Change:
    # By `FileChange.path`.
    files: Mapping[str, FileChange]
    title: str = ""
    body: str = ""

    @cached_property
    def by_old_path(self) -> dict[str, FileChange]:
        """What becomes of each file of the base that is edited, moved or deleted."""
        files = self.files.values()
        return {file.old_path: file for file in files if file.old_path and not file.is_copy}

    def adds(self, path: str, line: int) -> bool:
        return path in self.files and line in self.files[path].added_lines

    def touches(self, path: str, first_line: int, last_line: int) -> bool:
        """Whether a line in the range was added, or one was removed from within it."""
        file = self.files.get(path)
        return file is not None and not (
            file.added_lines.isdisjoint(range(first_line, last_line + 1))
            and file.removal_points.isdisjoint(range(first_line + 1, last_line + 1))
        )
