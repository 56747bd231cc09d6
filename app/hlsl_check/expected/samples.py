"""A few overloads that stand for all that a function declares and DXC has."""

from collections.abc import Iterable, Iterator

from hlsl_check.expected.signatures import best_matches, expected_result
from hlsl_check.reference.model import Function
from hlsl_check.reference.signatures import signatures_of
from hlsl_check.source.header import Declaration
from hlsl_check.source.overloads.model import Overload, OverloadSet
from hlsl_check.source.overloads.types import NUMBERS, Type, unpacked


def sample_overloads(
    function: Function | None, declared: Iterable[tuple[Declaration, OverloadSet | None]]
) -> Iterator[tuple[Declaration, Overload]]:
    """One for each element type and shape, and each size of one type's vectors.

    A template is filled in. Overloads that differ from DXC's are left out, as the fault is theirs.
    """
    seen: set[object] = set()
    for declaration, overloads in declared:
        for written in overloads.overloads if overloads else _made_by_sema(function, declaration):
            for overload in _instances(function, written):
                types = [each for each in overload.parameters if each]
                shapes = tuple((each.element, len(each.sizes)) for each in types)
                lengths = tuple(each.sizes[:1] for each in types)
                if shapes in seen and lengths in seen:
                    continue
                if function is None or _agrees(function, overload):
                    seen.update((shapes, lengths))
                    yield declaration, _for_clang(overload)


def _made_by_sema(function: Function | None, declaration: Declaration) -> Iterator[Overload]:
    """We do not read the C++ that declares an atomic, but each has its overloads for `uint`."""
    is_made_by_sema = not (declaration.record or declaration.head)
    for signature in signatures_of(function.name) if function and is_made_by_sema else ():
        parameters = signature.parameters
        if signature.result.shape == "void" and all("uint" in p.element_types for p in parameters):
            types = tuple(Type("uint", (), each.direction) for each in parameters)
            yield Overload(Type("void"), types)


def _instances(function: Function | None, overload: Overload) -> Iterator[Overload]:
    if None in overload.parameters:
        return
    types = overload.types
    free = [size for each in types for size in each.sizes if isinstance(size, str)]
    is_generic = any(each.is_generic for each in types)
    if not (free or is_generic):
        yield overload
        return
    sizes = {name: 2 + position % 3 for position, name in enumerate(dict.fromkeys(free))}

    def filled(given: Type | None, element: str) -> Type | None:
        if given is None:
            return None
        numbers = tuple(sizes[size] if isinstance(size, str) else size for size in given.sizes)
        return Type(element if given.is_generic else given.element, numbers, given.direction)

    # Only DXC can say which types a bare template is meant for.
    for element in (NUMBERS if function else ()) if is_generic else [""]:
        parameters = tuple(filled(each, element) for each in overload.parameters)
        yield overload._replace(result=filled(overload.result, element), parameters=parameters)


def _agrees(function: Function, overload: Overload) -> bool:
    return any(
        not misfits and overload.result in (None, expected_result(signature, overload))
        for signature, _, misfits in best_matches(function, overload)
    )


def _for_clang(overload: Overload) -> Overload:
    result, *parameters = (
        each and Type(unpacked(each.element), each.sizes)
        for each in (overload.result, *overload.parameters)
    )
    return overload._replace(result=result, parameters=tuple(parameters))
