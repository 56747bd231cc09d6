"""The programs that a RUN line starts, and what lit leaves of it in a build without a feature."""

import re
from functools import lru_cache
from typing import NamedTuple

from hlsl_check.source.conditions import Truth, decide
from hlsl_check.source.limits import UnreadableError

_TOKEN = re.compile(r"""\|\|?|&&|;|(?:[^\s|;'"]++|'[^']*+'|"[^"]*+")++""")
_SEPARATORS = ("|", "||", "&&", ";")
# A branch may hold a substitution such as `%{name}`, but no further `%if`.
_BRANCH = r"(?:[^%]++|%(?!if\b|\}))*+"
_CONDITIONAL = re.compile(
    rf"""
    %if \s (?P<condition> [^%]*+ ) %\{{ (?P<then> {_BRANCH} ) %\}}
    (?: \s*+ %else \s*+ %\{{ (?P<otherwise> {_BRANCH} ) %\}} )?
    """,
    re.VERBOSE,
)
_CONDITIONAL_SYNTAX = re.compile(r"%if\s[^%]*+%\{|%else\s*+%\{|%\}")


class Call(NamedTuple):
    """One program of a pipeline."""

    # As the test spells it: `opt`, `%clang_cc1`. Empty if the command lacks it.
    tool: str
    arguments: tuple[str, ...]
    # Whether it runs under `not`.
    must_fail: bool
    # Whether the next call reads its output.
    is_piped: bool

    def has_option(self, pattern: str) -> bool:
        """`pattern` is a regular expression for all that follows the one or two dashes."""
        return any(re.fullmatch(f"--?(?:{pattern})", each) for each in self.arguments)


@lru_cache(maxsize=4096)
def calls_in(command: str) -> tuple[Call, ...]:
    """In order, with those of every branch of an `%if`."""
    calls = []
    words: list[str] = []
    for token in _TOKEN.findall(_CONDITIONAL_SYNTAX.sub(" ", command)):
        if token in _SEPARATORS:
            calls.append(_call(words, is_piped=token == "|"))
            words = []
        else:
            words.append(token.strip("'\""))
    return (*calls, _call(words, is_piped=False)) if words or calls else ()


def without_feature(command: str, feature: str) -> str | None:
    """The command where the feature is absent. None if that depends on other features."""

    def has(name: str) -> Truth:
        return Truth.NO if name == feature else Truth.EITHER

    def taken(conditional: re.Match[str]) -> str:
        try:
            truth = decide(conditional["condition"], has)
        except UnreadableError:
            truth = Truth.EITHER
        match truth:
            case Truth.YES:
                return conditional["then"]
            case Truth.NO:
                return conditional["otherwise"] or ""
            case Truth.EITHER:
                return conditional[0]

    left = _CONDITIONAL.sub(taken, command)
    return None if "%if" in left else left


def _call(words: list[str], *, is_piped: bool) -> Call:
    must_fail = words[:1] == ["not"]
    if must_fail:
        words = words[2:] if words[1:2] == ["--crash"] else words[1:]
    # A redirection is no program.
    tool = words[0] if words and ">" not in words[0] else ""
    return Call(tool, tuple(words[1:]), must_fail, is_piped)
