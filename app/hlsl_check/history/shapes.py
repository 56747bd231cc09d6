"""How far a function is in each shape, over all its element types."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from hlsl_check.model import OverloadCell, Progress, Review, Shape, State, combined_state


class Support(StrEnum):
    """The state of a shape. `partial` is split, as a test is far less work than an overload."""

    DONE = "done"
    # In every type and size, but a test or a step is left.
    DECLARED = "declared"
    # Some types or sizes are declared, and others are not.
    INCOMPLETE = "incomplete"
    MISSING = "missing"
    WRONG = "wrong"
    UNKNOWN = "unknown"
    NOT_NEEDED = "not-needed"


# Only the shapes that DXC takes are in it.
Shapes = Mapping[Shape, Support]

# What totals and filters speak of, besides each state alone.
NEEDED = tuple(each for each in Support if each is not Support.NOT_NEEDED)
LACKING = (Support.INCOMPLETE, Support.MISSING, Support.WRONG)
DECLARED_IN_FULL = (Support.DONE, Support.DECLARED)


def has_shapes(review: Review) -> bool:
    """Of a whole tree. Release 0.4 and earlier did not measure them."""
    return any(progress.overloads for progress in review.intrinsics)


def shapes_of(progress: Progress) -> Shapes:
    cells = {shape: [c for c in progress.overloads if c.shape is shape] for shape in Shape}
    return {shape: support_of(cells[shape]) for shape in Shape if cells[shape]}


def support_of(cells: Sequence[OverloadCell]) -> Support:
    state = combined_state(cell.state for cell in cells)
    if state is not State.PARTIAL:
        return Support(str(state))
    if any(cell.is_lacking for cell in cells):
        return Support.INCOMPLETE
    return Support.UNKNOWN if any(c.is_declared is None for c in cells) else Support.DECLARED


def overloads_added(present: Progress | None, proposed: Progress) -> list[OverloadCell]:
    """The cells that a pull request works on, and that the default branch has not finished."""
    cells = present.overloads if present else ()
    done = {(cell.element, cell.shape) for cell in cells if cell.state is State.DONE}
    changed = (cell for cell in proposed.overloads if cell.in_change and cell.is_declared)
    return [cell for cell in changed if (cell.element, cell.shape) not in done]
