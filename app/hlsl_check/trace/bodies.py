"""Tells a body in a header that computes something from one that only holds its place."""

import re
from collections.abc import Container, Iterable

from hlsl_check.source.header import Declaration
from hlsl_check.source.target import Target

_TEMPLATE_ARGUMENTS = re.compile(r"(?<=\w)\s*<[\w\s:,]*+(?:<[\w\s:,]*+>[\w\s:,]*+)*+>")
_COMPUTES = re.compile(
    r"""
      [+*/%&|^~!?<>\[] | == | -\s*+(?![\d.])    # an operator, but not a constant's sign
    | [A-Za-z_)] \s*+ \. \s*+ [A-Za-z]          # a swizzle
    | \{ [^{};]*+ \}                            # a list of elements
    """,
    re.VERBOSE,
)
_ONLY_CONSTANTS = re.compile(r"\{[-\d\s.,fhu]*+\}")


def computes_something(
    overloads: Iterable[Declaration], target: Target, known: Container[str]
) -> bool:
    """Whether one of them has an operator, or calls a builtin or another of the `known` functions.

    An alias counts, and so does an overload for the other target alone: neither is a stub.
    """
    for overload in overloads:
        code = overload.code_for(target)
        if code is None:
            return True
        others = (name for name in overload.callees(target) if name != overload.name)
        if any(name.startswith("__builtin_") or name in known for name in others):
            return True
        statements = code.strip().removeprefix("{").removesuffix("}")
        if _COMPUTES.search(_ONLY_CONSTANTS.sub("", _TEMPLATE_ARGUMENTS.sub("", statements))):
            return True
    return False
