"""The names that a record's text takes from elsewhere."""

from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.source.tablegen.expressions import Expression
from hlsl_check.source.tablegen.records import Namespace, Record

# Their operands bring in variables of their own.
_BINDING_OPERATORS = ("foreach", "filter", "foldl")


class Mention(NamedTuple):
    name: str
    offset: int
    # Whether it is the field that a `let` sets.
    is_field: bool = False


def mentions_in(record: Record) -> Iterator[Mention]:
    """Raises UnreadableError if it is half written."""
    assert record.template
    code, definition = record.template.file.code, record.template.definition
    assignments = (*definition.fields, *definition.variables)
    own = {each.name for each in assignments}.union(record.variables_around)
    for field in definition.fields:
        if code.startswith("let", field.start):
            yield Mention(field.name, code.index(field.name, field.start + 3), is_field=True)
    pending = [*definition.parents, *(each.expression for each in assignments if each.expression)]
    for expression in pending:
        if expression.kind in ("name", "instance") and expression.value not in own:
            yield Mention(str(expression.value), expression.start)
        pending += _parts(expression)


def _parts(expression: Expression) -> tuple[Expression, ...]:
    if expression.kind == "paste":
        # After `#`, a name that is not defined is a string.
        return expression.children[:1]
    is_binding = expression.kind == "operator" and expression.value in _BINDING_OPERATORS
    return () if is_binding else expression.children


def defined_names(namespace: Namespace) -> set[str]:
    records = (name for name, record in namespace.records.items() if record.template)
    return {*records, *namespace.classes, *namespace.variables}


def field_names(namespace: Namespace) -> set[str]:
    """Of all classes. Raises UnreadableError if one is half written."""
    return {field.name for each in namespace.classes.values() for field in each.definition.fields}
