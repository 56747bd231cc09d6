"""The cases and functions of a C++ file."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from hlsl_check.source.file import Site, SourceFile, UnreadableError
from hlsl_check.source.statements import (
    LABEL,
    Facts,
    Kind,
    Statement,
    live_statements,
    read_case,
    read_statement,
)

MAX_HELPERS = 200
# In one file. `CGBuiltin.cpp`, before it was split, had about a tenth of that.
MAX_STATEMENTS = 100_000

# Lines that a diff does not show are empty; clang-format leaves no two empty lines in a row.
_UNSEEN = "\n\n\n"
_LABEL = re.compile(LABEL)
_INSIDE_PARENS = r"[^(){};]++"
_DEFINITION = re.compile(
    r"\n(?P<head>[^\n(){};=]*+)"
    rf"\((?:{_INSIDE_PARENS}|\((?:{_INSIDE_PARENS}|\([^(){{}};]*+\))*+\))*+\)"
    r"\s*+(?:const\s*+)?(?:override\s*+)?(?=\{)"
)
_SPACE = re.compile(r"\s*+")
_WORD = re.compile(r"\w+")
_KEYWORDS = frozenset({"if", "for", "while", "switch", "constexpr"})
_CALL = re.compile(r"(?P<member>\.|->)?\b(?P<name>\w++)(?:<[^<>();]*+>)?\(")
_STUB_BODY = re.compile(r"[\s{]*+(?:llvm_unreachable|report_?[fF]atal\w*)\(")
_PREDICATE_BODY = re.compile(r"[\s{]*+return\s+(true|false)\s*;[\s}]*")


class Fragment(NamedTuple):
    """One statement or condition."""

    file: "CppFile"
    start: int
    end: int

    @property
    def code(self) -> str:
        return self.file.code[self.start : self.end]

    @property
    def text(self) -> str:
        return self.file.text[self.start : self.end]


@dataclass(eq=False)
class LabelGroup:
    """Labels that follow each other, and so share a body."""

    file: "CppFile"
    values: list[str]
    last_offset: int

    @cached_property
    def read(self) -> list[Statement] | str:
        """The last label and what follows it, or why that cannot be read."""
        try:
            statements = read_case(self.file.bounded_code, self.last_offset)
        except UnreadableError as error:
            return str(error)
        if self.file.has_unseen_lines(self.last_offset, statements[-1].end):
            return "the diff does not show the whole case"
        return statements


@dataclass(eq=False)
class Case:
    group: LabelGroup
    enum: str
    value: str
    offset: int

    @property
    def file(self) -> "CppFile":
        return self.group.file

    @property
    def problem(self) -> str | None:
        """Why its statements cannot be read. All below but `site` then raise UnreadableError."""
        return self.group.read if isinstance(self.group.read, str) else None

    @property
    def statements(self) -> list[Statement]:
        if isinstance(self.group.read, str):
            raise UnreadableError(self.group.read)
        return self.group.read

    @cached_property
    def body(self) -> Fragment:
        """What follows the run of labels."""
        end = self.statements[-1].end
        starts = (each.start for each in self.statements if each.kind is not Kind.LABEL)
        return Fragment(self.file, next(starts, end), end)

    @cached_property
    def site(self) -> Site:
        symbol = self.value.removeprefix("BI") if self.value.startswith("BI__") else self.value
        offset = self.file.code.index(self.value, self.offset)
        extent = None if self.problem else (self.offset, self.statements[-1].end)
        return self.file.site(symbol, offset, extent)

    @property
    def answer(self) -> bool | None:
        """What the case returns, if it only says whether the value is on a list."""
        predicate = _PREDICATE_BODY.fullmatch(self.file.code, self.body.start, self.body.end)
        return predicate[1] == "true" if predicate else None

    @property
    def does_work(self) -> bool:
        """False where it only lists the value, or shares the fate of unknown ones."""
        is_default = any(each.kind is Kind.LABEL and each.value is None for each in self.statements)
        is_stub = _STUB_BODY.match(self.file.code, self.body.start)
        return self.answer is None and not (is_default or is_stub)

    @property
    def siblings(self) -> list[str]:
        """The other values that lead to the same body."""
        return [value for value in self.group.values if value != self.value]


class CppFile(SourceFile):
    def __init__(self, path: str, text: str, is_whole: bool = True) -> None:
        """A file is not whole if a diff is all that we have of it."""
        super().__init__(path, text)
        self.is_whole = is_whole
        self._parsed_bodies: dict[str, list[Statement]] = {}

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
        return self.cases_by_value.get(value, [])

    @cached_property
    def cases_by_value(self) -> dict[str, list[Case]]:
        cases = defaultdict(list)
        group, previous_end = None, 0
        for label in _LABEL.finditer(self.code):
            if group is None or not self._is_only_space(previous_end, label.start()):
                group = LabelGroup(self, [], 0)
            group.values.append(label["value"])
            group.last_offset, previous_end = label.span()
            if label["enum"]:
                cases[label["value"]].append(
                    Case(group, label["enum"], label["value"], label.start())
                )
        return dict(cases)

    def has_unseen_lines(self, start: int, end: int) -> bool:
        return not self.is_whole and self.text.find(_UNSEEN, start, end) >= 0

    def _is_only_space(self, start: int, end: int) -> bool:
        is_blank = bool(_SPACE.fullmatch(self.code, start, end))
        return is_blank and not self.has_unseen_lines(start, end)

    def function_bodies(self, name: str) -> list[Statement]:
        if name not in self._parsed_bodies:
            starts = self._bodies.get(name, ())
            bodies = (read_statement(self.bounded_code, start) for start in starts)
            self._parsed_bodies[name] = [body for body in bodies if body]
        return self._parsed_bodies[name]

    @cached_property
    def _bodies(self) -> dict[str, list[int]]:
        bodies = defaultdict(list)
        for definition in _DEFINITION.finditer(f"\n{self.code}"):
            words = _WORD.findall(definition["head"])
            if words and words[-1] not in _KEYWORDS:
                bodies[words[-1]].append(definition.end() - 1)
        return dict(bodies)


def working_cases(cases: Sequence[Case]) -> list[Case]:
    """Raises UnreadableError if none is found, but one that cannot be read may be."""
    working = [case for case in cases if not case.problem and case.does_work]
    return working or [case for case in cases if case.does_work]


@lru_cache(maxsize=4096)
def calls_in(code: str) -> tuple[tuple[str, bool], ...]:
    """The name of each function called, and whether it is called as a member."""
    return tuple((name, bool(member)) for member, name in _CALL.findall(code))


def reachable_code(
    case: Case,
    facts: Facts,
    helper_files: Callable[[str], Sequence[CppFile]] = lambda _: (),
) -> list[Fragment]:
    """What can run for this case, helpers included, but no assertion.

    `helper_files` names the other files in which a called function may be defined.
    """
    facts = {**facts, case.enum: case.value}
    fragments: list[Fragment] = []
    pending: list[tuple[CppFile, Sequence[Statement]]] = [(case.file, case.statements)]
    followed: set[tuple[str, bool]] = set()
    for file, statements in pending:
        for statement in live_statements(file.code, statements, facts, len(fragments)):
            fragment = Fragment(file, statement.start, statement.end)
            if file.code.startswith("assert", statement.start):
                continue
            fragments.append(fragment)
            for call in calls_in(fragment.code):
                if call in followed or len(pending) > MAX_HELPERS:
                    continue
                followed.add(call)
                name, is_member = call
                for home in [*([] if is_member else [file]), *helper_files(name)]:
                    pending += [
                        (home, [body])
                        for body in home.function_bodies(name)
                        if not (home is case.file and body.start < case.offset < body.end)
                    ]
    return fragments
