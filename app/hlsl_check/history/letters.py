"""A function's states as a history stores them: a letter for each step, then one for each shape.

A method has only those of the steps, as had a function in release 0.4 and earlier. The letters are
stored, so they stay.
"""

from collections.abc import Mapping
from functools import cache

from hlsl_check.history.shapes import Shapes, Support, has_shapes, shapes_of
from hlsl_check.model import Progress, Review, Shape, State, StepId

# The letters, by function or method.
States = Mapping[str, str]

_STEP_LETTERS = {
    State.DONE: "d",
    State.PARTIAL: "p",
    State.MISSING: "m",
    State.WRONG: "e",
    State.NOT_NEEDED: "n",
    State.WAIVED: "w",
    State.UNKNOWN: "u",
}
_SHAPE_LETTERS = {
    Support.DONE: "d",
    Support.DECLARED: "l",
    Support.INCOMPLETE: "i",
    Support.MISSING: "m",
    Support.WRONG: "e",
    Support.NOT_NEEDED: "n",
    Support.UNKNOWN: "u",
}
_NOT_IN_DXC = "-"
_STATES = {letter: state for state, letter in _STEP_LETTERS.items()}
_SUPPORTS = {letter: support for support, letter in _SHAPE_LETTERS.items()}


def states_in(review: Review) -> States:
    is_measured = has_shapes(review)
    functions = {
        progress.name: step_letters(progress) + (_shape_letters(progress) if is_measured else "")
        for progress in review.intrinsics
    }
    return functions | {progress.name: step_letters(progress) for progress in review.methods}


@cache
def read_steps(letters: str) -> tuple[State, ...]:
    return tuple(_STATES[letter] for letter in letters[: len(StepId)])


@cache
def read_shapes(letters: str) -> Shapes | None:
    """None if they were not measured."""
    if len(letters) <= len(StepId):
        return None
    pairs = zip(Shape, letters[len(StepId) :], strict=True)
    return {shape: _SUPPORTS[letter] for shape, letter in pairs if letter != _NOT_IN_DXC}


def step_letters(progress: Progress) -> str:
    return "".join(_STEP_LETTERS[step.state] for step in progress.steps)


def _shape_letters(progress: Progress) -> str:
    shapes = shapes_of(progress)
    return "".join(_SHAPE_LETTERS[shapes[s]] if s in shapes else _NOT_IN_DXC for s in Shape)
