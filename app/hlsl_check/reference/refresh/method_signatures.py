"""Turns the declarations of methods into readable text and into rows of facts."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from hlsl_check.reference.model import ShaderModel
from hlsl_check.reference.refresh.fact_file import Row, unless_empty
from hlsl_check.reference.refresh.functions import declared_shader_model
from hlsl_check.reference.refresh.signatures import (
    base_type,
    direction_of,
    element_types,
    kinds_by_type,
    sized_type_text,
    sizes_of,
)
from hlsl_check.reference.refresh.upstream import Upstream

# A template argument of the type or of the method, and the type of its components.
TEMPLATE_ARGUMENT = "T"
_COMPONENT = "component"
# gen_intrin_main.txt's name for any struct.
_ANY_STRUCT = "udt"


class Slot(NamedTuple):
    """A parameter or a result."""

    name: str
    direction: str
    type_name: str
    # A vector's length, or a matrix's rows and columns.
    sizes: tuple[int | str, ...]

    def type_text(self) -> str:
        is_plain = self.sizes in ((), (1,))
        return self.type_name if is_plain else sized_type_text(self.type_name, self.sizes)

    def text(self) -> str:
        if self.name == "...":
            return "..."
        return f"{self.direction} {self.type_text()} {self.name}".removeprefix("in ")


class Overload(NamedTuple):
    result: Slot
    parameters: list[Slot]
    declared_shader_model: ShaderModel = (0, 0)
    is_static: bool = False

    def text(self, name: str) -> str:
        """Such as `T Sample(SamplerState s, float2 x)`."""
        parameters = ", ".join(parameter.text() for parameter in self.parameters)
        return f"{'static ' * self.is_static}{self.result.type_text()} {name}({parameters})"

    def row(self, first_shader_model: ShaderModel) -> Row:
        return {
            "shader_model": max(self.declared_shader_model, first_shader_model),
            "result": [self.result.type_name, *self.result.sizes],
            "parameters": [
                [each.name, each.direction, each.type_name, *each.sizes] for each in self.parameters
            ],
        }


def declared_overload(declaration: Any) -> Overload:
    result, *parameters = map(_slot, declaration.params)
    model = declared_shader_model(declaration)
    return Overload(result, parameters, model, declaration.static_member)


def subscript_overload(coordinates: int, result: str) -> Overload:
    return Overload(Slot("", "out", result, ()), [Slot("index", "in", "uint", (coordinates,))])


def accepted_types(dxc: Upstream, declarations: Iterable[Any], names: Mapping[str, str]) -> Row:
    """The element types or the objects behind each name. `names` has those of Sema's kinds."""
    accepted = {
        name: unless_empty(
            elements=element_types(kinds),
            objects=[names[kind] for kind in kinds if kind.startswith("AR_OBJECT_")],
        )
        for name, kinds in kinds_by_type(dxc, declarations).items()
        if name != _ANY_STRUCT
    }
    return accepted | {"void": {"objects": ["void"]}}


def _slot(slot: Any) -> Slot:
    type_name, sizes = base_type(slot), tuple(sizes_of(slot))
    # hctdb.py writes `void` for what a template argument decides, and links it to a negative slot.
    if type_name == "void" and slot.component_id_idx < 0:
        type_name = _COMPONENT
    elif type_name == "void" and slot.template_id_idx < 0:
        type_name = TEMPLATE_ARGUMENT
    elif slot.template_list == "LITEMPLATE_ANY":
        sizes = ("R", "C")
    return Slot(slot.name, direction_of(slot), type_name, sizes)
