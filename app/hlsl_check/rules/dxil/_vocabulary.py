"""Keeps suggestions to the types, classes and versions that a tree's `DXIL.td` defines."""

from collections.abc import Iterable

from hlsl_check.reference.dxil_names import overload_letter, overload_letters, spells
from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.dxil import OpRecord, Versioned
from hlsl_check.trace.wording import listed


def if_defined(context: Context, problem: Problem, names: Iterable[str]) -> Problem:
    """The problem, without its edits if they need a name that the tree lacks."""
    lacking = [name for name in names if context.source.lacks_dxil_name(name)]
    if not lacking:
        return problem
    message = f"{problem.message} `DXIL.td` has to define {listed(lacking)} first."
    return problem._replace(message=message, edits=())


def has_undefined_name(context: Context, entries: Iterable[Versioned]) -> bool:
    """Then what seems to be left out may only be misspelt, which `undefined-name` reports."""
    return any(context.source.lacks_dxil_name(name) for each in entries for name in each.names)


def is_type(name: str, dxc_type: str, op: OpRecord, facts: DxilOp) -> bool:
    """Whether the record means that type by the name, given the overloads that it lists."""
    allowed = overload_letters(facts)
    letters = {overload_letter(each) or "?" for entry in op.overloads for each in entry.names}
    is_valid = bool(letters) and letters.issubset(allowed)
    return spells(name, dxc_type, "".join(letters) if is_valid else allowed)
