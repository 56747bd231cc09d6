"""Holds the overloads that a tree declares for a method against those that DXC has."""

from collections.abc import Sequence
from typing import NamedTuple

from hlsl_check.reference.methods import MethodOverload, MethodParameter, method_overloads
from hlsl_check.source.methods.model import ELEMENT, DeclaredOverload, DeclaredParameter, HlslType

# An index or a count of either type converts to the other without loss of meaning.
_INDEX_TYPES = frozenset({"int", "uint"})
_FLOATS = frozenset({"half", "float", "double"})
_BITS = {
    "bool": 1,
    **dict.fromkeys(("half", "int16_t", "uint16_t"), 16),
    **dict.fromkeys(("float", "int", "uint"), 32),
    **dict.fromkeys(("double", "int64_t", "uint64_t"), 64),
}


class Pairing(NamedTuple):
    """A declared overload, and the one of DXC's that it is evidently meant to be."""

    declared: DeclaredOverload
    # Among `method_overloads()`. None if DXC has none with that many parameters.
    their_index: int | None
    # The positions of the parameters that DXC has otherwise.
    differences: tuple[int, ...] = ()

    @property
    def is_right(self) -> bool:
        return self.their_index is not None and not self.differences


def pairings(name: str, declared: Sequence[DeclaredOverload]) -> list[Pairing]:
    """For those whose parameters we know."""
    theirs = method_overloads(name)
    known = [each for each in declared if each.parameters is not None and each.is_certain]
    return [_pairing(each, theirs) for each in known]


def takes_type(expected: MethodParameter, given: HlslType | None) -> bool:
    """True where we cannot tell."""
    if given is None:
        return True
    if expected.object_types:
        return given.name in expected.object_types
    if given.name == ELEMENT and given.size == 1:
        return not expected.elements
    is_index = given.name in _INDEX_TYPES and not _INDEX_TYPES.isdisjoint(expected.elements)
    has_element = is_index or given.name in (expected.elements or (given.name,))
    return has_element and (expected.size is None or given.size in (expected.size, None))


def _pairing(declared: DeclaredOverload, theirs: Sequence[MethodOverload]) -> Pairing:
    parameters = declared.parameters or ()
    candidates = [
        Pairing(declared, index, _differences(parameters, overload.parameters))
        for index, overload in enumerate(theirs)
        if len(overload.parameters) == len(parameters)
    ]
    return min(candidates, key=lambda each: len(each.differences), default=Pairing(declared, None))


def _differences(
    ours: Sequence[DeclaredParameter], theirs: Sequence[MethodParameter]
) -> tuple[int, ...]:
    return tuple(
        position
        for position, (our, their) in enumerate(zip(ours, theirs, strict=True))
        if our.direction != their.direction or not takes_type(their, our.type)
    )


def breaks_calls(expected: MethodParameter, given: HlslType) -> bool:
    """Whether a value of a type that DXC does not have there is refused, or is not kept whole."""
    if given.name == ELEMENT:
        # It may be the method's own template parameter, which takes anything.
        return False
    if expected.object_types or given.name not in _BITS:
        return True
    if None not in (expected.size, given.size) and expected.size != given.size:
        return True
    loses_fraction = given.name not in _FLOATS and expected.elements <= _FLOATS
    bits = [_BITS[each] for each in expected.elements & _BITS.keys()]
    return bool(bits) and (loses_fraction or _BITS[given.name] < min(bits))
