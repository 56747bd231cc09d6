"""The SPIR-V instructions or built-in that a function owes, and the constants that they take."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from hlsl_check.reference.methods import spirv_methods
from hlsl_check.reference.spirv import Entry, spirv_grammar
from hlsl_check.reference.spirv_functions import ANY_TYPE, SpirvFunction, spirv_functions


class Constant(NamedTuple):
    # As the grammar names it: `Subgroup`, `AcquireRelease|WorkgroupMemory`. Else the number.
    name: str
    value: int


class SpirvVariant(NamedTuple):
    """One way in which DXC lowers a function, such as that for unsigned operands."""

    # An instruction, one of GLSL.std.450, or a built-in that is loaded.
    entry: Entry
    # Of `float`, `signed` and `unsigned`. Empty if it serves every type.
    types: tuple[str, ...]
    # By the operand's name in the grammar: `Execution`, `Memory`, `Semantics`, `Operation`...
    constants: Mapping[str, Constant]

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def operands(self) -> tuple[str, ...]:
        """The grammar's names for those that DXC passes, with the result type and the result."""
        # A partitioned operation takes its mask where a clustered one takes its size.
        has_mask = any(each.name.startswith("Partitioned") for each in self.constants.values())
        return tuple(
            name.rstrip("?")
            for name in self.entry.operands
            if not name.endswith(("?", "*")) or name.rstrip("?") in self.constants or has_mask
        )

    @property
    def is_built_in(self) -> bool:
        return self.name in spirv_grammar().built_ins

    @property
    def is_glsl(self) -> bool:
        return self.name in spirv_grammar().glsl_instructions

    @property
    def mechanism(self) -> str:
        """Variants that share it are selected by much the same code."""
        if self.is_built_in:
            return "a built-in variable"
        if self.is_glsl:
            return "an extended instruction of GLSL.std.450"
        if "Operation" in self.entry.operands:
            return "a group operation"
        if "Semantics" in self.entry.operands or "Equal" in self.entry.operands:
            return "an atomic instruction" if "Pointer" in self.entry.operands else "a barrier"
        if "Execution" in self.constants:
            return "a subgroup instruction"
        has_result = "Result" in self.entry.operands
        return "a plain instruction" if has_result else "an instruction with no result"

    @property
    def capability_spellings(self) -> list[str]:
        """Every name of the capabilities that enable it."""
        entries = [spirv_grammar().capabilities[name] for name in self.entry.capabilities]
        return [name for each in entries for name in (each.name, *each.aliases)]


@cache
def spirv_variants(function: str) -> tuple[SpirvVariant, ...]:
    """Empty if DXC emits a formula for it, or nothing. A type that no variant has is a formula."""
    return _variants(spirv_functions().get(function))


@cache
def owed_variants(subject: str) -> tuple[SpirvVariant, ...]:
    """The same for any subject: a function, a method or a `vk::` function."""
    return _variants(spirv_methods().get(subject)) if "::" in subject else spirv_variants(subject)


def _variants(facts: SpirvFunction | None) -> tuple[SpirvVariant, ...]:
    if facts is None:
        return ()
    grammar = spirv_grammar()
    constants = {
        operand: Constant(str(constant), grammar.value_of(operand, constant))
        for operand, constant in facts.constants.items()
    }
    types: dict[str, list[str]] = {facts.built_in: []} if facts.built_in else {}
    for type_, instruction in facts.instructions.items():
        types.setdefault(instruction, []).extend([] if type_ == ANY_TYPE else [type_])
    return tuple(
        SpirvVariant(entry, tuple(types[name]), constants)
        for name in types
        if (entry := grammar.entry(name))
    )


@lru_cache(maxsize=1024)
def spirv_names(function: str) -> tuple[str, ...]:
    """Every name of its variants, and of what DXC emits instead under other options."""
    facts = spirv_functions().get(function)
    alternatives = map(spirv_grammar().entry, facts.alternatives if facts else ())
    entries = [*(variant.entry for variant in spirv_variants(function)), *alternatives]
    return tuple(name for entry in entries if entry for name in (entry.name, *entry.aliases))


def functions_with(name: str) -> list[str]:
    """The functions for which DXC emits this instruction or built-in."""
    return [function for function in spirv_functions() if name in spirv_names(function)]
