"""What a review says. Every output format is a view of these types."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple


class StepId(StrEnum):
    """The twelve steps, in checklist order."""

    BUILTIN = "builtin"
    HEADER = "header"
    SEMA = "sema"
    CODEGEN = "codegen"
    CODEGEN_TEST = "codegen-test"
    SEMA_TEST = "sema-test"
    DX_INTRINSIC = "dx-intrinsic"
    DXIL_OP = "dxil-op"
    DX_TEST = "dx-test"
    SPV_INTRINSIC = "spv-intrinsic"
    SPV_LOWERING = "spv-lowering"
    SPV_TEST = "spv-test"

    @property
    def is_test(self) -> bool:
        return self.endswith("-test")


class State(StrEnum):
    DONE = "done"
    PARTIAL = "partial"
    MISSING = "missing"
    # The link is there, and an error finding lies on it.
    WRONG = "wrong"
    NOT_NEEDED = "not-needed"
    WAIVED = "waived"
    UNKNOWN = "unknown"

    @property
    def is_settled(self) -> bool:
        """Whether nothing is left to do. "12 of 12" counts these."""
        return self in (State.DONE, State.NOT_NEEDED, State.WAIVED)

    @property
    def is_begun(self) -> bool:
        """Whether the source has some of the step's work, right or not."""
        return self in (State.DONE, State.PARTIAL, State.WRONG)


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NIT = "nit"


@dataclass(frozen=True, slots=True)
class Evidence:
    path: str
    line: int
    symbol: str


@dataclass(frozen=True, slots=True)
class Step:
    id: StepId
    state: State
    # Prose, with code between backticks. It may quote the source, so it is not trusted.
    reason: str
    evidence: tuple[Evidence, ...] = ()
    # Whether the change under review did the step, rather than an earlier one.
    in_change: bool = False


class Shape(StrEnum):
    SCALAR = "scalar"
    VECTOR = "vector"
    MATRIX = "matrix"
    # Of more than four elements, from shader model 6.9.
    LONG_VECTOR = "long-vector"


class Acceptance(StrEnum):
    """What one part of the compiler makes of a call."""

    ACCEPTS = "accepts"
    REFUSES = "refuses"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class OverloadCell:
    """How far a function is for one element type in one shape, such as matrices of `float`."""

    element: str
    shape: Shape
    # Any but `waived`.
    state: State
    # In the same form as `Step.reason`.
    reason: str
    # Whether any size is. None if we cannot tell.
    is_declared: bool | None = False
    # The sizes that are not, if others are: `3` for a vector, `2x3` for a matrix.
    missing_sizes: tuple[str, ...] = ()
    # Each is None if the call does not get there.
    sema: Acceptance | None = None
    intrinsic: Acceptance | None = None
    op: Acceptance | None = None
    is_tested: bool = False
    evidence: tuple[Evidence, ...] = ()
    # Whether the change under review declares it, makes it work, first tests it, or loses it.
    in_change: bool = False

    @property
    def is_lacking(self) -> bool:
        """Whether there is something to declare or to mend, rather than only to test."""
        return self.state in (State.MISSING, State.WRONG) or bool(self.missing_sizes)


@dataclass(frozen=True, slots=True)
class SignatureState:
    """How far one of DXC's overloads of a method is."""

    # As DXC declares it: `T Load(int3 x, int2 o)`.
    signature: str
    # `done` is declared and tested, `partial` is untested, and `wrong` has other parameters.
    state: State
    # In the same form as `Step.reason`.
    reason: str
    evidence: tuple[Evidence, ...] = ()
    # Whether the change under review declares it.
    in_change: bool = False


@dataclass(frozen=True, slots=True)
class Progress:
    """How far one HLSL function or method is."""

    # A method's is `Type::Method`.
    name: str
    steps: tuple[Step, ...]
    # The web address of the issue that holds its checklist.
    issue_url: str | None = None
    # Items of that checklist that match none of the twelve steps, in the issue's words.
    manual_steps: tuple[str, ...] = ()
    # Remarks in the same form as `Step.reason`, such as an opcode that DXC contradicts.
    notes: tuple[str, ...] = ()
    # One for each element type and shape that DXC takes.
    overloads: tuple[OverloadCell, ...] = ()
    # Whether the change under review is about the overloads of a function that was there before.
    is_about_overloads: bool = False
    # Upstream's checklist for matrices, if the change or the issue is about those.
    matrix_steps: tuple[Step, ...] = ()
    # Of a method: one for each overload that DXC has.
    signatures: tuple[SignatureState, ...] = ()
    # Those with the lesser form of an error on them. They count, but are no example to follow.
    faulted_steps: tuple[StepId, ...] = field(default=(), compare=False, metadata={"exclude": True})

    @property
    def all_steps(self) -> tuple[Step, ...]:
        return (*self.steps, *self.matrix_steps)

    @property
    def settled_count(self) -> int:
        return sum(step.state.is_settled for step in self.steps)

    @property
    def is_started(self) -> bool:
        return any(step.state.is_begun for step in self.steps)

    def shape_state(self, shape: Shape) -> State | None:
        """Of all its element types together. None if DXC does not take the shape."""
        return combined_state(cell.state for cell in self.overloads if cell.shape is shape)


def combined_state(states: Iterable[State]) -> State | None:
    """The state of a whole whose parts have these. None if it has no parts."""
    present = set(states)
    owed = present - {State.NOT_NEEDED, State.WAIVED} or present
    if len(owed) <= 1:
        return next(iter(owed), None)
    if State.WRONG in owed:
        return State.WRONG
    if owed == {State.DONE, State.UNKNOWN}:
        return State.UNKNOWN
    return State.MISSING if owed == {State.MISSING, State.UNKNOWN} else State.PARTIAL


class Edit(NamedTuple):
    """Replaces the characters between two offsets of a file's text.

    A file that does not exist reads as empty, so an edit at offset 0 creates it.
    """

    path: str
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Suggestion:
    """Edits, shown as the whole lines that they replace. `text` has no final newline."""

    start_line: int
    end_line: int
    text: str


@dataclass(frozen=True, slots=True)
class RemovedLines:
    """Consecutive lines that a change removes, numbered as they were before it."""

    start_line: int
    end_line: int
    # The first few of them, with no final newline.
    text: str
    # Whether the file is gone too, so that nothing at the head can be linked to or quoted.
    is_file_deleted: bool = False


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    path: str | None
    line: int | None
    # In the same form as `Step.reason`.
    message: str
    # What the finding is about, such as `opcode 33`. It survives edits and moved lines.
    subject: str
    # Findings on the same lines carry one and the same suggestion, which fixes them all.
    suggestion: Suggestion | None = None
    # Other places that bear on it.
    related: tuple[Evidence, ...] = ()
    # The HLSL functions and methods whose chains it lies on.
    functions: tuple[str, ...] = ()
    # Set if it is about lines that are gone. `line` is then the line that took their place.
    removed_lines: RemovedLines | None = None
    # The fix, in this file and in others. `suggestion` shows it, if it stays within this file.
    # Offsets mean nothing without the text, so it is neither stored nor served.
    edits: tuple[Edit, ...] = field(default=(), compare=False, metadata={"exclude": True})

    @property
    def is_regression(self) -> bool:
        return self.rule == "regression"

    @property
    def identity(self) -> str:
        """Unique within a review, and the same across pushes and rebases."""
        return f"{self.rule}:{self.path}:{self.subject}"


@dataclass(frozen=True, slots=True)
class Review:
    intrinsics: tuple[Progress, ...] = ()
    findings: tuple[Finding, ...] = ()
    # Remarks on the review as a whole, such as a file that could not be read.
    notes: tuple[str, ...] = ()
    # The functions and methods that the change removes cleanly. They have no progress.
    removed: tuple[str, ...] = ()
    # Those of the built-in types. `intrinsics` keeps to free functions.
    methods: tuple[Progress, ...] = ()

    @property
    def all_progress(self) -> tuple[Progress, ...]:
        return (*self.intrinsics, *self.methods)

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing to say: the change concerns no function or method."""
        return not (self.all_progress or self.findings or self.removed)

    @property
    def has_errors(self) -> bool:
        return any(finding.severity is Severity.ERROR for finding in self.findings)


@dataclass(frozen=True, slots=True)
class Waiver:
    """A person's decision to let a step or a rule go."""

    target: str
    author: str
    reason: str


@dataclass(frozen=True, slots=True)
class Directives:
    """What people have told the bot about one pull request."""

    functions: tuple[str, ...] = ()
    skipped_steps: tuple[Waiver, ...] = ()
    ignored_rules: tuple[Waiver, ...] = ()
