"""Expands function-like macros, with which headers and tests repeat code for many types."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hlsl_check.source.file import SourceFile, blank
from hlsl_check.source.limits import MAX_NESTING, UnreadableError, end_of_brackets
from hlsl_check.source.preprocessor import DIRECTIVE

# In characters. The longest use in LLVM's headers comes to about 3,000.
MAX_EXPANSION = 200_000

_DEFINITION = re.compile(r"\s*+(?P<name>\w++)\((?P<parameters>[^()]*+)\)")
_OPENING = re.compile(r"\b(\w++)\s*+\(")
_WORD = re.compile(r"(?P<quote>(?<!#)#\s?)?\b(?P<word>\w++)")
_PASTE = re.compile(r"\s?##\s?")
_COMMA_OR_BRACKET = re.compile(r"[(),]")


class Macro(NamedTuple):
    parameters: tuple[str, ...]
    # On one line.
    body: str

    @property
    def called(self) -> list[str]:
        """The names that a bracket follows: macros, and functions that it declares or calls."""
        return _OPENING.findall(self.body)


class MacroUse(NamedTuple):
    name: str
    arguments: tuple[str, ...]
    start: int
    end: int


type Macros = Mapping[str, Macro]


def expand_macros(code: str) -> str:
    """With the macros that the code defines. Each line keeps its number; directives are blank.

    Raises UnreadableError.
    """
    return _Expander().expand(without_directives(code), read_macros(code))


def without_directives(code: str) -> str:
    return DIRECTIVE.sub(lambda directive: blank(directive[0]), code)


def read_macros(code: str) -> dict[str, Macro]:
    macros = {}
    for directive in DIRECTIVE.finditer(code):
        rest = directive["rest"].replace("\\\n", " ")
        if directive["word"] == "define" and (head := _DEFINITION.match(rest)):
            parameters = tuple(re.findall(r"\w+", head["parameters"]))
            macros[head["name"]] = Macro(parameters, " ".join(rest[head.end() :].split()))
    return macros


def macros_in(file: SourceFile) -> dict[str, Macro]:
    return read_macros(file.code)


def declaring(macros: Macros) -> Macros:
    """Those that make declarations. The others are attributes, which stay as they are."""
    found = {name: each for name, each in macros.items() if re.search("[;{]", each.body)}
    users = defaultdict(list)
    for name, macro in macros.items():
        for called in macro.called:
            users[called].append(name)
    pending = list(found)
    for name in pending:
        pending += [user for user in users.pop(name, ()) if user not in found]
    return {name: macros[name] for name in pending}


def names_in_declaring_macros(file: SourceFile) -> list[str]:
    """They include the functions that those declare, unless the name is an argument."""
    macros = declaring(file.read_with(macros_in))
    return [name for macro in macros.values() for name in macro.called]


def uses_in(code: str, macros: Macros) -> Iterator[MacroUse]:
    """The outermost ones, in code without directives. Raises UnreadableError."""
    position = 0
    while macros and (opening := _OPENING.search(code, position)):
        position = opening.end()
        if opening[1] in macros:
            position = end_of_brackets(code, opening.end() - 1)
            arguments = _split(code[opening.end() : position - 1])
            yield MacroUse(opening[1], arguments, opening.start(), position)


def expansion_of(use: MacroUse, macros: Macros) -> str:
    """On one line. Raises UnreadableError."""
    return _Expander().expand_use(use, macros)


class _Expander:
    """Counts all the text that it goes through, as macros can double each other's."""

    def __init__(self) -> None:
        self._room = MAX_EXPANSION

    def expand(self, code: str, macros: Macros, depth: int = 0) -> str:
        pieces, kept_from = [], 0
        for use in uses_in(code, macros):
            pieces += [code[kept_from : use.start], self.expand_use(use, macros, depth)]
            pieces.append("\n" * code.count("\n", use.start, use.end))
            kept_from = use.end
        return "".join([*pieces, code[kept_from:]])

    def expand_use(self, use: MacroUse, macros: Macros, depth: int = 0) -> str:
        macro = macros[use.name]
        values = dict(zip(macro.parameters, use.arguments, strict=False))

        def substituted(found: re.Match[str]) -> str:
            value = '""' if found["quote"] else values.get(found["word"], found["word"])
            self._room -= len(value)
            if self._room < 0 or depth > MAX_NESTING:
                raise UnreadableError("a macro expands to too much")
            return value

        return self.expand(_PASTE.sub("", _WORD.sub(substituted, macro.body)), macros, depth + 1)


def _split(text: str) -> tuple[str, ...]:
    """The preprocessor knows round brackets only."""
    arguments, start, depth = [], 0, 0
    for mark in _COMMA_OR_BRACKET.finditer(text):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[0] == "," and not depth:
            arguments.append(text[start : mark.start()])
            start = mark.end()
    return tuple(" ".join(each.split()) for each in [*arguments, text[start:]])
