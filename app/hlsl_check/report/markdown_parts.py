"""Tables and lists in Markdown that stay within a size."""

from collections.abc import Iterable, Sequence

from hlsl_check.report.escape import table_row
from hlsl_check.report.inline import fitting, short_prose
from hlsl_check.report.overloads import Mark


def mark_label(mark: Mark | None) -> str:
    if mark is None:
        return ""
    return f"**{mark.label}**" if mark.stands_out else mark.label


def table(headings: Sequence[str], rows: Sequence[str], max_bytes: int) -> str:
    lines = [table_row(*headings), "|---" * len(headings) + "|", *fitting(rows, max_bytes)]
    return "\n".join(lines) if rows else ""


def bullets(sentences: Iterable[str], max_bytes: int) -> str:
    return "\n".join(fitting([f"- {short_prose(each)}" for each in sentences], max_bytes))
