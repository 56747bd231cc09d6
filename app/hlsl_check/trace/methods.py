"""A method's chain: from its overloads, through the builtins that they call, to each back end."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target
from hlsl_check.trace.adoption import Adoption
from hlsl_check.trace.call_sites import CallSites
from hlsl_check.trace.chain import BuiltinLinks, BuiltinUse, Chain, FrontEnd, IntrinsicUse, Route
from hlsl_check.trace.emission import BuiltinTracer
from hlsl_check.trace.method_names import by_method
from hlsl_check.trace.subject import Subject


class MethodTracer:
    def __init__(
        self,
        source: LlvmSource,
        builtins: BuiltinTracer,
        adoption: Adoption,
        follow: Callable[[str, Target, Subject], IntrinsicUse],
    ) -> None:
        """`follow` takes an intrinsic through a back end."""
        self._source = source
        self._builtins = builtins
        self._adoption = adoption
        self._follow = follow

    def chain(self, method: Subject) -> Chain:
        overloads = tuple(self._source.methods.overloads.get(str(method), ()))
        builtins = self._called_by(method) if overloads else self._builtins_meant_for(method)
        uses = tuple(BuiltinUse(each, frozenset(Target)) for each in builtins)
        routes = {target: self._route(method, builtins, target) for target in Target}
        return Chain(method, FrontEnd(overloads=overloads, builtins=uses), routes)

    def _called_by(self, method: Subject) -> list[BuiltinLinks]:
        table = self._source.methods
        flags = table.types[method.type_name or ""].flags
        counts: dict[str, set[int]] = defaultdict(set)
        for overload in table.overloads[str(method)]:
            for call in overload.calls:
                counts[call.spelling].add(len(call.arguments))
        return [
            self._builtins.trace(spelling, CallSites(frozenset(each), flags))
            for spelling, each in counts.items()
        ]

    def _route(self, method: Subject, builtins: Sequence[BuiltinLinks], target: Target) -> Route:
        emissions = [each.emissions[target] for each in builtins]
        emitted = dict.fromkeys(name for each in emissions for name in each.intrinsics)
        uses = [self._follow(name, target, method) for name in emitted]
        is_known = bool(emissions) and all(each.is_handled for each in emissions)
        for name in () if is_known else self._intrinsics_by_method.get(str(method), ()):
            if target.owns(name) and name not in emitted and name not in self._emitted_by_any:
                uses.append(self._follow(name, target, method)._replace(is_emitted=False))
        doubt = next((each.doubt for each in emissions if each.doubt), None)
        return Route(target, tuple(uses), is_known, doubt)

    def _builtins_meant_for(self, method: Subject) -> list[BuiltinLinks]:
        """One that serves another type proves nothing of this one."""
        spellings = self._builtins_by_method.get(str(method), ())
        unclaimed = (each for each in spellings if each not in self._called_by_any)
        return list(map(self._builtins.trace, unclaimed))

    @cached_property
    def _builtins_by_method(self) -> dict[str, list[str]]:
        return by_method(self._source.hlsl_spellings)

    @cached_property
    def _intrinsics_by_method(self) -> dict[str, list[str]]:
        return by_method(self._adoption.mentioned)

    @cached_property
    def _called_by_any(self) -> set[str]:
        overloads = (each for its in self._source.methods.overloads.values() for each in its)
        return {call.spelling for each in overloads for call in each.calls}

    @cached_property
    def _emitted_by_any(self) -> set[str]:
        declared = map(Subject.named, self._source.methods.overloads)
        builtins = (each for method in declared for each in self._called_by(method))
        emissions = (emission for each in builtins for emission in each.emissions.values())
        return {name for emission in emissions for name in emission.intrinsics}
