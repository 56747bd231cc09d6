"""Tells a method's own builtins and intrinsics from a sibling's, by their names and DXC's ops."""

import re

from hlsl_check.expected.ops import all_ops
from hlsl_check.reference.methods import methods
from hlsl_check.reference.model import DxilOp, Function
from hlsl_check.source.methods.idioms import idioms
from hlsl_check.source.methods.model import BuiltinCall
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.method_names import methods_by_key, methods_named_by
from hlsl_check.trace.names import name_key
from hlsl_check.trace.subject import Subject


def is_named_for(chain: Chain, symbol: str) -> bool:
    """Whether it is named after a method with the same op, as `gather` is for `GatherRed`."""
    return bool(ops_named_by(chain, symbol))


def ops_named_by(chain: Chain, symbol: str) -> list[DxilOp]:
    """Of the method's ops, those of the methods that the symbol is named after."""
    opcodes = {opcode for each in _namesakes(chain, symbol) for opcode in each.opcodes}
    return [op for op in all_ops(chain.facts) if op.opcode in opcodes] if chain.facts else []


def is_its_own(chain: Chain, symbol: str, *, passes_constant: bool = False) -> bool:
    is_a_siblings = sibling_of(chain, symbol, passes_constant=passes_constant)
    return is_named_for(chain, symbol) and not is_a_siblings


def sibling_of(chain: Chain, symbol: str, *, passes_constant: bool) -> str | None:
    """The method that the symbol is named after, if that does something else.

    A constant may choose between methods, or make one of another, as a level of zero does.
    """
    namesakes, facts = _namesakes(chain, symbol), chain.facts
    if not (namesakes and facts and facts.opcodes):
        return None
    if passes_constant and not facts.constant_arguments:
        return None
    for other in namesakes:
        is_same = passes_constant or other.constant_arguments == facts.constant_arguments
        if Subject.named(other.name).name == chain.subject.name or not other.opcodes:
            return None
        if is_same and not set(facts.opcodes).isdisjoint(other.opcodes):
            return None
    return Subject.named(namesakes[0].name).name


def other_arguments(call: BuiltinCall) -> list[int | None]:
    """The numbers that it passes beside parameters and handles. None is what we cannot tell."""
    placeholder = re.compile(rf"(?:\w++::)*(?:{idioms().builders.placeholder})::\w++")
    pairs = zip(call.arguments, call.numbers, strict=True)
    return [number for each, number in pairs if not placeholder.fullmatch(each.code)]


def _namesakes(chain: Chain, symbol: str) -> list[Function]:
    """A builtin may also serve a free function of the method's name, as the atomic ones do."""
    on_the_type = f"{chain.subject.type_name}::"
    alike = (
        each for each in methods_by_key().get(name_key(symbol), ()) if each.startswith(on_the_type)
    )
    names = methods_named_by(symbol) or alike
    return [methods()[name] for name in names]
