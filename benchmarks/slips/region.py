"""Searches and edits one stretch of a file."""

import re
from typing import NamedTuple

from hlsl_check.model import Edit
from hlsl_check.source.file import SourceFile

# The inside of a pair of round brackets.
BRACKETED = r"(?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*"


class Region(NamedTuple):
    """Offsets, also those of matches, count from the start of the file."""

    file: SourceFile
    start: int
    end: int

    @classmethod
    def whole(cls, file):
        return cls(file, 0, len(file.text))

    @property
    def path(self):
        return self.file.path

    @property
    def text(self):
        return self.file.text[self.start : self.end]

    @property
    def code(self):
        return self.file.code[self.start : self.end]

    def in_code(self, pattern):
        """The matches outside comments and strings."""
        return list(re.compile(pattern, re.M).finditer(self.file.code, self.start, self.end))

    def in_text(self, pattern):
        return list(re.compile(pattern, re.M).finditer(self.file.text, self.start, self.end))

    def part(self, match, group=0):
        return Region(self.file, *match.span(group))

    def replace(self, match, text, group=0):
        return Edit(self.path, *match.span(group), text)

    def insert(self, offset, text):
        return Edit(self.path, offset, offset, text)

    def remove(self, match):
        """Takes the match out, with its lines if nothing else is on them."""
        start, end = match.span()
        lines = self.part(match).lines
        rest = self.file.code[lines.start : start] + self.file.code[end : lines.end]
        if rest.strip():
            return Edit(self.path, start, end, "")
        return Edit(self.path, lines.start, lines.end, "")

    @property
    def lines(self):
        """The whole lines that it touches."""
        text = self.file.text
        end = text.find("\n", max(self.start, self.end - 1)) + 1 or len(text)
        return Region(self.file, text.rfind("\n", 0, self.start) + 1, end)


def replace_all(regions, pattern, replacement):
    """`replacement` is a template, as in `re.sub`."""
    return [
        region.replace(match, match.expand(replacement))
        for region in regions
        for match in region.in_text(pattern)
    ]


def matches_in_code(regions, pattern):
    return [(region, match) for region in regions for match in region.in_code(pattern)]


def split_list(text):
    """The items of a list, whose commas may also stand inside brackets."""
    items, depth = [""], 0
    for character in text:
        depth += (character in "<([") - (character in ">)]")
        if character == "," and depth == 0:
            items.append("")
        else:
            items[-1] += character
    return [item.strip() for item in items if item.strip()]
