"""Reads what DXC's SPIR-V tests check, as a second opinion on its emitter."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from hlsl_check.reference.methods import SUBSCRIPT
from hlsl_check.reference.refresh.upstream import Upstream
from hlsl_check.reference.spirv import OPERAND_ENUMS, Entry, spirv_grammar

TESTS = "tools/clang/test/CodeGenSPIRV"

# With any prefix.
_CHECK = re.compile(r"//\s*(?![\w-]*-NOT:)[A-Z][A-Z\d_-]*:(.*)")
_CALLED = re.compile(r"\b(\w+)\s*\(")
_SUBSCRIPTED = re.compile(r"\w\[")
# The disassembler names a constant by its value.
_CONSTANT = re.compile(r"%uint_(\d+)")


class _Test(NamedTuple):
    # Every word of its code.
    names: frozenset[str]
    # The words of each FileCheck line.
    lines: list[list[str]]


class Checks:
    """The FileCheck lines of the tests that call each function."""

    def __init__(self, dxc: Upstream) -> None:
        self._tests: dict[str, list[_Test]] = defaultdict(list)
        for file in sorted((dxc.root / TESTS).rglob("*.hlsl")):
            path = file.relative_to(dxc.root).as_posix()
            lines = [line.split() for line in _CHECK.findall(dxc.read(path))]
            code = dxc.read_code(path)
            test = _Test(frozenset(re.findall(r"\w+", code)), lines)
            for function in set(_CALLED.findall(code)):
                self._tests[function].append(test)
            if _SUBSCRIPTED.search(code):
                self._tests[SUBSCRIPT].append(test)

    def show(
        self, function: str, entry: Entry, constants: Mapping[str, str | int], owner: str = ""
    ) -> bool:
        """Whether a line has the instruction or built-in, with each constant in its place.

        For a method, only the tests that name its type, the `owner`, count.
        """
        # The result stands in front of the instruction.
        operands = [name.rstrip("?*") for name in entry.operands if name != "Result"]
        wanted = {name: spirv_grammar().value_of(name, each) for name, each in constants.items()}
        tests = (test for test in self._tests[function] if not owner or owner in test.names)
        for words in (line for test in tests for line in test.lines):
            for position, word in enumerate(words):
                if word in (entry.name, *entry.aliases):
                    given = dict(zip(operands, words[position + 1 :], strict=False))
                    if wanted == {name: _value_of(name, given.get(name, "")) for name in wanted}:
                        return True
        return False


def _value_of(operand: str, word: str) -> int | None:
    if constant := _CONSTANT.fullmatch(word):
        return int(constant[1])
    return spirv_grammar().enums.get(OPERAND_ENUMS.get(operand, ""), {}).get(word)
