"""The Markdown of a comment on some lines of a pull request."""

import re
from collections.abc import Callable, Sequence
from posixpath import basename
from urllib.parse import quote

from hlsl_check.model import Evidence, Finding, Suggestion
from hlsl_check.plurals import plural
from hlsl_check.report.escape import code, fenced, printable, prose
from hlsl_check.report.summary import by_severity, suggestion_label

# GitHub takes 65,535, and callers add a marker.
MAX_COMMENT_BYTES = 60_000
MAX_PROSE_LENGTH = 1000
MAX_PLACES = 3
# A longer suggestion would push the findings around it off the screen.
MAX_UNFOLDED_LINES = 6

# From a path and a line to its address on the web.
Link = Callable[[str, int], str]


def links_below(blob_url: str) -> Link:
    """`blob_url` is such as `https://github.com/llvm/llvm-project/blob/COMMIT`."""
    return lambda path, line: f"{blob_url}/{quote(path)}#L{line}"


def inline_comment(
    findings: Sequence[Finding], link: Link | None = None, *, with_suggestion: bool = True
) -> str:
    """The findings are on the same lines, so they share one suggestion."""
    statements = [statement(finding, link) for finding in by_severity(findings)]
    if len(statements) > 1:
        statements = [f"- {text}" for text in statements]
    body = "\n".join(fitting(statements, MAX_COMMENT_BYTES))
    suggestion = next((finding.suggestion for finding in findings if finding.suggestion), None)
    if suggestion is None or not with_suggestion:
        return body
    block = fenced(suggestion.text, "suggestion")
    if _is_long(suggestion):
        block = folded(suggestion_label(suggestion).removesuffix(":"), block)
    whole = f"{body}\n\n{block}"
    # Part of a suggestion would be a wrong one.
    return whole if size(whole) <= MAX_COMMENT_BYTES else body


def statement(finding: Finding, link: Link | None) -> str:
    related = f" See {places(finding.related, link)}." if finding.related else ""
    return f"{verdict(finding)}{related} ({code(finding.rule)})"


def verdict(finding: Finding) -> str:
    """The part of a statement that stays the same from one commit to the next."""
    return f"**{finding.severity.capitalize()}:** {short_prose(finding.message)}"


def short_prose(text: str) -> str:
    return prose(text if len(text) <= MAX_PROSE_LENGTH else f"{text[:MAX_PROSE_LENGTH]}...")


def place(path: str, line: int | None, link: Link | None) -> str:
    suffix = f":{line}" if line else ""
    if link is None:
        return code(path + suffix)
    return web_link(code(basename(path) + suffix), link(path, line or 1))


def places(evidence: Sequence[Evidence], link: Link | None) -> str:
    lines = list(dict.fromkeys((item.path, item.line) for item in evidence))
    # "And 1 more" is no shorter than the place itself.
    count = len(lines) if len(lines) <= MAX_PLACES + 1 else MAX_PLACES
    shown = ", ".join(place(path, line, link) for path, line in lines[:count])
    return shown if count == len(lines) else f"{shown} and {len(lines) - count} more"


def suggestion_as_code(suggestion: Suggestion) -> str:
    """For where GitHub cannot apply it."""
    if not suggestion.text:
        return f"{suggestion_label(suggestion)} delete."
    text = "\n".join(map(printable, suggestion.text.split("\n")))
    if _is_long(suggestion):
        return folded(suggestion_label(suggestion).removesuffix(":"), fenced(text))
    return f"{suggestion_label(suggestion)}\n{fenced(text)}"


def _is_long(suggestion: Suggestion) -> bool:
    return len(suggestion.text.split("\n")) > MAX_UNFOLDED_LINES


def folded(summary: str, markdown: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{markdown}\n\n</details>"


def web_link(label: str, url: str) -> str:
    return f"[{label}]({quote(url, safe='%/:#?=&+@')})"


def without_backlink(issue_url: str, repository_url: str | None = None) -> str:
    """A comment that links an issue shows up on it. Only the repository's own issues may."""
    if repository_url and issue_url.lower().startswith(f"{repository_url.lower()}/"):
        return issue_url
    return re.sub(r"^https://github\.com/", "https://redirect.github.com/", issue_url)


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def fitting(items: Sequence[str], max_bytes: int) -> list[str]:
    """The first items, a line each, and then how many did not fit."""
    if sum(size(item) + 1 for item in items) <= max_bytes:
        return list(items)
    room = max_bytes - size(_left_out(len(items)))
    kept = []
    for item in items:
        room -= size(item) + 1
        if room < 0:
            break
        kept.append(item)
    return [*kept, _left_out(len(items) - len(kept))]


def _left_out(count: int) -> str:
    return f"\n{plural(count, 'more item')} did not fit here."
