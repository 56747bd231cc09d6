"""A review for a terminal. Findings start as a compiler's do, so that editors can follow them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from hlsl_check.change.differences import mark_differences
from hlsl_check.change.hunks import split_lines
from hlsl_check.model import Finding, Progress, RemovedLines, Review, Severity, Step, Suggestion
from hlsl_check.plurals import plural
from hlsl_check.report.colour import Paint, no_colour
from hlsl_check.report.escape import printable
from hlsl_check.report.grid import grid, method_grid, overload_grid, wrapped
from hlsl_check.report.headline import headline, method_heading
from hlsl_check.report.method_names import is_method
from hlsl_check.report.method_table import lines_by_type
from hlsl_check.report.method_work import (
    faults_and_doubts,
    overloads_left,
    remaining_work,
    wrong_overloads,
)
from hlsl_check.report.overloads import (
    is_declared_here,
    left_for_later,
    remarks_on_change,
    remarks_on_status,
)
from hlsl_check.report.summary import (
    MAX_DETAILED_FUNCTIONS,
    NOTHING_TO_REVIEW,
    is_survey,
    needs_reason,
    nits_left_out,
    overload_heading,
    shown_findings,
    split_by_work,
    split_off_broken,
    standing,
    state_label,
)

MAX_EXCERPT_LENGTH = 200
MAX_PLACES = 3
# Of a suggestion for more lines than this, only those that change are shown.
MAX_WHOLE_SUGGESTION = 6
# Past a step's state and id.
_INDENT = " " * 30


def as_text(
    review: Review,
    sources: Mapping[str, str],
    paint: Paint = no_colour,
    *,
    detailed: bool = False,
    lists_nits: bool = True,
) -> str:
    """`sources` has the files to quote. Unless `detailed`, many functions become a grid."""
    extended, others = split_by_work(review.intrinsics)
    broken, methods = split_off_broken(review.methods, review)
    others += broken
    blocks = [list(_extended(extended, review, paint))]
    if detailed or len(others) <= MAX_DETAILED_FUNCTIONS:
        blocks += [list(_function(progress, paint, detailed)) for progress in others]
    else:
        blocks.append(list(grid(others, paint)))
    if len(methods) == 1:
        blocks.append(list(_function(methods[0], paint, detailed)))
    elif methods:
        blocks.append(list(_methods(methods, review, paint, detailed)))
    # Nits come first, so that they do not push the rest off the screen.
    shown = shown_findings(review, lists_nits)
    findings = sorted(shown, key=lambda finding: finding.severity is not Severity.NIT)
    blocks += _findings(findings, sources, paint)
    blocks.append([f"note: {printable(note)}" for note in review.notes])
    if not lists_nits and (hint := nits_left_out(review)):
        blocks.append([hint])
    if review.is_empty:
        blocks.append([NOTHING_TO_REVIEW])
    else:
        blocks.append([paint("bold", printable(headline(review)))])
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _extended(functions: Sequence[Progress], review: Review, paint: Paint) -> Iterator[str]:
    if functions:
        yield paint("bold", printable(overload_heading(functions)))
        yield from overload_grid(functions, paint)
        yield from _sentences(remarks_on_change(functions, review.findings))


def _methods(
    methods: Sequence[Progress], review: Review, paint: Paint, detailed: bool
) -> Iterator[str]:
    yield paint("bold", printable(method_heading(methods).replace("`", "")))
    if is_survey(methods) and not detailed:
        yield from _sentences(line.replace("`", "") for line in lines_by_type(methods))
        return
    yield from method_grid(methods, paint, detailed)
    yield from _sentences(faults_and_doubts(methods, review.findings))
    work = remaining_work(methods)
    yield from _list("Remaining", [title + text for title, texts in work.items() for text in texts])
    yield from _signatures(methods)


def _signatures(methods: Sequence[Progress]) -> Iterator[str]:
    yield from _list("Overloads that differ from DXC's", wrong_overloads(methods))
    yield from _list("Overloads left for later", overloads_left(methods))


def _list(lead: str, sentences: Sequence[str]) -> Iterator[str]:
    if sentences:
        yield f"  {lead}:"
        yield from _sentences(sentences, indent="    ")


def _sentences(sentences: Iterable[str], indent: str = "  ") -> Iterator[str]:
    for sentence in sentences:
        for index, line in enumerate(wrapped(printable(sentence), f"{indent}  ")):
            yield f"{indent}{'  ' if index else ''}{line}"


def _function(progress: Progress, paint: Paint, detailed: bool) -> Iterator[str]:
    yield paint("bold", f"{printable(progress.name)}: {standing(progress)}")
    if progress.issue_url:
        yield f"  checklist: {printable(progress.issue_url)}"
    shows_origin = any(step.in_change for step in progress.steps)
    for step in progress.steps:
        yield from _step(step, shows_origin, paint)
    for text in progress.manual_steps:
        yield f"  check by hand: {printable(text)}"
    for note in progress.notes:
        yield f"  note: {printable(note)}"
    if is_method(progress.name):
        yield from _signatures([progress])
    elif progress.overloads and (detailed or progress.matrix_steps):
        yield ""
        yield from overload_grid([progress], paint)
        yield from _sentences(remarks_on_status(progress))
    elif is_declared_here(progress):
        yield from _sentences([left_for_later(progress)])


def _step(step: Step, shows_origin: bool, paint: Paint) -> Iterator[str]:
    details = [printable(f"{item.path}:{item.line} {item.symbol}") for item in step.evidence]
    if len(details) > MAX_PLACES + 1:
        details[MAX_PLACES:] = [f"and {len(details) - MAX_PLACES} more"]
    if needs_reason(step, shows_origin):
        details[:0] = wrapped(printable(step.reason), _INDENT)
    label = state_label(step, shows_origin)
    yield f"  {paint(step.state, f'{label:<13}')}{step.id:<15}{''.join(details[:1])}".rstrip()
    yield from (_INDENT + line for line in details[1:])


def _findings(
    findings: Sequence[Finding], sources: Mapping[str, str], paint: Paint
) -> Iterator[list[str]]:
    lines_of = {path: split_lines(text) for path, text in sources.items()}
    for _, group in groupby(findings, _quoted_lines):
        together = list(group)
        block = [line for finding in together for line in _statement(finding, paint)]
        first = together[0]
        lines = lines_of.get(first.path or "", [])
        if first.suggestion:
            block += _suggested_edit(first.suggestion, lines, paint)
        elif first.removed_lines:
            block += _removed(first.removed_lines, paint)
        elif first.line and first.line <= len(lines):
            block.append(_excerpt(first.line, "|", lines[first.line - 1]))
        yield block


def _quoted_lines(finding: Finding) -> object:
    """Equal for findings that can share an excerpt."""
    return finding.path, finding.suggestion or finding.removed_lines or finding.line


def _statement(finding: Finding, paint: Paint) -> Iterator[str]:
    place = "".join(f"{part}:" for part in (finding.path, finding.line) if part)
    severity = paint(finding.severity, f"{finding.severity}:")
    prefix = f"{paint('bold', printable(place))} " if place else ""
    yield f"{prefix}{severity} {printable(finding.message)} {paint('faint', f'[{finding.rule}]')}"
    for item in finding.related[:MAX_PLACES]:
        yield printable(f"  see {item.path}:{item.line} {item.symbol}")


def _suggested_edit(suggestion: Suggestion, lines: list[str], paint: Paint) -> Iterator[str]:
    number = suggestion.start_line
    old = lines[number - 1 : suggestion.end_line]
    is_long = len(old) > MAX_WHOLE_SUGGESTION
    for line in mark_differences(old, split_lines(suggestion.text)):
        marker, text = line[0], line[1:]
        if marker == "+":
            yield paint("added", _excerpt("", marker, text))
        elif marker == "-":
            yield paint("removed", _excerpt(number, marker, text))
        elif not is_long:
            yield _excerpt(number, "|", text)
        number += marker != "+"


def _removed(removed: RemovedLines, paint: Paint) -> Iterator[str]:
    quoted = removed.text.split("\n")
    for number, text in enumerate(quoted, removed.start_line):
        yield paint("removed", _excerpt(number, "-", text))
    left_out = removed.end_line - removed.start_line + 1 - len(quoted)
    if left_out > 0:
        yield paint("faint", _excerpt("", " ", f"and {plural(left_out, 'more line')}"))


def _excerpt(number: int | str, marker: str, text: str) -> str:
    shown = text if len(text) <= MAX_EXCERPT_LENGTH else f"{text[:MAX_EXCERPT_LENGTH]}..."
    return f"{number:>7} {marker} {printable(shown)}".rstrip()
