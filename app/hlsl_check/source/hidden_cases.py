"""Signs that a C++ file handles a value in a way that we do not read as a case."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.source.callers import cases_leading_to
from hlsl_check.source.cpp import Case, CppFile

_MACRO_CALL = re.compile(r"\n[ \t]*+(?P<name>[A-Z][A-Z0-9_]++)\s*+\((?P<arguments>[^);{}]*+)")
_DEFINITION = re.compile(r"\s*+(?P<name>\w+)(?:\((?P<parameters>[^)]*+)\))?(?P<body>(?s:.*))")
_WORD = re.compile(r"\w+")
_PASTE = re.compile(r"\s*##\s*")
_COMPARISON_BEFORE = re.compile(r"==[\s\w:]*+$")
_COMPARISON_AFTER = re.compile(r"\w*+\s*+==")
_LONGEST_QUALIFIER = 80
_LONGEST_MACRO = 5000


class _Macro(NamedTuple):
    parameters: list[str]
    body: str

    def words_for(self, arguments: list[str]) -> list[str]:
        given = dict(zip(self.parameters, arguments, strict=False))
        substituted = _WORD.sub(lambda word: given.get(word[0], word[0]), self.body)
        return _WORD.findall(_PASTE.sub("", substituted))


class MacroWords:
    """The words that a file's macros may put into a label."""

    def __init__(self, file: CppFile) -> None:
        macros = dict(_macros_with_cases(file))
        self._whole = {word for each in macros.values() for word in _WORD.findall(each.body)}
        # Of macros that we cannot see into, which may paste these onto a prefix.
        self._endings: set[str] = set()
        for name, written in _MACRO_CALL.findall(file.code):
            if name in macros:
                arguments = [argument.strip() for argument in written.split(",")]
                self._whole.update(macros[name].words_for(arguments))
            else:
                self._endings.update(_WORD.findall(written))

    def may_make(self, value: str) -> bool:
        starts = [0, len("BI"), *(at + 1 for at, letter in enumerate(value) if letter == "_")]
        return value in self._whole or any(value[start:] in self._endings for start in starts)


def is_compared_outside_cases(file: CppFile, value: str) -> bool:
    """As in `if (BuiltinID == ...)`. In the case of other values, that is never reached for it."""
    for offset in file.mentions(value):
        before = file.code[max(offset - _LONGEST_QUALIFIER, 0) : offset]
        if _COMPARISON_BEFORE.search(before) or _COMPARISON_AFTER.match(file.code, offset):
            around = cases_leading_to(file, [offset])
            is_for_any_value = not any(_is_same_kind(case, value) for case in around)
            if is_for_any_value and _may_be_called(file, offset):
                return True
    return False


def _is_same_kind(case: Case, value: str) -> bool:
    """Every intrinsic comes to the selector through the case of an opcode."""
    return (case.enum == "TargetOpcode") == value.startswith("G_")


def _may_be_called(file: CppFile, offset: int) -> bool:
    """False in a static helper that only other such helpers call, as when its case is gone."""
    pending, seen = [offset], set()
    for place in pending:
        function = file.definition_above(place)
        if function is None or "static" not in file.code[function.start : function.body_start]:
            return True
        if function.name not in seen:
            seen.add(function.name)
            pending += file.mentions(function.name)
    return False


def _macros_with_cases(file: CppFile) -> Iterator[tuple[str, _Macro]]:
    for start, end in file.macro_definitions:
        found = _DEFINITION.match(file.code, start, min(end, start + _LONGEST_MACRO))
        if found and "case" in _WORD.findall(found["body"]):
            yield found["name"], _Macro(_WORD.findall(found["parameters"] or ""), found["body"])
