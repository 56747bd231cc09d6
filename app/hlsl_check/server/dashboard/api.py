"""JSON under /api/. Each docstring here is the description of its request."""

from collections import Counter
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import HTMLResponse

from hlsl_check.dashboard.board import Board
from hlsl_check.dashboard.rows import Row
from hlsl_check.history.timeline import function_points, method_points
from hlsl_check.model import Finding
from hlsl_check.rules import all_rules
from hlsl_check.server.dashboard import answers
from hlsl_check.server.dashboard.overload_answers import ShapeTotals
from hlsl_check.server.dashboard.visit import Visit, Visitor, frame_for

DESCRIPTION = (
    "The progress of HLSL intrinsics in LLVM, computed from the source. "
    "For private repositories, send `Authorization: Bearer TOKEN`."
)

router = APIRouter(prefix="/api")


@router.get("/", include_in_schema=False, response_class=HTMLResponse)
@router.get("/docs", include_in_schema=False, response_class=HTMLResponse)
def documentation(request: Request, visit: Visitor) -> str:
    return visit.pages.render("api", document=request.app.openapi())


@router.get("/repositories")
def repositories(request: Request) -> list[str]:
    """The names of the repositories that you may see."""
    return list(frame_for(request).repositories)


@router.get("/summary")
def summary(visit: Visitor) -> answers.Summary:
    """The totals of the overview."""
    board, totals = visit.board, answers.Totals.of
    by_shape = {shape: ShapeTotals.of(each) for shape, each in board.by_shape.items()}
    return answers.Summary(
        **_revision(board),
        totals=totals(board.totals),
        by_category={name: totals(each) for name, each in board.by_category.items()},
        by_shader_model={name: totals(each) for name, each in board.by_shader_model.items()},
        next=[guide.name for guide in board.next_functions],
        unknown_pulls=list(board.gaps.unknown_pulls),
        by_shape=by_shape if board.has_shapes else None,
        methods=totals(board.method_totals) if board.method_totals else None,
    )


@router.get("/functions")
def functions(visit: Visitor) -> answers.Functions:
    """Every function against the twelve steps, with its overloads."""
    board = visit.board
    rows = [answers.Function.of(row, board.has_shapes) for row in board.rows.values()]
    return answers.Functions(**_revision(board), intrinsics=rows)


@router.get("/functions/{name}")
def function(visit: Visitor, name: str) -> answers.FunctionDetails:
    """One function, with its pull requests, findings and guide."""
    row = visit.row(name)
    if row.is_method:
        raise HTTPException(HTTPStatus.NOT_FOUND, "That is a method: see `/api/methods`.")
    return answers.FunctionDetails(
        **dict(answers.Function.of(row, visit.board.has_shapes)),
        **_activity(visit, row),
    )


@router.get("/methods")
def methods(visit: Visitor) -> answers.Methods:
    """Every method of the built-in types against the twelve steps, with its overloads."""
    board = visit.board
    rows = [answers.Method.of(board.in_full(row)) for row in board.method_rows.values()]
    return answers.Methods(**_revision(board), methods=rows)


@router.get("/methods/{name}")
def method(visit: Visitor, name: str) -> answers.MethodDetails:
    """One method, such as `Texture2D::Sample`, with its pull requests, findings and guide."""
    row = visit.row(name)
    if not row.is_method:
        raise HTTPException(HTTPStatus.NOT_FOUND, "That is a function: see `/api/functions`.")
    return answers.MethodDetails(**dict(answers.Method.of(row)), **_activity(visit, row))


@router.get("/history")
def history(visit: Visitor) -> list[answers.Point]:
    """The totals after each commit that changed a step or a shape, oldest first."""
    entries = visit.board.history
    return list(
        map(answers.Point.of, function_points(entries), method_points(entries), strict=True)
    )


@router.get("/pulls")
def pulls(visit: Visitor) -> list[answers.Pull]:
    """The open pull requests about HLSL functions or methods, newest first."""
    return [answers.Pull.of(pull, visit.board.proposals_of(pull)) for pull in visit.board.pulls]


@router.get("/audit")
def audit(visit: Visitor) -> list[Finding]:
    """What every rule finds on the default branch."""
    return list(visit.board.findings)


@router.get("/rules")
def rules(visit: Visitor) -> list[answers.Rule]:
    """The rules, and what became of their findings on pull requests."""
    board = visit.board
    outcomes = visit.view.rule_outcomes() or {}
    return [
        answers.Rule(
            id=rule.id,
            severity=rule.severity,
            is_off=board.severity_of(rule) is None,
            summary=rule.summary,
            in_audit=len(board.findings_by(rule)),
            in_audit_by_severity=Counter(each.severity for each in board.findings_by(rule)),
            outcomes=outcomes.get(rule.id, {}),
        )
        for rule in all_rules().values()
    ]


def _activity(visit: Visit, row: Row) -> dict[str, Any]:
    open_pulls = [proposal.pull for proposal in row.proposals]
    open_pulls += visit.board.pulls_removing(row.name)
    finished = visit.view.finished_pulls(row.name)
    return {
        "open_pulls": [pull.number for pull in open_pulls],
        "merged_pulls": [pull.number for pull in finished if pull.is_merged],
        "closed_pulls": [pull.number for pull in finished if not pull.is_merged],
        "findings": visit.board.findings_of(row.name),
        "guide": visit.board.guide_of(row.name),
        "stale": visit.board.gaps.stale,
        "has_uncommitted_changes": visit.board.has_uncommitted_changes,
        "overload_plans": visit.board.overload_plans(row.name),
    }


def _revision(board: Board) -> dict[str, Any]:
    return {
        "repository": board.origin.name if board.origin else None,
        "branch": board.origin.branch if board.origin else None,
        "stale": board.gaps.stale,
        "commit": board.commit,
        "has_uncommitted_changes": board.has_uncommitted_changes,
    }
