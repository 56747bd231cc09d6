"""The FileCheck lines of a lit test, and the prefixes that its RUN lines turn on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.source.file import Site, SourceFile, Span
from hlsl_check.source.lit import LitTest

SUFFIXES = ("NEXT", "SAME", "DAG", "NOT", "LABEL", "EMPTY")

_DIRECTIVE = re.compile(
    r"""
    (?: // | ; ) [ \t]*+
    (?P<word> [A-Za-z][\w-]*+ ) (?:\{LITERAL\})? :
    (?P<pattern> .* )
    """,
    re.VERBOSE,
)
SUFFIX = re.compile(rf"-(?:{'|'.join(SUFFIXES)}|COUNT-\d++)$")
_PREFIX_OPTION = re.compile(r"-check-prefix(?:es)?[= ]\s*+[\"']?([\w,-]++)")
# Lit's own directives, remarks, and checks that were turned off by renaming them.
_NO_CHECK = re.compile(
    r"(?<!T)RUN|REQUIRES|UNSUPPORTED|XFAIL|DEFINE|^COM$|NOTE|TODO|FIXME|XXX|DISABLE|SKIP|^X-?CHECK"
)
LOOKS_LIKE_OUTPUT = re.compile(r"\[\[|\{\{|[%@][\w.]|^\s*+(?:Op[A-Z]|(?:ret|call|define) )")


class CheckLine(NamedTuple):
    prefix: str
    pattern: str
    is_in_use: bool
    # `NEXT`, `NOT` and the like, if it has one.
    suffix: str
    test: LitTest
    span: Span

    @property
    def site(self) -> Site:
        return self.test.site(self.prefix, self.span[0])

    @property
    def word(self) -> str:
        return f"{self.prefix}-{self.suffix}" if self.suffix else self.prefix

    @property
    def pattern_start(self) -> int:
        return self.span[1] - len(self.pattern)


def check_lines(test: LitTest) -> list[CheckLine]:
    """Those with a prefix in use, and those that are evidently meant as checks."""
    return test.read_with(_all_check_lines)


def _all_check_lines(test: SourceFile) -> list[CheckLine]:
    assert isinstance(test, LitTest)
    return list(_read_check_lines(test))


def _read_check_lines(test: LitTest) -> Iterator[CheckLine]:
    in_use = prefixes_in_use(test)
    for directive in _DIRECTIVE.finditer(test.text):
        word, pattern = directive["word"], directive["pattern"]
        prefix = word if word in in_use else SUFFIX.sub("", word)
        if prefix in in_use or _is_meant_as_check(word, pattern):
            suffix = word.removeprefix(prefix).removeprefix("-")
            yield CheckLine(prefix, pattern, prefix in in_use, suffix, test, directive.span())


def checks_output(test: LitTest) -> bool:
    """Whether a RUN line calls FileCheck, and a line with its prefix expects something."""
    checking = [run for run in test.run_lines if "FileCheck" in run.command]
    if all("||" in run.command.rpartition("FileCheck")[2] for run in checking):
        return False
    # A label only says where the other lines apply.
    lines = (line for line in _read_check_lines(test) if line.is_in_use)
    return any(line.pattern.strip() and line.suffix not in ("NOT", "LABEL") for line in lines)


def _is_meant_as_check(word: str, pattern: str) -> bool:
    if not word.isupper() or _NO_CHECK.search(word):
        return False
    return bool(SUFFIX.search(word) or "CHECK" in word or LOOKS_LIKE_OUTPUT.search(pattern))


def prefixes_in_use(test: LitTest) -> set[str]:
    prefixes = set()
    for run in test.run_lines:
        for options in run.command.split("FileCheck")[1:]:
            prefixes.update(prefixes_named(options) or ["CHECK"])
    return prefixes


def prefixes_named(text: str) -> list[str]:
    return [prefix for option in _PREFIX_OPTION.findall(text) for prefix in option.split(",")]


def prefix_offsets(text: str, prefix: str) -> Iterator[int]:
    """Where an option of FileCheck names it."""
    for option in _PREFIX_OPTION.finditer(text):
        offset = option.start(1)
        for each in option[1].split(","):
            if each == prefix:
                yield offset
            offset += len(each) + 1
