"""The instructions of a selection, by the names that the SPIR-V grammar gives them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.reference.spirv import Entry, spirv_grammar
from hlsl_check.source.cpp import Case, Fragment
from hlsl_check.source.evaluation.values import Constant, Value
from hlsl_check.source.limits import UnreadableError
from hlsl_check.trace.builds import Build, Given, Operand
from hlsl_check.trace.selection import Selection

_OPENCL_ENUMS = ("CL", "OpenCLExtInst")
# LLVM has a record for each shape of some instructions: `OpIAddS`, `OpSelectVIVCond`.
_SHAPE_SUFFIX = re.compile(r"(?:[SV][IFP][SV]Cond|[SV])$")
# Of `OpExtInst`, after its result, result type and set.
_EXTENDED_OPCODE = 3


class Instruction(NamedTuple):
    """An instruction that a case may build, or a built-in that it may load."""

    name: str
    # None if the grammar lacks it.
    entry: Entry | None
    # Where its name is written.
    origin: Fragment
    build: Build
    # Those of `Build.operands` that `Entry.operands` describes.
    operands: list[Operand]


class Selected:
    """What one case may build. Making one raises UnreadableError if the case is half written."""

    def __init__(self, case: Case, given: Given) -> None:
        self.selection = Selection(case, given)
        # Whether these are all that it builds.
        self.is_whole = not self.selection.is_partial
        self.instructions: list[Instruction] = []
        self.opencl_names: list[Fragment] = []
        for build in self.selection.builds:
            self.instructions += self._named(build, build.opcode, build.operands)
        self.names = {each.name for each in self.instructions}

    def _named(
        self, build: Build, opcodes: Value, operands: list[Operand]
    ) -> Iterator[Instruction]:
        for opcode in opcodes:
            if not isinstance(opcode, Constant) or not opcode.origin or opcode.number is not None:
                self.is_whole = False
                continue
            enum, _, name = str(opcode.terms[0]).partition("::")
            if enum in _OPENCL_ENUMS:
                self.opencl_names.append(opcode.origin)
            elif name != "OpExtInst":
                entry = spirv_grammar().entry(name) or spirv_grammar().entry(
                    _SHAPE_SUFFIX.sub("", name)
                )
                yield Instruction(
                    entry.name if entry else name, entry, opcode.origin, build, operands
                )
            elif len(operands) > _EXTENDED_OPCODE and operands[_EXTENDED_OPCODE].method == "addImm":
                extended = operands[_EXTENDED_OPCODE].lazy.value
                yield from self._named(build, extended, operands[_EXTENDED_OPCODE + 1 :])
            else:
                yield from self._misplaced(build)

    def _misplaced(self, build: Build) -> Iterator[Instruction]:
        """An `OpExtInst` that lacks one of its first operands."""
        self.is_whole = False
        entry = spirv_grammar().instructions["OpExtInst"]
        # Those after its last immediate belong to the extended instruction.
        ends = (at + 1 for at, each in enumerate(build.operands) if each.method == "addImm")
        first_operands = build.operands[: max(ends, default=len(build.operands))]
        yield Instruction(entry.name, entry, build.code, build, first_operands)


def selected_by(case: Case, given: Given) -> Selected | None:
    """None if the case is half written, or nests too deep. It is run once for each `given`."""
    results = case.file.read_with(_results_so_far)
    if (case, given) not in results:
        try:
            results[case, given] = Selected(case, given)
        except UnreadableError, RecursionError:
            results[case, given] = None
    return results[case, given]


def _results_so_far(_: object) -> dict[tuple[Case, Given], Selected | None]:
    return {}
