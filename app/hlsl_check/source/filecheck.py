"""The FileCheck lines of a lit test, and the prefixes that its RUN lines turn on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.source.file import Site
from hlsl_check.source.lit import LitTest

SUFFIXES = ("NEXT", "SAME", "DAG", "NOT", "LABEL", "EMPTY")

_DIRECTIVE = re.compile(r"(?://|;)[ \t]*+(?P<word>[A-Za-z][\w-]*+)(?:\{LITERAL\})?:(?P<pattern>.*)")
SUFFIX = re.compile(rf"-(?:{'|'.join(SUFFIXES)}|COUNT-\d++)$")
_PREFIX_OPTION = re.compile(r"-check-prefix(?:es)?[= ]\s*+[\"']?([\w,-]++)")
# Lit's own directives, remarks, and checks that were turned off by renaming them.
_NO_CHECK = re.compile(
    r"(?<!T)RUN|REQUIRES|UNSUPPORTED|XFAIL|DEFINE|^COM$|NOTE|TODO|FIXME|XXX|DISABLE|SKIP|^X-?CHECK"
)
_LOOKS_LIKE_OUTPUT = re.compile(r"\[\[|\{\{|[%@][\w.]|^\s*+(?:Op[A-Z]|(?:ret|call|define) )")


class CheckLine(NamedTuple):
    prefix: str
    pattern: str
    site: Site
    is_in_use: bool


def check_lines(test: LitTest) -> Iterator[CheckLine]:
    """Those with a prefix in use, and those that are evidently meant as checks."""
    in_use = prefixes_in_use(test)
    for directive in _DIRECTIVE.finditer(test.text):
        word, pattern = directive["word"], directive["pattern"]
        prefix = word if word in in_use else SUFFIX.sub("", word)
        is_evident = prefix != word or "CHECK" in word or _LOOKS_LIKE_OUTPUT.search(pattern)
        if prefix in in_use or (is_evident and word.isupper() and not _NO_CHECK.search(word)):
            yield CheckLine(prefix, pattern, test.site(prefix, directive.start()), prefix in in_use)


def prefixes_in_use(test: LitTest) -> set[str]:
    prefixes = set()
    for run in test.run_lines:
        for options in run.command.split("FileCheck")[1:]:
            prefixes.update(prefixes_named(options) or ["CHECK"])
    return prefixes


def prefixes_named(text: str) -> list[str]:
    return [prefix for option in _PREFIX_OPTION.findall(text) for prefix in option.split(",")]
