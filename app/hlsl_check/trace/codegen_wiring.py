"""Finds where a function's codegen emits a sibling's intrinsic in place of its own."""

import re
from collections.abc import Iterator

from hlsl_check.reference.functions import functions
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import BuiltinLinks, CodegenMiswire, Emission
from hlsl_check.trace.meaning import Meaning, parameter_counts
from hlsl_check.trace.work import makes_call

# IRBuilder's methods, but for those that make a call, or only convert or move a value.
_COMPUTES = re.compile(
    r"""
    Create (?! \w* (?: Intrinsic | Call | Cast | Ext | Trunc | Splat | Function | Store )
             | Extract | Insert | Shuffle | (?:Max|Min)Num | FAbs ) [A-Z]
    """,
    re.VERBOSE,
)


class CodegenWiring:
    def __init__(self, source: LlvmSource, meaning: Meaning) -> None:
        self._source = source
        self._meaning = meaning

    def miswires(self, name: str, links: BuiltinLinks, target: Target) -> Iterator[CodegenMiswire]:
        meaning, emission = self._meaning, links.emissions[target]
        others = [each for each in emission.intrinsics if meaning.is_another(each, name)]
        has_own = len(others) < len(emission.intrinsics)
        if others and has_own:
            # We may not follow how the builtins that share a case choose among their intrinsics.
            labels = [label for case in links.codegen for label in case.siblings]
            sharers = {meaning.function_of(label.removeprefix("BI")) for label in labels}
            others = [each for each in others if meaning.function_of(each) not in sharers]
        siblings = {meaning.function_of(each) for each in others}
        # Several are the parts of a formula, such as `min` and `max` in `clamp`.
        if len(siblings) != 1:
            return
        (sibling,) = siblings
        unused = self._unused_intrinsics(name, emission, target)
        takes_the_same = sibling is None or parameter_counts(sibling) & parameter_counts(name)
        if makes_call(emission.code, _COMPUTES):
            # It may be a formula, unless an intrinsic of just that sort is waiting to be used.
            is_alike = takes_the_same or (name in functions() and functions()[name].is_direct)
            is_wrong = bool(unused and is_alike) and all(map(target.owns, others))
        else:
            is_wrong = bool(takes_the_same or unused)
        if is_wrong:
            for intrinsic in others:
                yield CodegenMiswire(links, target, intrinsic, sibling, unused)

    def _unused_intrinsics(self, name: str, emission: Emission, target: Target) -> tuple[str, ...]:
        """Those that are defined for the function, but that its case does not emit."""
        return tuple(
            each
            for each in self._source.intrinsics
            if target.owns(each)
            and each not in emission.intrinsics
            and self._meaning.function_of(each) == name
        )
