"""A whole review as Markdown: the progress comment, and `--format markdown`."""

from collections.abc import Collection, Iterator, Sequence

from hlsl_check.model import Directives, Finding, Progress, Review, Severity, State, Step
from hlsl_check.plurals import plural
from hlsl_check.report.escape import code, table_row
from hlsl_check.report.inline import (
    MAX_COMMENT_BYTES,
    Link,
    fitting,
    folded,
    place,
    places,
    short_prose,
    size,
    statement,
    suggestion_as_code,
    web_link,
    without_backlink,
)
from hlsl_check.report.markdown_methods import overloads_of_methods, several_methods
from hlsl_check.report.markdown_parts import bullets, mark_label, table
from hlsl_check.report.method_names import count_names, is_method
from hlsl_check.report.overloads import (
    HEADINGS,
    is_declared_here,
    left_for_later,
    remarks_on_change,
    remarks_on_status,
    rows_of,
)
from hlsl_check.report.summary import (
    MAX_DETAILED_FUNCTIONS,
    NOTHING_TO_REVIEW,
    by_severity,
    count_findings,
    count_functions,
    is_in_deleted_file,
    needs_reason,
    needs_work,
    nits_left_out,
    overload_heading,
    score,
    split_by_work,
    split_off_broken,
    standing,
    state_label,
    step_title,
    steps_left,
    wrong_steps,
)

# Beyond this, the list of functions is folded.
MAX_UNFOLDED_FUNCTIONS = 10


def progress_comment(
    review: Review,
    *,
    link: Link | None = None,
    repository_url: str | None = None,
    directives: Directives | None = None,
    inline: Collection[Finding] = (),
    command: str | None = None,
    max_bytes: int = MAX_COMMENT_BYTES,
    detailed: bool = False,
    lists_nits: bool = True,
) -> str:
    """Findings in `inline` have comments of their own, and are only counted.

    `repository_url` is that of the repository in which the text is posted, if that is known.

    Many functions get a line each instead of a table, unless `detailed`. So do a few, if that is
    what it takes to stay within `max_bytes`; after that, lists are cut.
    """
    commented = {finding.identity for finding in inline}
    listed = [finding for finding in review.findings if finding.identity not in commented]
    remarks = _remarks(review, directives or Directives())
    bystanders, others = split_off_broken(review.all_progress, review)
    extended, subjects = split_by_work([each for each in others if not is_method(each.name)])
    methods = [each for each in others if is_method(each.name)]
    footer = f"To get this result locally: {code(command)}" if command else ""

    def assemble(with_tables: bool, list_bytes: int) -> str:
        functions = list(_removed(review.removed, list_bytes))
        functions += _extended(extended, review, list_bytes)
        if with_tables:
            for progress in subjects:
                functions += _function(progress, link, repository_url)
                functions += _overloads(progress, detailed, list_bytes)
        else:
            functions += _overview(subjects, list_bytes)
        if with_tables and len(methods) == 1:
            functions += _function(methods[0], link, repository_url)
            functions += overloads_of_methods(methods, list_bytes)
        elif methods:
            functions += several_methods(methods, review, detailed, list_bytes)
        functions += _broken(bystanders, list_bytes)
        findings = list(_errors_and_warnings(listed, inline, link, list_bytes))
        # A mail's preview shows only the first line, and a score there would read as "all is well".
        blocks = findings + functions if review.has_errors else functions + findings
        blocks += _nits(listed, link, list_bytes) if lists_nits else [nits_left_out(review)]
        blocks += fitting(remarks, list_bytes)
        return _paragraphs([_paragraphs(blocks) or NOTHING_TO_REVIEW, footer])

    if detailed or len(subjects) <= MAX_DETAILED_FUNCTIONS:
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


def sync_summary(review: Review, command: str) -> str:
    """For a change that brings in upstream's work."""
    broken = [each.name for each in split_off_broken(review.all_progress, review)[0]]
    counts = [f"- {count_functions(each)}" for each in (review.intrinsics, review.methods) if each]
    for verb, names in (("Set back", broken), ("Removed", review.removed)):
        if names:
            more = len(names) - MAX_UNFOLDED_FUNCTIONS
            shown = ", ".join(map(code, names[:MAX_UNFOLDED_FUNCTIONS]))
            counts.append(f"- {verb}: {shown}" + (f" and {more} more" if more > 0 else ""))
    counts.append(f"- {count_findings(review.findings).capitalize()}")
    return _paragraphs(
        [
            "### A sync with upstream",
            "This brings in upstream's work, so its lines get no comments. It comes with:",
            "\n".join(counts),
            *map(short_prose, review.notes),
            f"To see all of it: {code(command)}",
        ]
    )


def _paragraphs(blocks: Sequence[str]) -> str:
    return "\n\n".join(filter(None, blocks))


def _removed(names: Sequence[str], max_bytes: int) -> Iterator[str]:
    if len(names) <= MAX_DETAILED_FUNCTIONS:
        yield from (f"### {code(name)}: removed" for name in names)
    else:
        yield f"### {count_names(names)} removed"
        yield _function_list([f"- {code(name)}" for name in names], max_bytes)


def _broken(functions: Sequence[Progress], max_bytes: int) -> Iterator[str]:
    if functions:
        yield f"### {count_names([each.name for each in functions])} set back by this change"
        yield _function_list([_overview_line(progress) for progress in functions], max_bytes)


def _function(progress: Progress, link: Link | None, repository_url: str | None) -> Iterator[str]:
    issue = ""
    if progress.issue_url:
        issue = f" ({web_link('checklist', without_backlink(progress.issue_url, repository_url))})"
    yield f"### {code(progress.name)}: {standing(progress)}{issue}"
    shows_origin = any(step.in_change for step in progress.steps)
    rows = [
        table_row(
            step_title(step.id, progress),
            _state(step, shows_origin),
            _detail(step, shows_origin, link),
        )
        for step in progress.steps
    ]
    yield "\n".join([table_row("Step", "State", "Details"), "|---|---|---|", *rows])
    if steps_left(progress):
        # What is missing can wait for the next part of a series. An error is not invited to.
        when = "" if wrong_steps(progress) else ", here or in a later change"
        yield f"Remaining{when}: {_titles_left(progress)}."
    if progress.manual_steps:
        yield "The checklist also has these, to check by hand:"
        yield "\n".join(f"- {short_prose(text)}" for text in progress.manual_steps)
    yield from map(short_prose, progress.notes)


def _overloads(progress: Progress, detailed: bool, max_bytes: int) -> Iterator[str]:
    """Below a function's steps. A new function's author needs only what is left."""
    if progress.overloads and (detailed or progress.matrix_steps):
        yield _grid([progress], max_bytes)
        yield bullets(remarks_on_status(progress), max_bytes)
    elif is_declared_here(progress):
        yield short_prose(left_for_later(progress))


def _extended(functions: Sequence[Progress], review: Review, max_bytes: int) -> Iterator[str]:
    if functions:
        yield f"### {overload_heading(functions, code)}"
        yield _grid(functions, max_bytes)
        yield bullets(remarks_on_change(functions, review.findings), max_bytes)


def _grid(functions: Sequence[Progress], max_bytes: int) -> str:
    lead = ["Function"] * (len(functions) > 1)
    rows = []
    for names, elements, marks in rows_of(functions):
        cells = [", ".join(map(code, each)) for each in (names, elements)][-1 - len(lead) :]
        rows.append(table_row(*cells, *map(mark_label, marks)))
    return table([*lead, "Type", *HEADINGS], rows, max_bytes)


def _state(step: Step, shows_origin: bool) -> str:
    label = state_label(step, shows_origin)
    return f"**{label}**" if needs_work(step) else label


def _detail(step: Step, shows_origin: bool, link: Link | None) -> str:
    reason = short_prose(step.reason) if needs_reason(step, shows_origin) else ""
    return f"{reason} {places(step.evidence, link)}".strip()


def _titles_left(progress: Progress) -> str:
    titles = []
    for step in steps_left(progress):
        title = step_title(step.id, progress)
        titles.append(f"{title} (**wrong**)" if step.state is State.WRONG else title)
    return ", ".join(titles)


def _overview(functions: Sequence[Progress], max_bytes: int) -> Iterator[str]:
    if not functions:
        return
    yield f"### {count_functions(functions)}"
    yield _function_list([_overview_line(progress) for progress in functions], max_bytes)


def _function_list(items: Sequence[str], max_bytes: int) -> str:
    text = "\n".join(fitting(items, max_bytes))
    return text if len(items) <= MAX_UNFOLDED_FUNCTIONS else folded("Each function", text)


def _overview_line(progress: Progress) -> str:
    line = f"- {code(progress.name)}: {score(progress)}"
    if not steps_left(progress):
        return line
    return (
        f"{line}; remaining: {_titles_left(progress)}"
        if progress.is_started
        else f"{line}; not started"
    )


def _errors_and_warnings(
    listed: Sequence[Finding], inline: Collection[Finding], link: Link | None, max_bytes: int
) -> Iterator[str]:
    serious = by_severity(finding for finding in listed if finding.severity is not Severity.NIT)
    if serious or inline:
        yield f"### {count_findings([*serious, *inline])}"
    if inline:
        yield f"Commented inline: {count_findings(inline)}."
    yield "\n".join(fitting(_items(serious, link), max_bytes))


def _nits(findings: Sequence[Finding], link: Link | None, max_bytes: int) -> Iterator[str]:
    if nits := [finding for finding in findings if finding.severity is Severity.NIT]:
        yield folded(plural(len(nits), "nit"), "\n".join(fitting(_items(nits, link), max_bytes)))


def _items(findings: Sequence[Finding], link: Link | None) -> list[str]:
    # A suggestion that several findings share is shown with the last of them.
    last_with = {(finding.path, finding.suggestion): finding for finding in findings}
    items = []
    for finding in findings:
        item = f"- {_where(finding, link)}{statement(finding, link)}"
        if finding.suggestion and last_with[finding.path, finding.suggestion] is finding:
            item += f"\n{suggestion_as_code(finding.suggestion)}".replace("\n", "\n  ")
        items.append(item)
    return items


def _where(finding: Finding, link: Link | None) -> str:
    if not finding.path:
        return ""
    if is_in_deleted_file(finding):
        return f"{code(finding.path)} (deleted) "
    return f"{place(finding.path, finding.line, link)} "


def _remarks(review: Review, directives: Directives) -> list[str]:
    decisions = [("skipped", waiver) for waiver in directives.skipped_steps]
    decisions += [("turned off", waiver) for waiver in directives.ignored_rules]
    return [short_prose(note) for note in review.notes] + [
        f"{code(waiver.author)} {verb} {code(waiver.target)}: {short_prose(waiver.reason)}"
        for verb, waiver in decisions
    ]
