"""From a function's declarations, through helpers and other functions, to its builtins."""

from collections import defaultdict
from functools import cached_property

from hlsl_check.source.header import Declaration
from hlsl_check.source.layout import layout
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import BuiltinUse, FrontEnd
from hlsl_check.trace.emission import BuiltinTracer
from hlsl_check.trace.names import Namesakes


class FrontEndTracer:
    def __init__(self, source: LlvmSource, namesakes: Namesakes) -> None:
        self._source = source
        self._namesakes = namesakes
        self._builtins = BuiltinTracer(source)
        self._callees: dict[tuple[str, Target], list[str]] = {}

    def trace(self, name: str) -> FrontEnd:
        source = self._source
        declarations = source.declarations[name] if name in source.declared_functions else []
        helpers: dict[str, list[Declaration]] = {}
        undefined, functions = [], []
        targets: dict[str, set[Target]] = defaultdict(set)
        owners: dict[str, str | None] = {}
        for target in Target:
            for callee, via in self._reach(name, target).items() if declarations else ():
                if self._is_builtin(callee):
                    targets[callee].add(target)
                    owner = via or self._namesakes.other_owner(callee, name)
                    owners[callee] = owners.get(callee, owner) and owner
                elif via:
                    continue
                elif callee in source.declared_functions:
                    functions.append(callee)
                elif callee in source.declarations:
                    helpers[callee] = source.declarations[callee]
                elif _is_helper_name(callee, declarations):
                    undefined.append(callee)
        is_unlinked = undefined or not any(each.builtin or each.body for each in declarations)
        for spelling in self._builtins_by_namesake.get(name, []) if is_unlinked else ():
            targets[spelling].update(Target)
            owners[spelling] = None
        return FrontEnd(
            tuple(declarations),
            tuple(each for overloads in helpers.values() for each in overloads),
            tuple(dict.fromkeys(undefined)),
            tuple(dict.fromkeys(functions)),
            tuple(
                BuiltinUse(self._builtins.trace(spelling), frozenset(targets[spelling]), owner)
                for spelling, owner in owners.items()
            ),
        )

    def _reach(self, name: str, target: Target) -> dict[str, str | None]:
        """All that the function calls, each with the other function that it is reached through."""
        reached: dict[str, str | None] = {name: None}
        own, borrowed = [name], []
        # Its own code comes first, so that what it also calls itself counts as its own.
        for caller in own:
            for callee in self._callees_of(caller, target):
                if callee not in reached:
                    reached[callee] = None
                    is_function = callee in self._source.declared_functions
                    borrowed.append((callee, callee)) if is_function else own.append(callee)
        for caller, via in borrowed:
            for callee in self._callees_of(caller, target):
                if callee not in reached:
                    reached[callee] = via
                    borrowed.append((callee, via))
        del reached[name]
        return reached

    def _callees_of(self, name: str, target: Target) -> list[str]:
        if (name, target) not in self._callees:
            overloads = self._source.declarations.get(name, ())
            callees = (callee for overload in overloads for callee in overload.callees(target))
            self._callees[name, target] = list(dict.fromkeys(callees))
        return self._callees[name, target]

    def _is_builtin(self, name: str) -> bool:
        family = layout().family_of(name)
        if family is not layout().builtin_families[-1]:
            return True
        has_case = name.startswith(family.prefix) and self._builtins.trace(name).codegen
        return name in layout().linked_builtins or bool(has_case and self._source.builtin(name))

    @cached_property
    def _builtins_by_namesake(self) -> dict[str, list[str]]:
        """For a function that no header links yet: the builtins that are evidently meant for it."""
        source = self._source
        spellings = list(source.hlsl_spellings)
        for family in layout().builtin_families:
            for place in () if family.is_generic else (*family.sema, family.codegen):
                labels = (
                    label for file in source.place(place).files for label in file.cases_by_value
                )
                spellings += [
                    label[2:] for label in labels if label.startswith(f"BI{family.prefix}")
                ]
        by_function = defaultdict(list)
        for spelling in dict.fromkeys(spellings):
            for function in self._namesakes.exactly(spelling):
                by_function[function].append(spelling)
        return by_function


def _is_helper_name(name: str, callers: list[Declaration]) -> bool:
    is_qualified = any(f"__detail::{name}" in (caller.body or "") for caller in callers)
    return name.endswith("_impl") or (is_qualified and name[0].islower())
