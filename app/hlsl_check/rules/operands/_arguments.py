"""Finds a builtin's arguments that codegen reads past the last, leaves out, or passes twice."""

from collections.abc import Iterator

from hlsl_check.plurals import plural
from hlsl_check.rules.context import Context, Problem, shared
from hlsl_check.rules.operands._builtins import (
    OwnBuiltin,
    is_own_intrinsic,
    own_builtins,
)
from hlsl_check.source.argument_values import Read, helpers_of, reads_in
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.file import Site
from hlsl_check.source.target import is_target_intrinsic
from hlsl_check.trace.intrinsic_calls import IntrinsicCall
from hlsl_check.trace.wording import spelt


@shared
def argument_problems(context: Context) -> dict[OwnBuiltin, Problem]:
    """Only the first of each builtin, as one slip tends to bring about all three."""
    problems = {}
    for builtin in own_builtins(context):
        if builtin.argument_counts and not builtin.is_generic:
            problem = (
                _past_the_last(builtin) or _left_out(builtin) or _in_one_call(context, builtin)
            )
            if problem:
                problems[builtin] = problem
    return problems


def _past_the_last(builtin: OwnBuiltin) -> Problem | None:
    count = max(builtin.argument_counts)
    for read in _sure_reads(builtin):
        if read.argument is not None and read.argument >= count:
            message = (
                f"The codegen of `{builtin.chain.name}` reads `getArg({read.argument})`, but "
                f"`{builtin.spelling}` gets {plural(count, 'argument')}, counted from 0. "
                "Clang crashes on every call that gets there."
            )
            calls = [site for way in builtin.forwardings for site in way.calls[-1:]]
            problem = builtin.problem(builtin.site(read.where), message, calls)
            file, start, end = read.where
            edits = (file.edit(start, end, "getArg(0"),)
            return problem._replace(edits=edits) if count == 1 and not calls else problem
    return None


def _sure_reads(builtin: OwnBuiltin) -> Iterator[Read]:
    """Code that other builtins share may read an argument that only they have, after a test."""
    is_shared = any(case.siblings for case in builtin.links.codegen)
    for values in builtin.values.values():
        helpers = list(helpers_of(values.code))
        for statement in values.code:
            helper = next((each for each in helpers if _holds(each, statement)), None)
            home = helper or builtin.links.codegen[0].body
            before = home.file.code[home.start : statement.end]
            tests_first = any(sign in before for sign in ("if (", "if(", "?", "switch", "for ("))
            if tests_first and (is_shared or "getNumArgs" in before or _has_other_callers(helper)):
                continue
            yield from reads_in(statement)
    # Assertions are no part of the code above.
    for case in () if is_shared else builtin.links.codegen:
        if not case.why_unreadable and "getNumArgs" not in case.body.code:
            yield from reads_in(case.body)


def _holds(outer: Fragment, inner: Fragment) -> bool:
    return outer.file is inner.file and outer.start <= inner.start < outer.end


def _has_other_callers(helper: Fragment | None) -> bool:
    function = helper and helper.file.definition_above(helper.start)
    return bool(helper and function and len(list(helper.file.mentions(function.name))) > 2)


def _left_out(builtin: OwnBuiltin) -> Problem | None:
    readers = list(dict.fromkeys(builtin.values.values()))
    count = min(builtin.argument_counts)
    # A case that reads no argument at all is a stub.
    if not (count and readers) or not all(each.reads for each in readers):
        return None
    unused = [at for at in range(count) if not any(each.may_use(at) for each in readers)]
    unused = list(filter(builtin.is_given_a_parameter, unused))
    if not unused:
        return None
    message = (
        f"The codegen of `{builtin.chain.name}` leaves out {_argument(builtin, unused[0])}: "
        f"nothing that it builds uses the value of `getArg({unused[0]})`."
    )
    site, causes = _likely_slip(builtin), [case.site for case in builtin.links.codegen]
    causes += map(builtin.site, helpers_of(readers[0].code))
    return builtin.problem(site, message, causes)


def _likely_slip(builtin: OwnBuiltin) -> Site:
    """The second evaluation of one argument, or else the call that lacks an operand."""
    evaluated = set()
    for read in next(iter(builtin.values.values())).reads:
        if not read.where.file.code.startswith(")->", read.where.end):
            if read.argument in evaluated:
                return builtin.site(read.where)
            evaluated.add(read.argument)
    calls = [call for calls in builtin.calls.values() for call in calls]
    return builtin.site(calls[0].whole) if calls else builtin.links.codegen[0].site


def _in_one_call(context: Context, builtin: OwnBuiltin) -> Problem | None:
    """Where another call uses the argument, or another element of it, `_left_out` sees nothing."""
    count = min(builtin.argument_counts)
    for call in (call for calls in builtin.calls.values() for call in calls if count > 1):
        intrinsic, repeated = call.intrinsics[0], _repeated(call)
        passed = {each.source.argument for each in call.operands if each.source}
        # `operand-count` knows how many operands a target intrinsic has.
        is_short = len(passed) == len(call.operands) < count and not is_target_intrinsic(intrinsic)
        if repeated is not None and len(call.operands) >= count:
            fault = f"passes {_argument(builtin, repeated)} twice"
        elif is_short:
            fault = f"leaves out {_argument(builtin, min(set(range(count)) - passed))}"
        else:
            continue
        if _is_for(context, builtin, call):
            message = (
                f"The codegen of `{builtin.chain.name}` {fault} in its call of "
                f"`{spelt(intrinsic)}`, which needs each of the function's arguments once."
            )
            return builtin.problem(builtin.site(call.whole), message, builtin.read_sites)
    return None


def _repeated(call: IntrinsicCall) -> int | None:
    plain = [
        each.source
        for each in call.operands
        if each.source and (each.is_unchanged or each.source.element is not None)
    ]
    return next((each.argument for each in plain if plain.count(each) > 1), None)


def _is_for(context: Context, builtin: OwnBuiltin, call: IntrinsicCall) -> bool:
    """Whether the call is the function itself, and not a part of a formula such as `x * x`."""
    facts, name = builtin.chain.facts, call.intrinsics[0]
    if name in context.source.intrinsics:
        return is_own_intrinsic(context, builtin.chain.name, name)
    opcodes = {op.opcode for op, _ in context.source.ops.mappings(name)}
    return bool(facts and opcodes.intersection(facts.own_opcodes))


def _argument(builtin: OwnBuiltin, index: int) -> str:
    parameters = builtin.signature.parameters if builtin.signature and builtin.aliases else ()
    name = f" (`{parameters[index].name}`)" if index < len(parameters) else ""
    return f"argument {index}{name}"
