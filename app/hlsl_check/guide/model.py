"""A plan for one function or method in one tree. Prose has the form of `Step.reason`."""

from dataclasses import dataclass
from typing import NamedTuple

from hlsl_check.model import Edit, Evidence, Shape, State, StepId
from hlsl_check.source.llvm import LlvmSource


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
    """Code that a function needs, as an edit of whole lines."""

    # What it is and where it goes.
    caption: str
    edit: Edit

    def snippet(self, source: LlvmSource) -> Snippet:
        path, start, end, text = self.edit
        file = source.file(path)
        assert file, "an addition goes into a file that we have read"
        replaced_lines = file.text.count("\n", start, end)
        return Snippet(self.caption, path, file.line_at(start), text[:-1], replaced_lines)


@dataclass(frozen=True, slots=True)
class Snippet:
    """An addition, shown for pasting."""

    caption: str
    path: str
    # It goes before this line.
    line: int
    # Whole lines, with no final newline. The first or the last may be blank, to set a record off.
    # Empty if the replaced lines are only to be removed.
    text: str
    # How many lines, from `line` on, it takes the place of.
    replaced_lines: int = 0

    @property
    def language(self) -> str:
        return {"td": "tablegen", "cpp": "cpp"}.get(self.path.rpartition(".")[2], "hlsl")


@dataclass(frozen=True, slots=True)
class Sibling:
    """The closest finished function, or declared method."""

    name: str
    # From 0 to 1.
    closeness: float
    reason: str


@dataclass(frozen=True, slots=True)
class Advice:
    text: str
    # The lines that it is about.
    evidence: tuple[Evidence, ...] = ()


@dataclass(frozen=True, slots=True)
class OverloadPlan:
    """For the overloads that a finished function lacks in one shape, or in scalars and vectors.

    A method's have no shapes or elements: each piece of advice names one of DXC's overloads.
    """

    # Such as "Matrices of `half` and `float`".
    title: str
    shapes: tuple[Shape, ...]
    elements: tuple[str, ...]
    # What to write, what lies behind it, which tests to add, and whom to learn from.
    advice: tuple[Advice, ...]
    snippets: tuple[Snippet, ...] = ()


@dataclass(frozen=True, slots=True)
class Guide:
    name: str
    # As DXC declares it.
    signatures: tuple[str, ...] = ()
    issue_url: str | None = None
    # Empty if the function is finished, and then so is all but `notes` and `overloads`.
    tasks: tuple[Task, ...] = ()
    names: tuple[Name, ...] = ()
    snippets: tuple[Snippet, ...] = ()
    # What the tree lacks for the op, such as a type.
    obstacles: tuple[str, ...] = ()
    # Other things to know before starting.
    notes: tuple[str, ...] = ()
    sibling: Sibling | None = None
    # Only for a method, or a finished function.
    overloads: tuple[OverloadPlan, ...] = ()
