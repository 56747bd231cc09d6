"""A function's checklist, as its issue gives it."""

from typing import NamedTuple

from hlsl_check.model import Shape, StepId


class Item(NamedTuple):
    # In the words, with code between backticks where it has them.
    text: str
    # Empty for an item that matches none of the twelve.
    steps: tuple[StepId, ...]
    is_struck_out: bool = False


class Checklist(NamedTuple):
    function: str
    # Empty for an issue in prose only.
    items: tuple[Item, ...] = ()
    # Those in the table of its DirectX section.
    opcodes: tuple[int, ...] = ()
    # The instruction or built-in that the SPIR-V section names.
    spirv_name: str | None = None
    url: str | None = None
    # False if anyone could have written it. It then excuses no step.
    is_trusted: bool = True
    # Set if it asks for more overloads of a function that exists, and not for the twelve steps.
    shape: Shape | None = None

    @property
    def lists_steps(self) -> bool:
        return any(item.steps for item in self.items)

    @property
    def excuses(self) -> dict[StepId, str]:
        """The steps that it does not ask for, each with the reason."""
        if not self.lists_steps:
            return {}
        excuses: dict[StepId, str] = {}
        for step in StepId:
            listing = [item for item in self.items if step in item.steps]
            if not listing and step is not StepId.HEADER:
                excuses[step] = "The issue's checklist does not ask for it."
            elif listing and all(item.is_struck_out for item in listing):
                excuses[step] = "The issue strikes it out."
        return excuses
