"""Lines that are meant as checks, but that FileCheck ignores or refuses as they are spelt."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from hlsl_check.source.file import Span
from hlsl_check.source.filecheck import LOOKS_LIKE_OUTPUT, SUFFIXES, prefixes_in_use
from hlsl_check.source.lit import LitTest

_SUFFIX = rf"(?:{'|'.join(SUFFIXES)}|COUNT-[1-9]\d*+)"
# What follows the prefix. FileCheck ignores any other pair of suffixes.
_REFUSED = re.compile(
    r"""
      -NOT-(?:NEXT|SAME|DAG|EMPTY): | -(?:NEXT|SAME|DAG|EMPTY)-NOT:
    | -COUNT- (?! [1-9]\d*+ [:{] ) [\w-]*+ :?
    | _(?:NEXT|SAME|DAG|NOT|LABEL|EMPTY|COUNT-\d++):
    """,
    re.VERBOSE,
)
# All but the commonest lines: `CHECK: ` and `CHECK-NEXT: `.
_COMMENT = re.compile(
    rf"""
    (?: // | ; ) [ \t]*+
    (?! [A-Z]++ (?:-{_SUFFIX})? :[ ] )
    (?P<word> [A-Za-z][\w-]*+ ) .*
    """,
    re.VERBOSE,
)
_NEAR_MISS = re.compile(
    rf"""
    (?: [-_]++ (?P<joined> {_SUFFIX} ) | [-: ]{{1,2}} (?P<apart> {_SUFFIX} ) (?=:) )?
    (?: [ \t]*+ [:;] | (?= [ \t%@] | \[\[ | \{{\{{ | (?-i: call[ ] | ret[ ] | Op[A-Z] ) ) )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_STARTS_LIKE_OUTPUT = re.compile(r"\s*+(?:\[\[|\{\{|[%@]|Op[A-Z]|(?:ret|call|define|declare) )")
_PROSE = re.compile(
    r"""
      (?<!\S) (?: the | that | this | these | is | are | was | be | if | we | whether | lines?
                | has | have | does | cannot | here | because | should | must ) (?=[\s,]|$)
    | \s [a-z]++ \. \s*+ $    # the end of a sentence
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Misspelling(NamedTuple):
    """A directive, from its prefix to its colon."""

    written: str
    span: Span
    # None if it could be one of several.
    meant: str | None
    is_refused: bool
    pattern: str


def misspellings(test: LitTest) -> Iterator[Misspelling]:
    """Of the prefixes in use. A line under any other prefix is not one."""
    in_use = sorted(prefixes_in_use(test), key=len, reverse=True)
    right = {f"{prefix}{end}" for prefix in in_use for end in ("", *(f"-{s}" for s in SUFFIXES))}
    for comment in _COMMENT.finditer(test.text):
        word, start = comment["word"], comment.start("word")
        if word in right and test.text.startswith(": ", comment.end("word")):
            continue
        if found := _misspelling(test.text[start : comment.end()], start, in_use):
            yield found


def _misspelling(line: str, start: int, in_use: Collection[str]) -> Misspelling | None:
    prefix = next((each for each in in_use if line.upper().startswith(each.upper())), None)
    if prefix is None:
        return None
    refused = _REFUSED.match(line, len(prefix)) if line.startswith(prefix) else None
    near = _NEAR_MISS.match(line, len(prefix))
    match = refused or near
    if match is None:
        return None
    written, pattern, meant = line[: match.end()], line[match.end() :], None
    if near:
        suffix = near["joined"] or near["apart"]
        meant = f"{prefix}-{suffix.upper()}:" if suffix else f"{prefix}:"
        if written == meant or not (suffix or _is_no_remark(prefix, written, pattern)):
            return None
        # "CHECK-NEXT cannot be used here", "DXIL call lowering is tested elsewhere"
        if not (refused or written.endswith((":", ";"))) and _PROSE.search(pattern):
            return None
    return Misspelling(written, (start, start + len(written)), meant, bool(refused), pattern)


def _is_no_remark(prefix: str, written: str, pattern: str) -> bool:
    """A remark may start with the word too: "Check that ..." or "DXIL has no vectors"."""
    if not written.startswith(prefix):
        return written.endswith(":") and bool(_STARTS_LIKE_OUTPUT.match(pattern))
    if _STARTS_LIKE_OUTPUT.match(pattern):
        return True
    is_only_a_prefix = "CHECK" in prefix or not prefix.isalnum()
    looks_like_a_check = is_only_a_prefix or (
        written != prefix and LOOKS_LIKE_OUTPUT.search(pattern)
    )
    return bool(looks_like_a_check and pattern.strip() and not _PROSE.search(pattern))
