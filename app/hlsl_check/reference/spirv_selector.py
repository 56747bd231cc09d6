"""The idioms of LLVM's SPIR-V instruction selector, as `spirv_selector.toml` describes them."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from hlsl_check.data import read_data


class SelectorIdioms(NamedTuple):
    # Patterns, by meaning.
    calls: Mapping[str, str]
    plumbing: str
    converting: str
    arithmetic: str
    families: Sequence[str]
    signed_and_unsigned: Sequence[Sequence[str]]
    equivalents: Mapping[str, Sequence[str]]
    formulas: Mapping[str, Sequence[Sequence[str]]]
    from_plain_ir: Mapping[str, Sequence[str]]
    parts: Mapping[str, Sequence[str]]
    # By a pattern of instructions, then by operand.
    groupshared: Mapping[str, Mapping[str, str]]

    def are_of_one_family(self, first: str, second: str) -> bool:
        return any(
            re.fullmatch(each, first) and re.fullmatch(each, second) for each in self.families
        )


@cache
def selector_idioms() -> SelectorIdioms:
    data = tomllib.loads(read_data("spirv_selector.toml"))
    return SelectorIdioms(
        calls=data["calls"],
        equivalents=data["equivalents"],
        formulas=data["formulas"],
        from_plain_ir=data["from_plain_ir"],
        parts=data["parts"],
        groupshared=data["groupshared"],
        **data["instructions"],
    )


@lru_cache(maxsize=1024)
def meaning_of(call: str) -> str | None:
    """Its key under `[calls]`."""
    patterns = selector_idioms().calls
    return next((key for key in patterns if re.fullmatch(patterns[key], call)), None)
