"""Reads a function's checklist from its issue."""

from collections.abc import Sequence
from itertools import takewhile

from hlsl_check.checklist.items import read_items
from hlsl_check.checklist.model import Checklist
from hlsl_check.checklist.naming import function_name, shape_request
from hlsl_check.checklist.outline import Line, outline
from hlsl_check.checklist.targets import dxil_opcodes, spirv_name
from hlsl_check.errors import InputError

# Four times GitHub's limit for a body, as a saved page has the comments too.
MAX_ISSUE_LENGTH = 262_144
# A saved file may have a caption or an address above the title.
_TITLE_LINES = 3


def parse_issue(text: str, title: str | None = None, url: str | None = None) -> Checklist | None:
    """None for an issue that is not a function's checklist.

    `text` is Markdown, or text copied from the page. Without `title`, it may start with one.
    """
    if len(text) > MAX_ISSUE_LENGTH:
        raise InputError(f"the issue is longer than the limit of {MAX_ISSUE_LENGTH:,} characters")
    lines = outline(text)
    items = read_items(lines)
    titles = [title] if title else _possible_titles(lines)
    if request := shape_request(titles):
        return Checklist(request[0], items, url=url, shape=request[1])
    function = function_name(titles, items)
    if function is None:
        return None
    return Checklist(
        function=function,
        items=items,
        opcodes=tuple(dxil_opcodes(lines)),
        spirv_name=spirv_name(lines),
        url=url,
    )


def _possible_titles(lines: Sequence[Line]) -> list[str]:
    top = takewhile(lambda line: not line.is_bullet, lines)
    return [line.text for line in top if line.words and line.text[0] != ">"][:_TITLE_LINES]
