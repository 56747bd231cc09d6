"""The twelve steps, as `checklists/steps.toml` defines them."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property

from hlsl_check.data import read_data
from hlsl_check.model import StepId

# A step is named early in its item, and the bound keeps any wording fast.
_SEARCHED_LENGTH = 400


class Area(StrEnum):
    FRONT_END = "Front end"
    DIRECTX = "DirectX"
    SPIRV = "SPIR-V"


@dataclass(eq=False)
class StepDefinition:
    id: StepId
    title: str
    area: Area
    # Regular expressions, any of which marks an issue's item as this step.
    wordings: tuple[str, ...]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(self.wordings))


@cache
def step_definitions() -> Mapping[StepId, StepDefinition]:
    """In checklist order."""
    tables = tomllib.loads(read_data("steps.toml"))
    return {
        step: StepDefinition(
            step, tables[step]["title"], Area(tables[step]["area"]), tuple(tables[step]["wordings"])
        )
        for step in StepId
    }


def steps_named_in(words: str) -> tuple[StepId, ...]:
    """The steps that an item asks for, given its text without markup."""
    words = words[:_SEARCHED_LENGTH].lower()
    # These name a step's files too, but ask for other work.
    if words.startswith(("remove ", "delete ", "move ", "investigate ", "document ")):
        return ()
    return tuple(step.id for step in step_definitions().values() if step.pattern.search(words))
