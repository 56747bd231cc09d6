"""From a function's declarations, through helpers and other functions, to its builtins."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from hlsl_check.expected.declaration import needs_computation
from hlsl_check.reference.functions import functions
from hlsl_check.source.header import Declaration
from hlsl_check.source.layout import layout
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target
from hlsl_check.trace.bodies import computes_something
from hlsl_check.trace.chain import BuiltinUse, FrontEnd, HeaderMiswire
from hlsl_check.trace.emission import BuiltinTracer
from hlsl_check.trace.header_wiring import HeaderWiring
from hlsl_check.trace.meaning import Meaning
from hlsl_check.trace.names import Namesakes

# By a callee that is a sibling's, those to follow in its place.
type _Replacements = Mapping[str, tuple[str, ...]]


class _Call(NamedTuple):
    """A name that the function's code leads to on one target."""

    name: str
    target: Target
    # The other HLSL function through which it is reached, if the function does not call it itself.
    via: str | None


class FrontEndTracer:
    def __init__(
        self, source: LlvmSource, namesakes: Namesakes, builtins: BuiltinTracer, meaning: Meaning
    ) -> None:
        self._source = source
        self._namesakes = namesakes
        self._builtins = builtins
        self._wiring = HeaderWiring(source, meaning)
        self._callees: dict[tuple[str, Target], list[str]] = {}

    def trace(self, name: str) -> FrontEnd:
        if "::" in name:
            is_declared = name in self._source.declarations
            return self._as_declared(name, miswires=()) if is_declared else FrontEnd()
        if name not in self._source.declared_functions:
            return FrontEnd(builtins=self._builtins_named_after(name))
        front_end = self._as_declared(name, miswires=())
        if miswires := tuple(self._wiring.miswires(name, front_end)):
            front_end = self._as_declared(name, miswires)
        if front_end.is_linked:
            return front_end
        meant = self._builtins_named_after(name)
        spellings = {use.links.spelling for use in meant}
        others = [use for use in front_end.builtins if use.links.spelling not in spellings]
        return front_end._replace(builtins=(*others, *meant))

    def _as_declared(self, name: str, miswires: tuple[HeaderMiswire, ...]) -> FrontEnd:
        source = self._source
        declarations = source.declarations[name]
        replacements = {each.callee: each.replacements for each in miswires}
        calls = [call for target in Target for call in self._calls(name, target, replacements)]
        called = list(dict.fromkeys(call.name for call in calls))
        own = list(dict.fromkeys(call.name for call in calls if call.via is None))
        callees = [each for each in own if each in source.declared_functions]
        helpers = [each for each in own if each not in callees]
        return FrontEnd(
            declarations=tuple(declarations),
            helpers=self._declarations_of(helpers),
            callees=tuple(callees),
            borrowed=self._declarations_of([each for each in called if each not in helpers]),
            undefined_callees=tuple(each for each in called if self._is_undefined(each, name)),
            stubs=self._stubs(name, calls),
            builtins=self._builtins_called(name, calls),
            miswires=miswires,
        )

    def _calls(self, name: str, target: Target, replacements: _Replacements) -> list[_Call]:
        """Its own code comes first, so that what it also calls itself counts as its own."""
        seen = {name}
        own = self._follow([name], target, seen, replacements, enters_functions=False)
        calls = [_Call(callee, target, via=None) for callee in own]
        for function in own:
            if function in self._source.declared_functions:
                borrowed = self._follow([function], target, seen, {}, enters_functions=True)
                calls += [_Call(callee, target, via=function) for callee in borrowed]
        return calls

    def _follow(
        self,
        callers: list[str],
        target: Target,
        seen: set[str],
        replacements: _Replacements,
        *,
        enters_functions: bool,
    ) -> list[str]:
        """What they call, and what that calls, apart from the names that are `seen` already."""
        found = []
        for caller in callers:
            written = self._callees_of(caller, target)
            callees = [each for name in written for each in replacements.get(name, (name,))]
            for callee in callees:
                if callee in seen:
                    continue
                seen.add(callee)
                found.append(callee)
                if enters_functions or callee not in self._source.declared_functions:
                    callers.append(callee)
        return found

    def _callees_of(self, name: str, target: Target) -> list[str]:
        if (name, target) not in self._callees:
            overloads = self._source.declarations.get(name, ())
            callees = (callee for overload in overloads for callee in overload.callees(target))
            self._callees[name, target] = list(dict.fromkeys(callees))
        return self._callees[name, target]

    def _declarations_of(self, names: list[str]) -> tuple[Declaration, ...]:
        return tuple(each for name in names for each in self._source.declarations.get(name, ()))

    def _is_undefined(self, callee: str, function: str) -> bool:
        """Other names that a header calls are types, casts and variables."""
        if callee in self._source.declarations or not callee[0].isalpha():
            return False
        if callee.endswith("_impl") or callee in functions():
            return True
        bodies = (each.body or "" for each in self._source.declarations[function])
        return callee[0].islower() and any(f"__detail::{callee}" in body for body in bodies)

    def _stubs(self, name: str, calls: list[_Call]) -> dict[str, tuple[Target, ...]]:
        declarations = self._source.declarations
        stubs: dict[str, tuple[Target, ...]] = {}
        for callee, target, _ in [*(_Call(name, target, None) for target in Target), *calls]:
            # Another helper may well hand its argument back.
            must_compute = callee in functions() or callee.endswith("_impl")
            if not must_compute or callee not in declarations:
                continue
            if computes_something(declarations[callee], target, declarations):
                continue
            if callee not in functions() or needs_computation(functions()[callee]):
                stubs[callee] = (*stubs.get(callee, ()), target)
        return stubs

    def _builtins_called(self, name: str, calls: list[_Call]) -> tuple[BuiltinUse, ...]:
        calls_by_builtin = defaultdict(list)
        for call in calls:
            if self._is_builtin(call.name):
                calls_by_builtin[call.name].append(call)
        uses = []
        for spelling, its_calls in calls_by_builtin.items():
            if any(call.via is None for call in its_calls):
                # `ddx` calls the builtin of `ddx_coarse`, which does not make that its own.
                via = self._namesakes.other_owner(spelling, name)
            else:
                via = its_calls[0].via
            targets = frozenset(call.target for call in its_calls)
            uses.append(BuiltinUse(self._builtins.trace(spelling), targets, via))
        return tuple(uses)

    def _is_builtin(self, name: str) -> bool:
        family = layout().family_of(name)
        if family is not layout().builtin_families[-1]:
            return True
        has_case = name.startswith(family.prefix) and self._builtins.trace(name).codegen
        return name in layout().linked_builtins or bool(has_case and self._source.builtin(name))

    def _builtins_named_after(self, name: str) -> tuple[BuiltinUse, ...]:
        """For a function that no header links yet: the builtins that are evidently meant for it."""
        spellings = self._spellings_by_namesake.get(name, ())
        return tuple(
            BuiltinUse(self._builtins.trace(each), frozenset(Target)) for each in spellings
        )

    @cached_property
    def _spellings_by_namesake(self) -> dict[str, list[str]]:
        source = self._source
        spellings = list(source.hlsl_spellings)
        for family in layout().builtin_families:
            for place in () if family.is_generic else (*family.sema, family.codegen):
                labels = source.place(place).labels
                spellings += [each[2:] for each in labels if each.startswith(f"BI{family.prefix}")]
        by_function = defaultdict(list)
        for spelling in dict.fromkeys(spellings):
            for function in self._namesakes.exactly(spelling):
                by_function[function].append(spelling)
        return by_function
