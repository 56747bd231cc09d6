"""Reads what DXC's C++ makes of a function: its DXIL ops, and whether it has a SPIR-V form."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from hlsl_check.reference.refresh.upstream import Upstream

LOWERING = "lib/HLSL/HLOperationLower.cpp"
CONSTANTS = "include/dxc/DXIL/DxilConstants.h"
SPIRV_EMITTER = "tools/clang/lib/SPIRV/SpirvEmitter.cpp"

_TABLE_ROW = re.compile(r"\{\s*IntrinsicOp::([IM]OP_\w+),\s*(\w+),\s*[\w:]*OpCode::(\w+)")
# DXC is formatted with clang-format, so a definition closes in the first column.
_DEFINITION = re.compile(r"\b(\w+)\([^(){};]*\) \{\n(?=  \S)(.*?)^\}", re.DOTALL | re.MULTILINE)
_CASES = re.compile(r"((?:case [\w:]*[IM]OP_\w+:\s*)+)\{?\s*(emitError\b)?")
_CASE_MACRO = re.compile(r"^\s*INTRINSIC_\w+\((\w+),", re.MULTILINE)
_ENUM = re.compile(r"\benum class (\w+)[^{;]*\{([^}]*)\}")
_NO_OP = "NumOpCodes"
_REFUSING_TRANSLATOR = "EmptyLower"
_SPIRV_SWITCHES = ("processIntrinsicCallExpr", "processIntrinsicMemberCall")


@dataclass(frozen=True, slots=True)
class LoweredOps:
    # By name.
    ops: frozenset[str]
    own_ops: frozenset[str]
    has_dxil: bool


class LoweringTable:
    """`gLowerTable`, which gives each intrinsic a translate function and, for most, an op."""

    def __init__(self, dxc: Upstream) -> None:
        code = dxc.read_code(LOWERING)
        self._dxc = dxc
        self._rows = {name: (translator, op) for name, translator, op in _TABLE_ROW.findall(code)}
        self._bodies = function_bodies(code)

    def lowering_of(self, intrinsics: Collection[str]) -> LoweredOps:
        """Of a function, given the `IOP_` names of its signed and unsigned variants.

        The table's op is taken for the function itself. Where it has none, every op that the
        translate function and its helpers name is taken for part of a formula.
        """
        if missing := sorted(set(intrinsics) - self._rows.keys()):
            raise self._dxc.not_understood(LOWERING, f"gLowerTable lacks {missing[0]}")
        translators = {self._rows[name][0] for name in intrinsics}
        own_ops = frozenset(self._rows[name][1] for name in intrinsics) - {_NO_OP}
        ops = own_ops or self._ops_named_by(translators)
        return LoweredOps(ops, own_ops, has_dxil=_REFUSING_TRANSLATOR not in translators)

    def _ops_named_by(self, translators: set[str]) -> frozenset[str]:
        reached: dict[str, str] = {}
        pending = list(translators)
        while pending:
            name = pending.pop()
            if name in self._bodies and name not in reached:
                reached[name] = self._bodies[name]
                pending += re.findall(r"(\w+)(?:<[^<>]*>)?\(", reached[name])
        return frozenset(re.findall(r"\bOpCode::(\w+)", "".join(reached.values()))) - {_NO_OP}


def spirv_intrinsics(dxc: Upstream) -> frozenset[str]:
    """The `IOP_` and `MOP_` names that the SPIR-V emitter has a case for, and no mere error."""
    bodies = function_bodies(dxc.read_code(SPIRV_EMITTER))
    if missing := [name for name in _SPIRV_SWITCHES if name not in bodies]:
        raise dxc.not_understood(SPIRV_EMITTER, f"it has no {missing[0]}")
    switch = "".join(bodies[name] for name in _SPIRV_SWITCHES)
    labels = "".join(cases for cases, error in _CASES.findall(switch) if not error)
    from_macros = (f"IOP_{name}" for name in _CASE_MACRO.findall(switch))
    return frozenset(re.findall(r"[IM]OP_\w+", labels)).union(from_macros)


def enum_values(dxc: Upstream) -> dict[str, int]:
    """The enumerators of DxilConstants.h that are plain numbers, by `Enum::Name`."""
    values = {}
    for enum, body in _ENUM.findall(dxc.read_code(CONSTANTS)):
        value: int | None = -1
        for name, written in re.findall(r"(\w+)\s*(?:=\s*([^,]*))?(?:,|$)", body.strip()):
            if written:
                is_number = re.fullmatch(r"0x[\dA-Fa-f]+|0|[1-9]\d*", written)
                value = int(written, 0) if is_number else None
            elif value is not None:
                value += 1
            if value is not None:
                values[f"{enum}::{name}"] = value
    return values


def function_bodies(code: str) -> dict[str, str]:
    bodies: dict[str, str] = {}
    for name, body in _DEFINITION.findall(re.sub(r"\n\s*\n", "\n", code)):
        # Overloads share a name, and a call does not show which one it reaches.
        bodies[name] = bodies.get(name, "") + body
    return bodies
