"""The part of the progress comment that is about methods."""

from collections.abc import Iterator, Sequence

from hlsl_check.model import Progress, Review
from hlsl_check.report.escape import prose, table_row
from hlsl_check.report.headline import method_heading
from hlsl_check.report.inline import fitting, folded
from hlsl_check.report.markdown_parts import bullets, mark_label, table
from hlsl_check.report.method_table import METHOD_HEADINGS, lines_by_type, method_rows
from hlsl_check.report.method_work import (
    faults_and_doubts,
    overloads_left,
    remaining_work,
    wrong_overloads,
)
from hlsl_check.report.summary import is_survey

# A longer list of what is left is folded.
MAX_UNFOLDED_WORK = 4


def several_methods(
    methods: Sequence[Progress], review: Review, detailed: bool, max_bytes: int
) -> Iterator[str]:
    yield f"### {prose(method_heading(methods))}"
    if is_survey(methods) and not detailed:
        by_type = [f"- {prose(line)}" for line in lines_by_type(methods)]
        yield folded("Each type", "\n".join(fitting(by_type, max_bytes)))
        return
    rows = [
        table_row(prose(names), *map(mark_label, marks))
        for names, marks in method_rows(methods, detailed)
    ]
    yield table(["Methods", *METHOD_HEADINGS], rows, max_bytes)
    if remarks := list(faults_and_doubts(methods, review.findings)):
        yield _work_list("Remarks", str(len(remarks)), remarks, max_bytes)
    if work := remaining_work(methods):
        lead = "Remaining, here or in a later change"
        items = [title + text for title, texts in work.items() for text in texts]
        yield _work_list(lead, ", ".join(work), items, max_bytes)
    yield from overloads_of_methods(methods, max_bytes)


def overloads_of_methods(methods: Sequence[Progress], max_bytes: int) -> Iterator[str]:
    if wrong := wrong_overloads(methods):
        yield _work_list("Overloads that differ from DXC's", str(len(wrong)), wrong, max_bytes)
    if left := overloads_left(methods):
        yield _work_list("Overloads left for later", str(len(left)), left, max_bytes)


def _work_list(lead: str, gist: str, items: Sequence[str], max_bytes: int) -> str:
    """`gist` stands for the items while they are folded. It is not escaped, and nor is `lead`."""
    text = bullets(items, max_bytes)
    is_short = len(items) <= MAX_UNFOLDED_WORK
    return f"{lead}:\n\n{text}" if is_short else folded(f"{lead}: {gist}", text)
