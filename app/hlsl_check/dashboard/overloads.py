"""What a function's page shows of its overloads: element types against shapes."""

from typing import NamedTuple

from hlsl_check.history.shapes import Support, support_of
from hlsl_check.model import OverloadCell, Progress, Shape
from hlsl_check.report.overloads import rows_of


class Box(NamedTuple):
    cell: OverloadCell
    support: Support
    # As in a terminal.
    label: str


def boxes_of(progress: Progress) -> dict[str, dict[Shape, Box]]:
    """By element type. Types that are alike share no row here, as each has its own evidence."""
    labels = {
        (element, shape): mark.label
        for row in rows_of([progress])
        for element in row.elements
        for shape, mark in zip(Shape, row.marks, strict=True)
        if mark
    }
    boxes: dict[str, dict[Shape, Box]] = {}
    for cell in progress.overloads:
        box = Box(cell, support_of([cell]), labels[cell.element, cell.shape])
        boxes.setdefault(cell.element, {})[cell.shape] = box
    return boxes
