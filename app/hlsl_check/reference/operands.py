"""The contents of `checklists/operands.toml`, which describes each field."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from hlsl_check.data import read_data


class OperandFacts(NamedTuple):
    order: Mapping[str, Sequence[str]]
    commutative: Sequence[str]
    sign_blind: Sequence[str]
    unsigned_ops: Mapping[str, str]
    unsigned_intrinsics: Mapping[str, str]
    builders: Sequence[str]
    fixed_builders: Mapping[str, int]
    conversions: Sequence[str]
    element_tests: Mapping[str, Sequence[str]]
    scalar_tests: Mapping[str, Sequence[str]]


@cache
def operand_facts() -> OperandFacts:
    data = tomllib.loads(read_data("operands.toml"))
    functions, codegen = data.pop("functions"), data.pop("codegen")
    return OperandFacts(**data, **functions, **codegen)
