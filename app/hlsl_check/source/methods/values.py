"""The values that set-up code has beyond numbers and enumerators, and its operators on them."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from hlsl_check.source.conditions import Truth
from hlsl_check.source.cpp import CppFile, Fragment
from hlsl_check.source.evaluation.values import (
    UNKNOWN,
    Constant,
    Items,
    Value,
    constant_of,
    operated,
    value_of,
)
from hlsl_check.source.file import SourceFile
from hlsl_check.source.limits import end_of_brackets

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {"+": operator.add, "-": operator.sub}
_STRING = re.compile(r'"([^"]*+)"')
_STRUCT = re.compile(r"struct\s++\w++\s*+(?=\{)")
_FIELD = re.compile(r"(?<!return )\b(\w++)\s*+(?:=[^;(){}]*+)?;")
_PAIR = ("first", "second")


class Text(NamedTuple):
    text: str
    # Where it is written.
    origin: Fragment


class DependsOnTarget:
    """A value that differs between compilations, so that both ways of a condition are real."""


BY_TARGET: Value = (DependsOnTarget(),)
# What `QualType()` or `Flags{}` is.
NOTHING: Value = (Constant((0,)),)


def only[T](value: Value, kind: type[T]) -> T | None:
    """The one that it certainly is."""
    first = value[0] if len(value) == 1 else None
    return first if isinstance(first, kind) else None


def number_of(value: Value) -> int | None:
    constant = constant_of(value)
    return constant.number if constant else None


def enumerator_of(value: Value) -> str:
    """Without its enum. Empty if it is none."""
    constant = constant_of(value)
    return str(constant.terms[0]).rpartition("::")[2] if constant else ""


def text_of(literal: Fragment) -> Value:
    return (Text("".join(_STRING.findall(literal.text)), literal),)


def field_of(row: Items, name: str, where: Fragment) -> Fragment | None:
    """The item of a list in braces, by the last `struct` above `where` that has such a field."""
    structs = reversed(where.file.read_with(_structs))
    candidates = [fields for start, fields in structs if start < where.start and name in fields]
    fields = dict(zip(candidates[0] if candidates else _PAIR, row.fragments, strict=False))
    return fields.get(name)


def operate(sign: str, operands: Sequence[Value]) -> Value:
    value = _operate(sign, operands)
    return BY_TARGET if value == UNKNOWN and BY_TARGET in operands else value


def _operate(sign: str, operands: Sequence[Value]) -> Value:
    if sign in ("!", "&&", "||") or BY_TARGET in operands:
        return operated(sign, operands)
    # `-1` is `0 - 1`.
    left, right = (NOTHING, *operands)[-2:]
    first, second = number_of(left), number_of(right)
    if sign in _ARITHMETIC and first is not None and second is not None:
        return (Constant((_ARITHMETIC[sign](first, second),)),)
    if sign == "+" and (start := only(left, Text)):
        end = only(right, Text)
        added = end.text if end else second
        return UNKNOWN if added is None else (Text(f"{start.text}{added}", start.origin),)
    if sign == "&":
        return _common_flags(left, right)
    if sign in ("==", "!=") and (equal := _are_equal(left, right)) is not Truth.EITHER:
        return value_of(equal if sign == "==" else equal.negated())
    return operated(sign, operands)


def _common_flags(left: Value, right: Value) -> Value:
    first, second = constant_of(left), constant_of(right)
    if first is None or second is None or second.number is not None:
        return UNKNOWN
    common = tuple(term for term in first.terms if term in second.terms)
    return (Constant(common),) if common else NOTHING


def _are_equal(left: Value, right: Value) -> Truth:
    if len(left) != 1 or len(right) != 1 or UNKNOWN in (left, right):
        return Truth.EITHER
    return Truth.of(_meaning(left[0]) == _meaning(right[0]))


def _meaning(value: object) -> object:
    """Apart from where it is written."""
    if isinstance(value, Constant):
        return frozenset(value.terms)
    return value.text if isinstance(value, Text) else value


def _structs(file: SourceFile) -> list[tuple[int, list[str]]]:
    """Each with its offset and the names of its fields."""
    assert isinstance(file, CppFile)
    structs = []
    for struct in _STRUCT.finditer(file.code):
        body = file.code[struct.end() + 1 : end_of_brackets(file.code, struct.end())]
        structs.append((struct.start(), _FIELD.findall(body.partition("(")[0])))
    return structs
