"""The constants that a test expects in the call of an op that several functions share."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from hlsl_check.analysis import Analysis
from hlsl_check.expected.ops import Constant, constant_choices, constants_for_sign
from hlsl_check.reference.functions import functions
from hlsl_check.reference.model import DxilOp, Function
from hlsl_check.rules.context import Problem
from hlsl_check.source.check_runs import WILDCARD
from hlsl_check.source.lit import LitTest
from hlsl_check.source.lit_functions import callees_around
from hlsl_check.source.suites import names_of
from hlsl_check.trace.names import signedness

_ARGUMENT = re.compile(rf", *+(?P<text>(?:{WILDCARD.pattern}|[^,()\n])++)")
_CONSTANT = re.compile(r"i(?:8|32) (\d{1,10})\s*+")
_ANY_TEXT = re.compile(r"\.[*+]")


def wrong_constants(
    analysis: Analysis, test: LitTest, op: DxilOp, calls: Iterable[re.Match[str]]
) -> Iterator[Problem]:
    """`calls` end with the opcode. One problem stands for all the lines with its mistake."""
    problems: dict[str, Problem] = {}
    for call in calls if op.opcode in _ops_with_constants() else ():
        # A check that stands beside a call is about that call.
        callees = callees_around(test, test.line_at(call.start())) or test.callees
        users = _users(analysis, op, callees)
        if len({function.name for function, _ in users}) != 1:
            continue
        function = users[0][0]
        for position, written in _constants(call, op):
            choices = constant_choices(function, op).get(position, [])
            right = {choice for _, sign in users for choice in constants_for_sign(choices, sign)}
            if right and all(choice.value != int(written[1]) for choice in right):
                problem = _problem(test, function, sorted(right), written)
                first = problems.setdefault(problem.topic, problem._replace(edits=()))
                problems[problem.topic] = first._replace(edits=first.edits + problem.edits)
    yield from problems.values()


def _users(
    analysis: Analysis, op: DxilOp, callees: Iterable[str]
) -> list[tuple[Function, str | None]]:
    """The functions whose intrinsics lead to the op, each with the intrinsic's signedness."""
    ops, users = analysis.source.ops, []
    for callee in callees:
        for name in filter(ops.mappings, names_of(callee, analysis.source.intrinsics)):
            family = [
                each.intrinsic for mapping in ops.mappings(name) for each in mapping.op.selectors
            ]
            owners = analysis.op_identifier.functions_of(name)
            users += [(f, signedness(name, family)) for f in owners if op.opcode in f.opcodes]
    return users


def _constants(call: re.Match[str], op: DxilOp) -> Iterator[tuple[int, re.Match[str]]]:
    """By position among the op's arguments."""
    arguments, offset = [], call.end()
    while argument := _ARGUMENT.match(call.string, offset):
        arguments.append(argument)
        offset = argument.end()
    for position, argument in enumerate(arguments):
        # A wildcard may stand for several arguments.
        if _ANY_TEXT.search(argument[0]) and len(arguments) != len(op.arguments):
            return
        if constant := _CONSTANT.fullmatch(call.string, *argument.span("text")):
            yield position, constant


def _problem(
    test: LitTest, function: Function, right: list[Constant], written: re.Match[str]
) -> Problem:
    names = " or ".join(f"`{each.name}` ({each.value})" for each in right)
    return Problem(
        test.site(function.name, written.start()),
        f"For this call, DXC lowers `{function.name}` with {names}. The test expects {written[1]}.",
        f"{function.name} {right[0].name} {written[1]}",
        (test.edit(*written.span(1), str(right[0].value)),) if len(right) == 1 else (),
    )


@cache
def _ops_with_constants() -> set[int]:
    sharers = (function for function in functions().values() if function.constant_arguments)
    return {opcode for function in sharers for opcode in function.opcodes}
