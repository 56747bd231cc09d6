"""Writes edits into the files of a checkout."""

import codecs
import io
import os
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from hlsl_check.change.edits import Fix, suggestions_for
from hlsl_check.change.hunks import file_change_between
from hlsl_check.change.model import FileChange
from hlsl_check.model import Edit, Suggestion
from hlsl_check.source.checkout import CheckoutTree
from hlsl_check.source.file import SourceFile
from hlsl_check.source.tree import decode

_UNDECODED = re.compile("[\ufffd\udc80-\udcff]+")


def write_edits(checkout: CheckoutTree, edits: Iterable[Edit]) -> dict[str, FileChange]:
    """Returns what changed. If one file cannot be written, none is."""
    by_path: dict[str, list[Edit]] = defaultdict(list)
    for edit in dict.fromkeys(edits):
        by_path[edit.path].append(edit)
    contents, changes = {}, {}
    for path, in_file in by_path.items():
        old = checkout.read_bytes(path)
        location = checkout.locate_new(path) if old is None else checkout.locate(path)
        new = edited(path, old, in_file)
        if location and new != old:
            contents[location] = new
            changes[path] = file_change_between(
                path, None if old is None else decode(old), decode(new)
            )
    _replace_files(contents)
    return changes


def edited(path: str, content: bytes | None, edits: list[Edit]) -> bytes:
    if not content:
        return "".join(edit.text for edit in edits).encode()
    file = SourceFile(path, decode(content))
    suggestions = suggestions_for([Fix(path, [edit]) for edit in edits], lambda _: file)
    return with_suggestions(content, set(filter(None, suggestions)))


def with_suggestions(content: bytes, suggestions: Iterable[Suggestion]) -> bytes:
    """Keeps the byte order mark, the line endings and any bytes that are not UTF-8."""
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    lines = io.BytesIO(content[len(mark) :]).readlines()
    # An edit at the very end of a file lies on a line that has no text yet.
    lines += [b""] if content.endswith(b"\n") else []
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


def _replace_files(contents: Mapping[str, bytes]) -> None:
    """A full disk or a Ctrl-C leaves all the old files: taking a write back needs no space."""
    with ExitStack() as drafts, ExitStack() as undo:
        for location, content in contents.items():
            os.makedirs(os.path.dirname(location), exist_ok=True)
            scratch = tempfile.TemporaryDirectory(dir=os.path.dirname(location))
            folder = Path(drafts.enter_context(scratch))
            draft, original = folder / "draft", folder / "original"
            draft.write_bytes(content)
            if os.path.exists(location):
                shutil.copymode(location, draft)
                shutil.copy2(location, original)
                undo.callback(os.replace, original, location)
            else:
                undo.callback(Path(location).unlink, missing_ok=True)
            draft.replace(location)
        undo.pop_all()
