"""An issue as lines and sections, the same for Markdown and for text copied from the page."""

import re
from dataclasses import dataclass
from enum import Enum

from hlsl_check.prose import prose_of, without_markup


class Section(Enum):
    """Each value matches the headings that open the section."""

    OPENING = r"tasks?|steps|checklist|to.?do"
    DIRECTX = r"directx|dxil"
    SPIRV = r"spir.?v"
    DOCUMENTATION = (
        r"test cases?|test case\(s\)|examples?(?: \d+)?|hlsl|syntax|parameters|return value"
        r"|remarks|see also|references"
    )


_HEADING = re.compile("|".join(f"(?P<{part.name}>{part.value})" for part in Section), re.I)
_LINE = re.compile(
    r"""
    (?P<indent> \s*+ )
    (?: (?P<hashes> \#{1,6} ) (?:\s|$)    # a heading
      | (?P<strike> ~~ )?
        (?P<bullet> (?: [-*+\u2013\u2014] | \d{1,3}[.)] ) (?=[\s\[]|$) | [•◦▪●○‣·] )? \s*+
        (?P<box> \[ [ xX]? \] (?!\() | [☐☑☒✅] )?    # a task's box, not a link
    )
    (?P<text> .* )
    """,
    re.VERBOSE,
)
# The line above a post. HLSL's attributes look the same where code has lost its fences.
_AUTHOR = re.compile(
    r"\[(?!(?:unroll|loop|branch|flatten|fastopt|earlydepthstencil|noinline|in|out|x)\])"
    r"[\w-]+(?:\[bot\])?\]"
    r"|@?[\w-]+ commented(?: on .*| .* ago)?",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Line:
    # Without its bullet, box or heading marks.
    text: str
    # The same without any markup. Empty for a blank line.
    words: str
    section: Section
    indent: int
    is_heading: bool
    is_bullet: bool
    has_box: bool


def outline(text: str) -> list[Line]:
    """The lines down to the first comment, but for code blocks."""
    lines: list[Line] = []
    section = Section.OPENING
    has_begun = False
    for source in prose_of(text).split("\n"):
        if _AUTHOR.fullmatch(source.strip()):
            if has_begun:
                break
            has_begun, source = True, ""
        line = _read_line(source, section)
        section = line.section
        has_begun = has_begun or line.is_bullet or section is not Section.OPENING
        lines.append(line)
    return lines


def _read_line(source: str, section: Section) -> Line:
    parts = _LINE.match(source)
    assert parts, "every part is optional"
    text = (parts["strike"] or "") + parts["text"].strip()
    words = without_markup(text)
    is_bullet = bool(parts["bullet"] or parts["box"])
    heading = None if is_bullet else _HEADING.fullmatch(words.rstrip(":# "))
    return Line(
        text,
        words,
        Section[heading.lastgroup] if heading and heading.lastgroup else section,
        # A page shows a nested list by its hollow bullets.
        indent=len(parts["indent"].expandtabs(4)) + 2 * (parts["bullet"] in ("◦", "○")),
        is_heading=bool(parts["hashes"] or heading),
        is_bullet=is_bullet,
        has_box=bool(parts["box"]),
    )
