"""Lays the examples in a rule's docstring over an LLVM tree."""

import re

from hlsl_check.checklist.issue import parse_issue
from hlsl_check.source.lit import TEST_SUFFIXES

_BLOCK = re.compile(r"^```(\w+) (\S+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_RECORD = re.compile(r"^def (\w+)\b(?:[^;{}]*;|[^;{}]*\{.*?^\})\n", re.MULTILINE | re.DOTALL)
_LABEL = re.compile(r"\s*case (\w+::(?:BI__builtin_hlsl_|dx_|spv_)?)")


def examples_of(rule):
    """The bad and the good example, each a list of (language, path, text)."""
    examples = rule.explanation.partition("\nBad:\n")[2]
    return [_BLOCK.findall(text) for text in examples.partition("\nGood:\n")[::2]]


def checklists_of(blocks):
    """A block of Markdown is the issue that the change links to."""
    return [parse_issue(text) for language, _, text in blocks if language == "markdown"]


def title_of(blocks):
    """A block of plain text is the change's title."""
    titles = (text.strip() for _, path, text in blocks if path == "title.txt")
    return next(titles, "[HLSL] An example")


def with_example(files, blocks):
    files = dict(files)
    for language, path, text in blocks:
        if language == "diff":
            files[path] = _patched(files[path], text)
        elif path not in files or path.endswith(TEST_SUFFIXES):
            files[path] = text
        elif path.endswith(".td"):
            files[path] = _with_records(files[path], text)
        else:
            files[path] = _with_code(files[path], text)
    return files


def _patched(content, diff):
    lines = [line or " " for line in diff.removesuffix("\n").split("\n")]
    old, new = ("\n".join(x[1:] for x in lines if x[0] in kept) for kept in (" -", " +"))
    assert old in content, f"the file does not hold {old!r}"
    patched = content.replace(old, new, 1)
    return patched.removesuffix("\n") if lines[-1].startswith("\\ No newline") else patched


def _with_records(content, text):
    """The text takes the place of the records that it defines again, or else goes last."""
    names = set(re.findall(r"^def (\w+)", text, re.MULTILINE))
    replaced = [record[0] for record in _RECORD.finditer(content) if record[1] in names]
    if not replaced:
        return f"{content}\n{text}"
    for record in replaced[1:]:
        content = content.replace(record, "")
    return content.replace(replaced[0], text)


def _with_code(content, text):
    """A case goes before the first label of its kind, and anything else at the end."""
    if label := _LABEL.match(text):
        place = re.search(rf"^[ \t]*case {label[1]}", content, re.MULTILINE)
        assert place, f"the file has no `case {label[1]}`"
    else:
        place = re.search(r"^\} // namespace hlsl|\Z", content, re.MULTILINE)
    return content[: place.start()] + text + content[place.start() :]
