"""What builtins and intrinsics compute, where their names do not say it."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from hlsl_check.data import read_data
from hlsl_check.expected.ops import own_ops
from hlsl_check.reference.functions import functions


class Meanings(NamedTuple):
    """The tables of `meanings.toml`."""

    ops: Mapping[str, Sequence[str]]
    functions: Mapping[str, str]
    lookalikes: Mapping[str, str]
    may_forward: Mapping[str, Sequence[str]]


@cache
def meanings() -> Meanings:
    return Meanings(**tomllib.loads(read_data("meanings.toml")))


@cache
def functions_by_stem() -> Mapping[str, str]:
    """`countbits` for `ctpop` and for `popcount`."""
    by_op = {
        intrinsic: function.name
        for function in functions().values()
        for op in own_ops(function)
        for intrinsic in meanings().ops.get(op.name, ())
    }
    return {**by_op, **meanings().functions}


def may_stand_for(name: str, other_name: str) -> bool:
    """Whether it can be right that the first function is simply the second, as `ddx_coarse` is."""
    if name == other_name or other_name in meanings().may_forward.get(name, ()):
        return True
    function, other = functions().get(name), functions().get(other_name)
    if function is None or other is None:
        # We know nothing of a function that DXC does not have.
        return function is None
    return (
        function.is_direct
        and function.own_opcodes == other.own_opcodes
        and function.constant_arguments == other.constant_arguments
    )
