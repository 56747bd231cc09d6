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


class Frame[Result, State]:
    """One call of a function."""

    def __init__(self, variables: State) -> None:
        # None once control has left.
        self.variables: State | None = variables
        self.returned: list[Result] = []
        # The variables at each `break` and `continue` that has not landed yet.
        self.jumps: dict[str, list[State]] = {"break": [], "continue": []}


class Runner[Result, State](ABC):
    """An expression gives a `Result`, and a `State` holds the variables.

    Its methods raise UnreadableError and RecursionError.
    """

    def __init__(self, file: CppFile, max_statements: int) -> None:
        self.file = file
        self._room = max_statements
        self._parsed = file.read_with(_statements_so_far)

    @abstractmethod
    def evaluate(self, expression: Expression, variables: State) -> Result: ...

    @abstractmethod
    def execute(self, statement: Expression, variables: State) -> State | None:
        """The variables after it, or None if it does not come back."""

    @abstractmethod
    def decide(self, condition: Expression, variables: State) -> Truth: ...

    @abstractmethod
    def label_for(self, subject: Expression, labels: Sequence[str], variables: State) -> str | None:
        """What a label must be for a switch to go there. None if we cannot tell."""

    @abstractmethod
    def rounds(self, head: Sequence[Clause], variables: State) -> Iterable[object] | None:
        """One item before each round of a loop. None if we cannot tell how many there are."""

    def run_any(self, branches: Sequence[Sequence[Statement]], frame: Frame[Result, State]) -> None:
        """Control takes one of them, and we cannot tell which."""
        raise UnreadableError("we cannot tell which way the code goes")

    def merged(self, ways: Sequence[State | None]) -> State | None:
        """The variables where those ways meet. Without `run_any`, control comes by one at most."""
        return next((variables for variables in ways if variables is not None), None)

    def run(self, statements: Sequence[Statement], frame: Frame[Result, State]) -> None:
        for statement in statements:
            if frame.variables is None:
                return
            self._room -= 1
            if self._room < 0:
                raise UnreadableError("a case runs too many statements")
            self.run_one(statement, frame, frame.variables)

    def run_one(self, statement: Statement, frame: Frame[Result, State], variables: State) -> None:
        kind, children = statement.kind, statement.children
        if kind is Kind.BLOCK or kind is Kind.LABEL:
            self.run(children, frame)
            return
        if statement.start not in self._parsed:
            self._parsed[statement.start] = parse_statement(self.file, statement)
        jump, clauses = self._parsed[statement.start]
        if kind is Kind.LOOP:
            with self._landing("break", frame):
                self._run_loop(self.rounds(clauses, variables), children, frame)
            return
        expressions = [each for clause in clauses for each in clause]
        if jump:
            frame.returned += [self.evaluate(each, variables) for each in expressions]
            frame.jumps.get(jump, []).append(variables)
            frame.variables = None
            return
        # What comes before a condition prepares it, as in `if (int N = f(); N > 1)`.
        condition = expressions.pop() if children and expressions else None
        for each in expressions:
            if frame.variables is not None:
                frame.variables = self.execute(each, frame.variables)
        if children and frame.variables is not None:
            if condition is None:
                raise UnreadableError("a condition is missing")
            branch = self._run_if if kind is Kind.IF else self._run_switch
            branch(condition, children, frame, frame.variables)

    def _run_if(
        self,
        condition: Expression,
        branches: Sequence[Statement],
        frame: Frame[Result, State],
        variables: State,
    ) -> None:
        then, otherwise = branches[:1], branches[1:]
        truth = self.decide(condition, variables)
        if truth is Truth.EITHER:
            self.run_any([then, otherwise], frame)
        else:
            self.run(then if truth is Truth.YES else otherwise, frame)

    def _run_switch(
        self,
        subject: Expression,
        block: Sequence[Statement],
        frame: Frame[Result, State],
        variables: State,
    ) -> None:
        body = block[0].children
        labels = {at: each.value for at, each in enumerate(body) if each.kind is Kind.LABEL}
        default = next((body[at:] for at in labels if labels[at] is None), ())
        wanted = self.label_for(subject, list(filter(None, labels.values())), variables)
        with self._landing("break", frame):
            if wanted is None:
                branches = [body[at:] for at in labels if at + 1 not in labels]
                self.run_any(branches if default else [*branches, ()], frame)
            else:
                self.run(next((body[at:] for at in labels if labels[at] == wanted), default), frame)

    def _run_loop(
        self,
        rounds: Iterable[object] | None,
        body: Sequence[Statement],
        frame: Frame[Result, State],
    ) -> None:
        if rounds is None:
            with self._landing("continue", frame):
                self.run_any([body, ()], frame)
            return
        for _ in rounds:
            with self._landing("continue", frame):
                self.run(body, frame)
            if frame.variables is None:
                return

    @contextmanager
    def _landing(self, jump: str, frame: Frame[Result, State]) -> Iterator[None]:
        """Each such jump in the block lands at its end."""
        outer, frame.jumps[jump] = frame.jumps[jump], []
        yield
        frame.variables = self.merged([frame.variables, *frame.jumps[jump]])
        frame.jumps[jump] = outer


def _statements_so_far(_: object) -> dict[int, Parsed]:
    """By their offsets. Many cases lead to one helper."""
    return {}
