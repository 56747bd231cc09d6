"""Joins the verdicts on a step's links into one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hlsl_check.model import State
from hlsl_check.source.file import Site
from hlsl_check.trace.chain import Link

_MAX_REASONS = 3


class Verdict(NamedTuple):
    link: Link
    # Whether the tree is broken without it, so that no checklist can excuse it.
    is_required: bool = False


def absent(task: str, doubt: str | None, sites: Iterable[Site] = ()) -> Link:
    """Missing, unless there is a reason to doubt that we would have seen it."""
    return Link(State.UNKNOWN if doubt else State.MISSING, doubt or task, tuple(sites))


def combine(own: Sequence[Link], borrowed: Sequence[tuple[str, Link]], otherwise: Link) -> Link:
    """`borrowed` pairs other functions with their links. `otherwise` stands in for no `own`."""
    own = own or [otherwise]
    sites = tuple(site for link in own for site in link.sites)
    reached = tuple(site for link in own for site in link.reached)
    reached += tuple(site for _, link in borrowed for site in (*link.sites, *link.reached))
    reasons = [link.reason for link in own if not link.state.is_settled]
    reasons += [
        f"It relies on `{via}`. {link.reason}"
        for via, link in borrowed
        if not link.state.is_settled
    ]
    states = {link.state for link in own}
    unsettled = {state for state in states if not state.is_settled}
    unsettled |= {link.state for _, link in borrowed if not link.state.is_settled}
    if not unsettled:
        state = State.DONE if State.DONE in states else State.NOT_NEEDED
        reasons = [link.reason for link in own if link.state is state]
    elif unsettled == {State.UNKNOWN}:
        state = State.UNKNOWN
    else:
        is_begun = State.DONE in states or State.PARTIAL in unsettled
        state = State.PARTIAL if is_begun else State.MISSING
    return Link(state, " ".join(list(dict.fromkeys(reasons))[:_MAX_REASONS]), sites, reached)
