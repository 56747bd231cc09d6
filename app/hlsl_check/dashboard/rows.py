"""One function or method on a board, with what the open pull requests would do for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

from hlsl_check.checklist.progress import UPSTREAM_ISSUES
from hlsl_check.checklist.steps import Area
from hlsl_check.expected.ops import all_ops
from hlsl_check.history.shapes import (
    Shapes,
    Support,
    overloads_added,
    shapes_of,
)
from hlsl_check.history.status import Standing, Status, standing_of, steps_added
from hlsl_check.model import (
    OverloadCell,
    Progress,
    Review,
    Shape,
    SignatureState,
    State,
    Step,
    StepId,
)
from hlsl_check.reference.methods import methods
from hlsl_check.reference.model import DxilOp, Function, ShaderModel
from hlsl_check.report.method_names import is_method

# The category of a function or a type that a tree declares and DXC does not have.
OTHER_CATEGORY = "Other"

# For each step, its state and the number of the pull request that would add it.
Cells = tuple[tuple[State, int | None], ...]
# The same for each shape. None where DXC does not take it.
ShapeCells = tuple[tuple[Support | None, int | None], ...]
# Names and values.
Facets = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Pull:
    number: int
    title: str
    author: str
    is_draft: bool
    head_sha: str
    # Empty if none could run yet.
    review: Review
    # None if it is not known, and then it counts for the branch that is shown.
    base_branch: str | None = None
    # Why the latest review could not run. `review` is then an earlier one.
    failure: str | None = None
    is_merged: bool = False


@dataclass(frozen=True)
class Proposal:
    """What an open pull request does for one function or method."""

    pull: Pull
    progress: Progress
    added: Sequence[Step]
    added_overloads: Sequence[OverloadCell]
    added_signatures: Sequence[SignatureState]

    @classmethod
    def of(cls, pull: Pull, present: Progress | None, proposed: Progress) -> Self:
        if is_method(proposed.name):
            # Its cells only restate its signatures.
            proposed = replace(proposed, overloads=(), is_about_overloads=False)
        signatures = [
            each for each in proposed.signatures if each.in_change and each.state.is_begun
        ]
        steps, overloads = steps_added(present, proposed), overloads_added(present, proposed)
        return cls(pull, proposed, steps, overloads, signatures)


@dataclass(frozen=True)
class Row:
    """A function or a method."""

    name: str
    facts: Function | None
    # None until there is a snapshot.
    progress: Progress | None
    issue: int | None
    proposals: Sequence[Proposal]

    @property
    def is_method(self) -> bool:
        return is_method(self.name)

    @property
    def _oldest_last(self) -> list[Proposal]:
        return sorted(self.proposals, key=lambda proposal: -proposal.pull.number)

    @cached_property
    def in_review(self) -> Mapping[StepId, Pull]:
        """The oldest pull request that would add each step."""
        return {step.id: each.pull for each in self._oldest_last for step in each.added}

    @cached_property
    def shapes_in_review(self) -> Mapping[Shape, Pull]:
        """The oldest pull request that would add to each shape."""
        return {c.shape: each.pull for each in self._oldest_last for c in each.added_overloads}

    @property
    def signatures_in_review(self) -> Mapping[str, Pull]:
        """The oldest pull request that would declare each of a method's overloads."""
        return {s.signature: each.pull for each in self._oldest_last for s in each.added_signatures}

    @property
    def lacking_signatures(self) -> list[SignatureState]:
        signatures = self.progress.signatures if self.progress else ()
        return [each for each in signatures if each.state in (State.MISSING, State.WRONG)]

    def proposed_step(self, step_id: StepId) -> Step:
        """As the pull request in `in_review` has it."""
        proposal = next(each for each in self.proposals if each.pull is self.in_review[step_id])
        return next(step for step in proposal.added if step.id is step_id)

    @property
    def cells(self) -> Cells:
        numbers = {step: pull.number for step, pull in self.in_review.items()}
        steps = self.progress.steps if self.progress else ()
        return tuple((step.state, numbers.get(step.id)) for step in steps)

    @cached_property
    def shapes(self) -> Shapes:
        return shapes_of(self.progress) if self.progress and not self.is_method else {}

    @property
    def shape_cells(self) -> ShapeCells:
        numbers = {shape: pull.number for shape, pull in self.shapes_in_review.items()}
        return tuple((self.shapes.get(shape), numbers.get(shape)) for shape in Shape)

    @property
    def pulls_in_review(self) -> list[Pull]:
        return [
            each.pull
            for each in self.proposals
            if each.added or each.added_overloads or each.added_signatures
        ]

    @cached_property
    def standing(self) -> Standing:
        if self.progress is None:
            return Standing(Status.UNKNOWN, dict.fromkeys(Area, Status.UNKNOWN), {})
        states = tuple(step.state for step in self.progress.steps)
        return standing_of(states, frozenset(self.in_review))

    @property
    def status(self) -> Status:
        return self.standing.whole

    @property
    def category(self) -> str:
        if self.facts:
            return self.facts.category
        return _categories_by_type().get(self.name.rpartition("::")[0], OTHER_CATEGORY)

    @property
    def shader_model(self) -> str:
        return dotted(self.facts.shader_model) if self.facts else ""

    @cached_property
    def facets(self) -> Facets:
        """What the pages' scripts filter by. No stages, or no shader model, means no limit."""
        return (
            ("status", self.status),
            ("category", self.category),
            ("sm", self.shader_model),
            ("stages", " ".join(self.facts.stages) if self.facts else ""),
            *((area.name.lower(), each) for area, each in self.standing.owed_areas.items()),
        )

    @property
    def ops(self) -> list[DxilOp]:
        return all_ops(self.facts) if self.facts else []

    @property
    def issue_url(self) -> str | None:
        return f"{UPSTREAM_ISSUES}/{self.issue}" if self.issue else None


def dotted(model: ShaderModel) -> str:
    return f"{model[0]}.{model[1]}"


@cache
def _categories_by_type() -> Mapping[str, str]:
    return {name.rpartition("::")[0]: facts.category for name, facts in methods().items()}
