"""The types with which IR tests call a function's intrinsics."""

import re
from collections.abc import Iterable

from hlsl_check.source.intrinsic_types import IrType
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.suites import names_of
from hlsl_check.trace.tests import TestUse

# A suffix may be wrong or absent, as LLVM mends it. The operands tell the truth.
_CALL = re.compile(r"@(?P<callee>llvm\.[\w.]++)\((?P<operands>[^\n)]*+)")
_TYPE = re.compile(r"(?:<(?P<length>\d{1,9}) x )?\b(?P<element>half|float|double|i16|i32|i64|i1)\b")


def called_types(source: LlvmSource, uses: Iterable[TestUse]) -> set[IrType]:
    """Of the first operand, in the tests that are meant to pass."""
    types = set()
    for use in uses:
        for line in [] if use.test.expects_failure else use.test.uncommented.split("\n"):
            call = None if line.startswith("declare") else _CALL.search(line)
            is_own = call and use.callee in names_of(call["callee"], source.intrinsics)
            if call and is_own and (first := _TYPE.match(call["operands"].lstrip())):
                types.add(IrType(first["element"], int(first["length"] or 0)))
    return types


def has_flattened_matrix(source: LlvmSource, use: TestUse) -> bool:
    """IR has no matrices. A vector of over four elements stands for one, or for a long vector."""
    is_named_so = use.test.stem.endswith(("_mat", "-mat", "matrix"))
    shortest = 2 if is_named_so else 5
    return any(each.length >= shortest for each in called_types(source, [use]))
