"""Finds the intrinsics that are evidently meant for a function, by their name or their op.

They stand in for those that codegen emits while it emits none. That is how a back-end-only change,
or the first of several, looks.
"""

from collections import defaultdict
from functools import cached_property

from hlsl_check.expected.ops import variants
from hlsl_check.reference.functions import functions
from hlsl_check.reference.model import Function
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.op_table import OpMapping
from hlsl_check.source.target import is_target_intrinsic
from hlsl_check.trace.names import Namesakes
from hlsl_check.trace.subject import Subject


class Adoption:
    def __init__(self, source: LlvmSource, namesakes: Namesakes) -> None:
        self._source = source
        self._namesakes = namesakes

    def intrinsics_for(self, subject: Subject) -> list[str]:
        candidates = list(self._by_namesake.get(subject.name, ()))
        for opcode in subject.facts.own_opcodes if subject.facts else ():
            for op in self._source.ops.numbered(opcode):
                for selector in op.selectors:
                    twins = (selector.intrinsic, selector.intrinsic.replace("dx_", "spv_", 1))
                    candidates += [each for each in twins if each in self.mentioned]
        return [each for each in dict.fromkeys(candidates) if subject.name in self.owners(each)]

    def owners(self, intrinsic: str) -> list[str]:
        """The functions that it is named after, or else those whose op it is mapped to."""
        if is_target_intrinsic(intrinsic) and (named := self._namesakes.of(intrinsic)):
            return named
        return self.owners_by_op(intrinsic)

    def owners_by_op(self, intrinsic: str) -> list[str]:
        """For SPIR-V's, by the op of the DirectX intrinsic with the same name."""
        mappings = self._source.ops.mappings(intrinsic.replace("spv_", "dx_", 1))
        return [
            function.name
            for mapping in mappings
            for function in functions().values()
            if mapping.op.opcode in function.own_opcodes and _selects(mapping, function)
        ]

    @cached_property
    def mentioned(self) -> dict[str, None]:
        """Every intrinsic that a back end defines or lowers, in order."""
        source = self._source
        labels = [*source.place("spv-selector").labels, *source.place("dx-expansion").labels]
        return dict.fromkeys([*source.intrinsics, *source.ops.intrinsics, *labels])

    @cached_property
    def _by_namesake(self) -> dict[str, list[str]]:
        by_function = defaultdict(list)
        for intrinsic in filter(is_target_intrinsic, self.mentioned):
            for function in self._namesakes.of(intrinsic):
                by_function[function].append(intrinsic)
        return by_function


def _selects(mapping: OpMapping, function: Function) -> bool:
    """Whether the constants on a shared op are this function's."""
    if not function.constant_arguments:
        return True
    return any(mapping.selector.constants == variant.values for variant in variants(function))
