"""The locals of a C++ file that only a build with assertions reads."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from hlsl_check.data import read_data
from hlsl_check.source.cpp import CppFile
from hlsl_check.source.file import Span
from hlsl_check.source.limits import UnreadableError, end_of_brackets
from hlsl_check.source.preprocessor import stretches
from hlsl_check.source.statements import Kind, Statement, read_statement

# Beyond these, we say nothing: declarations in one file, and characters in a scope.
_MAX_DECLARATIONS, _MAX_SCOPE = 1000, 20_000

_DECLARATION = re.compile(
    r"""
    ^ [ \t]++ (?P<start>) (?: (?: const | constexpr | static ) [ ] )*+
    (?: \w++ :: )*+ (?P<type> \w++ ) (?: <[^;=\n]{0,200}> )?
    (?: [ ] (?: const | int | long | short | char ) \b )*+
    (?P<indirection> [ *&]++ ) (?: const [ ] )? (?P<name> \w++ ) \s*+ (?= =(?!=) | [;{(] )
    """,
    re.VERBOSE | re.MULTILINE,
)
_STATEMENT_WORDS = ("return", "else", "delete", "goto", "case", "new", "using", "throw")
_LAST_CALL = re.compile(
    r"\b(\w++)(?:<[^<>()]*+>)?\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)\s*+;"
)
_DEBUG_CONDITION = re.compile("DEBUG|CHECKS|ASSERT")
_WORD = re.compile(r"\w++")


class DebugLocal(NamedTuple):
    name: str
    # From its declaration to the end of its block.
    scope: Span


class _Idioms(NamedTuple):
    debug_statement: re.Pattern[str]
    plain_type: re.Pattern[str]
    plain_result: re.Pattern[str]


def debug_locals(file: CppFile, spans: Iterable[Span]) -> Iterator[DebugLocal]:
    """Those that are declared within the spans, and that a release build would warn of."""
    statements = _idioms().debug_statement.finditer(file.code)
    debug_words = {word for each in statements for word in _WORD.findall(each[0])}
    declarations = {
        found.start("start"): found
        for span in spans
        for found in _DECLARATION.finditer(file.code, *span)
        if found["name"] in debug_words and found["type"] not in _STATEMENT_WORDS
    }
    for offset, found in islice(declarations.items(), _MAX_DECLARATIONS):
        name = found["name"]
        try:
            scope_end = _end_if_only_debug_reads(file, offset, name, "&" in found["indirection"])
            if scope_end is None or not file.shows(offset, scope_end):
                continue
            if _is_plain(file, found) and not _is_excused(file, offset):
                yield DebugLocal(name, (offset, scope_end))
        except UnreadableError:
            continue


def _end_if_only_debug_reads(
    file: CppFile, offset: int, name: str, is_reference: bool
) -> int | None:
    """Where the scope of the local that is declared at the offset ends."""
    code = file.code[offset : offset + _MAX_SCOPE]
    declaration = read_statement(code, 0)
    mention = re.compile(rf"(?<![\w.])(?<!->)(?<!::){name}\b")
    assignment = re.compile(rf"{name}\s*+=(?!=)")
    is_read, end = False, declaration.end if declaration else 0
    # `int A = 1, B = A;` reads it too.
    if len(mention.findall(code, 0, end)) != 1:
        return None
    while statement := read_statement(code, end):
        end = statement.end
        for start, stop in _pieces(statement) if name in code[statement.start : end] else ():
            # To assign to a reference is to use it.
            assigned = None if is_reference else assignment.match(code, start)
            if not mention.search(code, assigned.end() if assigned else start, stop):
                continue
            if not _idioms().debug_statement.match(code, start):
                return None
            is_read = True
    return offset + code.index("}", end) + 1 if is_read else None


def _pieces(statement: Statement) -> Iterator[Span]:
    """Its conditions and simple statements."""
    if statement.kind is Kind.SIMPLE:
        yield statement.start, statement.end
    elif statement.head_end:
        yield statement.start, statement.head_end
    for child in statement.children:
        yield from _pieces(child)


def _is_plain(file: CppFile, declaration: re.Match[str]) -> bool:
    if declaration["indirection"].strip() or _idioms().plain_type.fullmatch(declaration["type"]):
        return True
    end = file.code.index(";", declaration.end()) + 1
    call = _LAST_CALL.search(file.code, declaration.end(), end)
    return declaration["type"] == "auto" and bool(
        call and _idioms().plain_result.fullmatch(call[1])
    )


def _is_excused(file: CppFile, offset: int) -> bool:
    """Whether it follows an attribute, or a release build may leave it out too."""
    start = max(offset - _MAX_SCOPE, 0)
    line_before = file.code[start:offset].rstrip().rpartition("\n")[2]
    if not (line_before.endswith((";", "{", "}", ":")) or line_before.startswith("#")):
        return True
    macros = _idioms().debug_statement.finditer(file.code, start, offset)
    if any(end_of_brackets(file.code, macro.start("bracket")) > offset for macro in macros):
        return True
    around = (each for each in stretches(file.code) if each.start <= offset < each.end)
    return any(_DEBUG_CONDITION.search(" ".join(each.conditions)) for each in around)


@cache
def _idioms() -> _Idioms:
    data = tomllib.loads(read_data("cpp_locals.toml"))
    return _Idioms(
        re.compile(rf"(?:{'|'.join(data['debug_macros'])})\s*+(?P<bracket>\()[^;]*+"),
        re.compile("|".join(data["plain_types"])),
        re.compile("|".join(data["plain_results"])),
    )
