"""Answers whether Sema accepts a call of a builtin, by running its cases on the arguments' types.

Where a condition is beyond us, the cases run once for each way. An answer that all runs share holds
whatever the condition is.
"""

from collections.abc import Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

from hlsl_check.source.cpp import Case, CppFile, Fragment
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.overloads.types import Type
from hlsl_check.source.place import Place
from hlsl_check.source.sema.clang import CheckedCall, CrashError, RefusalError
from hlsl_check.source.sema.run import CaseRun
from hlsl_check.source.sema.table import table
from hlsl_check.source.statements import Kind, Statement

MAX_RUNS = 32


class Outcome(Enum):
    ACCEPTS = auto()
    REFUSES = auto()
    CRASHES = auto()
    CANNOT_TELL = auto()


class Answer(NamedTuple):
    outcome: Outcome
    # The statement of a case that refuses, crashes, or sets the result's type.
    statement: Fragment | None = None
    # What a crash is, or which count of arguments a refusal wants, as in "it ...".
    reason: str = ""
    # Whether the call surely keeps its type, which for a direct call is the prototype's.
    keeps_type: bool = False
    # The type that it surely gets otherwise, if it is accepted.
    result: Type | None = None
    # The functions that have run, of a case's file or of the checks for all languages.
    helpers: tuple[str, ...] = ()


class _Asked(NamedTuple):
    """An earlier question to the same cases, with arguments of the same shapes."""

    elements: Sequence[str]
    told_apart: Sequence[Collection[str]]
    answer: Answer

    def answer_for(self, elements: Sequence[str]) -> Answer | None:
        """None if the cases may treat those element types otherwise."""
        renamed = dict(zip(self.elements, elements, strict=True))
        if any((a in each) != (b in each) for a, b in renamed.items() for each in self.told_apart):
            return None
        result = self.answer.result
        if result and result.element in renamed:
            return self.answer._replace(result=Type(renamed[result.element], result.sizes))
        return self.answer


def ask_sema(
    cases: Sequence[Case],
    arguments: Sequence[Type | None],
    generic: Place,
    most_runs: int = MAX_RUNS,
) -> Answer:
    """`cases` are all that a builtin has, as `BuiltinLinks.sema` lists them.

    `generic` is the place `sema-generic`, which defines the methods of `Sema` that a case calls.

    The arguments are as Sema gets them: a prototype has not converted or promoted them further.
    """
    types = tuple(each and Type(each.element, each.sizes) for each in arguments)
    elements = [each.element for each in types if each]
    # Each argument's sizes, and the first argument with its element type.
    shapes = tuple(each and (each.sizes, elements.index(each.element)) for each in types)
    generic_file = generic.files[0] if generic.files and generic.is_in_sight else None
    try:
        # The checks for all languages come first.
        outermost = _outermost(cases)[::-1]
        key = (*map(_identity, outermost), shapes, generic_file, most_runs)
        asked = outermost[-1].file.read_with(_answers_so_far).setdefault(key, [])
        if answer := next(filter(None, (each.answer_for(elements) for each in asked)), None):
            return answer
        asked.append(_Asked(elements, *_ask_anew(outermost, types, generic_file, most_runs)))
        return asked[-1].answer
    except UnreadableError, RecursionError:
        return Answer(Outcome.CANNOT_TELL)


def _outermost(cases: Sequence[Case]) -> list[Case]:
    """A case may hold a switch with its own label."""
    outermost: list[Case] = []
    for case in cases:
        if not outermost or outermost[-1].file is not case.file:
            outermost.append(case)
        elif not outermost[-1].offset < case.offset < outermost[-1].body.end:
            raise UnreadableError("we cannot tell which case runs first")
    if not outermost:
        raise UnreadableError("there is no case")
    return outermost


def _identity(case: Case) -> object:
    """Builtins that share a body share its answers, unless it asks which one is called."""
    return case if any(name in case.body.code for name in table().names["builtin"]) else case.group


def _answers_so_far(_: object) -> dict[tuple[object, ...], list[_Asked]]:
    return {}


def _ask_anew(
    cases: Sequence[Case], types: Sequence[Type | None], generic: CppFile | None, most_runs: int
) -> tuple[list[Collection[str]], Answer]:
    """The element types that the runs tell apart, and their answer."""
    plans: list[list[bool]] = [[]]
    told_apart: list[Collection[str]] = []
    answers = []
    for plan in plans:
        call = CheckedCall(types, plan, told_apart)
        answers.append(_run(cases, call, generic))
        # Beyond its plan a run guesses False, so each of those guesses has another way.
        plans += [[*call.guesses[:at], True] for at in range(len(plan), len(call.guesses))]
        if len(plans) > most_runs:
            return told_apart, Answer(Outcome.CANNOT_TELL)
    return told_apart, _shared(answers)


def _run(cases: Sequence[Case], call: CheckedCall, generic: CppFile | None) -> Answer:
    typing, helpers = None, []
    for case in cases:
        run = CaseRun(case, call, generic)
        try:
            run.run_case()
        except (RefusalError, CrashError) as error:
            outcome = Outcome.REFUSES if isinstance(error, RefusalError) else Outcome.CRASHES
            return Answer(outcome, _head(case, run.current), str(error), helpers=tuple(run.helpers))
        typing = _head(case, run.typing) if run.typing else typing
        helpers += run.helpers
    return Answer(Outcome.ACCEPTS, typing, "", not call.is_typed, call.result, tuple(helpers))


def _head(case: Case, statement: Statement) -> Fragment:
    end = statement.end if statement.kind is Kind.SIMPLE else statement.head_end
    return Fragment(case.file, statement.start, max(end, statement.start + 1))


def _shared(answers: Sequence[Answer]) -> Answer:
    accepted = [each for each in answers if each.outcome is Outcome.ACCEPTS]
    answer = (accepted or answers)[0]
    if len({(each.keeps_type, each.result) for each in accepted}) > 1:
        answer = answer._replace(keeps_type=False, result=None)
    if len({each.outcome for each in answers}) > 1:
        return answer._replace(outcome=Outcome.CANNOT_TELL)
    return answer
