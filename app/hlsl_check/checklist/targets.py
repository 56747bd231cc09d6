"""What an issue's DirectX and SPIR-V sections say."""

import re
from collections.abc import Iterator, Sequence

from hlsl_check.checklist.outline import Line, Section
from hlsl_check.prose import without_markup

# A word of each column's heading, in the usual order.
_COLUMNS = ("opcode", "name")
_NO_SUPPORT = re.compile(r"\b(?:no (?:spir.?v )?support|not supported|unsupported)\b", re.I)
_NOT_TO_BE_USED = re.compile(r"\b(?:informational|not (?:need to )?be used)\b", re.I)
_NAME_ALONE = re.compile(r"(?!(?:none|notes?|tbd|todo)\b)([a-z]\w+) ?:?", re.I | re.A)


def dxil_opcodes(lines: Sequence[Line]) -> Iterator[int]:
    columns: Sequence[str] = _COLUMNS
    in_table = False
    for line in lines:
        if line.section not in (Section.OPENING, Section.DIRECTX):
            continue
        cells = _cells(line.text)
        row = dict(zip(columns, cells, strict=False))
        if re.fullmatch(r"[0-9]{1,9}", row.get("opcode", "")):
            if in_table and row.get("name"):
                yield int(row["opcode"])
        elif "opcode" in line.words.lower() and "name" in line.words.lower():
            in_table = True
            named = [next((key for key in _COLUMNS if key in cell.lower()), "") for cell in cells]
            columns = named if _is_delimited(line.text) else _COLUMNS


def _is_delimited(row: str) -> bool:
    return "|" in row or "\t" in row


def _cells(row: str) -> list[str]:
    if not _is_delimited(row):
        # An editor has turned the tabs into spaces.
        return without_markup(row).split()
    return [without_markup(cell) for cell in row.strip("|").split("|" if "|" in row else "\t")]


def spirv_name(lines: Sequence[Line]) -> str | None:
    """The instruction or built-in that the function is meant to become."""
    introduction = list(_spirv_introduction(lines))
    text = " ".join(introduction)
    if _NO_SUPPORT.search(text) or _NOT_TO_BE_USED.search(text):
        return None
    if introduction and (heading := _NAME_ALONE.fullmatch(introduction[-1])):
        return heading[1]
    instruction = re.search(r"\bOp[A-Z]\w+", text)
    return instruction[0] if instruction else None


def _spirv_introduction(lines: Sequence[Line]) -> Iterator[str]:
    """The section below its heading, down to the name that a specification's text follows."""
    for words in [line.words for line in lines if line.section is Section.SPIRV][1:]:
        if re.match(r"(?i)(short )?description", words):
            return
        yield words
        if _NAME_ALONE.fullmatch(words):
            return
