"""Finds the declared methods that have most in common with another."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from hlsl_check.expected.ops import own_ops
from hlsl_check.guide.model import Sibling
from hlsl_check.guide.siblings import Trait, examples_in, reason_for
from hlsl_check.model import Progress, Step, StepId
from hlsl_check.reference.methods import method_overloads
from hlsl_check.trace.subject import Subject

_WORD = re.compile(r"RW|MS|\dD|[A-Z]?[a-z]++")
# It outweighs all other traits together.
_SAME_METHOD = 30
_FAMILY = "a name of the same family"
_IMPLIES = {"the same name": _FAMILY, "the same type": "a similar type"}


class Relative(NamedTuple):
    """A declared method, seen from the one that is being planned."""

    name: str
    steps: dict[StepId, Step]
    shared: frozenset[Trait]
    # Whether it is the same method, with its ops and parameters, so that its links can serve.
    is_twin: bool
    examples: set[StepId]

    def has_done(self, step: StepId) -> bool:
        return step in self.examples


class MethodSiblings:
    def __init__(self, declared: Iterable[Progress]) -> None:
        self._declared = [
            (each.name, {step.id: step for step in each.steps}, examples_in(each))
            for each in declared
        ]

    def ranked(self, name: str) -> list[Relative]:
        """Those that are alike, the closest first. In a tie, less besides is closer."""
        own = _traits(name)
        relatives = [
            Relative(other, steps, own & _traits(other), _are_twins(name, other), examples)
            for other, steps, examples in self._declared
            if other != name and any(each.makes_alike for each in own & _traits(other))
        ]
        return sorted(relatives, key=lambda each: (-_weight(each.shared), len(_traits(each.name))))


def as_sibling(name: str, relative: Relative) -> Sibling:
    closeness = round(_weight(relative.shared) / _weight(_traits(name)), 2)
    if relative.is_twin:
        reason = (
            "It is the same method on a similar type, so the links that it has can be reused. "
            "Check each for what depends on the type, such as the size of a coordinate."
        )
    else:
        wordings = {each.wording for each in relative.shared}
        implied = {weaker for stronger, weaker in _IMPLIES.items() if stronger in wordings}
        reason = reason_for(frozenset(t for t in relative.shared if t.wording not in implied))
    return Sibling(relative.name, closeness, reason)


def _weight(traits: Iterable[Trait]) -> int:
    return sum(trait.weight for trait in traits)


def _are_twins(name: str, other: str) -> bool:
    return bool(_uses(name)) and _uses(name) <= _uses(other)


@cache
def _uses(name: str) -> frozenset[object]:
    """Each op that it owes, with its name and the parameters of its first overload."""
    method = Subject.named(name)
    first = [each.name for one in method_overloads(name)[:1] for each in one.parameters]
    opcodes = method.facts.own_opcodes if method.facts else ()
    return frozenset((method.name, opcode, *first) for opcode in opcodes)


@cache
def _traits(name: str) -> frozenset[Trait]:
    method = Subject.named(name)
    type_name = method.type_name or ""
    # A rasterizer-ordered type is an `RW` one with more.
    words = _WORD.findall(type_name.replace("RasterizerOrdered", "RWOrdered"))
    traits = {
        Trait(_SAME_METHOD, method.name, "the same name", True),
        # `Sample`, `SampleCmp` and `SampleCmpLevel` for the last of these.
        *(Trait(3, method.name[: word.end()], _FAMILY) for word in _WORD.finditer(method.name)),
        Trait(2, type_name, "the same type", True),
        *(Trait(1, word, "a similar type") for word in words),
        *(Trait(3, use, "the same parameters") for use in _uses(name)),
    }
    for overload in method_overloads(name)[:1]:
        traits |= {
            Trait(1, each.name, "the same first parameter") for each in overload.parameters[:1]
        }
        objects = (taken for each in overload.parameters for taken in each.object_types)
        traits |= {Trait(1, each, f"a `{each}` among its parameters") for each in objects}
    if facts := method.facts:
        traits.add(Trait(2, facts.category, f"the same category ({facts.category})", True))
        traits |= {
            Trait(3, op.opcode, f"the same DXIL op (`{op.name}`)", True) for op in own_ops(facts)
        }
    return frozenset(traits)
