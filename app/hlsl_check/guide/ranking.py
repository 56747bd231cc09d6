"""Which functions are good ones to do next."""

from collections.abc import Iterable

from hlsl_check.guide.model import Guide
from hlsl_check.model import StepId

# In whole functions.
_EFFORT_OF_AN_OBSTACLE = 0.25


def next_functions(guides: Iterable[Guide]) -> list[Guide]:
    """The unfinished ones. The best have little left, a close sibling, and nothing in the way."""
    unfinished = (guide for guide in guides if guide.tasks)
    return sorted(unfinished, key=lambda guide: (_effort(guide), guide.name.lower()))


def _effort(guide: Guide) -> float:
    novelty = 1 - (guide.sibling.closeness if guide.sibling else 0)
    left = len(guide.tasks) / len(StepId)
    return left * (1 + novelty) + _EFFORT_OF_AN_OBSTACLE * len(guide.obstacles)
