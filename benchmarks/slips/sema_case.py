"""Edits one function's case in Sema, though its label may be one of many."""

from typing import NamedTuple

from benchmarks.slips.function import body_of, readable
from benchmarks.slips.model import applied
from benchmarks.slips.region import Region
from hlsl_check.model import Edit
from hlsl_check.source.cpp import Case
from hlsl_check.trace.chain import BuiltinLinks


class OwnCase(NamedTuple):
    """A function's case. If its label only joins others, a slip goes into a copy of the body."""

    builtin: BuiltinLinks
    case: Case

    @property
    def body(self):
        return body_of(self.case)

    @property
    def label(self):
        return Region(self.case.file, self.case.offset, self.case.offset).lines

    @property
    def is_last_label(self):
        return self.case.offset == self.case.group.last_label_offset

    def changed(self, *edits):
        if self.is_last_label:
            return list(edits)
        body, label = self.body, self.label
        text = applied({body.path: body.file.text}, edits)[body.path]
        copy = text[body.start : len(text) - len(body.file.text) + body.end]
        gap = " " if copy.startswith("{") else "\n    "
        new_case = body.insert(body.lines.end, f"{label.text.rstrip()}{gap}{copy}\n")
        return [*self.removed(), new_case]

    def removed(self):
        label, group = self.label, self.case.group
        if len(group.cases) == 1:
            return [Edit(label.path, label.start, self.body.lines.end, "")]
        if self.is_last_label:
            previous = label.file.code.rindex(":", 0, label.start) + 1
            return [Edit(label.path, previous, group.end, "")]
        return [Edit(label.path, label.start, label.end, "")]


def own_cases(function, builtins):
    """Those in `SemaChecking.cpp` serve C and C++ too, unless the builtin is HLSL's."""
    return [
        OwnCase(builtin, case)
        for builtin in builtins
        for case in readable(builtin.sema)
        if builtin in function.new_builtins or case.file.path.endswith("SemaHLSL.cpp")
    ]
