"""A signature with its template parameters, and whether it takes some arguments unconverted."""

import operator
import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple

from hlsl_check.source.conditions import CONSTANTS, Truth, all_of, decide
from hlsl_check.source.overloads.types import BITS, Type, read_type, unpacked

# What each template parameter stands for.
type Bindings = Mapping[str, Type | int]

_IS_SAME = re.compile(r"(?:\w++::)*+is_same(?:_v)?<\s*+(\w++),\s*+(\w++)\s*+>(?:::value)?")
_IS_ARITHMETIC = re.compile(r"(?:\w++::)*+is_arithmetic<\s*+(\w++)\s*+>::[Vv]alue")
_NUMBER = r"(\w++|sizeof\s*+\(\s*+\w++\s*+\))"
_COMPARISON = re.compile(rf"{_NUMBER}\s*+([<>=!]=|[<>])\s*+{_NUMBER}")
_COMPARE = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "==": operator.eq, "!=": operator.ne,
}  # fmt: skip


class Pattern(NamedTuple):
    # A type that we do not understand is None.
    result: Type | None
    parameters: tuple[Type | None, ...]
    # The template's parameters, types and sizes alike.
    names: tuple[str, ...] = ()
    # Of each `enable_if_t` in it.
    conditions: tuple[str, ...] = ()

    def given(self, explicit: Sequence[Type | int | None]) -> dict[str, Type | int]:
        """What a call binds by the template arguments that it writes out."""
        pairs = zip(self.names, explicit, strict=False)
        return {name: value for name, value in pairs if value is not None}

    def deduce(
        self,
        arguments: Sequence[Type | None],
        explicit: Sequence[Type | int | None] = (),
        converted: Collection[int] = (),
    ) -> tuple[Truth, Bindings]:
        """`converted` are the positions of the arguments that need not have their own type."""
        if len(arguments) != len(self.parameters) or len(explicit) > len(self.names):
            return Truth.NO, {}
        bindings = self.given(explicit)
        is_unsure = None in explicit
        for position, parameter in enumerate(self.parameters):
            argument = arguments[position]
            if position in converted:
                continue
            if parameter is None or argument is None:
                is_unsure = True
            elif not _bind(parameter, argument, bindings):
                return Truth.NO, {}
        known = tuple(bindings.items())
        truths = [_holds(condition, known) for condition in self.conditions]
        return all_of([*truths, Truth.EITHER if is_unsure else Truth.YES]), bindings


def filled(pattern: Type | None, bindings: Bindings) -> Type | None:
    """None if it has a template parameter that is not bound."""
    if pattern is None:
        return None
    name = pattern.element
    element = bindings.get(name) if pattern.is_generic else Type(unpacked(name))
    sizes = [bindings.get(size) if isinstance(size, str) else size for size in pattern.sizes]
    numbers = tuple(size for size in sizes if isinstance(size, int))
    if not isinstance(element, Type) or len(numbers) < len(sizes) or (element.sizes and sizes):
        return None
    return Type(element.element, numbers or element.sizes)


def part_holds(part: str, bindings: Bindings) -> Truth:
    """One part of a condition, such as `N > 4` or `is_same<half, T>::value`."""
    if same := _IS_SAME.fullmatch(part):
        one, other = (bindings.get(name) or read_type(name) for name in same.groups())
        return Truth.of(one == other) if one and other else Truth.EITHER
    if (test := _IS_ARITHMETIC.fullmatch(part)) and isinstance(of := bindings.get(test[1]), Type):
        return Truth.of(not of.sizes)
    if comparison := _COMPARISON.fullmatch(part):
        left, right = _number(comparison[1], bindings), _number(comparison[3], bindings)
        if left is not None and right is not None:
            return Truth.of(_COMPARE[comparison[2]](left, right))
    return CONSTANTS.get(part, Truth.EITHER)


@lru_cache(maxsize=4096)
def _holds(condition: str, bindings: tuple[tuple[str, Type | int], ...]) -> Truth:
    return decide(condition, lambda part: part_holds(part, dict(bindings)))


def _number(text: str, bindings: Bindings) -> int | None:
    if text.isdecimal():
        return int(text[:9])
    name = text.removeprefix("sizeof").strip("() \n")
    value = bindings.get(name) or read_type(name)
    if not isinstance(value, Type):
        return value
    return BITS[value.element] // 8 * prod(map(int, value.sizes)) if value.element in BITS else None


def _bind(parameter: Type, argument: Type, bindings: dict[str, Type | int]) -> bool:
    if parameter.is_generic and not parameter.sizes:
        return bindings.setdefault(parameter.element, argument) == argument
    if len(parameter.sizes) != len(argument.sizes):
        return False
    element = Type(argument.element)
    if parameter.is_generic:
        if bindings.setdefault(parameter.element, element) != element:
            return False
    elif unpacked(parameter.element) != argument.element:
        return False
    for wanted, size in zip(parameter.sizes, argument.sizes, strict=True):
        if (bindings.setdefault(wanted, int(size)) if isinstance(wanted, str) else wanted) != size:
            return False
    return True
