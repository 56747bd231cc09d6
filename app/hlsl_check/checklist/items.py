"""Which lines of an issue are the items of its checklist, and what each asks for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from hlsl_check.checklist.model import Item
from hlsl_check.checklist.outline import Line, Section
from hlsl_check.checklist.steps import steps_named_in
from hlsl_check.prose import without_markup

_INSTRUCTION = re.compile(r"(?:implement|link|add|create|define|if|in) ", re.I)
_STRUCK = re.compile(r"~~([^~]*+)(?:~~|$)")


def read_items(lines: Sequence[Line]) -> tuple[Item, ...]:
    if not any(line.is_bullet and line.section is Section.OPENING for line in lines):
        lines = _with_bullets_restored(lines)
    bullets = list(_bullets(lines))
    if any(line.has_box for line, _ in bullets):
        # Plain bullets above a task list are its introduction.
        first = next(i for i, (line, item) in enumerate(bullets) if line.has_box or item.steps)
        del bullets[:first]

    items = []
    parent: tuple[Line, Item] | None = None
    for line, item in bullets:
        if parent and line.indent >= parent[0].indent + 2 and line.section is parent[0].section:
            if not _is_detail(line, item, *parent):
                items.append(item)
        elif line.has_box or _is_plain_item(line, item):
            items.append(item)
            parent = line, item
    return tuple(items)


def _is_plain_item(line: Line, item: Item) -> bool:
    """The later sections quote specifications, which have bullets of their own."""
    if line.section is Section.OPENING:
        return True
    return line.section is not Section.DOCUMENTATION and bool(item.steps)


def _is_detail(line: Line, item: Item, parent_line: Line, parent: Item) -> bool:
    """Whether a sub-bullet only explains its parent, rather than being one of a group of steps."""
    return not line.has_box and (bool(parent.steps) or (parent_line.has_box and not item.steps))


def _with_bullets_restored(lines: Sequence[Line]) -> list[Line]:
    """A browser copies a task list as bare lines."""
    steps = [
        index
        for index, line in enumerate(lines)
        if line.section is Section.OPENING
        and _INSTRUCTION.match(line.words)
        and steps_named_in(line.words)
    ]
    if len(steps) < 2:
        return list(lines)
    end = steps[-1] + len(list(takewhile(_is_running_text, lines[steps[-1] :])))
    return [
        replace(line, is_bullet=True, indent=0)
        if steps[0] <= index < end and _is_running_text(line)
        else line
        for index, line in enumerate(lines)
    ]


def _is_running_text(line: Line) -> bool:
    return bool(line.words) and not (line.is_bullet or line.is_heading or line.text[0] in ">#|")


def _bullets(lines: Sequence[Line]) -> Iterator[tuple[Line, Item]]:
    """Each bullet, read together with the lines that it wraps onto."""
    for index, line in enumerate(lines):
        if line.is_bullet:
            end = index + 1
            while end < len(lines) and _is_running_text(lines[end]):
                end += 1
            item = _read_item(" ".join(part.text for part in lines[index:end]).strip())
            if item.text:
                yield line, item


def _read_item(text: str) -> Item:
    text = re.sub(r"</?(?:s|del|strike)>|^~(?!~)|(?<!~)~$", "~~", text)
    kept = _STRUCK.sub("", text)
    struck = _STRUCK.match(text)
    # A struck word or two is a correction; more is the item itself, perhaps with a reason after it.
    is_struck_out = struck is not None and (not kept.strip() or len(struck[1].split()) > 2)
    text = " ".join((struck[1] if struck and is_struck_out else kept).split())
    words = without_markup(text)
    return Item(text, steps_named_in(words), is_struck_out)
