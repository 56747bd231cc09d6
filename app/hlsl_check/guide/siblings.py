"""Finds the finished function that has most in common with an unfinished one."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from hlsl_check.expected.ops import own_ops
from hlsl_check.guide.model import Sibling
from hlsl_check.model import Progress, State, StepId
from hlsl_check.reference.functions import functions
from hlsl_check.reference.signatures import signatures_of
from hlsl_check.trace.names import snake_case


class Trait(NamedTuple):
    weight: int
    # Two functions share a trait if their values are equal.
    value: object
    # Completes "It has ...". Empty if it is not worth a word.
    wording: str


class Siblings:
    def __init__(self, progress: Iterable[Progress]) -> None:
        self._finished = [
            (each.name, _traits(each.name), {s.id for s in each.steps if s.state is State.DONE})
            for each in progress
            if each.is_started and each.settled_count == len(each.steps)
        ]

    def ranked(self, name: str, left: Collection[StepId]) -> Iterator[Sibling]:
        """The closest first. A sibling teaches less if it never needed the steps that are left."""
        own, found = _traits(name), []
        for other, traits, done in self._finished:
            if shared := own & traits:
                likeness = min(sum(each.weight for each in shared) / _TOTAL_WEIGHT, 1)
                closeness = round(likeness * (1 + len(done.intersection(left)) / len(left)) / 2, 2)
                found.append((other, closeness, shared))
        for other, closeness, shared in sorted(found, key=lambda each: -each[1]):
            yield Sibling(other, closeness, reason_for(shared))


_TOTAL_WEIGHT = 24


def _traits(name: str) -> frozenset[Trait]:
    traits = {Trait(1, word, "a similar name") for word in snake_case(name).split("_")}
    function = functions().get(name)
    if function is None:
        return frozenset(traits)
    traits.add(Trait(4, function.category, f"the same category ({function.category})"))
    for signature in signatures_of(name)[:1]:
        parts = (signature.result, *signature.parameters)
        traits |= {
            Trait(1, len(parts), "as many parameters"),
            Trait(1, signature.result.shape, "the same shape of result"),
            Trait(2, tuple(each.shape for each in parts), "the same shape of signature"),
            Trait(2, tuple(each.element_types for each in parts), "the same element types"),
        }
    ops = own_ops(function) if function.is_direct else []
    if not ops:
        return frozenset({*traits, Trait(5, None, "no DXIL op of its own either")})
    op = ops[0]
    traits |= {
        Trait(5, op.opcode, f"the same DXIL op (`{op.name}`)"),
        Trait(3, None, "a direct mapping to a DXIL op"),
        Trait(1, op.op_class, "the same class of op"),
        Trait(1, (op.result, op.arguments), "an op with the same types"),
        Trait(
            2,
            bool(function.constant_arguments),
            "constants that pick the operation" * bool(function.constant_arguments),
        ),
    }
    return frozenset(traits)


def reason_for(shared: frozenset[Trait]) -> str:
    ranked = sorted(shared, key=lambda trait: (-trait.weight, trait.wording))
    *others, last = list(dict.fromkeys(trait.wording for trait in ranked if trait.wording))[:3]
    return f"It has {', '.join(others)}{' and ' * bool(others)}{last}."
