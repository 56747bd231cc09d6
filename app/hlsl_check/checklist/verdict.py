"""A verdict says how far one step is, and why. A step's verdict joins those on its links."""

from collections.abc import Sequence
from typing import NamedTuple

from hlsl_check.model import State
from hlsl_check.source.file import Site

_MAX_REASONS = 3


class Verdict(NamedTuple):
    state: State
    reason: str
    # The function's own work on the step.
    sites: tuple[Site, ...] = ()
    # What that leads on to, and what belongs to other functions.
    reached: tuple[Site, ...] = ()
    # Whether the tree is broken without the step, so that no checklist can excuse it.
    is_required: bool = False


class Borrowed(NamedTuple):
    """The verdict on a link of another function, on which this one relies."""

    function: str
    verdict: Verdict


def absent(task: str, doubt: str | None) -> Verdict:
    """Missing, unless there is a reason to doubt that we would have seen it."""
    return Verdict(State.UNKNOWN, doubt) if doubt else Verdict(State.MISSING, task)


def unfinished(lack: str, doubt: str | None, sites: Sequence[Site]) -> Verdict:
    """Partial, unless there is a reason to doubt that we would have seen the rest."""
    return Verdict(State.UNKNOWN if doubt else State.PARTIAL, doubt or lack, tuple(sites))


def combine(own: Sequence[Verdict], borrowed: Sequence[Borrowed]) -> Verdict:
    sites = [site for verdict in own for site in verdict.sites]
    reached = [site for verdict in own for site in verdict.reached]
    unsettled = [verdict for verdict in own if not verdict.state.is_settled]
    for function, verdict in borrowed:
        reached += [*verdict.sites, *verdict.reached]
        if not verdict.state.is_settled:
            unsettled.append(
                verdict._replace(reason=f"It relies on `{function}`. {verdict.reason}")
            )
    state = _joined_state({each.state for each in own}, {each.state for each in unsettled})
    telling = unsettled or [verdict for verdict in own if verdict.state is state]
    reasons = list(dict.fromkeys(verdict.reason for verdict in telling))
    return Verdict(state, " ".join(reasons[:_MAX_REASONS]), tuple(sites), tuple(reached))


def _joined_state(own: set[State], unsettled: set[State]) -> State:
    if not unsettled:
        return State.DONE if State.DONE in own else State.NOT_NEEDED
    if unsettled == {State.UNKNOWN}:
        return State.UNKNOWN
    is_begun = State.DONE in own or State.PARTIAL in unsettled
    return State.PARTIAL if is_begun else State.MISSING
