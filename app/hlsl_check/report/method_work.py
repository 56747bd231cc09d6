"""What is left of some methods, said once for all that share it, for text and Markdown alike."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from hlsl_check.model import Finding, Progress, State, Step, StepId
from hlsl_check.report.summary import is_not_started, step_title
from hlsl_check.trace.wording import abridged, first_few

# One step can need other work for each intrinsic behind the methods.
_MAX_REASONS_A_STEP = 3
# Past this, the overloads that several methods lack are only counted.
_MAX_SIGNATURES = 12


def remaining_work(methods: Sequence[Progress]) -> dict[str, list[str]]:
    """Sentences, by their step's title. The table says all there is of a method not started."""
    started = [method for method in methods if not is_not_started(method)]
    work = {}
    for step in StepId:
        if sentences := _reasons(started, step, {State.MISSING, State.PARTIAL}, len(methods)):
            work[step_title(step, methods[0])] = sentences
    return work


def faults_and_doubts(methods: Sequence[Progress], findings: Sequence[Finding]) -> Iterator[str]:
    """The steps that are wrong with no finding to say why, or unknown; and the methods' notes."""
    messages = tuple(finding.message for finding in findings)
    for state, lead in ((State.WRONG, "Wrong"), (State.UNKNOWN, "Cannot tell")):
        steps = defaultdict(list)
        for step in StepId:
            unsaid = [each for each in methods if not _step(each, step).reason.startswith(messages)]
            for sentence in _reasons(unsaid, step, {state}, len(methods)):
                steps[sentence].append(step_title(step, methods[0]))
        yield from (f"{lead}: {', '.join(titles)}{text}" for text, titles in steps.items())
    yield from dict.fromkeys(note for method in methods for note in method.notes)
    by_hand = dict.fromkeys(text for method in methods for text in method.manual_steps)
    yield from (f"To check by hand: {text}" for text in by_hand)


def _reasons(
    methods: Sequence[Progress], step: StepId, states: set[State], total: int
) -> list[str]:
    """Each goes on from the step's title. The commonest comes first."""
    alike = defaultdict(list)
    for method in methods:
        if _step(method, step).state in states:
            alike[_without_own_name(_step(method, step).reason, method.name)].append(method)
    groups = sorted(alike.values(), key=len, reverse=True)
    sentences = []
    for group in groups[:_MAX_REASONS_A_STEP]:
        whom = "" if len(group) == total else f", for {abridged([each.name for each in group])}"
        is_example = len({_step(each, step).reason for each in group}) > 1
        likewise = " The others need the same." if is_example else ""
        sentences.append(f"{whom}: {_step(group[0], step).reason}{likewise}")
    if rest := [method.name for group in groups[_MAX_REASONS_A_STEP:] for method in group]:
        sentences.append(f", also for {abridged(rest)}.")
    return sentences


def _step(method: Progress, step: StepId) -> Step:
    return next(each for each in method.steps if each.id is step)


def _without_own_name(reason: str, name: str) -> tuple[str, ...]:
    parts = name.split("::")
    return tuple(word for word in re.findall(r"operator\[\]|\w+", reason) if word not in parts)


def wrong_overloads(methods: Sequence[Progress]) -> list[str]:
    names = defaultdict(list)
    for method in methods:
        for each in method.signatures:
            if each.state is State.WRONG:
                names[each.signature, each.reason].append(method.name)
    return [
        f"`{signature}`{_on(owners, methods)}: {reason}"
        for (signature, reason), owners in names.items()
    ]


def overloads_left(methods: Sequence[Progress]) -> list[str]:
    """Among several methods, one that is not declared at all would only lengthen the list."""
    shown = [m for m in methods if len(methods) == 1 or any(s.state.is_begun for s in m.signatures)]
    # A method with no test at all has that among its remaining steps.
    tested = [m for m in shown if _step(m, StepId.CODEGEN_TEST).state is not State.MISSING]
    names = defaultdict(list)
    for label, state, some in (
        ("Not declared", State.MISSING, shown),
        ("Untested", State.PARTIAL, tested),
        ("Unknown", State.UNKNOWN, shown),
    ):
        for method in some:
            for signature in (each.signature for each in method.signatures if each.state is state):
                names[f"{label}: `{signature}`"].append(method.name)
    if len(methods) > 1 and len(names) > _MAX_SIGNATURES:
        return _counts_left(shown)
    return [f"{text}{_on(owners, methods)}" for text, owners in names.items()]


def _counts_left(methods: Sequence[Progress]) -> list[str]:
    names = defaultdict(list)
    for method in methods:
        if left := sum(each.state is State.MISSING for each in method.signatures):
            names[left].append(method.name)
    counts = [f"{left} for {abridged(names[left])}" for left in sorted(names, reverse=True)]
    return (
        [f"Not declared: {'; '.join(counts)}. `status TYPE::METHOD` lists them."] if counts else []
    )


def _on(names: Sequence[str], methods: Sequence[Progress]) -> str:
    """A signature has the method's name, so only the types are left to say, if they differ."""
    if len({method.name.rpartition("::")[0] for method in methods}) == 1:
        return ""
    return f" on {first_few(list(dict.fromkeys(name.rpartition('::')[0] for name in names)))}"
