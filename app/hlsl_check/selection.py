"""Narrows a status to what a lead asks about: what is left, for which stage and shader model."""

from typing import NamedTuple

from hlsl_check.model import Progress
from hlsl_check.reference.model import Function, ShaderModel


class Selection(NamedTuple):
    up_to_shader_model: ShaderModel | None = None
    stage: str | None = None
    only_unfinished: bool = False

    def admits(self, facts: Function | None) -> bool:
        """What DXC does not have has no limit that we know of."""
        if facts is None:
            return True
        is_too_new = self.up_to_shader_model and facts.shader_model > self.up_to_shader_model
        lacks_stage = self.stage and facts.stages and self.stage not in facts.stages
        return not (is_too_new or lacks_stage)

    def keeps(self, progress: Progress) -> bool:
        return not (self.only_unfinished and progress.settled_count == len(progress.steps))


EVERYTHING = Selection()
