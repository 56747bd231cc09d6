"""One repository's snapshot, history and open pull requests, joined into rows and totals."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from hlsl_check.checklist.steps import Area
from hlsl_check.dashboard.origin import Origin
from hlsl_check.dashboard.packing import Details, PackedMethods
from hlsl_check.dashboard.rows import Proposal, Pull, Row, dotted
from hlsl_check.guide.model import Guide, OverloadPlan
from hlsl_check.history.entries import Entry
from hlsl_check.history.letters import read_steps
from hlsl_check.history.shapes import (
    LACKING,
    Support,
    has_shapes,
)
from hlsl_check.history.snapshot import Commit, Snapshot
from hlsl_check.history.status import Status, progress_with
from hlsl_check.history.timeline import Point, function_points, method_points
from hlsl_check.model import (
    Finding,
    Progress,
    Severity,
    Shape,
)
from hlsl_check.reference.functions import functions
from hlsl_check.reference.methods import methods
from hlsl_check.reference.model import Function
from hlsl_check.report.method_names import is_method
from hlsl_check.report.summary import by_severity
from hlsl_check.rules import Rule


@dataclass(frozen=True)
class Gaps:
    """What a board lacks, in sentences that may have `code` spans."""

    is_not_llvm: bool = False
    # Why the snapshot may be behind the default branch.
    stale: str | None = None
    # Why the list of open pull requests may be incomplete.
    unknown_pulls: Sequence[str] = ()


@dataclass(frozen=True)
class Totals:
    """How many functions, or methods, have each status."""

    whole: Counter[Status]
    areas: Mapping[Area, Counter[Status]]
    # The same, by `Standing.owed_areas`.
    owed_areas: Mapping[Area, Counter[Status]]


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

    @property
    def commit(self) -> Commit | None:
        return self.snapshot.commit if self.snapshot else None

    @property
    def has_uncommitted_changes(self) -> bool:
        return self.origin is not None and self.origin.has_uncommitted_changes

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

    def findings_by(self, rule: Rule) -> list[Finding]:
        return by_severity(finding for finding in self.findings if finding.rule == rule.id)

    def severity_of(self, rule: Rule) -> Severity | None:
        """The highest that its findings can have in this tree. None if the config turns it off."""
        configured = self.snapshot.configured_rules if self.snapshot else {}
        return configured.get(rule.id, rule.severity)

    @property
    def guides(self) -> Mapping[str, Guide]:
        return self.snapshot.guides if self.snapshot else {}

    def guide_of(self, name: str) -> Guide | None:
        """None if it is finished."""
        if details := self._details_of(name):
            return details.guide if details.guide.tasks else None
        return self.guides.get(name)

    def overload_plans(self, function: str) -> tuple[OverloadPlan, ...]:
        if details := self._details_of(function):
            return details.guide.overloads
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
    owed: dict[Area, Counter[Status]] = {area: Counter() for area in Area}
    for row in rows:
        for area, status in row.standing.owed_areas.items():
            owed[area][status] += 1
    return Totals(Counter(row.status for row in rows), areas, owed)
