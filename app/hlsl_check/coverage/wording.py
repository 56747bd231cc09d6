"""How reasons and messages name cells."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from hlsl_check.expected.overloads import Call, Cell
from hlsl_check.model import Shape
from hlsl_check.trace.wording import joined

PLURALS = {
    Shape.SCALAR: "scalars",
    Shape.VECTOR: "vectors",
    Shape.MATRIX: "matrices",
    Shape.LONG_VECTOR: "long vectors",
}


def cells_text(cells: Iterable[Cell], conjunction: str = "and") -> str:
    """Such as "scalars and vectors of `half`, and matrices of `half` and `float`"."""
    elements = defaultdict(list)
    for cell in cells:
        elements[cell.shape].append(f"`{cell.element}`")
    shapes = defaultdict(list)
    for shape in filter(elements.__contains__, Shape):
        shapes[joined(elements[shape], conjunction)].append(PLURALS[shape])
    phrases = [f"{joined(names, conjunction)} of {types}" for types, names in shapes.items()]
    return f", {conjunction} ".join(phrases)


def calls_text(function: str, calls: Sequence[Call]) -> str:
    """Of one cell: "`f(int1x2)`, or the sizes 1x3 and 1x4"."""
    text = f"`{calls[0].text(function)}`"
    others = list(dict.fromkeys(call.size for call in calls))[1:]
    return f"{text}, or the size{'s' * (len(others) > 1)} {joined(others)}" if others else text
