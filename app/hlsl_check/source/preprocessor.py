"""The `#if` lines of C++, HLSL and TableGen, and the code that they never let through."""

import re
from functools import cache
from typing import NamedTuple

from hlsl_check.source.conditions import CONSTANTS, Truth, decide
from hlsl_check.source.limits import MAX_NESTING, UnreadableError

DIRECTIVE = re.compile(
    r"""
    \#[ \t]*+ (?P<word>\w*)
    (?P<rest> (?: [^\n\\]++ | \\(?s:.) )*+ )  # to the end of the line, and on past a backslash
    """,
    re.VERBOSE,
)

_CONDITIONAL = re.compile(r"#[ \t]*+if")
_DEFINITION = re.compile(r"(?:#[ \t]*+define[ \t]++|-D\s*+)(\w+)")
_MACRO_TEST = re.compile(r"(?:defined\b\s*+\(?\s*+)?(?P<macro>[A-Za-z_]\w*+)\s*+\)?")
# The compiler and LLVM's build define these, so a file need not.
_BUILD_MACRO = re.compile(r"_|NDEBUG$|EXPENSIVE_CHECKS$|(?:LLVM|CLANG|HAVE)_")


class Stretch(NamedTuple):
    """The code between two directives."""

    start: int
    end: int
    # All must hold for it to be compiled: `defined(__HLSL_ENABLE_16_BIT)`.
    conditions: tuple[str, ...]


def has_conditions(text: str) -> bool:
    return bool(_CONDITIONAL.search(text))


def stretches(code: str) -> list[Stretch]:
    found = []
    # For each open `#if`: what its earlier branches tested, negated, then what this one tests.
    open_ifs: list[list[str]] = []
    conditions: tuple[str, ...] = ()
    start = 0
    for directive in DIRECTIVE.finditer(code):
        found.append(Stretch(start, directive.start(), conditions))
        start = directive.end()
        word, test = directive["word"], directive["rest"].replace("\\\n", " ").strip()
        if word == "if":
            open_ifs.append([test])
        elif word == "ifdef":
            open_ifs.append([f"defined({test})"])
        elif word == "ifndef":
            open_ifs.append([f"!defined({test})"])
        elif word in ("else", "elif") and open_ifs:
            branches = open_ifs[-1]
            branches[-1] = f"!({branches[-1]})"
            branches.append(test or "1")
        elif word == "endif" and open_ifs:
            open_ifs.pop()
        conditions = tuple(condition for branches in open_ifs for condition in branches)
        if len(conditions) > MAX_NESTING:
            raise UnreadableError(f"more than {MAX_NESTING} conditions are open at once")
    return [*found, Stretch(start, len(code), conditions)]


def never_compiled(code: str, text: str) -> list[Stretch]:
    """Those under `#if 0`, or under a macro that nothing defines.

    `text` still has its comments, where a test's RUN lines define macros with `-D`.
    """

    @cache
    def defined_macros() -> set[str]:
        return set(_DEFINITION.findall(text))

    def decide_part(part: str) -> Truth:
        if part in CONSTANTS:
            return CONSTANTS[part]
        test = _MACRO_TEST.fullmatch(part)
        if test is None or _BUILD_MACRO.match(test["macro"]) or test["macro"] in defined_macros():
            return Truth.EITHER
        return Truth.NO

    @cache
    def is_false(condition: str) -> bool:
        return decide(condition, decide_part) is Truth.NO

    return [stretch for stretch in stretches(code) if any(map(is_false, stretch.conditions))]
