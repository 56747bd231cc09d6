"""The head and the base of a change, and the code in which they differ."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from hlsl_check.analysis import Analysis
from hlsl_check.change.model import Change, FileChange
from hlsl_check.change.overlay import tree_before
from hlsl_check.change.relevance import is_relevant_file
from hlsl_check.model import RemovedLines
from hlsl_check.source.file import Site, SourceFile
from hlsl_check.source.files import Relative
from hlsl_check.source.layout import layout
from hlsl_check.source.lit import TEST_SUFFIXES, is_test_path
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.symbols import Symbols

_MAX_QUOTED_LINES = 6
_SOURCE_SUFFIXES = (".cpp", ".h", ".td", ".def", ".inc")
_WORD = re.compile(r"\w+")
_CONDITIONAL = re.compile(r"#[ \t]*+(?:if|el|endif|define|undef)")


class ChangedCode(NamedTuple):
    """The lines of one file whose code differs. In a test, comments count as code."""

    # Numbered as at the base: those that the change removes, comments out or turns off.
    lost: frozenset[int]
    # Numbered as at the head.
    new: frozenset[int]


class Sides:
    def __init__(self, head: Analysis, change: Change) -> None:
        self.head = head
        self.change = change
        # Those that a review reads.
        self.files = list(filter(is_relevant_file, change.files.values()))
        self._code: dict[str, ChangedCode] = {}
        self._removed_words: dict[str, set[str]] = {}

    @cached_property
    def base(self) -> Analysis:
        """It costs only what is asked of it, and shares the files that the change leaves alone."""
        differing = {path for file in self.files for path in (file.path, file.old_path) if path}
        relative = Relative(self.head.source.files, differing)
        return Analysis(tree_before(self.change, self.head.tree), relative=relative)

    @cached_property
    def reached(self) -> list[Subject]:
        """The free functions whose chains or tests the change may touch."""
        return [each for each in self.all_reached if not each.type_name]

    @cached_property
    def reached_methods(self) -> list[Subject]:
        return [each for each in self.all_reached if each.type_name]

    @cached_property
    def all_reached(self) -> list[Subject]:
        by_additions = self.head.tracer.reach.subjects(self._new_symbols)
        return sorted({*by_additions, *self.reached_by_removals}, key=Subject.sort_key)

    @cached_property
    def redeclared(self) -> set[str]:
        """The functions whose own declarations it may add, edit or remove."""
        return self._new_symbols.functions | self._lost_symbols.functions

    @cached_property
    def _new_symbols(self) -> Symbols:
        symbols = Symbols()
        for file in self.files:
            if not file.is_deleted:
                symbols.add_lines(self.head.source, file.path, self.code_of(file).new)
        return symbols

    @cached_property
    def _lost_symbols(self) -> Symbols:
        symbols = Symbols()
        for file in self.files:
            is_moved = file.old_path != file.path and not file.is_copy
            if file.old_path and (is_moved or self.code_of(file).lost):
                old = self.base.source.file(file.old_path)
                lines = _with_code(old, _all_lines(old)) if is_moved else self.code_of(file).lost
                symbols.add_lines(self.base.source, file.old_path, lines)
        return symbols

    @cached_property
    def reached_by_removals(self) -> list[Subject]:
        symbols = self._lost_symbols
        # Whatever used a symbol at the base either still does, or has changed itself.
        subjects = self.head.tracer.reach.subjects(symbols)
        # Only the base can say whose op it was, if no function emits its intrinsic.
        for intrinsic in symbols.intrinsics if symbols.ops else ():
            subjects += map(Subject, self.base.tracer.adoption.owners(intrinsic))
        # Nor can the head name a method that only the base has.
        if any(file.old_path in layout().method_paths for file in self.files):
            subjects += map(Subject.named, self.base.source.methods.overloads)
        return subjects

    def file_from(self, old_path: str) -> FileChange | None:
        """What the change does to a file of the base."""
        return self.change.by_old_path.get(old_path)

    def code_of(self, file: FileChange) -> ChangedCode:
        if file.path not in self._code:
            self._code[file.path] = self._changed_code(file)
        return self._code[file.path]

    def lost_lines(self, site: Site) -> list[int]:
        """Those within a site of the base."""
        file = self.file_from(site.path)
        return sorted(self.code_of(file).lost.intersection(site.lines)) if file else []

    def new_lines(self, site: Site) -> list[int]:
        """Those within a site of the head."""
        file = self.change.files.get(site.path)
        return sorted(self.code_of(file).new.intersection(site.lines)) if file else []

    def site_in(self, file: FileChange, line: int, symbol: str) -> Site:
        """A line at the head, or the last if lines have gone from the end of the file."""
        head = self.head.source.file(file.path)
        line = min(line, head.line_at(max(len(head.text) - 1, 0)) if head else 1)
        return Site(file.path, line, symbol, line, line)

    def quoted(self, file: FileChange, removed: range) -> RemovedLines | None:
        """`removed` is numbered as at the base."""
        old = self.base.source.file(file.old_path or file.path)
        if not removed or old is None:
            return None
        text = "\n".join(old.lines[removed[0] - 1 : removed[-1]][:_MAX_QUOTED_LINES])
        return RemovedLines(removed[0], removed[-1], text, file.is_deleted)

    def unread_home_of(self, symbols: Iterable[str]) -> str | None:
        """A source file outside `layout.toml` to which the change adds one of the symbols."""
        wanted = set(symbols)
        return next((path for path, words in self._unread_words.items() if wanted & words), None)

    @cached_property
    def _unread_words(self) -> dict[str, set[str]]:
        return {
            path: symbols_in(file.added_text)
            for path, file in self.change.files.items()
            if path.endswith(_SOURCE_SUFFIXES) and not layout().covers(path)
        }

    def is_only_moved(self, test: FileChange) -> bool:
        """Whether lit runs the same lines under another path. Git may show that as two files."""
        if not test.is_deleted:
            is_same = not (test.added_lines or test.removed_lines)
            return is_same and is_test_path(test.path) and layout().covers(test.path)
        new_tests = (f for f in self.files if f.old_path is None and is_test_path(f.path))
        return any(file.added_text == test.removed_text for file in new_tests)

    def introduces(self, site: Site) -> bool:
        """Whether the symbol is new there, not rewritten or moved from a file of its kind."""
        if not self.brings(site):
            return False
        alike = layout().paths_like(site.path)
        files = [file for file in self.files if file.path.startswith(alike)]
        return not any(site.symbol in self._words_removed_from(file) for file in files)

    def brings(self, site: Site) -> bool:
        """Whether the change brings the symbol to that file, rather than rewriting its line.

        Adding a label to a group of cases rewrites the line of the label before it.
        """
        file = self.change.files.get(site.path)
        if file is None:
            return False
        if site.path.endswith(TEST_SUFFIXES):
            return site.symbol in file.added_text or file.old_path != file.path
        return site.line in file.added_lines and site.symbol not in self._words_removed_from(file)

    def _changed_code(self, file: FileChange) -> ChangedCode:
        if file.path.endswith(TEST_SUFFIXES):
            return ChangedCode(file.removed_lines, file.added_lines)
        new_file = None if file.is_deleted else self.head.source.file(file.path)
        new = _with_code(new_file, file.added_lines)
        may_switch = new_file is not None and _may_switch_other_lines(file, new_file)
        if file.old_path is None or not (file.removed_lines or may_switch):
            return ChangedCode(frozenset(), new)
        old_file = self.base.source.file(file.old_path)
        lost = _with_code(old_file, file.removed_lines)
        if may_switch and old_file and new_file:
            switched = _switched_lines(file, old_file, new_file)
            lost |= _with_code(old_file, switched.lost)
            new |= _with_code(new_file, switched.new)
        return ChangedCode(lost, new)

    def _words_removed_from(self, file: FileChange) -> set[str]:
        if file.path not in self._removed_words:
            text = file.removed_text
            # In TableGen, a function's name and a builtin's are strings.
            code = text if file.path.endswith(".td") else SourceFile(file.path, text).code
            self._removed_words[file.path] = symbols_in(code)
        return self._removed_words[file.path]


def symbols_in(code: str) -> set[str]:
    """Its words, with the label `BI__builtin_x` as the builtin's own name."""
    return {word.removeprefix("BI") for word in _WORD.findall(code)}


def _all_lines(file: SourceFile | None) -> range:
    return range(1, len(file.lines) + 1 if file else 1)


def _with_code(file: SourceFile | None, lines: Iterable[int]) -> frozenset[int]:
    present = _all_lines(file)
    return frozenset(line for line in lines if file and line in present and file.code_on(line))


def _may_switch_other_lines(change: FileChange, head: SourceFile) -> bool:
    """Whether it opens or closes a comment or an `#if` around lines that it leaves as they are."""
    lines = f"{change.added_text}\n{change.removed_text}".split("\n")
    if any(line.count("/*") != line.count("*/") for line in lines):
        return True
    if _CONDITIONAL.search(change.removed_text) or "define" in change.added_text:
        return True
    return bool(_CONDITIONAL.search(change.added_text) and head.turned_off)


def _switched_lines(change: FileChange, old: SourceFile, new: SourceFile) -> ChangedCode:
    """The lines that the change keeps, but that are code on one side only."""
    old_code, new_code = old.code.split("\n"), new.code.split("\n")
    kept_old = [line for line in _all_lines(old) if line not in change.removed_lines]
    kept_new = [line for line in _all_lines(new) if line not in change.added_lines]
    pairs = zip(kept_old, kept_new, strict=False)
    switched = {a: b for a, b in pairs if old_code[a - 1] != new_code[b - 1]}
    return ChangedCode(frozenset(switched), frozenset(switched.values()))
