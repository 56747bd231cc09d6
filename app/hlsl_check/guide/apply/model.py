"""What can be written of a function, and what cannot."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hlsl_check.model import Edit


class Written(NamedTuple):
    path: str
    part: str


class Skipped(NamedTuple):
    part: str
    # In the form of `Step.reason`.
    reason: str


@dataclass
class Application:
    edits: list[Edit] = field(default_factory=list)
    written: list[Written] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
