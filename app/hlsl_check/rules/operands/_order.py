"""Follows a function's parameters to its op's arguments, and finds those that change places."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hlsl_check.expected.operands import Operand, is_in_order, op_operands
from hlsl_check.expected.ops import own_ops
from hlsl_check.model import Severity, StepId
from hlsl_check.reference.model import DxilOp, Function
from hlsl_check.reference.signatures import Signature
from hlsl_check.rules.context import Context, LinkName, Problem, shared
from hlsl_check.rules.operands._arguments import argument_problems
from hlsl_check.rules.operands._builtins import OwnBuiltin, is_own_intrinsic, own_builtins
from hlsl_check.rules.operands._plain_order import header_problem, instruction_problem
from hlsl_check.source.dxil import Selector
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.trace.forwarding import Forwarding
from hlsl_check.trace.intrinsic_calls import IntrinsicCall
from hlsl_check.trace.wording import spelt, titled


class _Trip(NamedTuple):
    """The way of the parameters to one call of an intrinsic."""

    builtin: OwnBuiltin
    function: Function
    signature: Signature
    way: Forwarding
    call: IntrinsicCall
    # By the function's parameters.
    operands: list[Operand]

    def text(self, operands: Sequence[Operand]) -> str:
        return f"`({', '.join(each.named(self.signature.parameters) for each in operands)})`"


@shared
def order_problems(context: Context) -> dict[OwnBuiltin, Problem]:
    problems = {}
    for builtin in own_builtins(context):
        if builtin not in argument_problems(context):
            found = (_misorder(context, trip) for trip in _trips(builtin))
            problem = header_problem(builtin) or instruction_problem(builtin)
            if problem := problem or next(filter(None, found), None):
                problems[builtin] = problem
    return problems


def _trips(builtin: OwnBuiltin) -> Iterator[_Trip]:
    calls = [call for calls in builtin.calls.values() for call in calls if len(call.operands) > 1]
    function, signature = builtin.chain.facts, builtin.signature if calls else None
    if not (function and signature):
        return
    for way in builtin.ways:
        places = {at: each for at, each in enumerate(way.parameters) if each is not None}
        for call in calls:
            sources = [each.source for each in call.operands if each.source]
            operands = [Operand(places[at], element) for at, element in sources if at in places]
            is_known = all(each.argument < len(signature.parameters) for each in operands)
            if is_known and len(operands) == len(call.operands):
                yield _Trip(builtin, function, signature, way, call, operands)


def _misorder(context: Context, trip: _Trip) -> Problem | None:
    for intrinsic in trip.call.intrinsics:
        mappings = context.source.ops.mappings(intrinsic)
        for record, selector in mappings:
            op = next((op for op in own_ops(trip.function) if op.opcode == record.opcode), None)
            if op and (problem := _against_op(context, trip, op, selector)):
                return problem
        if not mappings and (problem := _against_custom(context, trip, intrinsic)):
            return problem
    return None


def _against_op(context: Context, trip: _Trip, op: DxilOp, selector: Selector) -> Problem | None:
    in_order = list(range(len(trip.operands)))
    indices = [index for kind, index in selector.arguments if kind == "index" and index is not None]
    indices = indices if selector.arguments else in_order
    right = op_operands(trip.function, op, trip.signature)
    # Other rules report operands that are too many or too few.
    if right is None or sorted(indices) != in_order or len(indices) != len(right):
        return None
    passed = [trip.operands[index] for index in indices]
    if is_in_order(trip.function, passed, right):
        return None
    message = (
        f"The parameters of `{trip.function.name}` reach {titled(op)} in the order "
        f"{trip.text(passed)}. DXC passes them as {trip.text(right)}."
    )
    problem = _blamed(context, trip, message)
    is_alone = not any(map(context.is_changed, problem.causes))
    if context.is_changed(selector.site) and (indices != in_order or is_alone):
        link = LinkName(StepId.DXIL_OP, selector.site.symbol)
        return problem._replace(site=selector.site, link=link)
    return problem


def _against_custom(context: Context, trip: _Trip, intrinsic: str) -> Problem | None:
    """A lowering in C++ may read its operands in any order, but by custom it is one of two."""
    function, count = trip.function, len(trip.operands)
    orders = [op_operands(function, op, trip.signature) for op in own_ops(function)]
    if not orders or Target.SPIRV.owns(intrinsic) or not function.is_direct:
        orders.append([Operand(each) for each in range(len(trip.signature.parameters))])
    elif Target.DIRECTX.owns(intrinsic):
        # Its record is still to come, and may put them in order.
        return None
    fitting = [each for each in orders if each and len(each) == count]
    if not fitting or any(is_in_order(function, trip.operands, each) for each in fitting):
        return None
    if not (is_target_intrinsic(intrinsic) and is_own_intrinsic(context, function.name, intrinsic)):
        return None
    message = (
        f"The parameters of `{function.name}` reach `{spelt(intrinsic)}` in the order "
        f"{trip.text(trip.operands)}, not {trip.text(fitting[0])}. "
        "Unless its lowering puts them back, the result is wrong."
    )
    return _blamed(context, trip, message)._replace(severity=Severity.WARNING)


def _blamed(context: Context, trip: _Trip, message: str) -> Problem:
    builtin, header = trip.builtin, trip.way.reordering
    written = [*(each.written for each in trip.call.operands), trip.call.whole]
    sites = [*map(builtin.site, written), *builtin.read_sites, *trip.way.calls]
    if header:
        name = (trip.function.name,)
        return Problem(header, message, builtin.spelling, causes=tuple(sites), functions=name)
    return builtin.problem(next(filter(context.is_changed, sites), sites[0]), message, sites)
