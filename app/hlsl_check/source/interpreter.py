"""Runs C++ statements over what is known, taking both ways where a condition is not."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from hlsl_check.source.arguments import trimmed
from hlsl_check.source.conditions import Truth
from hlsl_check.source.cpp import CppFile, Fragment
from hlsl_check.source.execution import ASSERTION, LEAVES, MAX_LIVE_STATEMENTS
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.statements import Kind, Statement
from hlsl_check.source.values import Lazy, Value, Variables, constant_of, either, truth_of

_RETURN = re.compile(r"return\b")
_BREAK = re.compile(r"(?:break|continue)\s*;")
_MAX_TURNS = 8


@dataclass
class Frame:
    """One call of a function."""

    # None once control has left. Never changed in place, as a `Lazy` keeps the ones that it saw.
    variables: Variables | None
    returned: list[Value] = field(default_factory=list)
    # The variables at each `break` of the innermost switch or loop.
    breaks: list[Variables | None] = field(default_factory=list)


class Interpreter(ABC):
    """Its methods raise UnreadableError."""

    def __init__(self, file: CppFile) -> None:
        self.file = file
        # The branches that it is in, though it does not know that they are taken.
        self.guesses: tuple[object, ...] = ()
        self.undecided: list[Fragment] = []
        self._room = MAX_LIVE_STATEMENTS

    @abstractmethod
    def evaluate(self, expression: Fragment, variables: Variables) -> Value: ...

    @abstractmethod
    def execute(self, statement: Fragment, variables: Variables) -> Variables:
        """Runs an expression or a declaration, and returns the variables after it."""

    @abstractmethod
    def turns_of(self, loop_head: Fragment, variables: Variables) -> int | None: ...

    def decide(self, condition: Fragment, variables: Variables) -> Truth:
        truth = truth_of(self.evaluate(condition, variables))
        if truth is Truth.EITHER:
            self.undecided.append(condition)
        return truth

    @contextmanager
    def guessing(self) -> Iterator[None]:
        self.guesses = (*self.guesses, object())
        yield
        self.guesses = self.guesses[:-1]

    def run(self, statements: Sequence[Statement], frame: Frame) -> None:
        for statement in statements:
            if frame.variables is None:
                return
            self._room -= 1
            if self._room < 0:
                raise UnreadableError(f"a case runs more than {MAX_LIVE_STATEMENTS:,} statements")
            match statement.kind:
                case Kind.SIMPLE:
                    self._run_simple(statement, frame, frame.variables)
                case Kind.BLOCK:
                    self.run(statement.children, frame)
                case Kind.IF:
                    self._run_if(statement, frame, frame.variables)
                case Kind.SWITCH | Kind.LOOP:
                    outer, frame.breaks = frame.breaks, []
                    run = self._run_loop if statement.kind is Kind.LOOP else self._run_switch
                    run(statement, frame, frame.variables)
                    frame.variables = _merged([frame.variables, *frame.breaks])
                    frame.breaks = outer

    def _run_simple(self, statement: Statement, frame: Frame, variables: Variables) -> None:
        code, start, end = self.file.code, statement.start, statement.end - 1
        if _BREAK.match(code, start):
            frame.breaks.append(variables)
            frame.variables = None
        elif LEAVES.match(code, start):
            if keyword := _RETURN.match(code, start):
                result = trimmed(self.file, keyword.end(), end)
                frame.returned.append(self.evaluate(result, variables))
            frame.variables = None
        elif not ASSERTION.match(code, start):
            frame.variables = self.execute(trimmed(self.file, start, end), variables)

    def _run_if(self, statement: Statement, frame: Frame, variables: Variables) -> None:
        then, otherwise = statement.children[:1], statement.children[1:]
        match self.decide(self._head(statement), variables):
            case Truth.YES:
                self.run(then, frame)
            case Truth.NO:
                self.run(otherwise, frame)
            case Truth.EITHER:
                self._run_any([then, otherwise], frame)

    def _run_switch(self, statement: Statement, frame: Frame, variables: Variables) -> None:
        body = statement.children[0].children
        labels = {index: child for index, child in enumerate(body) if child.kind is Kind.LABEL}
        default = next((body[index:] for index in labels if labels[index].is_default), ())
        subject = constant_of(self.evaluate(self._head(statement), variables))
        is_numeric = all(
            label.is_default or str(label.value).isdigit() for label in labels.values()
        )
        if subject is None or is_numeric != (subject.number is not None):
            self.undecided.append(self._head(statement))
            starts = [index for index in labels if index + 1 not in labels]
            self._run_any([*(body[index:] for index in starts), *([] if default else [()])], frame)
            return
        name = str(subject.terms[0]).rpartition("::")[2]
        self.run(next((body[i:] for i in labels if labels[i].value == name), default), frame)

    def _run_loop(self, statement: Statement, frame: Frame, variables: Variables) -> None:
        is_for = self.file.code.startswith("for", statement.start)
        turns = self.turns_of(self._head(statement), variables) if is_for else None
        if turns is not None and turns <= _MAX_TURNS:
            self.run(statement.children * turns, frame)
        else:
            self._run_any([statement.children, ()], frame)

    def _run_any(self, branches: Sequence[Sequence[Statement]], frame: Frame) -> None:
        before, after = frame.variables, []
        for branch in branches:
            frame.variables = before
            with self.guessing():
                self.run(branch, frame)
            after.append(frame.variables)
        frame.variables = _merged(after)

    def _head(self, statement: Statement) -> Fragment:
        opening = self.file.code.index("(", statement.start)
        return trimmed(self.file, opening + 1, statement.head_end - 1)


def _merged(ways: Sequence[Variables | None]) -> Variables | None:
    """The variables where those ways meet."""
    live = [variables for variables in ways if variables is not None]
    if len(live) <= 1:
        return live[0] if live else None
    names = {name for variables in live for name in variables}
    return {name: _any_of([each[name] for each in live if name in each]) for name in names}


def _any_of(values: Sequence[Lazy]) -> Lazy:
    if all(each is values[0] for each in values):
        return values[0]
    return Lazy(
        lambda: either(each.value for each in values), either(each.known for each in values)
    )
