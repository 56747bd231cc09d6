"""Several methods against the parts of the compiler, for text and Markdown alike."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from hlsl_check.checklist.steps import Area
from hlsl_check.model import Progress, State, Step, combined_state
from hlsl_check.report.overloads import Mark
from hlsl_check.report.summary import count_functions, is_not_started, steps_in
from hlsl_check.trace.wording import abridged, first_few

METHOD_HEADINGS = [*Area, "Overloads"]
_MAX_NAMES_IN_A_ROW = 6


def method_rows(methods: Sequence[Progress], detailed: bool) -> list[tuple[str, list[Mark]]]:
    """Methods that look the same share a row. Its names are prose; `detailed` leaves out none."""
    shows_origin = any(step.in_change for method in methods for step in method.steps)
    alike = defaultdict(list)
    for method in methods:
        marks = tuple(_area_mark(steps_in(area, [method]), shows_origin) for area in Area)
        alike[marks].append(method)
    most = len(methods) if detailed else _MAX_NAMES_IN_A_ROW
    return [
        (abridged([method.name for method in row], most), [*marks, _overloads_mark(row)])
        for marks, row in alike.items()
    ]


def _area_mark(steps: Sequence[Step], shows_origin: bool) -> Mark:
    state = combined_state(step.state for step in steps) or State.UNKNOWN
    here = sum(step.in_change for step in steps)
    label = state.replace("-", " ")
    if state.is_settled and any(step.state is State.WAIVED for step in steps):
        state, label = State.WAIVED, "partly waived" if state is State.DONE else "waived"
    elif state is State.DONE and shows_origin:
        label = "done here" if here else "done earlier"
    elif state is State.MISSING:
        label = "to do"
    elif state is not State.WRONG and any(step.state.is_begun for step in steps):
        settled = sum(step.state.is_settled for step in steps)
        if settled < len(steps):
            label = f"{settled} of {len(steps)}" + (f", {here} here" if here else "")
    return Mark(state, label, stands_out=bool(here) or state is State.WRONG)


def _overloads_mark(methods: Sequence[Progress]) -> Mark:
    """How many of DXC's are declared."""
    states = [each.state for method in methods for each in method.signatures]
    owed = [state for state in states if state is not State.NOT_NEEDED]
    if wrong := owed.count(State.WRONG):
        return Mark(State.WRONG, f"{wrong} wrong", stands_out=True)
    state = combined_state(owed) or State.UNKNOWN
    if set(owed) <= {State.UNKNOWN}:
        return Mark(state, "unknown" if owed else "", stands_out=False)
    return Mark(state, f"{sum(each.is_begun for each in owed)} of {len(owed)}", stands_out=False)


def lines_by_type(methods: Sequence[Progress]) -> Iterator[str]:
    """For a whole tree. Types that are equally far share a line."""
    by_type = defaultdict(list)
    for method in methods:
        by_type[method.name.rpartition("::")[0]].append(method)
    begun, not_started = defaultdict(list), []
    for name, own in by_type.items():
        if all(map(is_not_started, own)):
            not_started.append(name)
        else:
            begun[count_functions(own)].append(f"`{name}`")
    for counts, names in begun.items():
        yield f"{', '.join(names)}: {counts}" + (" each" if len(names) > 1 else "")
    if not_started:
        yield f"Not started: {first_few(not_started)}"
