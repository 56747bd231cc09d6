"""Tells the faults that a change brings from those that it inherits from its base.

A change that renames a variable touches the line of an old fault, and is not to blame for it. So
the search that found a fault is run on the base too. The step stays wrong, as `LinksContext` has
no base.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence

from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.lit import is_test_path
from hlsl_check.trace.subject import Subject

_LINK_NAME = re.compile(r"\b((?:int_)?(?:dx|spv)|__builtin)_\w++")
_METHOD = re.compile(r"`[A-Z]\w*+::[\w\[\]]++`")


def new_faults[T](
    context: Context,
    faults: Iterable[T],
    subjects: Sequence[Subject],
    find_at_base: Callable[[Context], Iterable[T]],
    identity: Callable[[T], Hashable],
) -> list[T]:
    """`find_at_base` gets an audit of those functions. It runs only if there is a fault."""
    faults = list(faults)
    if not faults or context.sides is None:
        return faults
    try:
        old = set(map(identity, find_at_base(Context(context.sides.base, subjects))))
    except UnreadableError:
        return faults
    return [fault for fault in faults if identity(fault) not in old]


def gist(message: str) -> str:
    """What is left of a message when a change renames the builtin or the intrinsics.

    Of the methods that share a link, the base may name another.
    """
    return _METHOD.sub("", _LINK_NAME.sub(r"\1", message))


def by_message(problem: Problem) -> Hashable:
    return gist(problem.message)


def by_topic(problem: Problem) -> Hashable:
    """For a message that has a line number, a count or advice, which may differ at the base."""
    return problem.topic


def not_inherited(
    context: Context,
    find: Callable[[Context], Iterable[Problem]],
    identity: Callable[[Problem], Hashable] = by_message,
) -> list[Problem]:
    """The problems that `find` gives for the head, and not for the base."""
    problems = list(find(context))
    if context.sides is None:
        return problems
    touched = [p for p in problems if any(map(context.is_changed, (p.site, *p.causes)))]
    subjects = [chain.subject for chain in context.all_reached_chains] if touched else []

    def full_identity(problem: Problem) -> Hashable:
        return identity(problem), problem.severity, path_if_test(context, problem)

    return new_faults(context, touched, subjects, find, full_identity)


def path_if_test(context: Context, problem: Problem) -> str | None:
    """Its test, under the path at the head. Other code may move between files with its fault."""
    path = problem.site.path
    if not is_test_path(path):
        return None
    file = context.sides.file_from(path) if context.sides else None
    return file.path if file else path
