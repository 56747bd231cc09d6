"""A review as JSON. Other programs rely on these names: add to them, but change none."""

import json
from dataclasses import asdict
from typing import Any

from hlsl_check.model import (
    Evidence,
    Finding,
    OverloadCell,
    Progress,
    RemovedLines,
    Review,
    SignatureState,
    Step,
)


def as_json(review: Review) -> str:
    return json.dumps(as_data(review), indent=2)


def as_data(review: Review) -> dict[str, Any]:
    return {
        "intrinsics": [_progress(progress) for progress in review.intrinsics],
        "methods": [_method(progress) for progress in review.methods],
        "findings": [_finding(finding) for finding in review.findings],
        "notes": list(review.notes),
        "removed": list(review.removed),
    }


def _progress(progress: Progress) -> dict[str, Any]:
    return {
        "name": progress.name,
        "settled": progress.settled_count,
        "issue_url": progress.issue_url,
        "steps": [_step(step) for step in progress.steps],
        "manual_steps": list(progress.manual_steps),
        "notes": list(progress.notes),
        "overloads": [_overload(cell) for cell in progress.overloads],
        "about_overloads": progress.is_about_overloads,
        "matrix_steps": [_step(step) for step in progress.matrix_steps],
    }


def _method(progress: Progress) -> dict[str, Any]:
    return {**_progress(progress), "signatures": [_signature(each) for each in progress.signatures]}


def _signature(overload: SignatureState) -> dict[str, Any]:
    return {
        "signature": overload.signature,
        "state": overload.state.value,
        "reason": overload.reason,
        "in_change": overload.in_change,
        "evidence": [_evidence(item) for item in overload.evidence],
    }


def _overload(cell: OverloadCell) -> dict[str, Any]:
    return {
        "element": cell.element,
        "shape": cell.shape.value,
        "state": cell.state.value,
        "reason": cell.reason,
        "declared": cell.is_declared,
        "missing_sizes": list(cell.missing_sizes),
        "sema": cell.sema,
        "intrinsic": cell.intrinsic,
        "op": cell.op,
        "tested": cell.is_tested,
        "in_change": cell.in_change,
        "evidence": [_evidence(item) for item in cell.evidence],
    }


def _step(step: Step) -> dict[str, Any]:
    return {
        "id": step.id.value,
        "state": step.state.value,
        "reason": step.reason,
        "in_change": step.in_change,
        "evidence": [_evidence(item) for item in step.evidence],
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity.value,
        "path": finding.path,
        "line": finding.line,
        "message": finding.message,
        "suggestion": asdict(finding.suggestion) if finding.suggestion else None,
        "subject": finding.subject,
        "functions": list(finding.functions),
        "related": [_evidence(item) for item in finding.related],
        "removed_lines": _removed_lines(finding.removed_lines) if finding.removed_lines else None,
    }


def _removed_lines(removed: RemovedLines) -> dict[str, Any]:
    return {"start_line": removed.start_line, "end_line": removed.end_line, "text": removed.text}


def _evidence(evidence: Evidence) -> dict[str, Any]:
    return {"path": evidence.path, "line": evidence.line, "symbol": evidence.symbol}
