"""Finds a new case of Sema that a change puts in the middle of a run of labels."""

from itertools import pairwise
from typing import NamedTuple

from hlsl_check.rules.context import Context, shared
from hlsl_check.source.cpp import Case, CppFile
from hlsl_check.source.layout import layout


class Split(NamedTuple):
    new: Case
    # The older labels above it, which now lead to its body.
    moved: list[Case]


@shared
def split_labels(context: Context) -> list[Split]:
    if context.sides is None:
        return []
    places = {name for family in layout().builtin_families for name in family.sema}
    paths = {path for name in places for path in layout().places[name].paths}
    splits = []
    for path in sorted(filter(context.is_edited, paths)):
        file, old = context.source.file(path), context.sides.base.source.file(path)
        if isinstance(file, CppFile) and isinstance(old, CppFile):
            splits += _splits(file, old)
    return splits


def _splits(file: CppFile, old: CppFile) -> list[Split]:
    splits = []
    for group, following in pairwise(file.label_groups):
        if len(group.cases) < 2 or old.cases(group.cases[-1].value):
            continue
        below = {case.value for case in following.cases}
        moved = [
            case
            for case in group.cases
            if any(below.intersection(before.siblings) for before in old.cases(case.value))
        ]
        if moved:
            splits.append(Split(group.cases[-1], moved))
    return splits
