"""A new function's overloads: a record of `HLSLIntrinsics.td`, or a section of the header."""

from collections.abc import Iterator
from itertools import groupby

from hlsl_check.expected.declaration import owed_availability
from hlsl_check.expected.ops import own_ops
from hlsl_check.expected.overloads import Call
from hlsl_check.guide.aliases import alias, availability, guarded
from hlsl_check.guide.apply.builtin import spelling_for
from hlsl_check.guide.apply.calls import Column, Varies, columns
from hlsl_check.guide.apply.draft import CannotWriteError, Draft
from hlsl_check.guide.apply.placing import line_for
from hlsl_check.model import Edit, StepId
from hlsl_check.reference.model import Function
from hlsl_check.source.dxil_text import field_text, list_text
from hlsl_check.source.file import Site, SourceFile
from hlsl_check.source.layout import layout
from hlsl_check.source.overloads.table import TYPE_RECORDS
from hlsl_check.source.overloads.types import call_text
from hlsl_check.trace.names import snake_case

_RULE = f"//==={'-' * 70}===//"
_RECORDS = {element: name for name, element in TYPE_RECORDS.items()}
_CLASSES = {1: "HLSLOneArgBuiltin", 2: "HLSLTwoArgBuiltin", 3: "HLSLThreeArgBuiltin"}
# The order that the header asks for: by size, then signed, unsigned and floating point.
_ORDER = "bool int16_t uint16_t half int uint float int64_t uint64_t double"


def overloads(draft: Draft) -> Iterator[Edit]:
    if draft.chain.is_declared or not draft.owes(StepId.HEADER):
        return
    builtin = spelling_for(draft)
    if not draft.source.builtin(builtin):
        raise CannotWriteError(f"They need `{builtin}` first.")
    calls = sorted(draft.calls, key=_rank)
    yield _in_table(draft, builtin, calls) or _in_header(draft, builtin, calls)


def _rank(call: Call) -> int:
    element = call.arguments[0].element if call.arguments else ""
    return _ORDER.split().index(element) if element in _ORDER.split() else 0


def _is_convergent(function: Function) -> bool:
    return any({"wave", "barrier"}.intersection(op.flags) for op in own_ops(function))


def _line_for(draft: Draft, file: SourceFile) -> int:
    declarations = draft.source.declarations.values()
    entries: list[tuple[str, Site]] = []
    for overloads_of_one in declarations:
        here = [each for each in overloads_of_one if each.site.path == file.path and each.is_public]
        entries += [(each.name, each.site) for each in here[-1:]]
    return line_for(draft.function.name, entries, file.path)


def _in_header(draft: Draft, builtin: str, calls: list[Call]) -> Edit:
    function, (folder, _, homes) = draft.function, layout().headers
    file = next(filter(None, (draft.source.file(f"{folder}/{home}") for home in homes)), None)
    if file is None:
        raise CannotWriteError(f"There is no `{homes[0]}` to declare them in.")
    blocks = [f"{_RULE}\n// {function.name} builtins\n{_RULE}"]
    for _, group in groupby(calls, key=_rank):
        blocks += guarded(_declaration(function, builtin, call) for call in group)
    # Before the next section or the end of the namespace, and so outside the neighbour's `#ifdef`.
    for line in range(_line_for(draft, file), len(file.lines) + 1):
        if file.lines[line - 1].startswith(("//===", "} // namespace")):
            return file.edit_lines(line, 0, "\n\n".join(blocks) + "\n")
    raise CannotWriteError(f"We cannot find where the sections of `{file.path}` end.")


def _declaration(function: Function, builtin: str, call: Call) -> str:
    elements = {each.element for each in (call.result, *call.arguments)}
    signature = f"{call_text(function.name, call.arguments)};"
    declaration = alias(builtin, str(call.result), signature, _is_convergent(function))
    return "\n".join([*availability(elements, [owed_availability(function)]), declaration])


def _in_table(draft: Draft, builtin: str, calls: list[Call]) -> Edit | None:
    """None if there is no table, or it has no words for these types."""
    place, function = draft.source.place("header-table"), draft.function
    namespace, name = place.tablegen.namespace, f"hlsl_{snake_case(function.name)}"
    types = {each for call in calls for each in (call.result, *call.arguments)}
    if not place.files or name in namespace.records:
        return None
    if any(
        len(t.sizes) > 1 or f"def {_RECORDS[t.element]} " not in place.files[0].code for t in types
    ):
        return None
    parent, fields = _parent_and_fields(columns(calls))
    if parent not in namespace.classes:
        return None
    if _is_convergent(function):
        fields["IsConvergent"] = "1"
    if version := owed_availability(function):
        if not namespace.records.get(model := f"SM{version[0]}_{version[1]}"):
            return None
        fields["Availability"] = model
    head = f'def {name} : {parent}<"{function.name}", "{builtin}"> {{'
    if len(head) > 80:
        indent = " " * len(f"    {parent}<")
        head = f'def {name} :\n    {parent}<"{function.name}",\n{indent}"{builtin}"> {{'
    body = "".join(f"  {field_text(field, value)}\n" for field, value in fields.items())
    file = place.files[0]
    return file.edit_lines(_line_for(draft, file), 0, f"\n{head}\n{body}}}")


def _parent_and_fields(all_columns: list[Column]) -> tuple[str, dict[str, str]]:
    result, *arguments = map(_table_type, all_columns)
    fields = {"Args": list_text(arguments), "ReturnType": result}
    varying = next((each.types for each in all_columns if each.varies is Varies.ALIKE), ())
    if not varying:
        return "HLSLBuiltin", {key: value for key, value in fields.items() if value != "[]"}
    fields["VaryingTypes"] = list_text(dict.fromkeys(_RECORDS[each.element] for each in varying))
    fields["VaryingScalar"] = str(int(any(not each.sizes for each in varying)))
    fields["VaryingVecSizes"] = str(sorted({size for each in varying for size in each.sizes}))
    if set(arguments) != {"Varying"} or len(arguments) not in _CLASSES:
        return "HLSLBuiltin", fields
    given = (fields["Args"], "Varying", "1", "[2, 3, 4]")
    own = {key: value for key, value in fields.items() if value not in given}
    return _CLASSES[len(arguments)], {**own, "VaryingMatDims": "[]"}


def _table_type(column: Column) -> str:
    element, sizes = _RECORDS[column.types[0].element], column.types[0].sizes
    if column.varies is Varies.NOT:
        return f"VectorType<{element}, {sizes[0]}>" if sizes else element
    return "Varying" if column.varies is Varies.ALIKE else f"VaryingShape<{element}>"
