"""Reads what DXC's SPIR-V tests check, as a second opinion on its emitter."""

import re
from collections import defaultdict
from collections.abc import Mapping

from hlsl_check.reference.refresh.upstream import Upstream
from hlsl_check.reference.spirv import OPERAND_ENUMS, Entry, spirv_grammar

TESTS = "tools/clang/test/CodeGenSPIRV"

# With any prefix.
_CHECK = re.compile(r"//\s*(?![\w-]*-NOT:)[A-Z][A-Z\d_-]*:(.*)")
_CALLED = re.compile(r"\b(\w+)\s*\(")
# The disassembler names a constant by its value.
_CONSTANT = re.compile(r"%uint_(\d+)")


class Checks:
    """The FileCheck lines of the tests that call each function."""

    def __init__(self, dxc: Upstream) -> None:
        self._lines: dict[str, list[list[str]]] = defaultdict(list)
        for file in sorted((dxc.root / TESTS).rglob("*.hlsl")):
            path = file.relative_to(dxc.root).as_posix()
            lines = [line.split() for line in _CHECK.findall(dxc.read(path))]
            for function in set(_CALLED.findall(dxc.read_code(path))):
                self._lines[function] += lines

    def show(self, function: str, entry: Entry, constants: Mapping[str, str | int]) -> bool:
        """Whether a line has the instruction or built-in, with each constant in its place."""
        # The result stands in front of the instruction.
        operands = [name.rstrip("?*") for name in entry.operands if name != "Result"]
        wanted = {name: spirv_grammar().value_of(name, each) for name, each in constants.items()}
        for words in self._lines[function]:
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
