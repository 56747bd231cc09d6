"""Turns the declarations of gen_intrin_main.txt into readable text and into rows of facts."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from hlsl_check.reference.refresh.fact_file import Row, unless_empty
from hlsl_check.reference.refresh.hctdb import NAMESPACES
from hlsl_check.reference.refresh.upstream import Upstream

SEMA = "tools/clang/lib/Sema/SemaHLSL.cpp"

_KIND_LIST = re.compile(r"\bArBasicKind (g_\w+CT)\[\] = \{([^}]*)\}")
_KIND_LIST_USE = re.compile(r"\b(g_\w+CT),\s*// (LICOMPTYPE_\w+)")
_ELEMENT_TYPES = {
    "AR_BASIC_BOOL": "bool",
    "AR_BASIC_INT16": "int16_t",
    "AR_BASIC_UINT16": "uint16_t",
    "AR_BASIC_INT32": "int",
    "AR_BASIC_UINT32": "uint",
    "AR_BASIC_INT64": "int64_t",
    "AR_BASIC_UINT64": "uint64_t",
    "AR_BASIC_FLOAT16": "half",
    "AR_BASIC_FLOAT32": "float",
    "AR_BASIC_FLOAT64": "double",
    "AR_BASIC_INT8_4PACKED": "int8_t4_packed",
    "AR_BASIC_UINT8_4PACKED": "uint8_t4_packed",
}
_HLSL_SPELLINGS = {
    "u64": "uint64_t",
    "p32i8": "int8_t4_packed",
    "p32u8": "uint8_t4_packed",
    "acceleration_struct": "RaytracingAccelerationStructure",
    "ray_desc": "RayDesc",
    "triangle_positions": "BuiltInTrianglePositions",
    "DxHitObject": "dx::HitObject",
    "sampler": "SamplerState",
    "sampler_cmp": "SamplerComparisonState",
    "VkBufferPointer": "vk::BufferPointer",
}
_FREE_SIZES = {"IA_R": "R", "IA_C": "C", "IA_R2": "R2", "IA_C2": "C2"}


def declaration_text(declaration: Any) -> str:
    """Such as `uint<> firstbithigh(any_int<> x)`, where `<>` is any shape."""
    result, *parameters = declaration.params
    name = NAMESPACES[declaration.ns] + result.name
    return f"{_type_text(result)} {name}({', '.join(map(_parameter_text, parameters))})"


def type_sets(dxc: Upstream, declarations: Iterable[Any]) -> dict[str, Row]:
    """The element types behind each name, such as `float_like`, that the declarations use."""
    return {
        name: {"elements": elements, "converts": "AR_BASIC_NOCAST" not in kinds}
        for name, kinds in kinds_by_type(dxc, declarations).items()
        if (elements := element_types(kinds))
    }


def kinds_by_type(dxc: Upstream, declarations: Iterable[Any]) -> dict[str, list[str]]:
    """Sema's `ArBasicKind`s for each name of a type that the declarations use."""
    sema = dxc.read(SEMA)
    kind_lists = {name: re.findall(r"\w+", kinds) for name, kinds in _KIND_LIST.findall(sema)}
    kinds_of = {use: kind_lists.get(name) for name, use in _KIND_LIST_USE.findall(sema)}
    by_type = {}
    for parameter in (each for declaration in declarations for each in declaration.params):
        kinds = kinds_of.get(parameter.component_list)
        if not kinds:
            raise dxc.not_understood(SEMA, f"it lists no types for {parameter.component_list}")
        by_type[base_type(parameter)] = kinds
    return dict(sorted(by_type.items()))


def element_types(kinds: Sequence[str]) -> list[str]:
    return [name for kind, name in _ELEMENT_TYPES.items() if kind in kinds]


def signature_row(declaration: Any, sets: dict[str, Row]) -> Row:
    slots = declaration.params
    result, *parameters = (_slot_row(slots, index, sets) for index in range(len(slots)))
    return {"function": slots[0].name, "result": result, "parameters": parameters}


def _slot_row(slots: Sequence[Any], index: int, sets: dict[str, Row]) -> Row:
    """Slot 0 is the result, as in gen_intrin_main.txt, and the parameters follow."""
    slot = slots[index]
    shape = _shape(slot, sets)
    row = unless_empty(
        name=index and slot.name,
        direction=direction_of(slot) if index else "out",
        type=base_type(slot),
        shape=shape,
        sizes=sizes_of(slot),
    )
    if shape in ("void", "variadic"):
        return row
    has_free_shape = shape == "any" or any(isinstance(size, str) for size in sizes_of(slot))
    for position, other in enumerate(slots[1 : index or None]):
        if _element_owner(slots, other) is _element_owner(slots, slot):
            row.setdefault("same_element_as", position)
        if has_free_shape and _layout(other) == _layout(slot):
            row.setdefault("same_shape_as", position)
    return row


def _element_owner(slots: Sequence[Any], slot: Any) -> Any:
    """The slot at the end of the `$match` links that decide this one's element type."""
    linked = slots[slot.component_id_idx]
    return slot if linked is slot else _element_owner(slots, linked)


def _layout(slot: Any) -> tuple[str, str, str]:
    return slot.template_list, slot.rows, slot.cols


def _shape(slot: Any, sets: dict[str, Row]) -> str:
    if slot.name == "...":
        return "variadic"
    if slot.type_name != "void" and base_type(slot) not in sets:
        return "object"
    return str(slot.template_list).removeprefix("LITEMPLATE_").lower()


def sizes_of(slot: Any) -> list[int | str]:
    sizes = {"LITEMPLATE_VECTOR": [slot.cols], "LITEMPLATE_MATRIX": [slot.rows, slot.cols]}
    return [_FREE_SIZES.get(size) or int(size) for size in sizes.get(slot.template_list, [])]


def direction_of(slot: Any) -> str:
    qualifiers = re.findall(r"AR_QUAL_(IN|OUT|REF)\b", slot.param_qual)
    return "".join(qualifiers).lower() or "in"


def base_type(slot: Any) -> str:
    name = str(slot.type_name).partition("<")[0]
    return _HLSL_SPELLINGS.get(name, name)


def _type_text(slot: Any) -> str:
    base = base_type(slot)
    return sized_type_text(base, sizes_of(slot)) if "<" in slot.type_name else base


def sized_type_text(base: str, sizes: Sequence[int | str]) -> str:
    is_concrete = base in _ELEMENT_TYPES.values() and all(isinstance(size, int) for size in sizes)
    if sizes and is_concrete:
        return base + "x".join(map(str, sizes))
    return f"{base}<{', '.join(map(str, sizes))}>"


def _parameter_text(slot: Any) -> str:
    if slot.name == "...":
        return "..."
    return f"{direction_of(slot)} {_type_text(slot)} {slot.name}".removeprefix("in ")
