"""The numbers, operands and capabilities that the SPIR-V grammar gives."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from hlsl_check.reference.facts import shipped_facts

SPIRV_FILE = "spirv.json"

# The enum of each operand that tells one function from another, by the operand's name.
OPERAND_ENUMS = {
    "Execution": "Scope",
    "Memory": "Scope",
    "Semantics": "MemorySemantics",
    "Operation": "GroupOperation",
    "Packed Vector Format": "PackedVectorFormat",
}


class Entry(NamedTuple):
    """An instruction or an enumerant."""

    name: str
    number: int
    aliases: tuple[str, ...]
    # Any one of them enables it. For a capability, those that declaring it implies.
    capabilities: tuple[str, ...]
    # Of an instruction, with its result. `?` ends the name of an optional one, `*` of a list.
    operands: tuple[str, ...]


class Grammar(NamedTuple):
    """Each table has an entry under its name and under each of its aliases."""

    # `OpGroupNonUniformBallot`
    instructions: Mapping[str, Entry]
    # `SubgroupSize`
    built_ins: Mapping[str, Entry]
    # `GroupNonUniformBallot`
    capabilities: Mapping[str, Entry]
    # `FindILsb`, of GLSL.std.450
    glsl_instructions: Mapping[str, Entry]
    # The values of `OPERAND_ENUMS`: {"Scope": {"Subgroup": 3}}
    enums: Mapping[str, Mapping[str, int]]

    def entry(self, name: str) -> Entry | None:
        """Of an instruction, a GLSL.std.450 instruction or a built-in. No two share a name."""
        tables = (self.instructions, self.glsl_instructions, self.built_ins)
        return next((table[name] for table in tables if name in table), None)

    def value_of(self, operand: str, constant: str | int) -> int:
        """Of a number, an enumerant, or flags written as `One|Other`. Raises KeyError."""
        if isinstance(constant, int):
            return constant
        return sum(self.enums[OPERAND_ENUMS[operand]][name] for name in constant.split("|"))

    def implied_by(self, capability: str) -> frozenset[str]:
        """All that declaring a capability declares, itself included, by their main names."""
        entry = self.capabilities[capability]
        return frozenset({entry.name}).union(*map(self.implied_by, entry.capabilities))


@cache
def spirv_grammar() -> Grammar:
    facts = shipped_facts(SPIRV_FILE)
    return Grammar(
        instructions=_by_name(facts["instructions"]),
        built_ins=_by_name(facts["built_ins"]),
        capabilities=_by_name(facts["capabilities"]),
        glsl_instructions=_by_name(facts["glsl_instructions"]),
        enums=facts["enums"],
    )


def _by_name(rows: Iterable[Mapping[str, Any]]) -> dict[str, Entry]:
    entries = (
        Entry(
            name=row["name"],
            number=row["number"],
            aliases=tuple(row.get("aliases", ())),
            capabilities=tuple(row.get("capabilities", ())),
            operands=tuple(row.get("operands", ())),
        )
        for row in rows
    )
    return {name: entry for entry in entries for name in (entry.name, *entry.aliases)}
