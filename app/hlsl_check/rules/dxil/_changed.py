"""The op records that a change adds or edits, each with the op that it is judged as."""

from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context, shared
from hlsl_check.rules.dxil._sides import is_cut_off, records_before, records_in_hunks
from hlsl_check.source.dxil import OpRecord
from hlsl_check.trace.ops import OpIdentifier, opcode_of


class ChangedOp(NamedTuple):
    op: OpRecord
    # None if the record is new, and in an audit.
    before: OpRecord | None
    # Several if we can only tell that its number is wrong.
    candidates: tuple[DxilOp, ...]
    # An older or better named record of the same op.
    original: OpRecord | None

    @property
    def subject(self) -> str:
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


def visible_ops(context: Context) -> list[OpRecord]:
    """All records, in the order of the file."""
    place = context.source.place("dxil-ops")
    edit = context.change.files.get(place.home) if context.change else None
    if edit and place.files and not place.is_complete:
        return records_in_hunks(place.files[0], edit)
    return context.source.ops


def _find(context: Context) -> Iterator[ChangedOp]:
    place = context.source.place("dxil-ops")
    edit = context.change.files.get(place.home) if context.change else None
    if not place.files or (context.change and edit is None):
        return
    ops = visible_ops(context)
    old = records_before(place.files[0], edit, ops, place.is_complete) if edit else []
    names = {op.name for op in ops}
    kept = {op.name: op for op in old}
    renamed = {op.opcode: op for op in old if op.name not in names}
    identifier = OpIdentifier(context.tracer)
    untouched = {op.name: op for op in ops if not context.is_changed(op.site)}
    for op in ops:
        # A second record of a name is new, whatever the first one was.
        is_second = untouched.get(op.name, op) is not op
        before = None if is_second else kept.get(op.name) or renamed.get(op.opcode)
        if before is None or op.name not in untouched or mappings(before) != mappings(op):
            candidates = identifier.candidates(op)
            original = _original(context, op, candidates, identifier, kept)
            yield ChangedOp(op, before, tuple(candidates), original)


def mappings(op: OpRecord) -> list[tuple[str, object]]:
    """Its selectors without their places. A `defvar` changes them from outside the record."""
    return [(each.intrinsic, each.arguments) for each in op.selectors]


def _original(
    context: Context,
    op: OpRecord,
    candidates: list[DxilOp],
    identifier: OpIdentifier,
    old: dict[str, OpRecord],
) -> OpRecord | None:
    if len(candidates) != 1:
        return None
    facts = candidates[0]

    def claim(each: OpRecord) -> tuple[bool, bool, bool, bool, int]:
        is_right = opcode_of(each) == facts.opcode
        is_untouched = not context.is_changed(each.site)
        return is_right, each.name in old, is_untouched, each.name == facts.name, -each.site.line

    twins = identifier.others(op, facts.opcode)
    stronger = (each for each in twins if claim(each) > claim(op))
    return next((each for each in stronger if identifier.op_of(each) is facts), None)
