"""The types with which IR tests call a function's intrinsics."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from hlsl_check.rules.context import Context
from hlsl_check.rules.overloads import overloads_of
from hlsl_check.source.overloads.types import Type
from hlsl_check.source.suites import names_of
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.tests import TestUse

# A suffix may be wrong or absent, as LLVM mends it. The operands tell the truth.
_CALL = re.compile(r"@(?P<callee>llvm\.[\w.]++)\((?P<operands>[^\n)]*+)")
_TYPE = re.compile(r"(?:<(?P<length>\d{1,9}) x )?\b(?P<element>half|float|double|i16|i32|i64|i1)\b")


class IrType(NamedTuple):
    element: str
    # One for a scalar.
    length: int


def called_types(context: Context, uses: Iterable[TestUse]) -> set[IrType]:
    """Of the first operand, in the tests that are meant to pass."""
    types = set()
    for use in uses:
        for line in [] if use.test.expects_failure else use.test.uncommented.split("\n"):
            call = None if line.startswith("declare") else _CALL.search(line)
            is_own = call and use.callee in names_of(call["callee"], context.source.intrinsics)
            if call and is_own and (first := _TYPE.match(call["operands"].lstrip())):
                types.add(IrType(first["element"], int(first["length"] or 1)))
    return types


def declared_types(context: Context, chain: Chain) -> set[Type]:
    """Of the first parameter."""
    sets = (overloads_of(context, each) for each in chain.front_end.declarations)
    overloads = (overload for each in sets if each for overload in each.overloads)
    return {first for overload in overloads for first in overload.parameters[:1] if first}
