"""The record of a DirectX intrinsic that maps straight to an op."""

from collections.abc import Sequence

from hlsl_check.guide.model import Snippet
from hlsl_check.guide.variants import Variant
from hlsl_check.reference.dxil_names import OVERLOAD, SCALARS, ir_name, overload_letters, type_name
from hlsl_check.reference.model import DxilOp
from hlsl_check.reference.signatures import signatures_of
from hlsl_check.source.dxil_text import list_text, wrapped_list
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target

SCALARIZABLE = "IntrTriviallyScalarizable"

_ANY = "llvm_any_ty"
# An intrinsic returns a struct as several results.
_FIELDS = {
    "v": [],
    "fouri32": ["i32"] * 4,
    "twoi32": ["i32"] * 2,
    "splitdouble": ["i32"] * 2,
    "i32c": ["i32", "i1"],
    "SamplePos": ["f"] * 2,
    "$vec4": ["$o"] * 4,
}


def intrinsic_snippets(
    source: LlvmSource, function: str, variants: Sequence[Variant]
) -> list[Snippet]:
    place = source.intrinsics_place(Target.DIRECTX)
    new = [
        each
        for each in variants
        if Target.DIRECTX.owns(each.intrinsic) and each.intrinsic not in source.intrinsics
    ]
    defined = [each for name, each in source.intrinsics.items() if Target.DIRECTX.owns(name)]
    if not (new and defined):
        return []
    is_marked = marks_scalarizable(source)
    text = "\n".join(_record(each, splits(function, each.op), is_marked) for each in new)
    caption = f"The DirectX intrinsic{'s' * (len(new) > 1)}, after `{defined[-1].site.symbol}`."
    return [Snippet(caption, place.home, defined[-1].site.last_line + 1, text)]


def splits(function: str, op: DxilOp) -> bool:
    """Whether a call on a vector is a call of the op on each of its elements."""
    takes_element = "$o" in op.arguments or (op.overloads == "v" and len(op.arguments) == 1)
    return takes_element and any(each.result.shape == "any" for each in signatures_of(function))


def scalar_operands(variant: Variant) -> list[str]:
    """The names of the operands that stay scalars when the overloaded ones are vectors."""
    op = variant.op
    operands = enumerate(zip(op.argument_names, op.arguments, strict=True))
    fixed = [name for at, (name, each) in operands if each != "$o" and at not in variant.constants]
    return fixed if "$o" in op.arguments else []


def marks_scalarizable(source: LlvmSource) -> bool:
    """Whether the tree has the property, rather than a list in C++."""
    return any(SCALARIZABLE in file.code for file in source.intrinsics_place(Target.DIRECTX).files)


def _record(variant: Variant, is_split: bool, is_marked: bool) -> str:
    op = variant.op
    results = _FIELDS.get(op.result, [op.result])
    operands = [each for at, each in enumerate(op.arguments) if at not in variant.constants]
    types = _llvm_types(variant, [*results, *operands], is_split)
    if is_split:
        types = _for_vectors(types)
    properties = _properties(op) + [SCALARIZABLE] * (is_split and is_marked)
    lists = (types[: len(results)], types[len(results) :], properties)
    # The default attributes promise that a call returns.
    head = f"    : {'' if op.attribute == 'NoReturn' else 'DefaultAttrs'}Intrinsic<"
    arguments = ", ".join(map(list_text, lists))
    if len(f"{head}{arguments}>;") > 80:
        arguments = f",\n{' ' * len(head)}".join(wrapped_list(each, len(head)) for each in lists)
    return f"def int_{variant.intrinsic}\n{head}{arguments}>;"


def _llvm_types(variant: Variant, dxc_types: list[str], is_split: bool) -> list[str]:
    letters = overload_letters(variant.op)
    types: list[str] = []
    for dxc_type in dxc_types:
        name = type_name(dxc_type)
        if dxc_type == "$o" and len(letters) == 1 and not is_split:
            name = SCALARS[letters]
        if name in SCALARS.values():
            types.append(f"llvm_{ir_name(name)}_ty")
        elif name == OVERLOAD and letters:
            overloaded = _overloaded_type(letters, variant.is_unsigned)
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
        first = "llvm_anyint_ty" if first.startswith("llvm_i") else "llvm_anyfloat_ty"
    return [f"LLVMScalarOrSameVectorWidth<0, {result}>", first, *rest]


def _overloaded_type(letters: str, is_unsigned: bool) -> str:
    if set(letters) <= set("hfd"):
        return "llvm_anyfloat_ty"
    return "llvm_anyint_ty" if is_unsigned or set(letters).isdisjoint("hfd") else _ANY


def _properties(op: DxilOp) -> list[str]:
    is_wave = "wave" in op.flags
    wanted = {
        "IntrConvergent": is_wave or "barrier" in op.flags,
        "IntrNoMem": op.attribute == "ReadNone" or (is_wave and bool(op.arguments)),
        "IntrReadMem": op.attribute == "ReadOnly" and not is_wave,
        "IntrNoReturn": op.attribute == "NoReturn",
    }
    return [name for name, is_wanted in wanted.items() if is_wanted]
