"""Finds where a function's codegen emits a sibling's intrinsic in place of its own."""

import re
from collections.abc import Iterator

from hlsl_check.expected.meanings import may_stand_for
from hlsl_check.reference.functions import functions
from hlsl_check.reference.signatures import parameter_counts
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.trace.adoption import Adoption
from hlsl_check.trace.chain import BuiltinLinks, CodegenMiswire, Emission
from hlsl_check.trace.meaning import Meaning

# A constant, or a method of IRBuilder that neither makes a call nor only moves a value.
_COMPUTES = re.compile(
    r"""
      \b Constant (?:FP|Int) :: get
    | \b Create (?! \w* (?: Intrinsic | Call | Splat | Function | Store )
                | Extract | Insert | Shuffle | (?:Max|Min)Num | FAbs ) [A-Z]
    """,
    re.VERBOSE,
)


class CodegenWiring:
    def __init__(self, source: LlvmSource, meaning: Meaning, adoption: Adoption) -> None:
        self._source = source
        self._meaning = meaning
        self._adoption = adoption

    def miswires(self, name: str, links: BuiltinLinks, target: Target) -> Iterator[CodegenMiswire]:
        emission = links.emissions[target]
        others = [each for each in emission.intrinsics if self._is_another(each, name, emission)]
        has_own = len(others) < len(emission.intrinsics)
        if others and has_own:
            # We may not follow how the builtins that share a case choose among their intrinsics.
            labels = [label for case in links.codegen for label in case.siblings]
            sharers = {self._meaning.function_of(label.removeprefix("BI")) for label in labels}
            others = [each for each in others if self._function_of(each) not in sharers]
        siblings = {self._function_of(each) for each in others}
        # Several are the parts of a formula, such as `min` and `max` in `clamp`.
        if len(siblings) != 1:
            return
        (sibling,) = siblings
        unused = tuple(filter(target.owns, self._unused_intrinsics(name, emission)))
        takes_the_same = sibling is None or parameter_counts(sibling) & parameter_counts(name)
        if any(_COMPUTES.search(each.code) for each in emission.code):
            # It may be a formula, unless an intrinsic of just that sort is waiting to be used.
            is_an_op = name in functions() and functions()[name].is_direct
            is_alike = takes_the_same or (is_an_op and target is Target.DIRECTX)
            is_wrong = bool(unused and is_alike) and all(map(target.owns, others))
        else:
            is_wrong = bool(takes_the_same or unused)
        if is_wrong:
            for intrinsic in others:
                yield CodegenMiswire(links, target, intrinsic, sibling, unused)

    def _is_another(self, intrinsic: str, name: str, emission: Emission) -> bool:
        if self._meaning.is_another(intrinsic, name):
            return True
        meant = self._function_of(intrinsic)
        if meant is None or may_stand_for(name, meant):
            return False
        # Only its op says so. `DXIL.td` may be what is wrong, unless it has another for this one.
        target = Target.DIRECTX if Target.DIRECTX.owns(intrinsic) else Target.SPIRV
        return any(map(target.owns, self._unused_intrinsics(name, emission)))

    def _function_of(self, intrinsic: str) -> str | None:
        """By its name, or else by the op that it is mapped to."""
        named = self._meaning.function_of(intrinsic)
        if named or not is_target_intrinsic(intrinsic):
            return named
        owners = self._adoption.owners_by_op(intrinsic)
        return owners[0] if len(owners) == 1 else None

    def _unused_intrinsics(self, name: str, emission: Emission) -> list[str]:
        """Those that are defined for the function, but that its case does not emit."""
        defined = (each for each in self._source.intrinsics if each not in emission.intrinsics)
        return [each for each in defined if self._function_of(each) == name]
