"""Reads C++ backwards: from a place in a file to the cases that lead to it."""

from bisect import bisect
from collections.abc import Iterable

from hlsl_check.source.cpp import Case, CppFile, LabelGroup


def cases_leading_to(file: CppFile, offsets: Iterable[int]) -> list[Case]:
    """The cases for builtins, intrinsics and opcodes that hold these places, or call what does.

    It may name a case too many, as it decides no condition.
    """
    groups = [group for group in file.label_groups if any(map(_is_link, group.cases))]
    cases: dict[Case, None] = {}
    helpers: set[str] = set()
    pending = list(offsets)
    for offset in pending:
        if around := _cases_around(file, groups, offset):
            cases.update(dict.fromkeys(around))
        elif (helper := file.definition_above(offset)) and helper.name not in helpers:
            helpers.add(helper.name)
            pending += (each for each in file.mentions(helper.name) if _is_in_a_body(file, each))
    return list(cases)


def is_in_label(file: CppFile, offset: int) -> bool:
    index = bisect(file.label_groups, offset, key=lambda group: group.start)
    return index > 0 and offset < file.label_groups[index - 1].end


def _cases_around(file: CppFile, groups: list[LabelGroup], offset: int) -> list[Case]:
    count_above = bisect(groups, offset, key=lambda group: group.start)
    if count_above and offset < groups[count_above - 1].end:
        labels_above = [case for case in groups[count_above - 1].cases if case.offset <= offset]
        return labels_above[-1:]
    cases: list[Case] = []
    for index in reversed(range(count_above)):
        group = groups[index]
        if group.why_unreadable or offset < group.statements[-1].end:
            cases += group.cases
        elif cases or not _is_in_same_function(file, group.start, offset):
            # Only the case right above can fall through, and only one of this function can nest.
            break
    return cases


def _is_in_a_body(file: CppFile, offset: int) -> bool:
    """False for a method's declaration in its class."""
    function = file.definition_above(offset)
    if function is None or offset < function.body_start:
        return False
    return offset < file.end_of(function)


def _is_in_same_function(file: CppFile, start: int, offset: int) -> bool:
    function = file.definition_above(offset)
    return function is None or function.start < start


def _is_link(case: Case) -> bool:
    return case.enum in ("Intrinsic", "TargetOpcode") or case.value.startswith("BI__")
