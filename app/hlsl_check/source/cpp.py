"""The cases and functions of a C++ file."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from hlsl_check.source.file import Site, SourceFile, Span
from hlsl_check.source.limits import UnreadableError, end_of_brackets
from hlsl_check.source.preprocessor import DIRECTIVE
from hlsl_check.source.statements import (
    LABEL,
    Kind,
    Statement,
    label_fallen_into,
    may_leave,
    read_case,
    read_statement,
)
from hlsl_check.source.tree import Sight

# In one file. `CGBuiltin.cpp`, before it was split, had about a tenth of that.
MAX_STATEMENTS = 100_000

# Words that a bracket follows, though they name no function.
KEYWORDS = frozenset({"if", "for", "while", "switch", "constexpr", "return", "sizeof", "else"})

_LABEL = re.compile(LABEL, re.VERBOSE)
_NORETURN = re.compile(r"(?:noreturn|NORETURN)\b[^;{}(]{0,200}?\b(\w++)\s*+\(")
_NAME_OF_A_FAILURE = re.compile(r"^(?:report|fail|die)(?![a-z])|[fF]atal|[uU]nreachable|[aA]bort")
_DEFINITION = re.compile(
    r"""
    \n (?P<head> [^\n(){};=]*+ )                # the line up to the parameters, ending in the name
    \( (?: [^(){};]++
         | \{ [^(){};]*+ \}                     # a default such as `= {}`
         | \( (?: [^(){};]++ | \([^(){};]*+\) )*+ \)
       )*+ \)
    (?: \s*+ (?: const | override | final | noexcept ) )*+
    (?: \s*+ -> [\w\s:<>,*&]++ )?               # a trailing return type
    \s*+ (?=\{)
    """,
    re.VERBOSE,
)
_SPACE = re.compile(r"\s*+")
_WORD = re.compile(r"\w+")
_ONLY_RETURNS_A_BOOL = re.compile(r"[\s{]*+return\s+(true|false)\s*;[\s}]*")


class Fragment(NamedTuple):
    """One statement or condition, or the part of it that can run."""

    file: CppFile
    start: int
    end: int

    @property
    def code(self) -> str:
        return self.file.code[self.start : self.end]

    @property
    def text(self) -> str:
        return self.file.text[self.start : self.end]


class LabelGroup:
    """Labels that follow each other, and so share a body."""

    def __init__(self, file: CppFile, start: int) -> None:
        self.file = file
        self.cases: list[Case] = []
        # Of the labels alone.
        self.start = self.last_label_offset = self.end = start

    @cached_property
    def statements(self) -> list[Statement]:
        """The last label and what follows it. Raises UnreadableError if that is half written."""
        statements = read_case(self.file.bounded_code, self.last_label_offset)
        if not self.file.shows(self.last_label_offset, statements[-1].end):
            raise UnreadableError("the diff does not show the whole case")
        return statements

    @cached_property
    def why_unreadable(self) -> str | None:
        try:
            _ = self.statements
        except UnreadableError as error:
            return str(error)
        return None


class Case:
    """One label, such as `case Intrinsic::dx_frac:`, and the code that it leads to."""

    def __init__(self, group: LabelGroup, enum: str, value: str, offset: int) -> None:
        self.group = group
        self.file = group.file
        self.enum = enum
        self.value = value
        self.offset = offset

    @property
    def why_unreadable(self) -> str | None:
        """If there is a reason, all below but `symbol`, `site` and `siblings` raise it."""
        return self.group.why_unreadable

    @property
    def statements(self) -> list[Statement]:
        if self.why_unreadable:
            raise UnreadableError(self.why_unreadable)
        return self.group.statements

    @cached_property
    def body(self) -> Fragment:
        """What follows the run of labels."""
        end = self.statements[-1].end
        starts = (each.start for each in self.statements if each.kind is not Kind.LABEL)
        return Fragment(self.file, next(starts, end), end)

    @property
    def symbol(self) -> str:
        """Its value, with a builtin spelt as HLSL spells it."""
        return self.value.removeprefix("BI") if self.value.startswith("BI__") else self.value

    @cached_property
    def site(self) -> Site:
        offset = self.file.code.index(self.value, self.offset)
        extent = None if self.why_unreadable else (self.offset, self.statements[-1].end)
        return self.file.site(self.symbol, offset, extent)

    @property
    def returned_bool(self) -> str | None:
        """`true` or `false`, for a case that only says whether its value is on a list."""
        found = _ONLY_RETURNS_A_BOOL.fullmatch(self.file.code, self.body.start, self.body.end)
        return found[1] if found else None

    @property
    def is_with_default(self) -> bool:
        """Whether it shares the fate of the values that the switch does not know."""
        return any(statement.is_default for statement in self.statements)

    @property
    def falls_into(self) -> Statement | None:
        """The next label, if the body runs on into it with no `break` and no `[[fallthrough]]`."""
        label = label_fallen_into(self.file.code, self.statements, self.file.may_not_return)
        return label if label and self.file.shows(self.offset, label.end) else None

    @property
    def siblings(self) -> list[str]:
        """The other values that lead to the same body."""
        return [case.value for case in self.group.cases if case.value != self.value]


class Definition(NamedTuple):
    """A function that the file defines."""

    name: str
    start: int
    body_start: int


class CppFile(SourceFile):
    def __init__(self, path: str, text: str, sight: Sight | None = None) -> None:
        super().__init__(path, text)
        self._sight = sight if sight and not sight.can_see(path) else None
        self._has_found_labels = False
        self._ends: dict[Definition, int] = {}
        self._parsed_bodies: dict[str, list[Statement]] = {}

    def shows(self, start: int, end: int) -> bool:
        """Whether we have every line between these offsets."""
        if self._sight is None:
            return True
        return self._sight.can_see(self.path, self.line_at(start), self.line_at(end))

    @property
    def bounded_code(self) -> str:
        """The code, if there is little enough of it to split into statements."""
        if self._has_too_many_statements:
            raise UnreadableError(f"it has more than {MAX_STATEMENTS:,} statements")
        return self.code

    @cached_property
    def _has_too_many_statements(self) -> bool:
        return self.code.count(";") + self.code.count("{") > MAX_STATEMENTS

    def cases(self, value: str) -> list[Case]:
        """By the last part of the label: `spv_frac`, `BI__builtin_hlsl_dot`."""
        # One search is far less work than finding every label of a file that does not name it.
        if not self._has_found_labels and value not in self.text:
            return []
        return self.cases_by_value.get(value, [])

    @cached_property
    def cases_by_value(self) -> dict[str, list[Case]]:
        cases = defaultdict(list)
        for group in self.label_groups:
            for case in group.cases:
                cases[case.value].append(case)
        return dict(cases)

    @cached_property
    def label_groups(self) -> list[LabelGroup]:
        self._has_found_labels = True
        groups: list[LabelGroup] = []
        for label in self._labels_outside_macros():
            if not groups or not self._is_only_space(groups[-1].end, label.start()):
                groups.append(LabelGroup(self, label.start()))
            group = groups[-1]
            group.last_label_offset, group.end = label.span()
            if label["enum"]:
                group.cases.append(Case(group, label["enum"], label["value"], label.start()))
        return groups

    @cached_property
    def macro_definitions(self) -> list[Span]:
        """What follows each `#define`."""
        directives = DIRECTIVE.finditer(self.code)
        return [each.span("rest") for each in directives if each["word"] == "define"]

    def _labels_outside_macros(self) -> Iterator[re.Match[str]]:
        start = 0
        for macro_start, macro_end in self.macro_definitions:
            yield from _LABEL.finditer(self.code, start, macro_start)
            start = macro_end
        yield from _LABEL.finditer(self.code, start)

    def _is_only_space(self, start: int, end: int) -> bool:
        return bool(_SPACE.fullmatch(self.code, start, end)) and self.shows(start, end)

    def mentions(self, word: str) -> Iterator[int]:
        """The offsets at which the code has this whole word."""
        if word not in self.text:
            return
        code, offset = self.code, -1
        while (offset := code.find(word, offset + 1)) >= 0:
            end = offset + len(word)
            if not _WORD.search(code[offset - 1 : offset] + code[end : end + 1]):
                yield offset

    def defines(self, function: str) -> bool:
        return function in self._definitions_by_name

    def may_not_return(self, function: str) -> bool:
        """Whether it is marked so or can only fail. Of one that we do not see, the name tells."""
        if function in self._marked_noreturn:
            return True
        if not self.defines(function):
            return bool(_NAME_OF_A_FAILURE.search(function))
        return any(map(self._can_only_fail, self.function_bodies(function)))

    @cached_property
    def _marked_noreturn(self) -> set[str]:
        return set(_NORETURN.findall(self.code))

    def _can_only_fail(self, body: Statement) -> bool:
        ends_in_exit = bool(body.children) and may_leave(self.code, body.children[-1])
        return ends_in_exit and "return" not in self.code[body.start : body.end]

    def definitions_named(self, function: str) -> list[Definition]:
        return self._definitions_by_name.get(function, [])

    def function_bodies(self, name: str) -> list[Statement]:
        if name not in self._parsed_bodies:
            definitions = self._definitions_by_name.get(name, ())
            bodies = (read_statement(self.bounded_code, each.body_start) for each in definitions)
            self._parsed_bodies[name] = [body for body in bodies if body]
        return self._parsed_bodies[name]

    def site_of_function(self, name: str) -> Site | None:
        for definition in self._definitions_by_name.get(name, ()):
            extent = definition.start, self.end_of(definition)
            return self.site(name, self.code.index(name, definition.start), extent)
        return None

    def end_of(self, function: Definition) -> int:
        """One that is never closed runs to the end of the file."""
        if function not in self._ends:
            try:
                self._ends[function] = end_of_brackets(self.code, function.body_start)
            except UnreadableError:
                self._ends[function] = len(self.code)
        return self._ends[function]

    def definition_above(self, offset: int) -> Definition | None:
        """The last function that starts at or before the offset."""
        index = bisect(self._definitions, offset, key=lambda definition: definition.start)
        return self._definitions[index - 1] if index else None

    @cached_property
    def _definitions(self) -> list[Definition]:
        definitions = []
        # The newline in front lets the first line match, and shifts each offset by one.
        for found in _DEFINITION.finditer(f"\n{self.code}"):
            words = _WORD.findall(found["head"])
            is_lambda = found["head"].endswith("]")
            if words and words[-1] not in KEYWORDS and not is_lambda:
                definitions.append(Definition(words[-1], found.start(), found.end() - 1))
        return definitions

    @cached_property
    def _definitions_by_name(self) -> dict[str, list[Definition]]:
        by_name = defaultdict(list)
        for definition in self._definitions:
            by_name[definition.name].append(definition)
        return dict(by_name)
