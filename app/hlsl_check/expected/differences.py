"""What LLVM chose to leave out of DXC's overloads, as `checklists/differences.toml` says."""

import tomllib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from hlsl_check.data import read_data
from hlsl_check.expected.overloads import Call, Cell, calls_of


class Difference(NamedTuple):
    source: str
    # Each list that is given narrows it.
    elements: Sequence[str] = ()
    shapes: Sequence[str] = ()
    sizes: Sequence[str] = ()

    def covers(self, cell: Cell) -> bool:
        has_element = not self.elements or cell.element in self.elements
        return has_element and (not self.shapes or cell.shape in self.shapes)


def why_left_out(function: str, cell: Cell) -> str | None:
    """The source of the choice, if all the cell is left out."""
    return next((each.source for each in _covering(function, cell) if not each.sizes), None)


def owed_calls(function: str, cell: Cell) -> list[Call]:
    """Without the sizes that are left out."""
    left_out = {size for each in _covering(function, cell) for size in each.sizes}
    return [call for call in calls_of(function, cell) if not left_out or call.size not in left_out]


def _covering(function: str, cell: Cell) -> list[Difference]:
    return [each for each in differences().get(function, ()) if each.covers(cell)]


@cache
def differences() -> dict[str, list[Difference]]:
    tables = tomllib.loads(read_data("differences.toml"))
    return {name: [Difference(**each) for each in entries] for name, entries in tables.items()}
