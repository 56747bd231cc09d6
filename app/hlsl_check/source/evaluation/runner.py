"""Follows C++'s control flow. A subclass says what the values are."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from hlsl_check.source.conditions import Truth
from hlsl_check.source.cpp import CppFile
from hlsl_check.source.evaluation.clauses import Clause, Parsed, parse_statement
from hlsl_check.source.evaluation.expressions import Expression
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.statements import Kind, Statement


class Runner[Result, State](ABC):
    """An expression gives a `Result`, and a `State` holds the variables.

    Its methods raise UnreadableError and RecursionError.
    """

    def __init__(self, file: CppFile, max_statements: int) -> None:
        self.file = file
        # Of the function that is running. None once control has left.
        self.variables: State | None = None
        self._returned: list[Result] = []
        # The variables at each `break` and `continue` that has not landed yet.
        self._jumps: dict[str, list[State]] = {}
        self._room = max_statements
        self._parsed = file.read_with(_statements_so_far)

    @abstractmethod
    def evaluate(self, expression: Expression, variables: State, /) -> Result: ...

    @abstractmethod
    def execute(self, statement: Expression, variables: State, /) -> State | None:
        """The variables after it, or None if it does not come back."""

    @abstractmethod
    def decide(self, condition: Expression, variables: State, /) -> Truth: ...

    @abstractmethod
    def label_for(self, subject: Expression, labels: list[str], variables: State, /) -> str | None:
        """What a label must be for a switch to go there. None if we cannot tell."""

    @abstractmethod
    def rounds(self, head: Sequence[Clause], variables: State, /) -> Iterable[object] | None:
        """One item before each round of a loop. None if we cannot tell how many there are."""

    def run_any(self, branches: Sequence[Sequence[Statement]]) -> None:
        """Control takes one of them, and we cannot tell which."""
        raise UnreadableError("we cannot tell which way the code goes")

    def merged(self, ways: Sequence[State | None]) -> State | None:
        """The variables where those ways meet. Without `run_any`, control comes by one at most."""
        return next((variables for variables in ways if variables is not None), None)

    def run_body(self, body: Sequence[Statement], variables: State) -> tuple[list[Result], bool]:
        """What a case or a function may return, and whether control can run off its end."""
        caller = self.variables, self._returned, self._jumps
        self.variables, self._returned, self._jumps = variables, [], {}
        try:
            self.run(body)
            return self._returned, self.variables is not None
        finally:
            self.variables, self._returned, self._jumps = caller

    @contextmanager
    def within(self, file: CppFile) -> Iterator[None]:
        """The statements that run meanwhile are in that file."""
        caller = self.file, self._parsed
        self.file, self._parsed = file, file.read_with(_statements_so_far)
        try:
            yield
        finally:
            self.file, self._parsed = caller

    def run(self, statements: Sequence[Statement]) -> None:
        for statement in statements:
            if self.variables is None:
                return
            self._room -= 1
            if self._room < 0:
                raise UnreadableError("a case runs too many statements")
            self.run_one(statement, self.variables)

    def run_one(self, statement: Statement, variables: State, /) -> None:
        kind, children = statement.kind, statement.children
        if kind is Kind.BLOCK or kind is Kind.LABEL:
            self.run(children)
            return
        if statement.start not in self._parsed:
            self._parsed[statement.start] = parse_statement(self.file, statement)
        jump, steps, subject, head = self._parsed[statement.start]
        for step in steps:
            self.variables = self.execute(step, variables)
            if self.variables is None:
                return
            variables = self.variables
        if jump:
            if subject:
                self._returned.append(self.evaluate(subject, variables))
            self._jumps.setdefault(jump, []).append(variables)
            self.variables = None
        elif kind is Kind.LOOP:
            with self._landing("break"):
                self._run_loop(self.rounds(head, variables), children)
        elif subject and kind is Kind.SWITCH:
            with self._landing("break"):
                self._run_switch(subject, children[0].children, variables)
        elif subject:
            truth = self.decide(subject, variables)
            if truth is Truth.EITHER:
                self.run_any([children[:1], children[1:]])
            else:
                self.run(children[:1] if truth is Truth.YES else children[1:])

    def _run_switch(self, subject: Expression, body: Sequence[Statement], variables: State) -> None:
        labels = {at: each.value for at, each in enumerate(body) if each.kind is Kind.LABEL}
        default = next((body[at:] for at in labels if labels[at] is None), ())
        wanted = self.label_for(subject, list(filter(None, labels.values())), variables)
        if wanted is None:
            branches = [body[at:] for at in labels if at + 1 not in labels]
            self.run_any(branches if default else [*branches, ()])
        else:
            self.run(next((body[at:] for at in labels if labels[at] == wanted), default))

    def _run_loop(self, rounds: Iterable[object] | None, body: Sequence[Statement]) -> None:
        if rounds is None:
            with self._landing("continue"):
                self.run_any([body, ()])
        for _ in rounds or ():
            with self._landing("continue"):
                self.run(body)
            if self.variables is None:
                return

    @contextmanager
    def _landing(self, jump: str) -> Iterator[None]:
        """Each such jump in the block lands at its end."""
        outer = self._jumps.pop(jump, [])
        yield
        self.variables = self.merged([self.variables, *self._jumps.get(jump, ())])
        self._jumps[jump] = outer


def _statements_so_far(_: object) -> dict[int, Parsed]:
    """By their offsets. Many cases lead to one helper."""
    return {}
