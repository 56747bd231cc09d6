"""An op's record, or the selectors to add to one, in the syntax of a tree's `DXIL.td`."""

from collections.abc import Sequence
from itertools import count

from hlsl_check.guide.model import Addition
from hlsl_check.guide.variants import OwedIntrinsic, has_selectors
from hlsl_check.reference import dxil_names as names
from hlsl_check.reference.model import DxilOp
from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.dxil_text import entries_text, field_text, list_text, wrapped_list
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.trace.ops import defvar_for
from hlsl_check.trace.subject import Subject

_SELECT = "    IntrinSelect<"


def new_record(
    source: LlvmSource, function: str, op: DxilOp, intrinsics: Sequence[OwedIntrinsic]
) -> Addition:
    """An op that is only part of a formula gets a record that maps no intrinsic."""
    place = source.place("dxil-ops")
    subject = Subject.named(function)
    what = f"method {subject.name}" if subject.is_method else f"function {function}"
    doc = f'"{"Implements" if intrinsics else "Serves"} the HLSL {what}."'
    if has_signatures(source):
        mapping = [_mapping(source, intrinsics)] if intrinsics else []
        fields = [field_text("Doc", doc), *mapping, *_fields(source, op)]
        body = "".join(f"  {field}\n" for field in fields)
        text = f"def {op.name} : DXILOp<{op.opcode}, {op.op_class}> {{\n{body}}}"
    else:
        arguments = f"{op.opcode}, {op.op_class}, int_{intrinsics[0].name},\n    {doc}"
        text = f"def {op.name} : DXILOpMapping<{arguments}>;"
    file, entries = place.files[0], source.ops.entries
    earlier = [entry for entry in entries if entry.opcode < op.opcode]
    if not earlier:
        line = entries[0].site.first_line if entries else len(file.lines)
        caption = f"The record of `{op.name}`, before the others."
        return Addition(caption, file.edit_lines(line, 0, f"{text}\n"))
    last = max(earlier, key=lambda entry: entry.opcode)
    caption = f"The record of `{op.name}`, after `{last.name}`: the file is sorted by opcode."
    return Addition(caption, file.edit_lines(last.site.last_line + 1, 0, f"\n{text}"))


def added_selectors(
    source: LlvmSource, op: OpRecord, intrinsics: Sequence[OwedIntrinsic]
) -> Addition | None:
    """None if the record can take no more."""
    if op.selectors and not has_selectors(source):
        return None
    file = source.place("dxil-ops").files[0]
    caption = f"`{op.name}` has a record already, and this goes inside it."
    field = op.record.assignment("intrinsics")
    if field is None or field.expression is None:
        following = op.record.assignment("arguments") or op.record.assignment("result")
        line = file.line_at(following.start) if following else op.site.last_line
        return Addition(caption, file.edit_lines(line, 0, f"  {_mapping(source, intrinsics)}"))
    first, last = file.line_at(field.start), file.line_at(field.end)
    items = field.expression.children
    if items and file.line_at(items[0].start) > file.line_at(field.expression.start):
        line = file.line_at(items[0].start)
        return Addition(caption, file.edit_lines(line, 0, _items(source, intrinsics)))
    old = "".join(f"    {file.text[item.start : item.end]},\n" for item in items)
    text = f"  let intrinsics = [\n{old}{_items(source, intrinsics)}\n  ];"
    caption = f"`{op.name}` has a record already. This replaces its `intrinsics`."
    return Addition(caption, file.edit_lines(first, last - first + 1, text))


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


def _mapping(source: LlvmSource, intrinsics: Sequence[OwedIntrinsic]) -> str:
    name = f"int_{intrinsics[0].name}"
    if not has_selectors(source):
        return field_text("LLVMIntrinsic", name)
    if not intrinsics[0].variant.constants:
        return field_text("intrinsics", f"[IntrinSelect<{name}>]")
    return f"let intrinsics = [\n{_items(source, intrinsics)}\n  ];"


def _items(source: LlvmSource, intrinsics: Sequence[OwedIntrinsic]) -> str:
    return "\n".join(_item(source, owed) for owed in intrinsics)


def _item(source: LlvmSource, owed: OwedIntrinsic) -> str:
    if not owed.variant.constants:
        return f"{_SELECT}int_{owed.name}>,"
    operands, arguments = count(), []
    for position, dxc_type in enumerate(owed.variant.op.arguments):
        if constant := owed.variant.constants.get(position):
            name = defvar_for(source, *constant) or names.constant_name(constant.name)
            arguments.append(f"IntrinArg{names.argument_kind(dxc_type).upper()}<{name}>")
        else:
            arguments.append(f"IntrinArgIndex<{next(operands)}>")
    indent = " " * len(_SELECT)
    return f"{_SELECT}int_{owed.name},\n{indent}{wrapped_list(arguments, len(indent))}>,"
