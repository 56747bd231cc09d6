"""The properties of an intrinsic record: which it needs, and edits to their list."""

from collections.abc import Iterator

from hlsl_check.expected.intrinsic import (
    CONVERGENT,
    NO_MEMORY,
    SCALARIZABLE,
    Need,
    expected_properties,
)
from hlsl_check.expected.ops import all_ops
from hlsl_check.model import Edit
from hlsl_check.rules.sharing import Owned
from hlsl_check.source.builtins import Intrinsic
from hlsl_check.source.file import Site
from hlsl_check.source.methods.idioms import is_pointer_intrinsic
from hlsl_check.source.tablegen.expressions import Expression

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
    properties, name, facts = properties_of(intrinsic), owned.chain.name, owned.chain.facts
    # A pointer into a resource is pure. The access through it is what becomes the op.
    if is_pointer_intrinsic(intrinsic.name):
        return
    needs = expected_properties(facts, owned.target, bool(parameters)) if facts else {}
    if needs.get(CONVERGENT) is Need.REQUIRED and CONVERGENT not in properties:
        yield CONVERGENT, f"`{name}` depends on which lanes run it together"
    if NO_MEMORY in properties and _SIDE_EFFECTS not in properties:
        if not results:
            yield NO_MEMORY, "it returns nothing, so every call would be deleted as dead"
        elif facts and needs[NO_MEMORY] is Need.FORBIDDEN:
            yield NO_MEMORY, f"DXC does not mark `{all_ops(facts)[0].name}` as `ReadNone`"
    takes_pointer = any("ptr" in each.name for each in parameters)
    is_pure = needs.get(NO_MEMORY) is Need.REQUIRED or SCALARIZABLE in properties
    if is_pure and results and not takes_pointer and not memory_properties(intrinsic):
        yield NO_MEMORY, f"`{name}` neither reads nor writes memory"


def properties_site(intrinsic: Intrinsic) -> Site:
    """On the list of properties, or on the name if the record writes none."""
    arguments = _written_arguments(intrinsic)
    return intrinsic.record.site(offset=arguments[2].start if len(arguments) > 2 else None)


def adding(intrinsic: Intrinsic, *names: str) -> tuple[Edit, ...]:
    """No edit where a class or a variable supplies the properties."""
    assert intrinsic.record.template
    file = intrinsic.record.template.file
    arguments, text = _written_arguments(intrinsic), ", ".join(names)
    if len(arguments) == 2:
        return (file.edit(arguments[1].end, arguments[1].end, f", [{text}]"),)
    if len(arguments) < 3 or arguments[2].kind != "list":
        return ()
    if present := arguments[2].children:
        return (file.edit(present[-1].end, present[-1].end, f", {text}"),)
    return (file.edit(arguments[2].start + 1, arguments[2].start + 1, text),)


def _written_arguments(intrinsic: Intrinsic) -> tuple[Expression, ...]:
    assert intrinsic.record.template
    parents = intrinsic.record.template.definition.parents
    direct = (each for each in parents if each.value in ("DefaultAttrsIntrinsic", "Intrinsic"))
    return next((parent.children for parent in direct), ())
