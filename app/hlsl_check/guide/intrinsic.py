"""The record of a DirectX intrinsic that maps straight to an op."""

from collections.abc import Sequence

from hlsl_check.expected.intrinsic import (
    NO_RETURN,
    SCALARIZABLE,
    Need,
    expected_properties,
    is_scalarizable,
)
from hlsl_check.guide.model import Addition
from hlsl_check.guide.variants import OwedIntrinsic
from hlsl_check.reference.dxil_names import (
    OVERLOAD,
    SCALARS,
    ir_name,
    overload_letters,
    result_fields,
    type_name,
)
from hlsl_check.reference.model import Function
from hlsl_check.source.dxil_text import list_text, wrapped_list
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target

_ANY = "llvm_any_ty"


def intrinsic_additions(
    source: LlvmSource, function: Function, intrinsics: Sequence[OwedIntrinsic]
) -> list[Addition]:
    place = source.intrinsics_place(Target.DIRECTX)
    new = [
        each
        for each in intrinsics
        if Target.DIRECTX.owns(each.name) and each.name not in source.intrinsics
    ]
    defined = [each for name, each in source.intrinsics.items() if Target.DIRECTX.owns(name)]
    if not (new and defined):
        return []
    is_marked = marks_scalarizable(source)
    text = "\n".join(_record(function, each, is_marked) for each in new)
    caption = f"The DirectX intrinsic{'s' * (len(new) > 1)}, after `{defined[-1].site.symbol}`."
    return [Addition(caption, place.files[0].edit_lines(defined[-1].site.last_line + 1, 0, text))]


def scalar_operands(owed: OwedIntrinsic) -> list[str]:
    """The names of the operands that stay scalars when the overloaded ones are vectors."""
    op = owed.variant.op
    operands = enumerate(zip(op.argument_names, op.arguments, strict=True))
    fixed = [
        name for at, (name, each) in operands if each != "$o" and at not in owed.variant.constants
    ]
    return fixed if "$o" in op.arguments else []


def marks_scalarizable(source: LlvmSource) -> bool:
    """Whether the tree has the property, rather than a list in C++."""
    return any(SCALARIZABLE in file.code for file in source.intrinsics_place(Target.DIRECTX).files)


def _record(function: Function, owed: OwedIntrinsic, is_marked: bool) -> str:
    op, is_split = owed.variant.op, is_scalarizable(function)
    results = result_fields(op.result)
    operands = [each for at, each in enumerate(op.arguments) if at not in owed.variant.constants]
    types = _llvm_types(owed, [*results, *operands], is_split)
    if is_split and len(results) == 1:
        types = _for_vectors(types)
    needs = expected_properties(function, Target.DIRECTX, has_operands=bool(operands))
    properties = [name for name, need in needs.items() if need in (Need.REQUIRED, Need.USUAL)]
    if is_split and is_marked:
        properties.append(SCALARIZABLE)
    return record_text(owed.name, types[: len(results)], types[len(results) :], properties)


def record_text(name: str, results: list[str], operands: list[str], properties: list[str]) -> str:
    lists = (results, operands, properties)
    # The default attributes promise that a call returns.
    head = f"    : {'' if NO_RETURN in properties else 'DefaultAttrs'}Intrinsic<"
    arguments = ", ".join(map(list_text, lists))
    if len(f"{head}{arguments}>;") > 80:
        arguments = f",\n{' ' * len(head)}".join(wrapped_list(each, len(head)) for each in lists)
    return f"def int_{name}\n{head}{arguments}>;"


def _llvm_types(owed: OwedIntrinsic, dxc_types: list[str], is_split: bool) -> list[str]:
    letters = overload_letters(owed.variant.op)
    is_operand = "$o" in owed.variant.op.arguments
    types: list[str] = []
    for dxc_type in dxc_types:
        name = type_name(dxc_type)
        if dxc_type == "$o" and len(letters) == 1 and not (is_split and is_operand):
            name = SCALARS[letters]
        if name in SCALARS.values():
            types.append(f"llvm_{ir_name(name)}_ty")
        elif name == OVERLOAD and letters:
            overloaded = _overloaded_type(letters, owed.variant.is_unsigned)
            types.append("LLVMMatchType<0>" if overloaded in types else overloaded)
        else:
            types.append(_ANY)
    return types


def _for_vectors(types: list[str]) -> list[str]:
    """The types of a call with one result, so that its first operand may be a vector."""
    result, first, *rest = types
    if result.startswith("llvm_any"):
        return types
    if not first.startswith("llvm_any"):
        rest = ["LLVMMatchType<0>" if each == first else each for each in rest]
        first = "llvm_anyint_ty" if first.startswith("llvm_i") else "llvm_anyfloat_ty"
    return [f"LLVMScalarOrSameVectorWidth<0, {result}>", first, *rest]


def _overloaded_type(letters: str, is_unsigned: bool) -> str:
    if set(letters) <= set("hfd"):
        return "llvm_anyfloat_ty"
    return "llvm_anyint_ty" if is_unsigned or set(letters).isdisjoint("hfd") else _ANY
