"""A review, or its methods, in one line."""

from collections import defaultdict
from collections.abc import Sequence

from hlsl_check.checklist.steps import Area
from hlsl_check.model import Progress, Review, State, combined_state
from hlsl_check.report.method_names import count_names, title_of
from hlsl_check.report.summary import (
    MAX_DETAILED_FUNCTIONS,
    count_findings,
    count_functions,
    declares_wrong_overload,
    is_not_started,
    is_survey,
    leaves_nothing_open,
    overload_heading,
    split_by_work,
    split_off_broken,
    standing,
    steps_in,
)
from hlsl_check.trace.wording import joined

# For the parts of the compiler, in the order in which a heading names them.
_WORDS = {
    State.WRONG: "wrong",
    State.DONE: "done",
    State.WAIVED: "waived",
    State.PARTIAL: "in progress",
    State.MISSING: "to do",
    State.UNKNOWN: "unknown",
}


def headline(review: Review) -> str:
    """One line of plain text. Errors come before any score."""
    parts = []
    if len(review.removed) > MAX_DETAILED_FUNCTIONS:
        parts.append(f"{count_names(review.removed)} removed")
    else:
        parts += [f"{name}: removed" for name in review.removed]
    extended, others = split_by_work(review.intrinsics)
    if extended:
        parts.append(overload_heading(extended))
    if len(others) > MAX_DETAILED_FUNCTIONS:
        parts.append(count_functions(others))
    else:
        parts += [f"{progress.name}: {standing(progress)}" for progress in others]
    broken, methods = split_off_broken(review.methods, review)
    if methods:
        parts.append(method_heading(methods).replace("`", ""))
    if broken:
        parts.append(f"{count_names([each.name for each in broken])} set back")
    if review.has_errors:
        parts.insert(0, count_findings(review.findings))
    elif review.findings or not parts:
        parts.append(count_findings(review.findings))
    return "; ".join(parts)


def method_heading(methods: Sequence[Progress]) -> str:
    """Prose, such as: `Load` on 5 types: front end and DirectX done, SPIR-V to do."""
    if len(methods) == 1:
        return f"`{methods[0].name}`: {standing(methods[0])}"
    if is_survey(methods):
        return count_functions(methods)
    title = title_of([method.name for method in methods])
    if all(map(is_not_started, methods)):
        return f"{title}: not started"
    if all(map(leaves_nothing_open, methods)):
        return f"{title}: 12 of 12 steps"
    parts = defaultdict(list)
    if any(map(declares_wrong_overload, methods)):
        parts[State.WRONG].append("overloads")
    for area in Area:
        state = combined_state(step.state for step in steps_in(area, methods)) or State.UNKNOWN
        parts[state].append(area.lower() if area is Area.FRONT_END else area)
    if len(parts[State.PARTIAL]) == len(Area) and not parts[State.WRONG]:
        return f"{title}: in progress"
    phrases = [f"{joined(parts[state])} {word}" for state, word in _WORDS.items() if parts[state]]
    return f"{title}: {', '.join(phrases)}"
