"""Runs statements over what is known, taking both ways where a condition is not."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hlsl_check.source.conditions import Truth
from hlsl_check.source.cpp import CppFile, Fragment
from hlsl_check.source.evaluation.expressions import Expression
from hlsl_check.source.evaluation.runner import Runner
from hlsl_check.source.evaluation.values import (
    Lazy,
    Value,
    Variables,
    constant_of,
    either,
    truth_of,
)
from hlsl_check.source.statements import Statement


class BranchingRunner(Runner[Value, Variables]):
    def __init__(self, file: CppFile, max_statements: int) -> None:
        super().__init__(file, max_statements)
        # The branches that it is in, though it does not know that they are taken.
        self.guesses: tuple[object, ...] = ()
        self.undecided: list[Fragment] = []

    def decide(self, condition: Expression, variables: Variables) -> Truth:
        truth = truth_of(self.evaluate(condition, variables))
        if truth is Truth.EITHER:
            self.undecided.append(condition.whole)
        return truth

    def label_for(self, subject: Expression, labels: list[str], variables: Variables) -> str | None:
        constant = constant_of(self.evaluate(subject, variables))
        # An enumerator may stand for any number.
        if constant and all(map(str.isdigit, labels)) == (constant.number is not None):
            return str(constant.terms[0]).rpartition("::")[2]
        self.undecided.append(subject.whole)
        return None

    @contextmanager
    def guessing(self) -> Iterator[None]:
        outer = self.guesses
        self.guesses = (*outer, object())
        yield
        self.guesses = outer

    def run_any(self, branches: Sequence[Sequence[Statement]]) -> None:
        before, after = self.variables, []
        for branch in branches:
            self.variables = before
            with self.guessing():
                self.run(branch)
            after.append(self.variables)
        self.variables = self.merged(after)

    def merged(self, ways: Sequence[Variables | None]) -> Variables | None:
        live = [variables for variables in ways if variables is not None]
        if all(each is live[0] for each in live):
            return live[0] if live else None
        names = {name for variables in live for name in variables}
        return {name: _any_of([each[name] for each in live if name in each]) for name in names}


def _any_of(values: Sequence[Lazy]) -> Lazy:
    if all(each is values[0] for each in values):
        return values[0]
    return Lazy(
        lambda: either(each.value for each in values), either(each.known for each in values)
    )
