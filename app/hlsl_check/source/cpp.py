"""The cases and functions of a C++ file."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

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

_LABEL = re.compile(LABEL)
_INSIDE_PARENS = r"[^(){};]++"
_DEFINITION = re.compile(
    r"\n(?P<head>[^\n(){};=]*+)"
    rf"\((?:{_INSIDE_PARENS}|\((?:{_INSIDE_PARENS}|\([^(){{}};]*+\))*+\))*+\)"
    r"\s*+(?:const\s*+)?(?:override\s*+)?(?=\{)"
)
_WORD = re.compile(r"\w+")
_KEYWORDS = frozenset({"if", "for", "while", "switch", "constexpr"})
_CALL = re.compile(r"(?P<member>\.|->)?\b(?P<name>\w++)(?:<[^<>();]*+>)?\(")
_STUB_BODY = re.compile(r"[\s{]*+(?:llvm_unreachable|report_?[fF]atal\w*)\(")
_PREDICATE_BODY = re.compile(r"[\s{]*+return\s+(true|false)\s*;[\s}]*")


@dataclass(frozen=True)
class Fragment:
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


@dataclass(frozen=True)
class Case:
    file: "CppFile"
    enum: str
    value: str
    offset: int

    @cached_property
    def statements(self) -> list[Statement]:
        """Raises UnreadableError, as does all that follows, if the case is half written."""
        return read_case(self.file.code, self.offset)

    @cached_property
    def problem(self) -> str | None:
        """Why its statements cannot be read."""
        try:
            return None if self.statements else "it is empty"
        except UnreadableError as error:
            return str(error)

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
        return self.file.site(
            symbol, offset, None if self.problem else (self.offset, self.body.end)
        )

    @property
    def answer(self) -> bool | None:
        """What the case returns, if it only says whether the value is on a list."""
        predicate = _PREDICATE_BODY.fullmatch(self.body.code)
        return predicate[1] == "true" if predicate else None

    @property
    def does_work(self) -> bool:
        """False where it only lists the value, or shares the fate of unknown ones."""
        is_default = any(each.kind is Kind.LABEL and each.value is None for each in self.statements)
        return self.answer is None and not is_default and not _STUB_BODY.match(self.body.code)

    @property
    def siblings(self) -> list[str]:
        """The other values that lead to the same body."""
        return [value for value in self.file.label_group(self.offset) if value != self.value]


class CppFile(SourceFile):
    def cases(self, value: str) -> list[Case]:
        """By the last part of the label: `spv_frac`, `BI__builtin_hlsl_dot`."""
        return self.cases_by_value.get(value, [])

    @cached_property
    def cases_by_value(self) -> dict[str, list[Case]]:
        cases = defaultdict(list)
        for label in self._labels:
            cases[label["value"]].append(Case(self, label["enum"], label["value"], label.start()))
        return dict(cases)

    def label_group(self, offset: int) -> list[str]:
        return self._label_groups[offset]

    def function_bodies(self, name: str) -> list[Statement]:
        if name not in self._parsed_bodies:
            bodies = (read_statement(self.code, start) for start in self._bodies.get(name, ()))
            self._parsed_bodies[name] = [body for body in bodies if body]
        return self._parsed_bodies[name]

    @cached_property
    def _labels(self) -> list[re.Match[str]]:
        return [label for label in _LABEL.finditer(self.code) if label["enum"]]

    @cached_property
    def _label_groups(self) -> dict[int, list[str]]:
        groups: dict[int, list[str]] = {}
        group: list[str] = []
        previous_end = 0
        for label in self._labels:
            if not self.code[previous_end : label.start()].isspace():
                group = []
            group.append(label["value"])
            groups[label.start()], previous_end = group, label.end()
        return groups

    @cached_property
    def _bodies(self) -> dict[str, list[int]]:
        bodies = defaultdict(list)
        for definition in _DEFINITION.finditer(f"\n{self.code}"):
            words = _WORD.findall(definition["head"])
            if words and words[-1] not in _KEYWORDS:
                bodies[words[-1]].append(definition.end() - 1)
        return dict(bodies)

    @cached_property
    def _parsed_bodies(self) -> dict[str, list[Statement]]:
        return {}


def calls_in(code: str) -> Iterator[tuple[str, bool]]:
    """The name of each function called, and whether it is called as a member."""
    return ((call["name"], bool(call["member"])) for call in _CALL.finditer(code))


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
        for statement in live_statements(file.code, statements, facts):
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
