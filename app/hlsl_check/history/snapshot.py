"""All that the dashboard knows of one tree, so that showing it needs no tree."""

from dataclasses import dataclass, field
from datetime import datetime

from hlsl_check.guide.model import Guide, OverloadPlan
from hlsl_check.history.letters import States, states_in
from hlsl_check.model import Review, Severity


@dataclass(frozen=True)
class Commit:
    sha: str
    at: datetime
    subject: str


@dataclass(frozen=True)
class Snapshot:
    # None for a folder that git does not track.
    commit: Commit | None
    # Without its methods, which are below.
    review: Review
    # Of the functions that are not finished, the best one to do next first.
    guides: dict[str, Guide] = field(default_factory=dict)
    # Of the finished functions that lack overloads.
    overload_plans: dict[str, tuple[OverloadPlan, ...]] = field(default_factory=dict)
    # The letters of each method's steps. Release 0.5 and earlier did not measure them.
    method_states: dict[str, str] = field(default_factory=dict)
    # Their progress and guides, as `dashboard/packing.py` writes them.
    packed_methods: str = ""
    # As `Config.rules` of the tree.
    configured_rules: dict[str, Severity | None] = field(default_factory=dict)

    @property
    def states(self) -> States:
        return {**states_in(self.review), **self.method_states}
