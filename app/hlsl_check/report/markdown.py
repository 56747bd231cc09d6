"""A whole review as Markdown: the progress comment, and `--format markdown`."""

from collections.abc import Collection, Iterator, Sequence

from hlsl_check.checklist.steps import step_definitions
from hlsl_check.model import Directives, Finding, Progress, Review, Severity, State, Step
from hlsl_check.report.escape import code, table_row
from hlsl_check.report.inline import (
    MAX_COMMENT_BYTES,
    Link,
    fitting,
    place,
    places,
    short_prose,
    size,
    statement,
    suggestion_as_code,
    web_link,
)
from hlsl_check.report.summary import (
    MAX_DETAILED_FUNCTIONS,
    NOTHING_TO_REVIEW,
    by_severity,
    count_findings,
    count_functions,
    needs_reason,
    plural,
    score,
    state_label,
    steps_left,
)

# Beyond this, the list of functions is folded.
MAX_UNFOLDED_FUNCTIONS = 10


def progress_comment(
    review: Review,
    *,
    link: Link | None = None,
    directives: Directives | None = None,
    inline: Collection[Finding] = (),
    command: str | None = None,
    max_bytes: int = MAX_COMMENT_BYTES,
    detailed: bool = False,
) -> str:
    """Findings in `inline` have comments of their own, and are only counted.

    Many functions get a line each instead of a table, unless `detailed`. So do a few, if that is
    what it takes to stay within `max_bytes`; after that, lists are cut.
    """
    commented = {finding.identity for finding in inline}
    listed = [finding for finding in review.findings if finding.identity not in commented]
    remarks = _remarks(review, directives or Directives())
    footer = f"To get this result locally: {code(command)}" if command else ""

    def assemble(with_tables: bool, list_bytes: int) -> str:
        if with_tables:
            blocks = [block for item in review.intrinsics for block in _function(item, link)]
        else:
            blocks = list(_overview(review.intrinsics, list_bytes))
        if inline:
            blocks.append(f"Commented inline: {count_findings(inline)}.")
        blocks += _findings(listed, link, list_bytes)
        blocks += fitting(remarks, list_bytes)
        return _paragraphs([_paragraphs(blocks) or NOTHING_TO_REVIEW, footer])

    if detailed or len(review.intrinsics) <= MAX_DETAILED_FUNCTIONS:
        text = assemble(with_tables=True, list_bytes=max_bytes)
        if size(text) <= max_bytes:
            return text
    list_bytes = max_bytes
    while list_bytes:
        text = assemble(with_tables=False, list_bytes=list_bytes)
        if size(text) <= max_bytes:
            return text
        list_bytes = list_bytes * 3 // 4
    return count_findings(review.findings)[:max_bytes]


def _paragraphs(blocks: Sequence[str]) -> str:
    return "\n\n".join(filter(None, blocks))


def _function(progress: Progress, link: Link | None) -> Iterator[str]:
    issue = f" ({web_link('checklist', progress.issue_url)})" if progress.issue_url else ""
    yield f"### {code(progress.name)}: {score(progress)} steps{issue}"
    shows_origin = any(step.in_change for step in progress.steps)
    rows = [
        table_row(
            step_definitions()[step.id].title,
            _state(step, shows_origin),
            _detail(step, shows_origin, link),
        )
        for step in progress.steps
    ]
    yield "\n".join([table_row("Step", "State", "Details"), "|---|---|---|", *rows])
    if steps_left(progress):
        yield f"Remaining, here or in a later change: {_titles(steps_left(progress))}."
    if progress.manual_steps:
        yield "The checklist also has these, to check by hand:"
        yield "\n".join(f"- {short_prose(text)}" for text in progress.manual_steps)
    yield from map(short_prose, progress.notes)


def _state(step: Step, shows_origin: bool) -> str:
    label = state_label(step, shows_origin)
    return f"**{label}**" if step.state in (State.MISSING, State.PARTIAL) else label


def _detail(step: Step, shows_origin: bool, link: Link | None) -> str:
    reason = short_prose(step.reason) if needs_reason(step, shows_origin) else ""
    return f"{reason} {places(step.evidence, link)}".strip()


def _titles(steps: Sequence[Step]) -> str:
    return ", ".join(step_definitions()[step.id].title for step in steps)


def _overview(functions: Sequence[Progress], max_bytes: int) -> Iterator[str]:
    if not functions:
        return
    yield f"### {count_functions(functions)}"
    lines = "\n".join(fitting([_overview_line(progress) for progress in functions], max_bytes))
    yield lines if len(functions) <= MAX_UNFOLDED_FUNCTIONS else _folded("Each function", lines)


def _overview_line(progress: Progress) -> str:
    line = f"- {code(progress.name)}: {score(progress)}"
    if not (left := steps_left(progress)):
        return line
    return f"{line}; remaining: {_titles(left)}" if progress.is_started else f"{line}; not started"


def _findings(findings: Sequence[Finding], link: Link | None, max_bytes: int) -> Iterator[str]:
    serious = by_severity(finding for finding in findings if finding.severity is not Severity.NIT)
    if serious:
        yield f"### {count_findings(serious)}"
        yield "\n".join(fitting(_items(serious, link), max_bytes))
    if nits := [finding for finding in findings if finding.severity is Severity.NIT]:
        yield _folded(plural(len(nits), "nit"), "\n".join(fitting(_items(nits, link), max_bytes)))


def _items(findings: Sequence[Finding], link: Link | None) -> list[str]:
    # A suggestion that several findings share is shown with the last of them.
    last_with = {(finding.path, finding.suggestion): finding for finding in findings}
    items = []
    for finding in findings:
        where = f"{place(finding.path, finding.line, link)} " if finding.path else ""
        item = f"- {where}{statement(finding, link)}"
        if finding.suggestion and last_with[finding.path, finding.suggestion] is finding:
            item += f"\n{suggestion_as_code(finding.suggestion)}".replace("\n", "\n  ")
        items.append(item)
    return items


def _remarks(review: Review, directives: Directives) -> list[str]:
    decisions = [("skipped", waiver) for waiver in directives.skipped_steps]
    decisions += [("turned off", waiver) for waiver in directives.ignored_rules]
    return [short_prose(note) for note in review.notes] + [
        f"{code(waiver.author)} {verb} {code(waiver.target)}: {short_prose(waiver.reason)}"
        for verb, waiver in decisions
    ]


def _folded(summary: str, markdown: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{markdown}\n\n</details>"
