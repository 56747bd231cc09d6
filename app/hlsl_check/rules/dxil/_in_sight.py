"""The op records that we can see, which with a diff alone are those that its hunks start."""

import re

from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.file import SourceFile
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.op_table import OpTable
from hlsl_check.source.tablegen.reader import TableGen

_OPEN_BODY = re.compile(r"\{[^{}]*+\Z")


def ops_in_sight(source: LlvmSource) -> OpTable:
    """A record that a hunk cuts off is ended there, so that it takes no fields from the next."""
    place = source.place("dxil-ops")
    if not place.files or source.can_see(place.home):
        return source.ops
    file = place.files[0]
    code, pieces, kept_to = file.code, [], 0
    for lines in source.files.sight.shown_lines(file.path):
        start = file.offset_of(min(lines.start, len(file.lines)))
        end = file.offset_of(min(lines.stop, len(file.lines)))
        if body := _OPEN_BODY.search(code, start, end):
            cut = max(body.start(), code.rfind(";", body.start(), end)) + 1
            pieces += [code[kept_to:cut], "}".ljust(end - cut)]
            kept_to = end
    closed = SourceFile(file.path, file.text)
    closed.code = "".join(pieces) + code[kept_to:]
    return OpTable(TableGen([closed]))


def is_cut_off(op: OpRecord) -> bool:
    template = op.record.template
    assert template
    return not template.file.text.startswith(("}", ";"), template.end - 1)
