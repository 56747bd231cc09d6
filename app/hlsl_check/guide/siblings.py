"""Finds the finished function that has most in common with an unfinished one."""

from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from hlsl_check.expected.intrinsic import is_wave
from hlsl_check.expected.ops import own_ops
from hlsl_check.guide.model import Sibling
from hlsl_check.model import Progress, State, StepId
from hlsl_check.reference.functions import functions
from hlsl_check.reference.signatures import signatures_of
from hlsl_check.trace.names import snake_case
from hlsl_check.trace.wording import listed


class Trait(NamedTuple):
    weight: int
    # Two functions share a trait if their values are equal.
    value: object
    # Completes "It has ...". Empty if it is not worth a word.
    wording: str
    # Whether sharing it is enough for one function to teach the other.
    makes_alike: bool = False


class Candidate(NamedTuple):
    progress: Progress
    examples: set[StepId]
    closeness: float
    shared: frozenset[Trait]

    @property
    def is_alike(self) -> bool:
        return any(each.makes_alike for each in self.shared)

    @property
    def sibling(self) -> Sibling:
        reason = reason_for(self.shared)
        if faulted := self.progress.faulted_steps:
            reason += f" Do not copy its {listed(faulted)}: `hlsl-check audit` says why."
        return Sibling(self.progress.name, self.closeness, reason)


class Siblings:
    def __init__(self, progress: Iterable[Progress]) -> None:
        self._finished = [
            (each, _traits(each.name), examples_in(each))
            for each in progress
            if each.is_started and each.settled_count == len(each.steps)
        ]

    def ranked(
        self, name: str, left: Collection[StepId], family: Iterable[Progress] = ()
    ) -> list[Candidate]:
        """The closest first. A sibling teaches less if it is no example of the steps left.

        `family` may be unfinished, but no finished function is declared as they are.
        """
        own = _traits(name)
        found = [
            Candidate(each, examples_in(each), 1, frozenset({_FAMILY}))
            for each in family
            if all(step.state is not State.WRONG for step in each.steps)
            if not examples_in(each).isdisjoint(left)
        ]
        for other, traits, done in self._finished:
            shared = own & traits
            likeness = min(sum(each.weight for each in shared) / _TOTAL_WEIGHT, 1)
            closeness = round(likeness * (1 + len(done.intersection(left)) / len(left)) / 2, 2)
            found.append(Candidate(other, done, closeness, shared))
        return sorted(found, key=lambda each: -each.closeness)


def examples_in(progress: Progress) -> set[StepId]:
    """The steps that it has done, and in which no rule finds fault."""
    done = {step.id for step in progress.steps if step.state is State.DONE}
    return done.difference(progress.faulted_steps)


_TOTAL_WEIGHT = 24
_FAMILY = Trait(_TOTAL_WEIGHT, None, "the same family, which Sema declares", True)


@cache
def _traits(name: str) -> frozenset[Trait]:
    traits = {Trait(1, word, "a similar name") for word in snake_case(name).split("_")}
    function = functions().get(name)
    if function is None:
        return frozenset(traits)
    traits.add(Trait(4, function.category, f"the same category ({function.category})", True))
    if is_wave(function):
        traits.add(Trait(1, None, "work across lanes", True))
    for signature in signatures_of(name)[:1]:
        parts = (signature.result, *signature.parameters)
        shapes = tuple((each.shape, each.direction) for each in parts)
        elements = tuple(each.element_types for each in parts)
        traits |= {
            Trait(1, len(parts), "as many parameters"),
            Trait(1, signature.result.shape, "the same shape of result"),
            Trait(2, shapes, "the same shape of signature"),
            Trait(2, elements, "the same element types"),
            Trait(0, (shapes, elements, function.is_direct), "", True),
        }
    ops = own_ops(function) if function.is_direct else []
    if not ops:
        return frozenset({*traits, Trait(5, None, "no DXIL op of its own either")})
    op = ops[0]
    traits |= {
        Trait(5, op.opcode, f"the same DXIL op (`{op.name}`)", True),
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
