"""The types and names that set-up code asks clang's `ASTContext` and a type's builder for."""

import re
from collections.abc import Callable

from hlsl_check.source.cpp import Fragment
from hlsl_check.source.evaluation.expressions import Expression
from hlsl_check.source.evaluation.values import FALSE, TRUE, UNKNOWN, Constant, Value
from hlsl_check.source.methods.idioms import idioms
from hlsl_check.source.methods.model import ELEMENT, BuiltType, HlslType
from hlsl_check.source.methods.values import (
    BY_TARGET,
    NOTHING,
    Text,
    enumerator_of,
    number_of,
    only,
)


def known_field(name: str, built: BuiltType | None) -> Value | None:
    """Such as `AST.FloatTy`, or `getResourceAttrs().RawBuffer` while that type is built."""
    if scalar := idioms().scalar_types.get(name):
        return (HlslType(scalar),)
    return built.attributes.get(name) if built else None


def known_method(name: str, owner: Value) -> Value | None:
    """Of a string or a type: `Name.str()`, `Type.isNull()`, `Type->isChar8Type()`."""
    if owner == BY_TARGET or re.fullmatch(idioms().values.conversions, name):
        return owner
    if name == idioms().values.is_complete:
        return FALSE
    its_type = only(owner, HlslType)
    if name == "isNull" and (its_type or number_of(owner) == 0):
        return FALSE if its_type else TRUE
    tested = re.fullmatch(r"is(\w+Ty)pe", name)
    if its_type and tested and tested[1] in idioms().scalar_types:
        return TRUE if its_type == HlslType(idioms().scalar_types[tested[1]]) else FALSE
    return None


def known_call(
    call: Expression, built: BuiltType | None, value_of: Callable[[Fragment], Value]
) -> Value | None:
    """None unless `methods.toml` says what the call gives."""
    names, word = idioms().values, call.word

    def argument(position: int) -> Value:
        return value_of(call.arguments[position]) if position < len(call.arguments) else UNKNOWN

    if word == names.vector_type:
        element = only(argument(0), HlslType)
        return (HlslType(element.name, number_of(argument(1))),) if element else UNKNOWN
    if word == names.named_type:
        name = only(argument(1), Text)
        return (HlslType(name.text),) if name else UNKNOWN
    if word == names.template_parameter:
        return (HlslType(ELEMENT),)
    if word == names.dimension_count:
        count = idioms().dimension_counts.get(enumerator_of(argument(0)))
        return (Constant((count,)),) if count else UNKNOWN
    if word == names.operator_name and call.arguments:
        operator = call.arguments[0]
        return (Text(idioms().operators.get(operator.code, ""), operator),)
    if re.fullmatch(names.wrappers, word):
        return argument(0)
    if re.fullmatch(names.target_queries, word):
        return BY_TARGET
    if built and re.fullmatch(names.element_type, word):
        return (HlslType(ELEMENT if built.is_template else "byte"),)
    is_empty_value = word[0].isupper() and not (call.arguments or call.operands)
    return NOTHING if is_empty_value else None
