"""Every DXIL op, as DXC defines it."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from hlsl_check.reference.facts import shipped_facts
from hlsl_check.reference.model import DxilOp

OPS_FILE = "dxil_ops.json"

# The high half of an opcode names its table: 0 for the core ops, 0x8000 for experimental ones.
_TABLE_SHIFT = 16


@cache
def dxil_ops() -> Mapping[int, DxilOp]:
    """The ops that are not reserved, by opcode."""
    return {row["opcode"]: op_from_row(row) for row in shipped_facts(OPS_FILE)["ops"]}


def reserved_opcodes() -> frozenset[int]:
    return frozenset(shipped_facts(OPS_FILE)["reserved"])


def is_newer_than_tables(opcode: int) -> bool:
    """Whether a later DXC may have given out this number: it continues one of DXC's tables."""
    known = _known_opcodes()
    first_of_its_table = opcode >> _TABLE_SHIFT << _TABLE_SHIFT
    return opcode not in known and first_of_its_table in known


def dxc_commit() -> str:
    return str(shipped_facts(OPS_FILE)["commit"])


def op_from_row(row: Mapping[str, Any]) -> DxilOp:
    translated = row.get("translated_shader_model")
    return DxilOp(
        opcode=row["opcode"],
        name=row["name"],
        op_class=row["class"],
        result=row["result"],
        arguments=tuple(row["arguments"].values()),
        argument_names=tuple(row["arguments"]),
        overloads=row["overloads"],
        shader_model=tuple(row["shader_model"]),
        stages=tuple(row.get("stages", ())),
        attribute=row.get("attribute"),
        flags=tuple(row.get("flags", ())),
        translated_shader_model=translated and tuple(translated),
        later_overloads={
            letter: tuple(model) for letter, model in row.get("later_overloads", {}).items()
        },
    )


def _known_opcodes() -> frozenset[int]:
    return reserved_opcodes().union(dxil_ops())
