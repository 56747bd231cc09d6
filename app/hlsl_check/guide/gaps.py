"""The calls that a function has no overload for, and the declared ones that they can take after."""

from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.coverage.measure import Coverage
from hlsl_check.coverage.model import Found
from hlsl_check.expected.overloads import Call, Cell
from hlsl_check.model import Shape
from hlsl_check.source.header import Declaration
from hlsl_check.source.overloads.patterns import Pattern
from hlsl_check.source.overloads.types import Type


class Gap(NamedTuple):
    cell: Cell
    call: Call
    # The overload that is most like it.
    model: Found

    @property
    def declaration(self) -> Declaration:
        return self.model.resolved.declaration

    @property
    def has_other_element(self) -> bool:
        return all(each.element != self.cell.element for each in self.model.call.arguments)

    def as_declared(self) -> Found:
        """What it would resolve to, with the builtin or the body of its model."""
        old, new, resolved = self.model.call, self.call, self.model.resolved
        changes: dict[object, Type | int] = dict(zip(old.arguments, new.arguments, strict=True))
        if len(old.sizes) == len(new.sizes):
            changes.update(zip(old.sizes, map(int, new.sizes), strict=True))
        bindings = {name: changes.get(value, value) for name, value in resolved.bindings.items()}
        pattern = Pattern(new.result, new.arguments)
        return Found(new, resolved._replace(pattern=pattern, bindings=bindings))


def gaps_in(coverage: Coverage, cell: Cell) -> Iterator[Gap]:
    """There are none for a form of the function that has no overload at all."""

    def distance(other: Cell) -> tuple[bool, ...]:
        has_other_shape = other.shape is not cell.shape
        return other.element != cell.element, has_other_shape, other.shape is not Shape.VECTOR

    nearest = sorted(coverage.cells, key=distance)
    models = [found for other in nearest for found in reversed(coverage.declared[other].found)]
    for call in () if coverage.declared[cell].doubt else coverage.declared[cell].absent:
        alike = (each for each in models if len(each.call.arguments) == len(call.arguments))
        if model := next(alike, None):
            yield Gap(cell, call, model)
