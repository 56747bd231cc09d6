"""The fields that give more overloads to a record of `HLSLIntrinsics.td`."""

from collections.abc import Iterator, Sequence

from hlsl_check.coverage.measure import Coverage
from hlsl_check.expected.differences import owed_calls
from hlsl_check.expected.overloads import Cell
from hlsl_check.guide.gaps import Gap
from hlsl_check.guide.model import Addition
from hlsl_check.model import Shape
from hlsl_check.source.overloads.model import OverloadSet
from hlsl_check.source.overloads.table import TYPE_RECORDS, TableEntry, resolve
from hlsl_check.source.overloads.types import Type
from hlsl_check.source.tablegen.records import Record

SHAPE_FIELDS = {
    Shape.SCALAR: ("VaryingScalar", "1"),
    Shape.VECTOR: ("VaryingVecSizes", "[2, 3, 4]"),
    Shape.MATRIX: ("VaryingMatDims", "AllMatDims"),
    Shape.LONG_VECTOR: ("VaryingLongVector", "1"),
}


def changed_fields(
    coverage: Coverage, record: Record, gaps: Sequence[Gap]
) -> Iterator[Addition | None]:
    """None for what no field gives. A record makes each of its types in each of its shapes."""
    declared, entry = gaps[0].model.resolved.declared, TableEntry(record)
    if not all(_would_make(entry, gap) for gap in gaps):
        yield None
        return
    cells = [gap.cell for gap in gaps]
    own = [*dict.fromkeys(each.element for each in entry.variants if each)]
    elsewhere = {
        cell
        for cell, each in coverage.declared.items()
        if any(found.resolved.declared is not declared for found in each.found)
    }
    new = [*dict.fromkeys(cell.element for cell in cells if cell.element not in own)]
    # No overload may be made twice.
    if new and cells[0].shape in (Shape.SCALAR, Shape.VECTOR):
        names = {element: name for name, element in TYPE_RECORDS.items()}
        value = f"[{', '.join(names[each] for each in own + new)}]"
        is_free = not any(cell.element in new for cell in elsewhere)
        yield _with_field(declared, record, "VaryingTypes", value) if is_free else None
    for shape in dict.fromkeys(cell.shape for cell in cells if cell.element in own):
        field, value = SHAPE_FIELDS[shape]
        if shape is Shape.VECTOR:
            calls = owed_calls(coverage.chain.name, Cell(own[0], shape))
            value = f"[{', '.join(dict.fromkeys(call.size for call in calls))}]" if calls else value
        is_free = not any(Cell(element, shape) in elsewhere for element in own)
        yield _with_field(declared, record, field, value) if is_free else None


def _would_make(entry: TableEntry, gap: Gap) -> bool:
    variant = Type(gap.cell.element, gap.call.sizes)
    made = [resolve(each, variant) for each in (entry.result, *entry.arguments)]
    return made == [gap.call.result, *gap.call.arguments]


def _with_field(declared: OverloadSet, record: Record, field: str, value: str) -> Addition | None:
    """None if the record is not written with one field to a line."""
    file, line = declared.file, f"  let {field} = {value};"
    if not (assignment := record.assignment(field)):
        closing = declared.declaration.site.last_line
        if file.lines[closing - 1].strip() != "}":
            return None
        return Addition(f"A new field of `{record.name}`.", file.edit_lines(closing, 0, line))
    first, last = file.line_at(assignment.start), file.line_at(assignment.end)
    edit = file.edit_lines(first, last - first + 1, line)
    if file.code[edit.start : assignment.start].split() not in ([], ["let"]):
        return None
    if file.code[assignment.end : edit.end].strip() not in ("", ";"):
        return None
    if _inherited(record, field) == value:
        caption = f"Without its own `{field}`, `{record.name}` has the `{value}` of its class."
        return Addition(caption, edit._replace(text=""))
    return Addition(f"The `{field}` of `{record.name}`.", edit)


def _inherited(record: Record, field: str) -> str | None:
    """As the nearest class writes it."""
    if record.template is None or record.template.lets:
        return None
    for template in filter(None, map(record.template.namespace.classes.get, record.bases)):
        for each in template.definition.fields:
            if each.name == field and each.expression:
                return template.file.code[each.expression.start : each.expression.end]
    return None
