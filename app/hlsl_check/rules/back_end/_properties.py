"""The properties of an intrinsic record: which it needs, and edits to their list."""

from collections.abc import Iterator

from hlsl_check.rules.back_end._intrinsics import Owned
from hlsl_check.rules.context import Edit
from hlsl_check.source.builtins import Intrinsic
from hlsl_check.source.file import Site
from hlsl_check.source.tablegen.expressions import Expression
from hlsl_check.source.target import Target

CONVERGENT = "IntrConvergent"
NO_MEMORY = "IntrNoMem"
SCALARIZABLE = "IntrTriviallyScalarizable"

_SIDE_EFFECTS = "IntrHasSideEffects"


def properties_of(intrinsic: Intrinsic) -> list[str]:
    return [each.name for each in intrinsic.signature[2]] if intrinsic.signature else []


def memory_properties(intrinsic: Intrinsic) -> list[str]:
    """`IntrReadMem`, `IntrArgMemOnly` and the like. With none, a call may do anything."""
    names = properties_of(intrinsic)
    return sorted(name for name in names if name.startswith("Intr") and "Mem" in name)


def wrong_properties(owned: Owned, intrinsic: Intrinsic) -> Iterator[tuple[str, str]]:
    """Each property that it lacks or must not have, and why."""
    results, parameters, _ = intrinsic.signature or ([], [], [])
    properties, function = properties_of(intrinsic), owned.chain.name
    if CONVERGENT not in properties and _needs_convergence(owned):
        yield CONVERGENT, f"`{function}` depends on which lanes run it together"
    if NO_MEMORY in properties and _SIDE_EFFECTS not in properties:
        if not results:
            yield NO_MEMORY, "it returns nothing, so every call would be deleted as dead"
        elif _has_effects(owned):
            yield NO_MEMORY, f"DXC does not mark `{owned.ops[0].name}` as `ReadNone`"
    takes_pointer = any("ptr" in each.name for each in parameters)
    is_pure = _is_pure(owned) or (parameters and owned.is_wave) or SCALARIZABLE in properties
    if is_pure and results and not takes_pointer and not memory_properties(intrinsic):
        yield NO_MEMORY, f"`{function}` neither reads nor writes memory"


def _needs_convergence(owned: Owned) -> bool:
    # A lane count is the same for all lanes. SPIR-V reads the lane index from a variable.
    exempt = ("ReadNone", "ReadOnly") if owned.target is Target.SPIRV else ("ReadNone",)
    ops = (op for op in owned.ops if op.attribute not in exempt)
    return any("wave" in op.flags or "barrier" in op.flags for op in ops)


def _is_pure(owned: Owned) -> bool:
    facts = owned.chain.facts
    is_known = facts is not None and facts.has_dxil and not owned.is_wave
    return is_known and all(op.attribute == "ReadNone" for op in owned.ops)


def _has_effects(owned: Owned) -> bool:
    facts = owned.chain.facts
    is_known = facts is not None and facts.is_direct and not owned.is_wave
    return is_known and all(op.attribute != "ReadNone" for op in owned.ops)


def properties_site(intrinsic: Intrinsic) -> Site:
    """On the list of properties, or on the name if the record writes none."""
    arguments = _written_arguments(intrinsic)
    return intrinsic.record.site(offset=arguments[2].start if len(arguments) > 2 else None)


def adding(intrinsic: Intrinsic, *names: str) -> tuple[Edit, ...]:
    """No edit where a class or a variable supplies the properties."""
    arguments, text = _written_arguments(intrinsic), ", ".join(names)
    if len(arguments) == 2:
        return (Edit(arguments[1].end, arguments[1].end, f", [{text}]"),)
    if len(arguments) < 3 or arguments[2].kind != "list":
        return ()
    if present := arguments[2].children:
        return (Edit(present[-1].end, present[-1].end, f", {text}"),)
    return (Edit(arguments[2].start + 1, arguments[2].start + 1, text),)


def _written_arguments(intrinsic: Intrinsic) -> tuple[Expression, ...]:
    assert intrinsic.record.template
    parents = intrinsic.record.template.definition.parents
    direct = (each for each in parents if each.value in ("DefaultAttrsIntrinsic", "Intrinsic"))
    return next((parent.children for parent in direct), ())
