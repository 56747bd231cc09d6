"""Wording that the output formats share."""

from collections import Counter
from collections.abc import Iterable

from hlsl_check.model import Finding, Progress, Review, Severity, State, Step, StepId

# With more functions than this, a report gives a line to each instead of its steps.
MAX_DETAILED_FUNCTIONS = 4

STEP_TITLES = {
    StepId.BUILTIN: "Clang builtin",
    StepId.HEADER: "HLSL declaration",
    StepId.SEMA: "Sema checks",
    StepId.CODEGEN: "Code generation",
    StepId.CODEGEN_TEST: "Codegen test",
    StepId.SEMA_TEST: "Sema test",
    StepId.DX_INTRINSIC: "DirectX intrinsic",
    StepId.DXIL_OP: "DXIL op",
    StepId.DX_TEST: "DirectX test",
    StepId.SPV_INTRINSIC: "SPIR-V intrinsic",
    StepId.SPV_LOWERING: "SPIR-V lowering",
    StepId.SPV_TEST: "SPIR-V test",
}

NOTHING_TO_REVIEW = "Nothing here concerns an HLSL function."


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def count_findings(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    parts = [plural(counts[severity], severity) for severity in Severity if counts[severity]]
    return ", ".join(parts) or "no findings"


def score(progress: Progress) -> str:
    return f"{progress.settled_count} of {len(progress.steps)}"


def is_complete(progress: Progress) -> bool:
    return progress.settled_count == len(progress.steps)


def count_functions(functions: Iterable[Progress]) -> str:
    counts = Counter(map(_stage, functions))
    stages = ("complete", "in progress", "not started", "unknown")
    parts = ", ".join(f"{counts[stage]} {stage}" for stage in stages if counts[stage])
    return f"{plural(counts.total(), 'function')} ({parts})"


def _stage(progress: Progress) -> str:
    if is_complete(progress):
        return "complete"
    if progress.is_started:
        return "in progress"
    return "not started" if steps_left(progress) else "unknown"


def steps_left(progress: Progress) -> list[Step]:
    return [step for step in progress.steps if step.state in (State.MISSING, State.PARTIAL)]


def headline(review: Review) -> str:
    """One line of plain text."""
    if len(review.intrinsics) > MAX_DETAILED_FUNCTIONS:
        parts = [count_functions(review.intrinsics)]
    else:
        parts = [f"{progress.name}: {score(progress)} steps" for progress in review.intrinsics]
    return "; ".join([*parts, count_findings(review.findings)])


def by_severity(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: list(Severity).index(finding.severity))
