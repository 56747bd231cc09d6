"""The op records that a change adds or edits, each with the op that it is judged as."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context, shared
from hlsl_check.rules.dxil._in_sight import is_cut_off, ops_in_sight
from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.op_table import OpEntry, OpTable
from hlsl_check.trace.ops import opcode_of


class ChangedOp(NamedTuple):
    op: OpRecord
    # None if the record is new, and in an audit.
    before: OpRecord | None
    # Several if we can only tell that its number is wrong.
    candidates: tuple[DxilOp, ...]
    # An older or better named record of the same op.
    original: OpRecord | None

    @property
    def topic(self) -> str:
        """Stays the same when a suggestion renames or renumbers the record."""
        is_evident = len(self.candidates) == 1 and self.original is None
        return f"opcode {self.candidates[0].opcode}" if is_evident else self.op.name

    def is_new(self, field: str) -> bool:
        """Whether the change gives the field its value. Moving or rewrapping it does not."""
        return self.before is None or getattr(self.before, field) != getattr(self.op, field)

    def shows(self, field: str) -> bool:
        """Whether we know the value of a field of the record's body."""
        return self.op.has_signature and (field in self.op.record.fields or not is_cut_off(self.op))


@shared
def changed_ops(context: Context) -> list[ChangedOp]:
    return list(_find(context))


def judged_ops(context: Context) -> Iterator[tuple[ChangedOp, DxilOp]]:
    """Leaves out the records of which `dxil-op-opcode` says all that can be said."""
    for changed in changed_ops(context):
        if len(changed.candidates) == 1 and changed.original is None:
            yield changed, changed.candidates[0]


def with_new(context: Context, field: str) -> Iterator[tuple[ChangedOp, DxilOp]]:
    """Those in whose body the change sets or drops the field."""
    for changed, facts in judged_ops(context):
        if changed.shows(field) and changed.is_new(field):
            yield changed, facts


@shared
def visible_ops(context: Context) -> OpTable:
    return ops_in_sight(context.source)


def _find(context: Context) -> Iterator[ChangedOp]:
    place = context.source.place("dxil-ops")
    if not place.files or not context.is_edited(place.home):
        return
    table = visible_ops(context)
    touched = {entry for entry in table.entries if context.is_changed(entry.site)}
    untouched = {entry.name: entry for entry in table.entries if entry not in touched}
    base = _table_before(context, touched)
    old = {entry.name: entry for entry in base.entries} if base else untouched
    names = {entry.name for entry in table.entries}
    renamed = {entry.opcode: entry for entry in old.values() if entry.name not in names}
    changes_a_defvar = _changes_a_defvar(context, place.home)
    for entry in table.entries:
        is_untouched = untouched.get(entry.name) == entry
        if is_untouched and entry.name in old and not changes_a_defvar:
            continue
        # A second record of a name is new, whatever the first one was.
        is_second = entry.name in untouched and not is_untouched
        old_entry = None if is_second else old.get(entry.name) or renamed.get(entry.opcode)
        before = next(iter(base.read([old_entry])), None) if base and old_entry else None
        for op in table.read([entry]):
            if not (is_untouched and before and mappings(before) == mappings(op)):
                candidates = context.analysis.op_identifier.candidates(op)
                yield ChangedOp(
                    op, before, tuple(candidates), _original(context, op, candidates, old)
                )


def _table_before(context: Context, touched: Collection[OpEntry]) -> OpTable | None:
    """None in an audit, and if the change only adds whole records."""
    if context.sides is None:
        return None
    file = context.sides.change.files[context.source.place("dxil-ops").home]
    if not file.removed_lines and all(entry.site.line in file.added_lines for entry in touched):
        return None
    return ops_in_sight(context.sides.base.source)


def _changes_a_defvar(context: Context, path: str) -> bool:
    return context.change is not None and "defvar" in context.change.files[path].removed_text


def mappings(op: OpRecord) -> list[tuple[str, object]]:
    """Its selectors without their places. A `defvar` changes them from outside the record."""
    return [(each.intrinsic, each.arguments) for each in op.selectors]


class _Claim(NamedTuple):
    """How well a record can claim to be the one for its op. An earlier field outweighs a later."""

    has_the_right_opcode: bool
    was_there_before: bool
    is_untouched: bool
    has_dxcs_name: bool


def _original(
    context: Context, op: OpRecord, candidates: list[DxilOp], old_names: Collection[str]
) -> OpRecord | None:
    if len(candidates) != 1:
        return None
    facts, identifier = candidates[0], context.analysis.op_identifier

    def claim(record: OpRecord) -> _Claim:
        is_untouched = context.change is not None and not context.is_changed(record.site)
        return _Claim(
            has_the_right_opcode=opcode_of(record) == facts.opcode,
            was_there_before=context.change is not None and record.name in old_names,
            is_untouched=is_untouched,
            has_dxcs_name=record.name == facts.name,
        )

    for twin in identifier.others(op, facts.opcode):
        wins_a_tie = claim(twin) == claim(op) and twin.site.line < op.site.line
        if (claim(twin) > claim(op) or wins_a_tie) and identifier.op_of(twin) is facts:
            return twin
    return None
