"""An op's record, or the selectors to add to one, in the syntax of a tree's `DXIL.td`."""

from collections.abc import Sequence
from itertools import count

from hlsl_check.guide.model import Snippet
from hlsl_check.guide.variants import Variant, has_selectors
from hlsl_check.reference import dxil_names as names
from hlsl_check.reference.model import DxilOp
from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.dxil_text import entries_text, field_text, list_text, wrapped_list
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.trace.ops import defvar_for, opcode_of

_SELECT = "    IntrinSelect<"


def new_record(
    source: LlvmSource, function: str, op: DxilOp, variants: Sequence[Variant]
) -> Snippet:
    """With no variants, it maps no intrinsic."""
    place = source.place("dxil-ops")
    doc = f'"{"Implements" if variants else "Serves"} the HLSL function {function}."'
    if has_signatures(source):
        mapping = [_mapping(source, variants)] if variants else []
        fields = [field_text("Doc", doc), *mapping, *_fields(source, op)]
        body = "".join(f"  {field}\n" for field in fields)
        text = f"def {op.name} : DXILOp<{op.opcode}, {op.op_class}> {{\n{body}}}"
    else:
        arguments = f"{op.opcode}, {op.op_class}, int_{variants[0].intrinsic},\n    {doc}"
        text = f"def {op.name} : DXILOpMapping<{arguments}>;"
    earlier = [each for each in source.ops if opcode_of(each) < op.opcode]
    if not earlier:
        line = source.ops[0].site.first_line if source.ops else len(place.files[0].lines)
        return Snippet(
            f"The record of `{op.name}`, before the others.", place.home, line, f"{text}\n"
        )
    last = max(earlier, key=opcode_of)
    caption = f"The record of `{op.name}`, after `{last.name}`: the file is sorted by opcode."
    return Snippet(caption, place.home, last.site.last_line + 1, f"\n{text}")


def added_selectors(
    source: LlvmSource, op: OpRecord, variants: Sequence[Variant]
) -> Snippet | None:
    """None if the record can take no more."""
    if op.selectors and not has_selectors(source):
        return None
    file = source.place("dxil-ops").files[0]
    caption = f"`{op.name}` has a record already, and this goes inside it."
    field = op.record.assignment("intrinsics")
    if field is None or field.expression is None:
        following = op.record.assignment("arguments") or op.record.assignment("result")
        line = file.line_at(following.start) if following else op.site.last_line
        return Snippet(caption, file.path, line, f"  {_mapping(source, variants)}")
    first, last = file.line_at(field.start), file.line_at(field.end)
    items = field.expression.children
    if items and file.line_at(items[0].start) > file.line_at(field.expression.start):
        return Snippet(caption, file.path, file.line_at(items[0].start), _items(source, variants))
    old = "".join(f"    {file.text[item.start : item.end]},\n" for item in items)
    text = f"  let intrinsics = [\n{old}{_items(source, variants)}\n  ];"
    caption = f"`{op.name}` has a record already. This replaces its `intrinsics`."
    return Snippet(caption, file.path, first, text, last - first + 1)


def has_signatures(source: LlvmSource) -> bool:
    """LLVM 19 takes an op's types from its intrinsic, and has no stages or versions."""
    return "DXILOpMapping" not in source.place("dxil-ops").tablegen.namespace.classes


def _fields(source: LlvmSource, op: DxilOp) -> list[str]:
    version = names.version_name(op.shader_model)
    history = names.overload_history(op)
    has_attribute = op.attribute and not source.lacks_dxil_name(op.attribute)
    versioned = {
        "overloads": {names.version_name(model): history[model] for model in history},
        "stages": {version: names.stage_names(op)},
        "attributes": {version: [op.attribute or ""]} if has_attribute else {},
    }
    result = names.type_name(op.result)
    # The back end takes the call's overload from where the record says `OverloadTy`.
    if names.OVERLOAD not in map(names.type_name, op.arguments) and history == {
        op.shader_model: [result]
    }:
        result = names.OVERLOAD
    return [
        field_text("arguments", list_text(map(names.type_name, op.arguments))),
        field_text("result", result),
        *(field_text(key, entries_text(key, each)) for key, each in versioned.items() if each),
    ]


def _mapping(source: LlvmSource, variants: Sequence[Variant]) -> str:
    name = f"int_{variants[0].intrinsic}"
    if not has_selectors(source):
        return field_text("LLVMIntrinsic", name)
    if not variants[0].constants:
        return field_text("intrinsics", f"[IntrinSelect<{name}>]")
    return f"let intrinsics = [\n{_items(source, variants)}\n  ];"


def _items(source: LlvmSource, variants: Sequence[Variant]) -> str:
    return "\n".join(_item(source, variant) for variant in variants)


def _item(source: LlvmSource, variant: Variant) -> str:
    if not variant.constants:
        return f"{_SELECT}int_{variant.intrinsic}>,"
    operands, arguments = count(), []
    for position, dxc_type in enumerate(variant.op.arguments):
        if constant := variant.constants.get(position):
            name = defvar_for(source, *constant) or names.constant_name(constant[0])
            arguments.append(f"IntrinArg{names.argument_kind(dxc_type).upper()}<{name}>")
        else:
            arguments.append(f"IntrinArgIndex<{next(operands)}>")
    indent = " " * len(_SELECT)
    return f"{_SELECT}int_{variant.intrinsic},\n{indent}{wrapped_list(arguments, len(indent))}>,"
