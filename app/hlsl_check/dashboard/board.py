"""One repository's snapshot, history and open pull requests, joined into rows and totals."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Self

from hlsl_check.checklist.progress import UPSTREAM_ISSUES
from hlsl_check.checklist.steps import Area
from hlsl_check.dashboard.origin import Origin
from hlsl_check.dashboard.packing import Details, PackedMethods
from hlsl_check.expected.ops import all_ops
from hlsl_check.guide.model import Guide, OverloadPlan
from hlsl_check.history.entries import Entry
from hlsl_check.history.letters import is_method, read_steps
from hlsl_check.history.shapes import (
    LACKING,
    Shapes,
    Support,
    has_shapes,
    overloads_added,
    shapes_of,
)
from hlsl_check.history.snapshot import Snapshot
from hlsl_check.history.status import Standing, Status, progress_with, standing_of, steps_added
from hlsl_check.history.timeline import Point, function_points, method_points
from hlsl_check.model import (
    Finding,
    OverloadCell,
    Progress,
    Review,
    Shape,
    SignatureState,
    State,
    Step,
    StepId,
)
from hlsl_check.reference.functions import functions
from hlsl_check.reference.methods import methods
from hlsl_check.reference.model import DxilOp, Function, ShaderModel
from hlsl_check.report.summary import by_severity

# The category of a function or a type that a tree declares and DXC does not have.
OTHER_CATEGORY = "Other"

# For each step, its state and the number of the pull request that would add it.
Cells = tuple[tuple[State, int | None], ...]
# The same for each shape. None where DXC does not take it.
ShapeCells = tuple[tuple[Support | None, int | None], ...]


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
class Gaps:
    """What a board lacks, in sentences that may have `code` spans."""

    is_not_llvm: bool = False
    # Why the snapshot may be behind the default branch.
    stale: str | None = None
    # Why the list of open pull requests may be incomplete.
    unknown_pulls: Sequence[str] = ()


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
            return Standing(Status.UNKNOWN, dict.fromkeys(Area, Status.UNKNOWN))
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

    @property
    def ops(self) -> list[DxilOp]:
        return all_ops(self.facts) if self.facts else []

    @property
    def issue_url(self) -> str | None:
        return f"{UPSTREAM_ISSUES}/{self.issue}" if self.issue else None


@dataclass(frozen=True)
class Totals:
    """How many functions, or methods, have each status."""

    whole: Counter[Status]
    areas: Mapping[Area, Counter[Status]]


@dataclass(frozen=True)
class ShapeTotals:
    """Of the functions for which DXC takes one shape."""

    functions: Counter[Support]
    # Those whose twelve steps are settled.
    complete_but_lacking: int


@dataclass(frozen=True, eq=False)
class Board:
    """With nothing given, it is the catalogue of DXC's functions."""

    origin: Origin | None = None
    snapshot: Snapshot | None = None
    history: Sequence[Entry] = ()
    # The open ones that are about HLSL, into any branch, newest first.
    pulls: Sequence[Pull] = ()
    # The issue numbers learnt from upstream, by function.
    issues: Mapping[str, int] = field(default_factory=dict)
    gaps: Gaps = Gaps()

    def is_for_branch(self, pull: Pull) -> bool:
        """Whether the pull request goes into the branch that is shown."""
        return self.origin is not None and pull.base_branch in (None, self.origin.branch)

    @cached_property
    def _pulls_for_branch(self) -> Sequence[Pull]:
        return list(filter(self.is_for_branch, self.pulls))

    @cached_property
    def rows(self) -> Mapping[str, Row]:
        present: dict[str, Progress | None] = dict.fromkeys(sorted(functions(), key=str.lower))
        if self.snapshot:
            present = {progress.name: progress for progress in self.snapshot.review.intrinsics}
        return self._rows(present, functions())

    @cached_property
    def method_rows(self) -> Mapping[str, Row]:
        """Their progress has only the states of the steps. `in_full` gives the rest."""
        present: dict[str, Progress | None] = dict.fromkeys(methods())
        if self.snapshot and self.snapshot.method_states:
            states = self.snapshot.method_states
            present = {name: progress_with(read_steps(states[name])) for name in states}
        return self._rows(present, methods())

    def rows_beside(self, name: str) -> Mapping[str, Row]:
        """Those of the methods or those of the functions, whichever the name would be among."""
        return self.method_rows if is_method(name) else self.rows

    def in_full(self, row: Row) -> Row:
        details = self._details_of(row.name)
        return replace(row, progress=details.progress) if details else row

    def _details_of(self, name: str) -> Details | None:
        return self._packed_methods.get(name) if is_method(name) else None

    @cached_property
    def _packed_methods(self) -> PackedMethods:
        return PackedMethods(self.snapshot)

    def _rows(
        self, present: Mapping[str, Progress | None], catalogue: Mapping[str, Function]
    ) -> dict[str, Row]:
        proposals = defaultdict(list)
        for pull in self._pulls_for_branch:
            for proposed in (each for each in pull.review.all_progress if each.name in present):
                proposal = Proposal.of(pull, present[proposed.name], proposed)
                proposals[proposed.name].append(proposal)
        rows = {}
        for name, progress in present.items():
            facts = catalogue.get(name)
            issue = self.issues.get(name, facts.issue if facts else None)
            rows[name] = Row(name, facts, progress, issue, proposals[name])
        return rows

    def proposals_of(self, pull: Pull) -> list[Proposal]:
        """Also for a function that only the pull request has, and for another branch."""
        proposals = []
        for proposed in pull.review.all_progress:
            row = self.rows_beside(proposed.name).get(proposed.name)
            present = row.progress if row and self.is_for_branch(pull) else None
            proposals.append(Proposal.of(pull, present, proposed))
        return proposals

    def pulls_removing(self, function: str) -> list[Pull]:
        return [pull for pull in self._pulls_for_branch if function in pull.review.removed]

    @property
    def findings(self) -> Sequence[Finding]:
        return self.snapshot.review.findings if self.snapshot else ()

    def findings_of(self, function: str) -> list[Finding]:
        return by_severity(finding for finding in self.findings if function in finding.functions)

    @property
    def guides(self) -> Mapping[str, Guide]:
        return self.snapshot.guides if self.snapshot else {}

    def guide_of(self, name: str) -> Guide | None:
        details = self._details_of(name)
        return details.guide if details else self.guides.get(name)

    def overload_plans(self, function: str) -> tuple[OverloadPlan, ...]:
        return self.snapshot.overload_plans.get(function, ()) if self.snapshot else ()

    @cached_property
    def next_functions(self) -> Sequence[Guide]:
        """Best first. Any open pull request means that someone is at it."""
        return [guide for name, guide in self.guides.items() if not self.rows[name].proposals]

    def next_with(self, status: Status) -> list[Guide]:
        return [guide for guide in self.next_functions if self.rows[guide.name].status is status]

    @cached_property
    def points(self) -> Sequence[Point]:
        """Of the functions, wherever one changed."""
        return function_points(
            each for each in self.history if not all(map(is_method, each.changes))
        )

    @cached_property
    def method_points(self) -> Sequence[Point]:
        """Wherever a method changed, since they were first measured."""
        entries = (each for each in self.history if any(map(is_method, each.changes)))
        return [point for point in method_points(entries) if point.total]

    @cached_property
    def totals(self) -> Totals:
        return _totals(list(self.rows.values()))

    @cached_property
    def method_totals(self) -> Totals | None:
        """None if they are not measured yet."""
        is_measured = self.snapshot and self.snapshot.method_states
        return _totals(list(self.method_rows.values())) if is_measured else None

    @cached_property
    def has_shapes(self) -> bool:
        return self.snapshot is not None and has_shapes(self.snapshot.review)

    @cached_property
    def by_shape(self) -> Mapping[Shape, ShapeTotals]:
        return {shape: _shape_totals(self.rows.values(), shape) for shape in Shape}

    @cached_property
    def by_category(self) -> Mapping[str, Totals]:
        return _grouped(self.rows.values(), lambda row: row.category)

    @cached_property
    def by_shader_model(self) -> Mapping[str, Totals]:
        groups = _grouped(self.rows.values(), lambda row: row.shader_model)
        models = sorted({row.facts.shader_model for row in self.rows.values() if row.facts})
        return {name: groups[name] for name in map(dotted, models)}


def dotted(model: ShaderModel) -> str:
    return f"{model[0]}.{model[1]}"


@cache
def _categories_by_type() -> Mapping[str, str]:
    return {name.rpartition("::")[0]: facts.category for name, facts in methods().items()}


def _grouped(rows: Iterable[Row], key: Callable[[Row], str]) -> dict[str, Totals]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return {name: _totals(groups[name]) for name in sorted(groups)}


def _shape_totals(rows: Iterable[Row], shape: Shape) -> ShapeTotals:
    taking = [row for row in rows if shape in row.shapes]
    complete = (row for row in taking if row.status is Status.COMPLETE)
    lacking = sum(row.shapes[shape] in LACKING for row in complete)
    return ShapeTotals(Counter(row.shapes[shape] for row in taking), lacking)


def _totals(rows: Sequence[Row]) -> Totals:
    areas = {area: Counter(row.standing.areas[area] for row in rows) for area in Area}
    return Totals(Counter(row.status for row in rows), areas)
