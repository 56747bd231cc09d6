"""The calls that DXC takes of a function, by element type and shape."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from hlsl_check.model import Shape
from hlsl_check.reference.signatures import Parameter, Signature, signatures_of
from hlsl_check.source.overloads.types import NUMBERS, Sizes, Type, call_text, unpacked

LONGEST_SHORT_VECTOR = 4

# LLVM leaves `float1` and `float1x1` to the scalar overload. Two lengths stand for long vectors.
_SIZES: Mapping[Shape, Sequence[Sizes]] = {
    Shape.SCALAR: [()],
    Shape.VECTOR: [(2,), (3,), (4,)],
    Shape.MATRIX: list(product(range(1, 5), repeat=2))[1:],
    Shape.LONG_VECTOR: [(5,), (17,)],
}
_LENGTHS = (1, 2, 3, 4, 5, 17)


class Cell(NamedTuple):
    element: str
    shape: Shape


class Call(NamedTuple):
    arguments: tuple[Type, ...]
    result: Type
    # Those that decide its shape.
    sizes: Sizes
    # The positions of scalars that are the same in all cells, such as a lane's index.
    fixed: tuple[int, ...]

    @property
    def size(self) -> str:
        """`3`, `2x3`"""
        return "x".join(map(str, self.sizes))

    def text(self, function: str) -> str:
        return call_text(function, self.arguments)


class _Form(NamedTuple):
    """One signature with all its sizes chosen. The result's come first."""

    sizes: tuple[Sizes, ...]
    largest: Sizes


def shape_of(sizes: Sizes) -> Shape:
    if len(sizes) == 1 and sizes != (1,):
        is_long = isinstance(sizes[0], int) and sizes[0] > LONGEST_SHORT_VECTOR
        return Shape.LONG_VECTOR if is_long else Shape.VECTOR
    return Shape.MATRIX if len(sizes) == 2 else Shape.SCALAR


@cache
def cells_of(function: str) -> list[Cell]:
    """Without the element types that DXC only converts, such as `double` for `sin`."""
    taken = {
        Cell(element, shape)
        for signature in _signatures(function)
        for shape in _forms(signature)
        for element in signature.parameters[_leader(signature)].element_types
    }
    return [cell for cell in map(Cell._make, product(NUMBERS, Shape)) if cell in taken]


def calls_of(function: str, cell: Cell) -> tuple[Call, ...]:
    """One for each size."""
    return tuple(call for each in _signatures(function) for call in _calls(each, cell))


def cell_of(function: str, arguments: Sequence[Type | None]) -> Cell | None:
    """That of a call with these arguments, even if DXC converts their element type."""
    fitting = [each for each in _signatures(function) if len(each.parameters) == len(arguments)]
    if not fitting:
        return None
    leader, pairs = _leader(fitting[0]), enumerate(fitting[0].parameters)
    tied = [arguments[at] for at, each in pairs if leader in (at, each.same_element_as)]
    if not (typed := next(filter(None, tied), None)):
        return None
    sizes = [each.sizes if each else () for each in arguments]
    return Cell(
        unpacked(typed.element), shape_of(max((_largest(each, sizes) for each in fitting), key=len))
    )


@cache
def _signatures(function: str) -> list[Signature]:
    """Those of numbers alone. Without names, many functions have the same and share the work."""
    return [
        Signature(each.result, tuple(p._replace(name="") for p in each.parameters))
        for each in signatures_of(function)
        if each.parameters and all(p.element_types for p in each.parameters)
    ]


def _leader(signature: Signature) -> int:
    """The parameter whose element type names the cell: the second for `select`."""
    first = signature.parameters[0]
    if first.direction == "ref" or len(first.element_types) > 1:
        return 0
    counts = [len(each.element_types) for each in signature.parameters]
    return counts.index(max(counts))


@cache
def _forms(signature: Signature) -> dict[Shape, list[_Form]]:
    parts = (signature.result, *signature.parameters)
    names = list(dict.fromkeys(s for each in parts for s in each.sizes if isinstance(s, str)))
    has_any = any(each.shape == "any" for each in parts)
    # DXC takes a scalar for a vector of a free length, which counts where no signature says so.
    takes_scalars = all(each.shape != "matrix" for each in parts)
    forms: dict[Shape, list[_Form]] = {}
    for lengths in product(_LENGTHS, repeat=len(names)):
        chosen = dict(zip(names, lengths, strict=True))
        for free in (each for sizes in _SIZES.values() for each in sizes) if has_any else [()]:
            sizes = tuple(_sizes(each, chosen, free, takes_scalars) for each in parts)
            if all(each in _SIZES[shape_of(each)] for each in sizes):
                largest = _largest(signature, sizes[1:])
                forms.setdefault(shape_of(largest), []).append(_Form(sizes, largest))
    return forms


def _sizes(part: Parameter, chosen: Mapping[str, int], free: Sizes, takes_scalars: bool) -> Sizes:
    if part.shape == "any":
        return free
    sizes = tuple(chosen[size] if isinstance(size, str) else size for size in part.sizes)
    return () if sizes == (1,) and takes_scalars else sizes


def _largest(signature: Signature, sizes: Sequence[Sizes]) -> Sizes:
    """Of the arguments whose shape varies, and the leading one. A mask of `uint4` is neither."""
    leader = _leader(signature)
    varying = [
        sizes[position]
        for position, each in enumerate(signature.parameters)
        if position == leader or each.shape == "any" or any(isinstance(s, str) for s in each.sizes)
    ]
    return max(varying, key=len)


@cache
def _calls(signature: Signature, cell: Cell) -> list[Call]:
    leader = _leader(signature)
    if cell.element not in signature.parameters[leader].element_types:
        return []
    elements = list(_elements(signature, leader, cell.element))
    fixed = tuple(
        position
        for position, each in enumerate(signature.parameters)
        if each.shape == "scalar" and leader not in (position, each.same_element_as)
    )
    calls = []
    for form in _forms(signature).get(cell.shape, ()):
        result, *arguments = map(Type, elements, form.sizes, strict=True)
        calls.append(Call(tuple(arguments), result, form.largest, fixed))
    return calls


def _elements(signature: Signature, leader: int, element: str) -> Iterator[str]:
    """The result's, then each parameter's."""
    for part in (signature.result, *signature.parameters):
        allowed = [each for each in NUMBERS if each in part.element_types]
        yield element if element in allowed else next(iter(allowed), "void")
