"""Applies suggestions to the files of a checkout."""

import codecs
import io
import os
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from hlsl_check.change.hunks import file_change_between
from hlsl_check.change.model import FileChange
from hlsl_check.model import Finding, Suggestion
from hlsl_check.source.checkout import CheckoutTree
from hlsl_check.source.tree import decode

_UNDECODED = re.compile("[\ufffd\udc80-\udcff]+")


def apply_suggestions(checkout: CheckoutTree, findings: Iterable[Finding]) -> dict[str, FileChange]:
    """Returns what changed. Of suggestions that overlap, only one is applied."""
    by_path: defaultdict[str, list[Suggestion]] = defaultdict(list)
    for finding in findings:
        if finding.path and finding.suggestion:
            by_path[finding.path].append(finding.suggestion)
    changes = {}
    for path, suggestions in by_path.items():
        location, old = checkout.locate(path), checkout.read_bytes(path)
        if location is None or old is None:
            continue
        new = with_suggestions(old, suggestions)
        if new != old:
            _replace_file(location, new)
            changes[path] = file_change_between(path, decode(old), decode(new))
    return changes


def with_suggestions(content: bytes, suggestions: Iterable[Suggestion]) -> bytes:
    """Keeps the byte order mark, the line endings and any bytes that are not UTF-8."""
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    lines = io.BytesIO(content[len(mark) :]).readlines()
    untouched = len(lines)
    for suggestion in sorted(suggestions, key=lambda item: item.start_line, reverse=True):
        if suggestion.end_line <= untouched:
            span = slice(suggestion.start_line - 1, suggestion.end_line)
            lines[span] = _replacement(lines[span], suggestion.text, _ending_near(lines, span))
            untouched = span.start
    return mark + b"".join(lines)


def _ending_near(lines: list[bytes], span: slice) -> bytes:
    line = lines[span.start] if lines[span.start].endswith(b"\n") else lines[span.start - 1]
    return b"\r\n" if line.endswith(b"\r\n") else b"\n"


def _replacement(old: list[bytes], text: str, ending: bytes) -> list[bytes]:
    # The review saw stand-ins for bytes that are not UTF-8. Put those back, or change nothing.
    originals = _UNDECODED.findall(b"".join(old).decode(errors="surrogateescape"))
    if stand_ins := _UNDECODED.findall(text):
        if len(stand_ins) != len(originals):
            return old
        text = _UNDECODED.sub(lambda _: originals.pop(0), text)
    # On a last line that has no ending, a suggestion may spell out the missing one.
    if not old[-1].endswith(b"\n"):
        text = text.removesuffix("\n")
    lines = text.encode(errors="surrogateescape").split(b"\n") if text else []
    return [line + ending for line in lines]


def _replace_file(location: str, content: bytes) -> None:
    """A full disk or a Ctrl-C leaves the old file whole."""
    with tempfile.TemporaryDirectory(dir=os.path.dirname(location)) as folder:
        draft = Path(folder, "draft")
        draft.write_bytes(content)
        shutil.copymode(location, draft)
        draft.replace(location)
