"""Well-spelt checks on which FileCheck fails, whatever its input."""

import re
from collections.abc import Iterator
from itertools import islice

from hlsl_check.rules.checks._mistaken_prefix import MistakenPrefix, mistaken_prefixes
from hlsl_check.rules.context import Problem
from hlsl_check.source.check_runs import CheckRun, check_runs
from hlsl_check.source.directives import misspellings
from hlsl_check.source.filecheck import check_lines, checks_output
from hlsl_check.source.lit import LitTest

_USE = re.compile(r"\[\[#?([A-Za-z_]\w*+)\]\]")
_CAPTURE = re.compile(r"\[\[#?(?:%[\w.#]++,)?\s*+([A-Za-z_]\w*+)\s*+:")
# More would only bury the review.
_MOST_IN_A_RUN = 3


def refusals(test: LitTest) -> Iterator[Problem]:
    yield from (each.problem for each in mistaken_prefixes_in(test))
    for run in filter(_is_judged, check_runs(test)):
        yield from _empty_checks(run)
        problems = [*_empty_prefixes(run), *_leading_follower(run), *_undefined_variables(run)]
        # Mending a line that FileCheck skips may mend these too.
        if problems and not _has_skipped_lines(test):
            yield from islice(problems, _MOST_IN_A_RUN)


def mistaken_prefixes_in(test: LitTest) -> Iterator[MistakenPrefix]:
    for run in check_runs(test):
        if (absent := _absent_prefixes(run)) and _is_judged(run):
            yield from mistaken_prefixes(run, absent)


def _is_judged(run: CheckRun) -> bool:
    return not run.tool.rstrip().endswith(" not") and _sees_every_line(run)


def _sees_every_line(run: CheckRun) -> bool:
    """FileCheck finds a directive anywhere on a line, and we only at the start of a comment."""
    plain = [line.prefix for line in run.lines if not line.suffix]
    return all(
        len(re.findall(rf"{prefix}(?<![\w-]{prefix}):", run.test.text)) == plain.count(prefix)
        for prefix in run.prefixes
    )


def _has_skipped_lines(test: LitTest) -> bool:
    return any(misspellings(test)) or any(not line.is_in_use for line in check_lines(test))


def _empty_checks(run: CheckRun) -> Iterator[Problem]:
    empty = (line for line in run.lines if not line.pattern.strip() and line.suffix != "EMPTY")
    if line := next(empty, None):
        message = f"FileCheck refuses a `{line.word}:` with no pattern, so the test fails."
        yield Problem(line.site, f"{message} Give it one, or remove the line.", "no pattern")


def _absent_prefixes(run: CheckRun) -> list[str]:
    if "allow-unused-prefixes" in run.options or "implicit-check-not" in run.options:
        return []
    present = {line.prefix for line in run.lines}
    return [prefix for prefix in run.prefixes if prefix not in present]


def _empty_prefixes(run: CheckRun) -> Iterator[Problem]:
    for prefix in _absent_prefixes(run):
        # With no check at all the test does not count, and its step says so.
        if checks_output(run.test):
            yield Problem(
                run.test.site(prefix, run.test.offset_of(run.line)),
                f"This RUN line checks the prefix `{prefix}`, which no line has, so FileCheck "
                "fails. Add its checks, or take the prefix out.",
                f"prefix {prefix}",
            )


def _leading_follower(run: CheckRun) -> Iterator[Problem]:
    first = next((line for line in run.lines if line.suffix not in ("NOT", "DAG")), None)
    if first and first.suffix in ("NEXT", "SAME", "EMPTY"):
        yield Problem(
            first.site,
            f"`{first.word}:` has no `{first.prefix}:` line before it for the RUN line on line "
            f"{run.line}, so FileCheck fails. Start with `{first.prefix}:`.",
            "first check",
        )


def _undefined_variables(run: CheckRun) -> Iterator[Problem]:
    text = run.patterns
    if "[[" not in text or "{LITERAL}" in run.test.text:
        return
    captured_at = {each[1]: each.start() for each in reversed(list(_CAPTURE.finditer(text)))}
    for name in dict.fromkeys(_USE.findall(text)):
        plain, numeric = text.find(f"[[{name}]]"), text.find(f"[[#{name}]]")
        used_at = min(offset for offset in (plain, numeric) if offset >= 0)
        if name in run.defines or captured_at.get(name, len(text)) < used_at:
            continue
        line = run.positive_lines[text.count("\n", 0, used_at)]
        yield Problem(
            line.site,
            f"Nothing defines `{name}` for the RUN line on line {run.line}, so FileCheck fails. "
            f"Capture it in an earlier check, or pass `-D{name}=` there.",
            f"variable {name}",
        )
