"""Wording that the output formats share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from hlsl_check.checklist.steps import Area, step_definitions
from hlsl_check.model import (
    Finding,
    Progress,
    Review,
    Severity,
    Shape,
    State,
    Step,
    StepId,
    Suggestion,
    combined_state,
)
from hlsl_check.plurals import plural
from hlsl_check.report.method_names import count_names, is_method
from hlsl_check.trace.wording import joined

# With more functions than this, a report gives a line to each instead of its steps.
MAX_DETAILED_FUNCTIONS = 4
# More methods than this, none of them a change's work, are summed up by type.
MAX_TABULATED_METHODS = 100

NOTHING_TO_REVIEW = "Nothing here concerns an HLSL function."


def count_findings(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    parts = [plural(counts[severity], severity) for severity in Severity if counts[severity]]
    return ", ".join(parts) or "no findings"


def shown_findings(review: Review, lists_nits: bool) -> list[Finding]:
    return [each for each in review.findings if lists_nits or each.severity is not Severity.NIT]


def nits_left_out(review: Review) -> str:
    """Empty if there are none."""
    count = sum(finding.severity is Severity.NIT for finding in review.findings)
    return f"To see {plural(count, 'nit')} too, add `--nits`." if count else ""


def score(progress: Progress) -> str:
    return f"{progress.settled_count} of {len(progress.steps)}"


def step_title(step: StepId, progress: Progress) -> str:
    """A method is declared on its type, and in no header."""
    is_declaration = step is StepId.HEADER and is_method(progress.name)
    return "Declaration" if is_declaration else step_definitions()[step].title


def steps_in(area: Area, functions: Iterable[Progress]) -> list[Step]:
    steps = (step for progress in functions for step in progress.steps)
    return [step for step in steps if step_definitions()[step.id].area is area]


def state_label(step: Step, shows_origin: bool) -> str:
    if step.state is State.DONE and shows_origin:
        return "done here" if step.in_change else "done earlier"
    return step.state.replace("-", " ")


def needs_reason(step: Step, shows_origin: bool) -> bool:
    """The author and reviewers of a change need only the evidence of a step that is done."""
    return not (shows_origin and step.state is State.DONE and step.evidence)


def is_complete(progress: Progress) -> bool:
    return progress.settled_count == len(progress.steps)


def leaves_nothing_open(progress: Progress) -> bool:
    """Of its steps, and of the overloads that a change is about. Others may come later."""
    if is_method(progress.name):
        return is_complete(progress) and not declares_wrong_overload(progress)
    cells = [cell for cell in progress.overloads if cell.in_change and progress.is_about_overloads]
    states = [step.state for step in progress.all_steps] + [cell.state for cell in cells]
    return all(state.is_settled for state in states)


def declares_wrong_overload(progress: Progress) -> bool:
    return any(each.in_change and each.state is State.WRONG for each in progress.signatures)


def is_worked_on(progress: Progress) -> bool:
    """Whether the change does one of its steps, or declares an overload of a method."""
    has_new_overload = any(each.in_change for each in progress.signatures)
    return has_new_overload or any(step.in_change for step in progress.steps)


def split_off_broken(
    functions: Sequence[Progress], review: Review
) -> tuple[list[Progress], list[Progress]]:
    """Those that a change only breaks, whose other steps are beside the point, and the others."""
    names = {name for each in review.findings if each.is_regression for name in each.functions}
    names -= {each.name for each in functions if is_worked_on(each)}
    broken = [each for each in functions if each.name in names]
    return broken, [each for each in functions if each.name not in names]


def is_survey(methods: Sequence[Progress]) -> bool:
    return len(methods) > MAX_TABULATED_METHODS and not any(map(is_worked_on, methods))


def count_functions(functions: Sequence[Progress]) -> str:
    counts = Counter(map(_stage, functions))
    stages = ("wrong", "complete", "in progress", "not started", "unknown")
    parts = ", ".join(f"{counts[stage]} {stage}" for stage in stages if counts[stage])
    return f"{count_names([each.name for each in functions])} ({parts})"


def _stage(progress: Progress) -> str:
    if is_complete(progress):
        return "complete"
    if wrong_steps(progress):
        return "wrong"
    if progress.is_started:
        return "in progress"
    return "not started" if is_not_started(progress) else "unknown"


def is_not_started(progress: Progress) -> bool:
    return not progress.is_started and bool(steps_left(progress))


def needs_work(step: Step) -> bool:
    """A step that is unknown is not settled either, but it may need nothing."""
    return step.state in (State.MISSING, State.PARTIAL, State.WRONG)


def steps_left(progress: Progress) -> list[Step]:
    return [step for step in progress.steps if needs_work(step)]


def wrong_steps(progress: Progress) -> list[Step]:
    return [step for step in progress.steps if step.state is State.WRONG]


def standing(progress: Progress) -> str:
    """Such as `11 of 12 steps (wrong: dxil-op)`. A score alone would pass for work to come."""
    faults = [str(step.id) for step in wrong_steps(progress)]
    if declares_wrong_overload(progress):
        faults.append("overloads")
    wrong = ", ".join(faults)
    text = _overload_standing(progress) or f"{score(progress)} steps"
    if not wrong:
        return text
    return f"{text} ({wrong})" if text.endswith("wrong") else f"{text} (wrong: {wrong})"


def _overload_standing(progress: Progress) -> str | None:
    """Such as `matrix overloads partial`, for a change that is about overloads."""
    if not progress.is_about_overloads or is_method(progress.name):
        return None
    cells = [cell for cell in progress.overloads if cell.in_change]
    states = [cell.state for cell in cells]
    shapes = {cell.shape for cell in cells}
    if progress.matrix_steps:
        shapes.add(Shape.MATRIX)
        states += [step.state for step in progress.matrix_steps]
    state = combined_state(states)
    if state is None:
        return "overloads beyond DXC's own"
    if any(cell.state is State.MISSING for cell in cells):
        return "loses overloads"
    names = joined([shape.replace("-", " ") for shape in Shape if shape in shapes])
    return f"{names} overloads {state}"


def split_by_work(functions: Sequence[Progress]) -> tuple[list[Progress], list[Progress]]:
    """Those whose overloads a change is about, and the others."""
    extended = [each for each in functions if each.is_about_overloads]
    return extended, [each for each in functions if not each.is_about_overloads]


def overload_heading(functions: Sequence[Progress], quote: Callable[[str], str] = str) -> str:
    """Such as `and, or: matrix overloads done`."""
    names = defaultdict(list)
    for progress in functions:
        names[standing(progress)].append(quote(progress.name))
    parts = []
    for text, alike in names.items():
        is_few = len(alike) <= MAX_DETAILED_FUNCTIONS
        parts.append(f"{', '.join(alike) if is_few else plural(len(alike), 'function')}: {text}")
    is_short = len(parts) <= MAX_DETAILED_FUNCTIONS
    return "; ".join(parts) if is_short else f"The overloads of {len(functions)} functions"


def is_in_deleted_file(finding: Finding) -> bool:
    return finding.removed_lines is not None and finding.removed_lines.is_file_deleted


def by_severity(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: list(Severity).index(finding.severity))


def suggestion_label(suggestion: Suggestion) -> str:
    first, last = suggestion.start_line, suggestion.end_line
    lines = f"line {first}" if first == last else f"lines {first} to {last}"
    return f"Suggested for {lines}:"
