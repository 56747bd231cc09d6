"""The API's types for overloads, with the names that the command line's JSON has."""

from typing import Self

from pydantic import BaseModel, Field

from hlsl_check.dashboard import board
from hlsl_check.history.shapes import Support
from hlsl_check.model import Acceptance, Evidence, Shape, SignatureState, State, Step


class Overload(BaseModel, from_attributes=True):
    element: str = Field(description="Such as `float`.")
    shape: Shape
    state: State
    reason: str
    is_declared: bool | None = Field(
        serialization_alias="declared", description="Whether any size is. Null if we cannot tell."
    )
    missing_sizes: tuple[str, ...] = Field(description="Such as `3` or `2x3`, if others are there.")
    sema: Acceptance | None = Field(description="Null if the call does not get there.")
    intrinsic: Acceptance | None
    op: Acceptance | None
    is_tested: bool = Field(serialization_alias="tested")
    in_change: bool
    evidence: tuple[Evidence, ...]


class Progress(BaseModel, from_attributes=True):
    name: str
    steps: tuple[Step, ...]
    issue_url: str | None
    manual_steps: tuple[str, ...]
    notes: tuple[str, ...]
    overloads: tuple[Overload, ...] = Field(description="Empty in a review of release 0.4 or less.")
    is_about_overloads: bool = Field(
        serialization_alias="about_overloads",
        description="Whether it changes the overloads of a function that was there before.",
    )
    matrix_steps: tuple[Step, ...] = Field(description="Upstream's checklist for matrices.")


class MethodProgress(Progress):
    signatures: tuple[SignatureState, ...] = Field(description="One for each overload in DXC.")


class ShapeTotals(BaseModel):
    functions: dict[Support, int] = Field(
        description="How many have each state. `declared` has every type and size, with a test or "
        "a step left. `incomplete` lacks a type or a size."
    )
    complete_but_lacking: int = Field(
        description="Complete functions in which the shape is `incomplete`, `missing` or `wrong`."
    )

    @classmethod
    def of(cls, totals: board.ShapeTotals) -> Self:
        functions = {support: totals.functions[support] for support in Support}
        return cls(functions=functions, complete_but_lacking=totals.complete_but_lacking)
