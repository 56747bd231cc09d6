"""Reads a diff in any of the forms that git, shells and editors leave it in."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hlsl_check.change.commits import describe, split_commits
from hlsl_check.change.compose import compose
from hlsl_check.change.hunks import CONTEXT_LINES, file_change_from_patch
from hlsl_check.change.model import Change, FileChange
from hlsl_check.change.paths import NO_FILE, path_in_file_headers, path_in_git_header, unquote
from hlsl_check.encoding import decode_saved
from hlsl_check.errors import InputError
from hlsl_check.source.layout import layout
from hlsl_check.source.tree import is_inside_tree

# GitHub serves a diff of up to 1 MB and 20,000 lines.
MAX_DIFF_BYTES = 32 * 2**20
MAX_DIFF_LINES = 500_000
MAX_PATH_LENGTH = 4096

_COLOURED_HEADER = re.compile(r"^\x1b\[[\d;]*m(?:diff |@@ )", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
_GIT_FILE = re.compile(r"^(?=diff --git )", re.MULTILINE)
_PLAIN_FILE = re.compile(r"^(?=--- .*\n\+\+\+ .*\n@@ )", re.MULTILINE)
_MERGE_FILE = re.compile(r"^diff --(?:cc|combined) ", re.MULTILINE)
_HTML = re.compile(r"\s*<(?:!doctype|!--|\?xml|html|head|body)", re.IGNORECASE)
_FIELD = re.compile(
    r"""
    ^( diff[ ]--git | --- | \+\+\+ | (?:rename|copy)[ ](?:from|to)
     | (?:new|deleted)[ ]file[ ]mode | new[ ]mode | index | similarity[ ]index
     | Binary[ ]files | GIT[ ]binary )
    [ ] (.*)
    """,
    re.MULTILINE | re.VERBOSE,
)
# Their hunks hold a link's target or a commit, not the lines of a file.
_LINK_OR_SUBMODULE = re.compile(r"^(?:index \S+|\w+ file mode) 1[26]0000\b", re.MULTILINE)
# How `diff -N` dates a file that does not exist.
_EPOCH = re.compile(r"\t(?:1970-01-01|1969-12-31) ")
_EMPTY_BLOBS = ("e69de29", "473a0f4")
_BINARY = re.compile(r"^(?:Binary files|GIT binary) ", re.MULTILINE)
_SOURCE_SUFFIXES = (".td", ".h", ".cpp", ".hlsl", ".ll", ".c")


def parse_diff(content: bytes, *, is_made_with_text: bool = False) -> Change:
    """Several commits become one change, and their messages its title and body."""
    if len(content) > MAX_DIFF_BYTES:
        raise InputError(f"the diff is larger than the limit of {MAX_DIFF_BYTES >> 20} MiB")
    text = _clean_text(content)
    if text.count("\n") > MAX_DIFF_LINES:
        raise InputError(f"the diff is longer than the limit of {MAX_DIFF_LINES:,} lines")
    _refuse_other_formats(text)
    commits = split_commits(text)
    changes = []
    for commit in commits:
        files = _files_of(commit.diff)
        if len(files) < commit.file_count:
            raise InputError(
                f"the diff is cut off: it has {len(files)} of {commit.file_count} files"
            )
        if not is_made_with_text:
            _refuse_hidden_source(commit.diff)
        changes.append(files)
    if not any(changes):
        raise InputError("the input is not a diff: it has no file header such as `diff --git`")
    title, body = describe([commit.message for commit in commits])
    files = compose(*changes)
    for file in files.values():
        _check_sides(file)
    return Change(files, title, body)


def _clean_text(content: bytes) -> str:
    text = decode_saved(content)
    if _COLOURED_HEADER.search(text):
        text = _COLOUR.sub("", text)
    if "\n" not in text:
        return text.replace("\r", "\n")
    # Twice, for the diff of a CRLF file that was itself saved with CRLF.
    return text.replace("\r\n", "\n").replace("\r\n", "\n")


def _refuse_other_formats(text: str) -> None:
    if not text.strip():
        raise InputError("the input is not a diff: it is empty")
    if _HTML.match(text):
        raise InputError("the input is an HTML page, not a diff; add .diff to the page's address")
    if _MERGE_FILE.search(text):
        raise InputError("the diff is of a merge; make one against a single parent")


def _refuse_hidden_source(diff: str) -> None:
    """Without `--text`, git shows no line of a file that has an attribute such as `-diff`."""
    for section in filter(_BINARY.search, _GIT_FILE.split(diff)[1:]):
        path = _read_section(section).path
        if path.endswith(_SOURCE_SUFFIXES) and layout().covers(path):
            raise InputError(f"the diff shows {path} as a binary file; make it again with --text")


def _check_sides(file: FileChange) -> None:
    if file.old_path is None and any(hunk.old_lines for hunk in file.hunks):
        raise InputError(f"the diff is damaged in {file.path}: a new file has old lines")
    if file.is_deleted and any(hunk.new_lines for hunk in file.hunks):
        raise InputError(f"the diff is damaged in {file.path}: a deleted file keeps lines")


def _files_of(diff: str) -> dict[str, FileChange]:
    changes: list[dict[str, FileChange]] = [{}]
    for file in _read_sections(diff):
        # A path comes twice in diffs that were joined, and for a file that became a link.
        if file.path in changes[-1]:
            changes.append({})
        changes[-1][file.path] = file
    return compose(*changes)


def _read_sections(diff: str) -> Iterator[FileChange]:
    preamble, *sections = _GIT_FILE.split(diff)
    if not sections:
        preamble, *sections = _PLAIN_FILE.split(diff)
    if sections and re.search(r"^@@ -\d", preamble, re.MULTILINE):
        raise InputError("the diff is cut off: it starts in the middle of a file")
    for section in sections[:-1]:
        yield _read_section(section)
    if sections:
        yield _read_last_section(sections[-1])


def _read_last_section(section: str) -> FileChange:
    """Trimming the end of a diff takes away its last context lines if they are blank."""
    try:
        return _read_section(section)
    except InputError:
        for count in range(1, CONTEXT_LINES + 1):
            try:
                file = _read_section(section.removesuffix("\n") + "\n" + " \n" * count)
            except InputError:
                continue
            return replace(file, is_padded=True)
        raise


def _read_section(section: str) -> FileChange:
    header, hunk_start, rest = section.partition("\n@@")
    fields = {name: value.rstrip() for name, value in _FIELD.findall(header)}
    old_path, path, is_deleted = _read_paths(fields)
    if not hunk_start and not _is_whole_without_hunks(fields):
        raise InputError(f"the diff is cut off in {path}: its header has no hunk")
    patch = f"@@{rest}" if hunk_start and not _LINK_OR_SUBMODULE.search(header) else ""
    file = file_change_from_patch(path, patch, old_path=old_path, is_deleted=is_deleted)
    return replace(file, is_copy="copy from" in fields)


def _read_paths(fields: dict[str, str]) -> tuple[str | None, str, bool]:
    if any(len(value) > 2 * MAX_PATH_LENGTH for value in fields.values()):
        raise InputError(f"a path in the diff is longer than the limit of {MAX_PATH_LENGTH}")
    old_header, new_header = fields.get("---", ""), fields.get("+++", "")
    old_name, new_name = (line.partition("\t")[0].rstrip() for line in (old_header, new_header))
    path = (
        unquote(fields.get("rename to") or fields.get("copy to") or "")
        or path_in_git_header(fields.get("diff --git", ""))
        or path_in_file_headers(old_name, new_name)
    )
    old_path = unquote(fields.get("rename from") or fields.get("copy from") or "") or path
    if not path:
        raise InputError("the diff is cut off or damaged: a file's header names no path")
    for name in (path, old_path):
        if not is_inside_tree(name):
            raise InputError(f"the diff names {name}, which is not a path within a checkout")
    is_new = "new file mode" in fields or old_name == NO_FILE or _EPOCH.search(old_header)
    is_deleted = "deleted file mode" in fields or new_name == NO_FILE or _EPOCH.search(new_header)
    return None if is_new else old_path, path, bool(is_deleted)


def _is_whole_without_hunks(fields: dict[str, str]) -> bool:
    if "Binary files" in fields or "GIT binary" in fields:
        return True
    if "index" in fields:
        blobs = fields["index"].split("..")
        is_empty = any(blob.startswith(_EMPTY_BLOBS) for blob in blobs)
        return is_empty and ("new file mode" in fields or "deleted file mode" in fields)
    if "similarity index" in fields:
        has_target = "rename to" in fields or "copy to" in fields
        return has_target and fields["similarity index"] == "100%"
    return "new mode" in fields
