"""Compares an overload with DXC's signatures."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hlsl_check.reference.functions import functions
from hlsl_check.reference.model import Function
from hlsl_check.reference.signatures import Parameter, Signature, signatures_of
from hlsl_check.source.overloads.model import Overload, OverloadSet
from hlsl_check.source.overloads.types import Sizes, Type

_DIMENSIONS = {"scalar": 0, "vector": 1, "matrix": 2}


class Misfit(NamedTuple):
    position: int
    # Whether only the element type is wrong.
    is_element: bool


class Match(NamedTuple):
    signature: Signature
    # As a declaration.
    text: str
    misfits: list[Misfit]


def best_matches(function: Function, overload: Overload) -> list[Match]:
    """The signatures with as many parameters that fit it best."""
    return _best_matches(function.name, overload)


@lru_cache(maxsize=2048)
def _best_matches(name: str, overload: Overload) -> list[Match]:
    matches = [
        Match(signature, text, list(_misfits(signature, overload)))
        for signature, text in zip(signatures_of(name), functions()[name].signatures, strict=True)
        if len(signature.parameters) == len(overload.parameters)
        or any(each.shape == "variadic" for each in signature.parameters)
    ]
    fewest = min((len(each.misfits) for each in matches), default=0)
    return [each for each in matches if len(each.misfits) == fewest]


def allowed_overloads(function: Function | None, declared: OverloadSet) -> list[Overload]:
    return [each for each in declared.overloads if not (function and is_refused(function, each))]


def is_refused(function: Function, overload: Overload) -> bool:
    """Whether DXC gives an error for such a call, where for other misfits it converts."""
    matches = best_matches(function, overload)
    if not matches:
        return True
    signature, _, misfits = matches[0]
    if not misfits or not all(misfit.is_element for misfit in misfits):
        return False
    return not signature.parameters[misfits[0].position].converts


def expected_result(signature: Signature, overload: Overload) -> Type | None:
    """What DXC returns for those parameters, or the declared result if that is as good."""
    result, declared = signature.result, overload.result
    if result.shape == "void":
        return Type("void")
    if result.shape == "object" or declared is None or None in overload.parameters:
        return None
    given = [each for each in overload.parameters if each]
    sizes = _result_sizes(signature, given)
    if sizes is None or _are_alike(sizes, declared.sizes):
        sizes = declared.sizes
    return Type(_result_element(signature, given, declared), sizes)


def corrected_result(function: Function, overload: Overload) -> tuple[Type, str] | None:
    """The right result and the signature that says so, if the declared one is wrong."""
    corrections = []
    for signature, text, misfits in best_matches(function, overload):
        # Wrong parameters are another rule's, and say nothing of the result.
        expected = None if misfits else expected_result(signature, overload)
        if expected is None or overload.result in (None, expected):
            return None
        corrections.append((expected, text))
    return next(iter(corrections), None)


def special_types(function: str) -> list[str]:
    """The packed types and the structs in its first signature, which HLSL has to define."""
    parts = [
        part for each in signatures_of(function)[:1] for part in (each.result, *each.parameters)
    ]
    return [
        each.type_name
        for each in parts
        # DXC's names for sets of objects, such as `udt`, are in lower case.
        if each.type_name.endswith("_packed") or not each.type_name.islower()
    ]


def _result_element(signature: Signature, given: list[Type], declared: Type) -> str:
    result = signature.result
    if result.same_element_as is not None:
        source = given[result.same_element_as]
        is_converted = not source.is_generic and source.element not in result.element_types
        is_fixed = len(result.element_types) == 1
        if not ((is_converted or is_fixed) and declared.element in result.element_types):
            return source.element
    if declared.element in result.element_types or any(
        declared.is_generic and each.element == declared.element
        for each, parameter in zip(given, signature.parameters, strict=True)
        if parameter.element_types <= result.element_types
    ):
        return declared.element
    # A packed type is also a `uint`.
    return max(sorted(result.element_types), key=len)


def _result_sizes(signature: Signature, given: list[Type]) -> Sizes | None:
    result, pairs = signature.result, list(zip(signature.parameters, given, strict=True))
    if (leader := result.same_shape_as) is not None:
        # A scalar among vectors is splatted.
        tied = [given[leader], *(each for p, each in pairs if p.same_shape_as == leader)]
        return max((each.sizes for each in tied), key=len)
    bound = {
        name: size for p, each in pairs for name, size in zip(p.sizes, each.sizes, strict=False)
    }
    sizes = [size if isinstance(size, int) else bound.get(size, 0) for size in result.sizes]
    return None if 0 in sizes else tuple(sizes)


def _misfits(signature: Signature, overload: Overload) -> Iterator[Misfit]:
    given = overload.parameters
    # An atomic's value follows its destination, which the table does not say.
    is_atomic = any(each.direction == "ref" for each in signature.parameters)
    for position, (parameter, each) in enumerate(zip(signature.parameters, given, strict=False)):
        if each is None or parameter.direction == "ref" or parameter.shape == "variadic":
            continue
        leaders = parameter.same_shape_as, parameter.same_element_as
        shape, element = (None if leader is None else given[leader] for leader in leaders)
        if each.direction != parameter.direction or not _has_shape(parameter, each, shape):
            yield Misfit(position, is_element=False)
        elif not is_atomic and not _has_element(parameter, each, element):
            yield Misfit(position, is_element=True)


def _has_shape(parameter: Parameter, given: Type, leader: Type | None) -> bool:
    if given.is_generic and not given.sizes:
        return True
    if leader and leader.sizes and given.sizes and not _are_alike(leader.sizes, given.sizes):
        return False
    if parameter.shape in ("any", "object"):
        return parameter.shape == "any"
    if given.sizes in ((), (1,)) and parameter.shape != "matrix":
        return all(isinstance(size, str) or size == 1 for size in parameter.sizes)
    return len(given.sizes) == _DIMENSIONS[parameter.shape] and all(
        isinstance(wanted, str) or isinstance(size, str) or wanted == size
        for wanted, size in zip(parameter.sizes, given.sizes, strict=True)
    )


def _has_element(parameter: Parameter, given: Type, leader: Type | None) -> bool:
    if given.is_generic:
        return True
    agrees = leader is None or leader.is_generic or leader.element == given.element
    return agrees and given.element in parameter.element_types


def _are_alike(first: Sizes, second: Sizes) -> bool:
    """A vector of one is as good as a scalar, and a free size may be any."""
    if {first, second} <= {(), (1,)}:
        return True
    return len(first) == len(second) and all(
        one == other or isinstance(one, str) != isinstance(other, str)
        for one, other in zip(first, second, strict=True)
    )
