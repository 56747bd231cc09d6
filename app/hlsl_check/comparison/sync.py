"""Changes that bring a fork up to date. Their author did not write them, and cannot mend them."""

from collections.abc import Sequence
from dataclasses import replace

from hlsl_check.change.model import Change
from hlsl_check.change.relevance import is_relevant_file
from hlsl_check.model import Progress, Review, StepId
from hlsl_check.reference.methods import methods

# Either alone is ordinary work: a change of every test's attributes, or a family of functions.
MIN_EDITED_FILES = 100
MIN_FUNCTIONS = 3


def is_as_broad_as_a_sync(change: Change, review: Review) -> bool:
    """For a sync whose commits are not upstream's: a squashed one, or one into a private copy."""
    edited = [file for file in change.files.values() if file.old_path and is_relevant_file(file)]
    if len(edited) < MIN_EDITED_FILES:
        return False
    # One piece of work declares methods by the dozen, so a group such as the textures counts once.
    groups = {methods()[name].category for name in _declared(review.methods) if name in methods()}
    return len(_declared(review.intrinsics)) + len(groups) >= MIN_FUNCTIONS


def _declared(functions: Sequence[Progress]) -> list[str]:
    return [
        progress.name
        for progress in functions
        if any(step.in_change and step.id is StepId.HEADER for step in progress.steps)
    ]


def own_part(against_base: Review, against_upstream: Review) -> Review:
    """What both reviews of one head say, and what the change breaks: that may be the fork's."""
    own_findings = {finding.identity for finding in against_upstream.findings}
    findings = tuple(
        each
        for each in against_base.findings
        if each.is_regression or each.identity in own_findings
    )
    own_functions = {progress.name for progress in against_upstream.all_progress}
    own_functions.update(name for finding in findings for name in finding.functions)
    return replace(
        against_base,
        intrinsics=tuple(each for each in against_base.intrinsics if each.name in own_functions),
        methods=tuple(each for each in against_base.methods if each.name in own_functions),
        findings=findings,
        notes=(*against_base.notes, "What this change brings in from upstream is left out."),
        removed=tuple(name for name in against_base.removed if name in against_upstream.removed),
    )
