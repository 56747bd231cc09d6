"""The overloads that a function declares twice."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.expected.overloads import Call, Cell, cell_of
from hlsl_check.model import Edit
from hlsl_check.rules.context import Context
from hlsl_check.source.file import Site
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.overloads.index import Overloads
from hlsl_check.source.overloads.model import OverloadSet, Part
from hlsl_check.source.overloads.patterns import Pattern
from hlsl_check.source.overloads.types import call_text


class Repeat(NamedTuple):
    pattern: Pattern
    # A record that lists a size twice is here twice.
    sets: list[OverloadSet]

    @property
    def text(self) -> str:
        return call_text(self.sets[0].declaration.name, self.pattern.parameters)

    @property
    def cell(self) -> Cell | None:
        return cell_of(self.sets[0].declaration.name, self.pattern.parameters)

    def sites(self, context: Context) -> tuple[Site, ...]:
        """One for each declaration: a changed line, if it has one that bears on its types."""
        choices = [each.sites(Part.PARAMETERS) for each in self.sets]
        chosen = (next(filter(context.is_changed, each), each[0]) for each in choices)
        return tuple(dict.fromkeys(chosen))

    def rewritten_as(self, source: LlvmSource, call: Call) -> tuple[Edit, ...]:
        """The last of them, if it is an alias whose types are all that tells it from the others."""
        declared = self.sets[-1]
        declaration, sizes = declared.declaration, self.pattern.parameters[0]
        start, head = declaration.head_offset, declaration.head
        # A macro's expansion is no text of the file.
        is_written = head and declared.file is source.file(declaration.site.path)
        if not (declaration.builtin and is_written and sizes and sizes.sizes):
            return ()
        old = "x".join(map(str, sizes.sizes))
        uses = re.finditer(rf"\b(?:bool|u?int(?:\d\d_t)?|half|float|double)({old})\b", head)
        spans = [use.span(1) for use in uses]
        return tuple(declared.file.edit(start + a, start + b, call.size) for a, b in spans)


def repeats_in(overloads: Overloads) -> Iterator[Repeat]:
    """One for each declaration. A declaration may be followed by its definition."""
    by_types = defaultdict(list)
    for declared in overloads.sets:
        each = declared.declaration
        for pattern in declared.patterns:
            if not (pattern.names or None in pattern.parameters):
                kind = bool(each.builtin), bool(each.body), each.conditions, each.is_public
                by_types[pattern.parameters, kind].append((pattern, declared))
    repeats = {
        id(same[-1][1]): Repeat(same[0][0], [declared for _, declared in same])
        for same in reversed(by_types.values())
        if len(same) > 1
    }
    yield from reversed(repeats.values())
