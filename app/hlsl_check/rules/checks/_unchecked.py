"""Finds the tests that would pass whatever the function became."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.analysis import Analysis
from hlsl_check.model import Severity
from hlsl_check.rules.checks._emitted import emitted
from hlsl_check.rules.checks._ignored import mending, why_ignored
from hlsl_check.rules.checks._judged import new_problems
from hlsl_check.rules.checks._lowered import lowered
from hlsl_check.rules.checks._operation import Operation
from hlsl_check.rules.checks._refused import refusals
from hlsl_check.rules.context import Context, LinkName, Problem, shared
from hlsl_check.source.check_runs import check_runs
from hlsl_check.source.directives import misspellings
from hlsl_check.source.filecheck import check_lines
from hlsl_check.source.lit import LitTest
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.names import name_key
from hlsl_check.trace.tests import TestUse, own_keys
from hlsl_check.trace.wording import joined, listed


class _Gap(NamedTuple):
    operation: Operation
    use: TestUse
    # False if another test names it, or this one checks another part of the work.
    is_certain: bool


@shared
def unchecked_operations(context: Context) -> list[Problem]:
    return list(new_problems(context, _problems))


@shared
def explained_lines(context: Context) -> set[tuple[str, int]]:
    """The lines that FileCheck skips, and of which `unchecked-operation` says so already."""
    return {(each.site.path, each.site.line) for each in unchecked_operations(context)}


def _problems(analysis: Analysis, chain: Chain) -> Iterator[Problem]:
    by_test = defaultdict(list)
    front_end = (each for target in Target for each in emitted(analysis, chain, target))
    for operation in (*front_end, *lowered(analysis, chain)):
        if gap := _gap(analysis, chain, operation):
            by_test[gap.use.test].append(gap)
    for test, gaps in by_test.items():
        # A test that FileCheck refuses does not pass.
        if not (any(refusals(test)) or any(each.is_refused for each in misspellings(test))):
            yield _with_skipped_line(_problem(chain, gaps), test, gaps[0].operation)


def _gap(analysis: Analysis, chain: Chain, operation: Operation) -> _Gap | None:
    tests = [use for use in operation.tests if operation.runs_of(use.test)]
    if not tests or _is_named_in(operation, tests[0]):
        return None
    first = tests[0]
    is_named_elsewhere = any(_is_named_in(operation, use) for use in tests[1:])
    if not (
        is_named_elsewhere or any(_is_beyond_us(analysis, use.test) for use in operation.tests)
    ):
        is_touched = any(map(operation.is_touched_by, operation.runs_of(first.test)))
        return _Gap(operation, first, is_certain=not is_touched)
    is_main = name_key(first.test.stem) in own_keys(chain)
    return _Gap(operation, first, is_certain=False) if is_main else None


def _is_named_in(operation: Operation, use: TestUse) -> bool:
    return any(map(operation.is_named_by, operation.runs_of(use.test)))


def _is_beyond_us(analysis: Analysis, test: LitTest) -> bool:
    return not (analysis.source.can_see(test.path) and check_runs(test))


def _problem(chain: Chain, gaps: list[_Gap]) -> Problem:
    gaps = [gap for gap in gaps if gap.is_certain] or gaps
    operation, use, is_certain = gaps[0]
    targets = joined(list(dict.fromkeys(gap.operation.target.label for gap in gaps)), "or")
    names = listed((name for gap in gaps for name in gap.operation.names), "or")
    via = "" if operation.origin == chain.name else f" through `{operation.origin}`"
    return Problem(
        use.site._replace(first_line=use.site.line, last_line=use.site.line),
        f"`{chain.name}` becomes {names}{via}, but no check of this test for {targets} names "
        "that, so the test passes with another operation in its place.",
        topic=f"{chain.name} {targets}",
        severity=None if is_certain else Severity.WARNING,
        link=LinkName(operation.step, use.site.symbol),
    )


def _with_skipped_line(problem: Problem, test: LitTest, operation: Operation) -> Problem:
    """The check may be there, on a line that FileCheck does not read."""
    words = [name.rpartition(".")[2] for name in operation.names]

    def names_it(pattern: str) -> bool:
        return any(f".{word}" in pattern or f" {word} " in f"{pattern} " for word in words)

    if typos := [each for each in misspellings(test) if names_it(each.pattern)]:
        return problem._replace(
            site=test.site(typos[0].written, typos[0].span[0]),
            message=f"{problem.message} {why_ignored(typos[0])}",
            edits=mending(test, typos),
        )
    in_force = {prefix for run in operation.runs_of(test) for prefix in run.prefixes}
    for line in check_lines(test):
        is_for_other_target = f".{operation.target.other}." in line.pattern
        if line.prefix not in in_force and names_it(line.pattern) and not is_for_other_target:
            reason = f"no RUN line for {operation.target.label} uses the prefix `{line.prefix}`"
            return problem._replace(
                site=line.site, message=f"{problem.message} This line does, but {reason}."
            )
    return problem
