"""Where a function stands, as a whole and in each area."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from hlsl_check.checklist.steps import Area, step_definitions
from hlsl_check.model import Progress, State, Step, StepId
from hlsl_check.report.summary import is_complete, is_not_started, wrong_steps


class Status(StrEnum):
    COMPLETE = "complete"
    IN_REVIEW = "in-review"
    WRONG = "wrong"
    PARTIAL = "partial"
    NOT_STARTED = "not-started"
    UNKNOWN = "unknown"


class Standing(NamedTuple):
    whole: Status
    areas: Mapping[Area, Status]
    # Without those that are neither done nor left: it is not started, and needs nothing there.
    owed_areas: Mapping[Area, Status]


@lru_cache(maxsize=4096)
def standing_of(states: tuple[State, ...], in_review: frozenset[StepId] = frozenset()) -> Standing:
    """`in_review` are the steps that open pull requests would add."""
    progress = progress_with(states)
    areas = {area: _status_in(area, progress, in_review) for area in Area}
    left = {step_definitions()[s.id].area for s in progress.steps if not s.state.is_settled}
    owed = {area: areas[area] for area in Area if area in left or areas[area] is Status.COMPLETE}
    return Standing(_status_of(progress, in_review), areas, owed)


@lru_cache(maxsize=4096)
def progress_with(states: tuple[State, ...]) -> Progress:
    steps = zip(StepId, states, strict=True)
    return Progress("", tuple(Step(step, state, "") for step, state in steps))


def _status_of(progress: Progress, in_review: Collection[StepId]) -> Status:
    if is_complete(progress):
        return Status.COMPLETE
    if any(step.id in in_review for step in progress.steps):
        return Status.IN_REVIEW
    if wrong_steps(progress):
        return Status.WRONG
    if progress.is_started:
        return Status.PARTIAL
    return Status.NOT_STARTED if is_not_started(progress) else Status.UNKNOWN


def _status_in(area: Area, progress: Progress, in_review: Collection[StepId]) -> Status:
    """Needing nothing in an area is no achievement of a function that nobody has begun."""
    steps = tuple(step for step in progress.steps if step_definitions()[step.id].area is area)
    status = _status_of(replace(progress, steps=steps), in_review)
    return Status.NOT_STARTED if status is Status.COMPLETE and not progress.is_started else status


def steps_added(present: Progress | None, proposed: Progress) -> list[Step]:
    """The steps that a pull request itself takes further than the default branch has them."""
    before = {step.id: step.state for step in present.steps} if present else {}

    def is_gain(step: Step) -> bool:
        old = before.get(step.id, State.MISSING)
        if not step.in_change or old.is_settled:
            return False
        if step.state is State.WRONG:
            # A faulty first attempt is work in review. A fault in what was there is no gain.
            return not old.is_begun
        return step.state.is_begun and step.state is not old

    return list(filter(is_gain, proposed.steps))
