"""A prefix that a RUN line spells one way, and the checks another."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.rules.context import Problem
from hlsl_check.source.check_runs import CheckRun
from hlsl_check.source.directives import misspellings
from hlsl_check.source.filecheck import check_lines, prefix_offsets, prefixes_named


class MistakenPrefix(NamedTuple):
    run: CheckRun
    # No line has the first, and no RUN line names the second.
    named: str
    written: str
    line_count: int

    @property
    def problem(self) -> Problem:
        test = self.run.test
        command = test.offset_of(self.run.line)
        offsets = list(prefix_offsets(test.text, self.named))
        # One line is as likely to be misspelt as the RUN line is.
        is_certain = self.line_count > 1
        lines = f"{self.line_count} lines have" if is_certain else "One line has"
        advice = "Name that here" if is_certain else "Spell the two alike"
        edits = (test.edit(at, at + len(self.named), self.written) for at in offsets)
        return Problem(
            test.site(self.named, offsets[0] if offsets else command),
            f"This RUN line checks the prefix `{self.named}`, which no line has, so FileCheck "
            f"fails. {lines} `{self.written}`, which no RUN line uses. {advice}.",
            f"prefix {self.named}",
            tuple(edits) if is_certain else (),
        )


def mistaken_prefixes(run: CheckRun, absent: list[str]) -> Iterator[MistakenPrefix]:
    """`absent` are the run's prefixes that no line has."""
    from difflib import get_close_matches

    test = run.test
    # A misspelt directive may be the prefix's line.
    if any(misspellings(test)):
        return
    # A RUN line that is turned off for now still explains its checks.
    explained = prefixes_named(test.text)
    lines = (line for line in check_lines(test) if not line.is_in_use)
    counts = Counter(line.prefix for line in lines if line.prefix not in explained)
    for named in absent:
        # In `CHECK-DX-NXT` and `CHECK-LABEL-DX`, the mistake is the suffix.
        if any(set(named.split("-")) < set(each.split("-")) for each in counts):
            continue
        for written in get_close_matches(named, counts, n=1, cutoff=0):
            yield MistakenPrefix(run, named, written, counts[written])
