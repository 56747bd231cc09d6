"""The API's types. Other programs rely on these names: add to them, but change none."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field

from hlsl_check.checklist.steps import Area
from hlsl_check.dashboard import board, rows
from hlsl_check.guide.model import Guide, OverloadPlan
from hlsl_check.history import timeline
from hlsl_check.history.shapes import Support
from hlsl_check.history.snapshot import Commit
from hlsl_check.history.status import Status
from hlsl_check.model import Finding, Severity, Shape, SignatureState, Step, StepId
from hlsl_check.server.dashboard.overload_answers import (
    MethodProgress,
    Overload,
    Progress,
    ShapeTotals,
)

_Stale = Annotated[
    str | None, Field(description="Why this may be behind the default branch. Null if it is not.")
]
_Uncommitted = Annotated[
    bool, Field(description="Whether this is of a checkout with work that its commit lacks.")
]


class _Subject(BaseModel):
    name: str
    status: Status = Field(description="Never `complete` while a step is `wrong`.")
    settled: int = Field(description="How many of the twelve steps need no more work.")
    steps: tuple[Step, ...] = Field(description="As in `hlsl-check status`. Empty before a scan.")
    category: str
    shader_model: str | None
    stages: tuple[str, ...] = Field(description="Empty means every stage.")
    dxil_ops: dict[str, int] = Field(description="The opcode of each op that DXC lowers it to.")
    issue_url: str | None
    in_review: dict[StepId, int] = Field(description="By step, the pull request that adds it.")
    overloads: list[Overload] = Field(description="As in `hlsl-check status`.")


def _subject(row: rows.Row) -> dict[str, Any]:
    cells = row.progress.overloads if row.progress else ()
    return {
        "name": row.name,
        "status": row.status,
        "settled": row.progress.settled_count if row.progress else 0,
        "steps": row.progress.steps if row.progress else (),
        "category": row.category,
        "shader_model": row.shader_model or None,
        "stages": row.facts.stages if row.facts else (),
        "dxil_ops": {op.name: op.opcode for op in row.ops},
        "issue_url": row.issue_url,
        "in_review": {step: pull.number for step, pull in row.in_review.items()},
        "overloads": list(map(Overload.model_validate, cells)),
    }


class Function(_Subject):
    signatures: tuple[str, ...]
    shapes: dict[Shape, Support] | None = Field(
        description="Each shape that DXC takes, over all its types. Null if not measured yet."
    )
    shapes_in_review: dict[Shape, int] = Field(
        description="By shape, the pull request that adds to it."
    )

    @classmethod
    def of(cls, row: rows.Row, has_shapes: bool) -> Self:
        return cls(
            **_subject(row),
            signatures=row.facts.signatures if row.facts else (),
            shapes=dict(row.shapes) if has_shapes else None,
            shapes_in_review={shape: pull.number for shape, pull in row.shapes_in_review.items()},
        )


class Method(_Subject):
    signatures: tuple[SignatureState, ...] = Field(description="One for each overload in DXC.")

    @classmethod
    def of(cls, row: rows.Row) -> Self:
        return cls(**_subject(row), signatures=row.progress.signatures if row.progress else ())


class _Activity(BaseModel):
    open_pulls: list[int]
    merged_pulls: list[int]
    closed_pulls: list[int] = Field(description="Those that were closed without a merge.")
    findings: list[Finding]
    guide: Guide | None = Field(description="Null if it is finished.")
    stale: _Stale
    has_uncommitted_changes: _Uncommitted
    overload_plans: tuple[OverloadPlan, ...] = Field(
        description="How to add the overloads that it lacks."
    )


class MethodDetails(_Activity, Method):
    pass


class FunctionDetails(_Activity, Function):
    pass


class _OfRevision(BaseModel):
    repository: str | None
    branch: str | None
    commit: Commit | None
    has_uncommitted_changes: _Uncommitted
    stale: _Stale


class Functions(_OfRevision):
    intrinsics: list[Function]


class Methods(_OfRevision):
    methods: list[Method]


class Totals(BaseModel):
    functions: dict[Status, int] = Field(description="How many have each status.")
    areas: dict[Area, dict[Status, int]] = Field(description="The same, by each area's steps.")

    @classmethod
    def of(cls, totals: board.Totals) -> Self:
        areas = {area: _with_zeros(counts) for area, counts in totals.areas.items()}
        return cls(functions=_with_zeros(totals.whole), areas=areas)


class Summary(_OfRevision):
    totals: Totals
    by_category: dict[str, Totals]
    by_shader_model: dict[str, Totals]
    next: list[str] = Field(description="Good functions to work on next, best first.")
    unknown_pulls: list[str] = Field(description="Why open pull requests may be missing.")
    by_shape: dict[Shape, ShapeTotals] | None = Field(description="Null if not measured yet.")
    methods: Totals | None = Field(description="Those of methods. Null if not measured yet.")


class MethodCounts(BaseModel, from_attributes=True):
    complete: int
    wrong: int
    partial: int
    total: int


class Point(BaseModel):
    commit: Commit
    complete: int
    wrong: int = Field(description="Functions with a step that has an error on it.")
    partial: int
    total: int
    changed: list[str] = Field(description="The functions whose steps changed.")
    is_rescan: bool = Field(
        description="Whether they changed because hlsl-check judges otherwise, not by the commit."
    )
    shapes: dict[Shape, dict[Support, int]] | None = Field(
        description="How many functions have each state in each shape. Null if not measured then."
    )
    changed_shapes: list[str] = Field(description="The functions whose shapes changed.")
    methods: MethodCounts | None = Field(description="Null if they were not measured then.")
    changed_methods: list[str] = Field(description="Empty where they are first measured.")

    @classmethod
    def of(cls, point: timeline.Point, of_methods: timeline.Point) -> Self:
        counts = point.shapes or {}
        shapes = {s: {each: counts.get((s, each), 0) for each in Support} for s in Shape}
        return cls(
            commit=point.commit,
            complete=point.complete,
            wrong=point.wrong,
            partial=point.partial,
            total=point.total,
            changed=point.with_changed_steps,
            is_rescan=point.is_rescan,
            shapes=shapes if point.shapes else None,
            changed_shapes=point.with_changed_shapes,
            methods=MethodCounts.model_validate(of_methods) if of_methods.total else None,
            changed_methods=of_methods.with_changed_steps,
        )


class Pull(BaseModel):
    number: int
    title: str
    author: str
    is_draft: bool
    head_sha: str
    intrinsics: tuple[Progress, ...]
    methods: tuple[MethodProgress, ...]
    adds: dict[str, list[StepId]] = Field(
        description="By function or method, the steps that it adds."
    )
    findings: tuple[Finding, ...]
    removed: tuple[str, ...] = Field(description="The functions that it removes cleanly.")
    base_branch: str | None = Field(description="Null if the bot has not looked at it since 0.2.")
    failure: str | None = Field(
        description="Why the latest review could not run. The rest is then from an earlier one."
    )
    adds_shapes: dict[str, list[Shape]] = Field(
        description="By function, the shapes that it would add to."
    )

    @classmethod
    def of(cls, pull: rows.Pull, proposals: Sequence[rows.Proposal]) -> Self:
        return cls(
            number=pull.number,
            title=pull.title,
            author=pull.author,
            is_draft=pull.is_draft,
            head_sha=pull.head_sha,
            intrinsics=tuple(map(Progress.model_validate, pull.review.intrinsics)),
            methods=tuple(map(MethodProgress.model_validate, pull.review.methods)),
            adds={each.progress.name: [step.id for step in each.added] for each in proposals},
            findings=pull.review.findings,
            removed=pull.review.removed,
            base_branch=pull.base_branch,
            failure=pull.failure,
            adds_shapes={
                each.progress.name: list(dict.fromkeys(cell.shape for cell in each.added_overloads))
                for each in proposals
            },
        )


class Rule(BaseModel):
    id: str
    severity: Severity = Field(description="The highest of its findings, with no config.")
    is_off: bool = Field(description="Whether the config keeps it from running.")
    summary: str
    in_audit: int
    in_audit_by_severity: dict[Severity, int]
    outcomes: dict[str, int] = Field(
        description="How many of its findings were `fixed`, `ignored`, `resolved` or left `open`."
    )


class Error(BaseModel):
    detail: str


def _with_zeros(counts: Counter[Status]) -> dict[Status, int]:
    return {status: counts[status] for status in Status}
