"""Changes that bring a fork up to date. Their author did not write them, and cannot mend them."""

from dataclasses import replace

from hlsl_check.change.model import Change
from hlsl_check.change.relevance import is_relevant_file
from hlsl_check.model import Review

# Either alone is ordinary work: a change of every test's attributes, or a family of functions.
MIN_EDITED_FILES = 100
MIN_FUNCTIONS = 5


def is_as_broad_as_a_sync(change: Change, review: Review) -> bool:
    """For a sync whose commits are not upstream's: a squashed one, or one into a private copy."""
    edited = [file for file in change.files.values() if file.old_path and is_relevant_file(file)]
    advanced = [
        progress
        for progress in review.intrinsics
        if any(step.in_change and not step.id.is_test for step in progress.steps)
    ]
    return len(edited) >= MIN_EDITED_FILES and len(advanced) >= MIN_FUNCTIONS


def own_part(against_base: Review, against_upstream: Review) -> Review:
    """What both reviews of one head say, and what the sync breaks of the fork's own functions."""
    own_functions = {progress.name for progress in against_upstream.intrinsics}
    own_findings = {finding.identity for finding in against_upstream.findings}
    findings = tuple(
        finding
        for finding in against_base.findings
        if finding.identity in own_findings
        or (finding.rule == "regression" and not own_functions.isdisjoint(finding.functions))
    )
    return replace(
        against_base,
        intrinsics=tuple(each for each in against_base.intrinsics if each.name in own_functions),
        findings=findings,
        notes=(*against_base.notes, "What this change brings in from upstream is left out."),
        removed=tuple(name for name in against_base.removed if name in against_upstream.removed),
    )
