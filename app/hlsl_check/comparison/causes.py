"""Finds the lines of a change that cost a function one of its steps."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from hlsl_check.change.model import FileChange
from hlsl_check.comparison.sides import Sides, symbols_in
from hlsl_check.model import StepId
from hlsl_check.source.cpp import CppFile
from hlsl_check.source.file import Site
from hlsl_check.source.lit import is_test_path
from hlsl_check.source.lit_features import has_lit_condition
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.links import Link, code_of, links_of, supporting_links
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.work import unfollowed_calls


class Act(Enum):
    REMOVES = auto()
    # With a comment, an `#if`, or a line such as `XFAIL`.
    TURNS_OFF = auto()
    EDITS = auto()


class Cause(NamedTuple):
    act: Act
    link: Link
    file: FileChange
    # Where it shows at the head.
    line: int
    # The lines that are gone, numbered as at the base; none if the change only adds.
    removed: range = range(0)
    # Whether the link is a C++ function that a case calls.
    is_helper: bool = False

    @property
    def place(self) -> tuple[str, int, int]:
        """The same for all the functions that it breaks."""
        return self.file.path, self.line, self.removed.stop


class CauseFinder:
    def __init__(self, sides: Sides, subject: Subject) -> None:
        self._sides = sides
        self._subject = subject
        self._before = _all_links(sides.base.chain(subject))
        self._after = _all_links(sides.head.chain(subject))

    def removed_links(self, step: StepId) -> list[Cause]:
        """The links that were there for the step, and are not any more."""
        # The overloads of a function are one cause, and so are an op and its selectors.
        accounted_for = {link.site.symbol for link in self._links(self._after, step)}
        causes: list[Cause] = []
        for link in self._links(self._before, step):
            site, lost = link.site, self._sides.lost_lines(link.site)
            if site.line not in lost or site.symbol in accounted_for or self._is_rewritten(link):
                continue
            accounted_for.add(site.symbol)
            if not (causes and _is_same_record(causes[-1].link.site, site)):
                # A label or a selector can go without the rest of its case or record.
                lines = lost if site.last_line in lost else [site.line]
                causes.append(self._at_lost_lines(Act.REMOVES, link, lines))
        return causes

    def removed_helpers(self, step: StepId) -> list[Cause]:
        """The C++ functions that its cases still call, and that are gone."""
        sides, causes = self._sides, []
        for fragment in code_of(sides.head.chain(self._subject), step):
            old = sides.base.source.file(fragment.file.path)
            if not isinstance(old, CppFile) or old is fragment.file:
                continue
            for name in (call.name for call in unfollowed_calls([fragment]) if not call.is_member):
                if (site := old.site_of_function(name)) and (lost := sides.lost_lines(site)):
                    cause = self._at_lost_lines(Act.REMOVES, Link(step, site, is_own=False), lost)
                    causes.append(cause._replace(is_helper=True))
        return list({cause.place: cause for cause in causes}.values())

    def deleted_file(self, step: StepId) -> list[Cause]:
        """The first link that goes with its whole file, unless the change adds it to another."""
        sides = self._sides
        for cause in self.removed_links(step):
            is_moved = any(cause.link.site.symbol in each.added_text for each in sides.files)
            if cause.file.is_deleted and not is_moved:
                return [_whole_file(cause.link, cause.file)]
        return []

    def edited_link(self, step: StepId) -> Cause | None:
        for link in self._links(self._before, step):
            if lost := self._sides.lost_lines(link.site):
                return self._at_lost_lines(Act.EDITS, link, lost, whole_run=True)
        for link in self._links(self._after, step):
            if new := self._sides.new_lines(link.site):
                return Cause(Act.EDITS, link, self._sides.change.files[link.site.path], new[0])
        return None

    def edited_file(self, step: StepId) -> Cause | None:
        """For a change between the links, such as to a class that their records derive from."""
        for link in self._links(self._before, step):
            if file := self._sides.file_from(link.site.path):
                lost, new = self._sides.code_of(file)
                nearest = sorted(lost or new, key=lambda line: abs(line - link.site.line))[:1]
                if lost:
                    return self._at_lost_lines(Act.EDITS, link, nearest, whole_run=True)
                if new:
                    return Cause(Act.EDITS, link, file, nearest[0])
        return None

    def changed_tests(self, step: StepId) -> list[Cause]:
        """The tests that no longer count for the step, or else one that counts for less."""
        sides = self._sides
        counting = {site.path for site in sides.head.verdict(self._subject, step).sites}
        causes = [
            self._in_test(Link(step, site, is_own=True), file)
            for site in sides.base.verdict(self._subject, step).sites
            if (file := sides.file_from(site.path)) and not sides.is_only_moved(file)
        ]
        return [cause for cause in causes if cause.file.path not in counting] or causes[:1]

    def _is_rewritten(self, link: Link) -> bool:
        """Whether its symbol is on a line that has taken the place of its own."""
        file = self._sides.file_from(link.site.path)
        head = file and self._sides.head.source.file(file.path)
        if not (file and head and link.site.line in file.removed_lines):
            return False
        line = file.line_after(link.site.line)
        while line in file.added_lines:
            if head.code_on(line) and link.site.symbol in symbols_in(head.lines[line - 1]):
                return True
            line += 1
        return False

    def _in_test(self, link: Link, file: FileChange) -> Cause:
        if file.is_deleted:
            return _whole_file(link, file)
        if not is_test_path(file.path):
            return Cause(Act.TURNS_OFF, link, file, 1)
        added = sorted(file.added_lines)
        for line, text in zip(added, file.added_text.split("\n"), strict=False):
            if has_lit_condition(text):
                return Cause(Act.TURNS_OFF, link, file, line)
        if not file.removed_lines:
            return Cause(Act.EDITS, link, file, added[0] if added else 1)
        line = link.site.line if link.site.line in file.removed_lines else min(file.removed_lines)
        return Cause(Act.EDITS, link, file, file.line_after(line), file.removed_run(line))

    def _at_lost_lines(
        self, act: Act, link: Link, lines: list[int], *, whole_run: bool = False
    ) -> Cause:
        file = self._sides.file_from(link.site.path)
        assert file, "only a changed file loses lines"
        first = link.site.line if link.site.line in lines else lines[0]
        if first not in file.removed_lines:
            above = [line for line in file.added_lines if line < file.line_after(first)]
            return Cause(Act.TURNS_OFF, link, file, max(above, default=file.line_after(first)))
        run = file.removed_run(first)
        if not whole_run:
            run = range(max(run.start, lines[0]), min(run.stop, lines[-1] + 1))
        return Cause(act, link, file, file.line_after(first), run)

    @staticmethod
    def _links(links: Iterable[Link], step: StepId) -> list[Link]:
        return [link for link in links if link.step is step]


def _all_links(chain: Chain) -> list[Link]:
    """In the order of the source, so that all who share a cause find the same one."""
    return [
        *sorted(links_of(chain), key=_position),
        *sorted(supporting_links(chain), key=_position),
    ]


def _whole_file(link: Link, deleted: FileChange) -> Cause:
    return Cause(Act.REMOVES, link, deleted, 1, range(1, len(deleted.removed_lines) + 1))


def _is_same_record(one: Site, other: Site) -> bool:
    return one.path == other.path and one.lines == other.lines


def _position(link: Link) -> Site:
    return link.site
