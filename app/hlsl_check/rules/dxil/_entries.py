"""Edits inside the versioned entries of a record, such as `Stages<DXIL1_0, [pixel]>`.

Each replaces the version or the list alone, so that the edits of two rules can be combined.
"""

from collections.abc import Mapping, Sequence

from hlsl_check.model import Edit
from hlsl_check.rules.dxil._fields import expression_of, is_spelt_out, template_of
from hlsl_check.source.dxil import OpRecord, Versioned
from hlsl_check.source.dxil_text import wrapped_list
from hlsl_check.source.tablegen.expressions import Expression


def relisting(
    op: OpRecord, field: str, lists: Mapping[Versioned, Sequence[str]]
) -> tuple[Edit, ...]:
    file = template_of(op).file
    return tuple(
        file.edit(
            names.start,
            names.end,
            wrapped_list(lists[entry], names.start - file.text.rfind("\n", 0, names.start) - 1),
        )
        for entry, _, names in _written_entries(op, field)
        if entry in lists
    )


def redating(op: OpRecord, field: str, entries: Sequence[Versioned], name: str) -> tuple[Edit, ...]:
    return tuple(
        template_of(op).file.edit(version.start, version.end, name)
        for entry, version, _ in _written_entries(op, field)
        if entry in entries
    )


def _written_entries(op: OpRecord, field: str) -> list[tuple[Versioned, Expression, Expression]]:
    """With the text of its version and of its list. None if the record computes its entries."""
    value = expression_of(op, field)
    if value is None or value.kind != "list" or not is_spelt_out(op):
        return []
    if any(each.value != field.capitalize() or len(each.children) != 2 for each in value.children):
        return []
    pairs = zip(getattr(op, field), value.children, strict=True)
    return [(entry, written.children[0], written.children[1]) for entry, written in pairs]
