"""What Sema's cases use of clang, as `checklists/sema.toml` says."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from hlsl_check.data import read_data
from hlsl_check.source.overloads.types import ELEMENTS, Type

_SHAPES = ("scalar", "vector", "matrix")


class Predicate(NamedTuple):
    elements: Sequence[str] = ELEMENTS
    shapes: Sequence[str] = ("scalar",)
    unsure: Sequence[str] = ()

    def holds_for(self, given: Type) -> bool | None:
        if given.element not in self.elements:
            return False
        shape = _SHAPES[len(given.sizes)]
        return None if shape in self.unsure else shape in self.shapes


class CountCheck(NamedTuple):
    least: int | None = None
    most: int | None = None


class MathCheck(NamedTuple):
    arguments: int
    restriction: str
    reduces: bool = False


class Restriction(NamedTuple):
    elements: Sequence[str]
    unsure: Sequence[str] = ()


class Table(NamedTuple):
    names: Mapping[str, Sequence[str]]
    # By clang's spelling.
    types: Mapping[str, Type]
    bits: Mapping[str, int]
    classes: Mapping[str, int]
    sizes: Mapping[str, Sequence[int]]
    predicates: Mapping[str, Predicate]
    count_checks: Mapping[str, CountCheck]
    math_checks: Mapping[str, MathCheck]
    restrictions: Mapping[str, Restriction]
    # By the method, and then by its parameter.
    defaults: Mapping[str, Mapping[str, object]]
    options: Mapping[str, bool]


@cache
def table() -> Table:
    data = tomllib.loads(read_data("sema.toml"))

    def spelt_out(entry: dict[str, Any]) -> dict[str, Any]:
        return {
            key: [each for word in words for each in data["sets"].get(word, [word])]
            for key, words in entry.items()
        }

    return Table(
        data["names"],
        {word: Type(element) for element, words in data["types"].items() for word in words},
        data["bits"],
        data["classes"],
        data["sizes"],
        {name: Predicate(**spelt_out(each)) for name, each in data["predicates"].items()},
        {name: CountCheck(**each) for name, each in data["count_checks"].items()},
        {name: MathCheck(**each) for name, each in data["math_checks"].items()},
        {name: Restriction(**spelt_out(each)) for name, each in data["restrictions"].items()},
        data["defaults"],
        data["options"],
    )
