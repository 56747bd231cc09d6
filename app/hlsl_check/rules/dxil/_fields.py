"""Problems with one part of an op record, and the edits that mend it."""

import re

from hlsl_check.model import Edit, Severity
from hlsl_check.rules.context import Problem
from hlsl_check.rules.dxil._changed import ChangedOp
from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.dxil_text import field_text
from hlsl_check.source.file import Site
from hlsl_check.source.tablegen.expressions import Expression
from hlsl_check.source.tablegen.records import Template

_BODY_ORDER = ("intrinsics", "arguments", "result", "overloads", "stages", "attributes")
# The fields that the record's class takes as arguments, in their order.
_HEAD_ORDER = ("OpCode", "OpClass")
_LINE_END = re.compile(r"[ \t]*\n")


def template_of(op: OpRecord) -> Template:
    assert op.record.template
    return op.record.template


def is_spelt_out(op: OpRecord) -> bool:
    """False for a record that a loop or a multiclass makes: its text serves others too."""
    template = template_of(op)
    return template.file.code[template.start : template.name_end].split() == ["def", op.name]


def expression_of(op: OpRecord, field: str) -> Expression | None:
    """The text in the record that gives the field its value."""
    if assignment := op.record.assignment(field):
        return assignment.expression
    for parent in template_of(op).definition.parents:
        if field in _HEAD_ORDER and parent.value in ("DXILOp", "DXILOpMapping"):
            return parent.children[_HEAD_ORDER.index(field)]
    return None


def site_of(op: OpRecord, field: str) -> Site:
    """The line that sets the field, or before which it would be set."""
    assignment, expression = op.record.assignment(field), expression_of(op, field)
    written = assignment or expression
    return op.record.site(offset=written.start if written else _place_for(op, field))


def field_problem(
    changed: ChangedOp,
    field: str,
    message: str,
    edits: tuple[Edit, ...] = (),
    severity: Severity | None = None,
) -> Problem:
    return Problem(site_of(changed.op, field), message, changed.topic, edits, severity)


def setting(op: OpRecord, field: str, value: str) -> tuple[Edit, ...]:
    """Gives the field this value."""
    if not is_spelt_out(op):
        return ()
    file = template_of(op).file
    if assignment := op.record.assignment(field):
        return (file.edit(assignment.start, assignment.end, field_text(field, value)),)
    if expression := expression_of(op, field):
        return (file.edit(expression.start, expression.end, value),)
    offset = _place_for(op, field)
    if offset is None:
        return ()
    is_last = offset == template_of(op).end - 1
    text = field_text(field, value)
    return (file.edit(offset, offset, f"  {text}\n" if is_last else f"{text}\n  "),)


def dropping(op: OpRecord, field: str) -> tuple[Edit, ...]:
    assignment, file = op.record.assignment(field), template_of(op).file
    text = file.text
    if not (assignment and is_spelt_out(op)):
        return setting(op, field, "[]")
    line_start = text.rfind("\n", 0, assignment.start) + 1
    rest = _LINE_END.match(text, assignment.end)
    if rest and not text[line_start : assignment.start].strip():
        return (file.edit(line_start, rest.end(), ""),)
    return (file.edit(assignment.start, assignment.end, ""),)


def _place_for(op: OpRecord, field: str) -> int | None:
    template = template_of(op)
    if field not in _BODY_ORDER or template.file.text[template.end - 1] != "}":
        return None
    later = map(op.record.assignment, _BODY_ORDER[_BODY_ORDER.index(field) + 1 :])
    return next((each.start for each in later if each), template.end - 1)
