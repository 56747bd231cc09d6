"""The types that a function's calls give to its intrinsic."""

from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.expected.ir_types import Instance, function_instances
from hlsl_check.rules.context import Context
from hlsl_check.rules.operands._builtins import OwnBuiltin, twins
from hlsl_check.rules.operands._declared import first_parameters
from hlsl_check.rules.operands._intrinsics import OwnIntrinsic
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.execution import calls_in
from hlsl_check.trace.forwarding import Forwarding
from hlsl_check.trace.intrinsic_calls import IntrinsicCall, builds_plain_ir
from hlsl_check.trace.signedness import Kind, TypeTests


class Use(NamedTuple):
    """One call of the function, and the call of the intrinsic that it becomes."""

    of_function: Instance
    of_intrinsic: Instance

    @property
    def is_vector(self) -> bool:
        first = next(iter(self.of_function.operands), None)
        return bool(first and first.length)


def uses_of(intrinsic: OwnIntrinsic, builtin: OwnBuiltin, call: IntrinsicCall) -> Iterator[Use]:
    """We know the type of what goes through codegen unchanged, and no other."""
    if not (builtin.signature and builtin.ways):
        return
    way, count = builtin.ways[0], len(builtin.signature.parameters)
    parameters = dict(enumerate(way.parameters))
    places = [
        parameters.get(each.source.argument) if each.source and each.is_unchanged else None
        for each in call.operands
    ]
    gives_result = call.is_result and _is_returned(builtin, way)
    for each in function_instances(builtin.signature):
        operands = [None if at is None or at >= count else each.operands[at] for at in places]
        is_known = gives_result and each.results
        results = each.results if is_known else (None,) * len(intrinsic.results)
        yield Use(each, Instance(results, tuple(operands)))


def _is_returned(builtin: OwnBuiltin, way: Forwarding) -> bool:
    """Whether the header takes the builtin's value for one of the function's type."""
    if not way.calls:
        return True
    front_end = builtin.chain.front_end
    bodies = [each.body or "" for each in (*front_end.declarations, *front_end.helpers)]
    statements = [each for body in bodies for each in body.split(";") if builtin.spelling in each]
    for statement in statements:
        before, _, after = statement.partition(builtin.spelling)
        is_whole = before.rstrip().endswith(("return", " =")) and after.index(")") == len(after) - 1
        if not is_whole:
            return False
    return True


def meant_uses(context: Context, intrinsic: OwnIntrinsic, uses: list[Use]) -> list[Use]:
    kinds = _kinds_of(context, intrinsic)
    return [use for use in uses if Kind.of(use.of_function.element) in kinds] or uses


def _kinds_of(context: Context, intrinsic: OwnIntrinsic) -> set[Kind]:
    """The operands that it is meant for, going by its name and those of the function's others."""
    name = intrinsic.definition.name
    if pair := twins(context).get(name):
        return pair.kinds_of(name)
    others = intrinsic.chain.routes[intrinsic.target].own
    if any(each.name in twins(context) for each in others):
        return {Kind.FLOAT}
    return set(Kind)


def needed_uses(
    context: Context, intrinsic: OwnIntrinsic, builtin: OwnBuiltin, meant: list[Use]
) -> Iterator[list[Use]]:
    """Groups of uses, of each of which at least one gets to the intrinsic."""
    types = {(each.element, bool(each.sizes)) for each in first_parameters(context, builtin)}
    declared = [use for use in meant if (use.of_function.element, use.is_vector) in types]
    if not (declared and _is_only_call(context, intrinsic, builtin)):
        yield meant
        return
    tests = TypeTests(builtin.values[intrinsic.target].flow)
    for kind in Kind:
        if not builds_plain_ir(tests.code_for(builtin.links.codegen, intrinsic.target, kind)):
            yield from ([use] for use in declared if Kind.of(use.of_function.element) is kind)
    # Plain IR may take the scalars, as for `dot`.
    yield [use for use in declared if use.is_vector] or declared


def _is_only_call(context: Context, intrinsic: OwnIntrinsic, builtin: OwnBuiltin) -> bool:
    """Whether no other call of an intrinsic may take the operands that it is meant for."""
    helpers = [each.name for each in builtin.chain.front_end.helpers]
    emitted = builtin.links.emissions[intrinsic.target].intrinsics
    has_rivals = len(emitted) > 1 and not any(each in twins(context) for each in emitted)
    calls = {call.whole for _, call in intrinsic.calls}
    return len(calls) == 1 and not has_rivals and len(helpers) == len(set(helpers))
