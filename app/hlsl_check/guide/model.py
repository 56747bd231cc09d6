"""A plan for one function in one tree. Prose has the form of `Step.reason`."""

from dataclasses import dataclass
from typing import NamedTuple

from hlsl_check.model import Edit, Evidence, State, StepId


@dataclass(frozen=True, slots=True)
class Task:
    """A step that is left."""

    step: StepId
    state: State
    # What to add and where, in this tree's file names.
    advice: str
    # Where the sibling does the same step.
    examples: tuple[Evidence, ...] = ()


@dataclass(frozen=True, slots=True)
class Name:
    # `Builtin`, `DirectX intrinsic`, `Sema test`
    role: str
    symbol: str


class Addition(NamedTuple):
    """TableGen that a function needs, as an edit of whole lines."""

    # What it is and where it goes.
    caption: str
    edit: Edit


@dataclass(frozen=True, slots=True)
class Snippet:
    """An addition, shown for pasting."""

    caption: str
    path: str
    # It goes before this line.
    line: int
    # Whole lines, with no final newline. The first or the last may be blank, to set a record off.
    text: str
    # How many lines, from `line` on, it takes the place of.
    replaced_lines: int = 0


@dataclass(frozen=True, slots=True)
class Sibling:
    """The closest finished function."""

    name: str
    # From 0 to 1.
    closeness: float
    reason: str


@dataclass(frozen=True, slots=True)
class Guide:
    name: str
    # As DXC declares it.
    signatures: tuple[str, ...] = ()
    issue_url: str | None = None
    # Empty if the function is finished, and then so is all that follows.
    tasks: tuple[Task, ...] = ()
    names: tuple[Name, ...] = ()
    snippets: tuple[Snippet, ...] = ()
    # What the tree lacks for the op, such as a type.
    obstacles: tuple[str, ...] = ()
    # Other things to know before starting.
    notes: tuple[str, ...] = ()
    sibling: Sibling | None = None
