"""Tells a case that does its step's work from a stub, and from one that we cannot follow."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from hlsl_check.source.cpp import Case, Fragment
from hlsl_check.source.execution import Call, calls_in, reachable_code
from hlsl_check.source.layout import layout

_CONSTRUCTS_A_VARIABLE = re.compile(
    r"""
    (?! return\b ) (?:const\s+)?
    [\w:]++ (?: \s*+ <[^();]*> \s*+ | \s++ )    # the type
    (?P<name>\w++) \s*+ \(
    """,
    re.VERBOSE,
)
_ASSIGNS = re.compile(r"[\w.]++\s*+\|?=\s*+(?!nullptr\b|false\b|=)")
_RETURNS_A_NAME = re.compile(r"return[\s{]++(?:\w++\s*+::\s*+)++\w++\s*+[;,}]")


def working_cases(cases: Sequence[Case]) -> list[Case]:
    """Leaves out the cases that only list a value, and those that give it the default's fate.

    Raises UnreadableError if none is left, but one that cannot be read may be.
    """
    readable = [case for case in cases if not case.why_unreadable]
    return list(filter(_has_own_code, readable)) or list(filter(_has_own_code, cases))


def active_calls(code: Iterable[Fragment]) -> list[Call]:
    """The calls that may do something, unlike `getType()` or `llvm_unreachable()`."""
    return [call for fragment in code for call in _active_calls_in(fragment.code)]


def unfollowed_calls(code: Iterable[Fragment]) -> list[Call]:
    """The active calls of functions whose bodies we have not read."""
    return [
        call
        for fragment in code
        for call in active_calls([fragment])
        if call.is_member or not fragment.file.defines(call.name)
    ]


def makes_call(code: Iterable[Fragment], names: re.Pattern[str]) -> bool:
    return any(names.match(call.name) for call in active_calls(code))


def checks_anything(case: Case) -> bool:
    """Whether a case of Sema leads out of its file, as every check and diagnostic does."""
    for fragment in reachable_code(case):
        # Looking at members first spares the search for every function of the file.
        if any(call.is_member for call in active_calls([fragment])):
            return True
        if unfollowed_calls([fragment]):
            return True
    return False


def cannot_follow(calls: Sequence[Call]) -> str:
    return f"We cannot follow its call of `{calls[0].name}`."


def hand_over_doubt(code: Sequence[Fragment]) -> str | None:
    """For a case that does no work itself: whether it picks a value for other code to work with."""
    statements = [fragment.code for fragment in code]
    breaks = any(each.startswith("break") for each in statements)
    if any(_RETURNS_A_NAME.match(each) or (breaks and _ASSIGNS.match(each)) for each in statements):
        return "Its case only picks a value, and we cannot follow what is done with that."
    return None


@lru_cache(maxsize=4096)
def _active_calls_in(statement: str) -> tuple[Call, ...]:
    variable = _CONSTRUCTS_A_VARIABLE.match(statement)
    calls = calls_in(statement)
    if variable and calls and calls[0].name == variable["name"]:
        calls = calls[1:]
    return tuple(call for call in calls if not _is_idle(call.name))


def _has_own_code(case: Case) -> bool:
    return case.returned_bool is None and not case.is_with_default


@lru_cache(maxsize=4096)
def _is_idle(name: str) -> bool:
    return bool(_idle_names().fullmatch(name))


@cache
def _idle_names() -> re.Pattern[str]:
    return re.compile("|".join(layout().idle_calls))
