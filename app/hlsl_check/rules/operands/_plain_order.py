"""Finds parameters that change places where no op has a say in their order."""

from hlsl_check.expected.operands import Operand, is_in_order
from hlsl_check.rules.context import Problem
from hlsl_check.rules.operands._builtins import OwnBuiltin


def header_problem(builtin: OwnBuiltin) -> Problem | None:
    """What needs no look at codegen: a parameter twice, or any change for a generic builtin."""
    function, signature = builtin.chain.facts, builtin.signature
    for way in builtin.forwardings:
        passed = [Operand(each) for each in way.parameters if each is not None]
        if not (function and signature and way.reordering):
            continue
        right = [Operand(each) for each in range(len(signature.parameters))]
        if len(passed) != len(right) or any(each not in right for each in passed):
            continue
        is_repeated = len(set(passed)) < len(passed)
        if is_repeated or (builtin.is_generic and not is_in_order(function, passed, right)):
            names = [", ".join(x.named(signature.parameters) for x in xs) for xs in (right, passed)]
            message = (
                f"The header passes the parameters of `{function.name}({names[0]})` to "
                f"`{builtin.spelling}` as `({names[1]})`. It takes each once, in their order."
            )
            return Problem(way.reordering, message, builtin.spelling, functions=(function.name,))
    return None


def instruction_problem(builtin: OwnBuiltin) -> Problem | None:
    """A function that is an instruction of its own name, as `select` is, has that one's order."""
    function, name = builtin.chain.facts, f"Create{builtin.chain.name.capitalize()}"
    if function is None or not builtin.aliases or builtin.is_generic:
        return None
    for values in builtin.values.values():
        for call in values.flow.invocations:
            if call.name != name or not builtin.signature:
                continue
            parameters = builtin.signature.parameters
            sources = [values.sources(each) for each in call.arguments[: len(parameters)]]
            passed = [Operand(at) for each in sources for at in each if at is not None]
            right = [Operand(at) for at in range(len(parameters))]
            is_plain = all(len(each) == 1 for each in sources) and sorted(passed) == right
            if is_plain and not is_in_order(function, passed, right):
                message = (
                    f"The parameters of `{function.name}` reach `{name}` in the order "
                    f"`({', '.join(each.named(parameters) for each in passed)})`. "
                    "It takes them in the function's own order."
                )
                return builtin.problem(builtin.site(call.whole), message, builtin.read_sites)
    return None
