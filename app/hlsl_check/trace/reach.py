"""Follows chains backwards: from some lines to the functions and methods that may need them.

A review traces only those. So this may name a function too many, but never one too few.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from hlsl_check.reference.methods import methods
from hlsl_check.source.callers import cases_leading_to, is_in_label
from hlsl_check.source.cpp import Case, CppFile
from hlsl_check.source.layout import layout
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.methods.idioms import is_pointer_intrinsic
from hlsl_check.trace.adoption import Adoption
from hlsl_check.trace.emission import RUNTIME_PREFIX
from hlsl_check.trace.method_names import methods_named_by
from hlsl_check.trace.names import Namesakes, name_key
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.symbols import Symbols


class Reach:
    def __init__(self, source: LlvmSource, namesakes: Namesakes, adoption: Adoption) -> None:
        self._source = source
        self._namesakes = namesakes
        self._adoption = adoption

    def subjects(self, symbols: Symbols, *, with_methods: bool = True) -> list[Subject]:
        """Each stage adds the users of what the stages behind it have found."""
        intrinsics = symbols.intrinsics | self._lowered_to(symbols.ops, symbols.generic_opcodes)
        intrinsics = self._with_pointers(self._with_expansions(intrinsics))
        builtins = symbols.builtins | self._builtins_emitting(intrinsics, symbols.getters)
        for key in symbols.test_keys:
            builtins.update(self._builtins_by_key.get(key, ()))
        callers = self._with_callers(symbols.declarations | builtins)
        names = (callers & self._source.declared_functions) | symbols.functions
        for symbol in (*builtins, *symbols.test_keys):
            names.update(self._namesakes.exactly(symbol))
        for intrinsic in intrinsics:
            names.update(self._adoption.owners(intrinsic))
        if with_methods:
            names.update(self._methods(symbols, callers, intrinsics))
        return sorted(map(Subject.named, names), key=Subject.sort_key)

    def _methods(self, symbols: Symbols, callers: set[str], intrinsics: set[str]) -> Iterator[str]:
        """`callers` are builtins, and the declarations that lead to them."""
        table = self._source.methods
        yield from table.calling(callers)
        for symbol in (*callers, *intrinsics):
            yield from methods_named_by(symbol)
        # A test may call what is no method at all.
        named = (each for each in (*symbols.methods, *callers) if "::" in each)
        yield from (each for each in named if each in methods() or each in table.overloads)

    def _with_pointers(self, intrinsics: set[str]) -> set[str]:
        """The accesses through a pointer into a resource become other intrinsics."""
        files = self._source.place("dx-resource-access").files
        if not any(any(file.mentions(name)) for file in files for name in intrinsics):
            return intrinsics
        return intrinsics.union(filter(is_pointer_intrinsic, self._source.intrinsics))

    def _lowered_to(self, ops: Collection[str], generic_opcodes: Collection[str]) -> set[str]:
        cases = self._cases_naming(["dx-lowering"], ops)
        for file in self._source.place("ir-translator").files if generic_opcodes else ():
            # `buildFMul` makes `G_FMUL` without naming it.
            names = "|".join(re.escape(each.removeprefix("G_")) for each in generic_opcodes)
            mentions = re.finditer(rf"(?:G_|build)(?i:{names})\b", file.code)
            cases += cases_leading_to(file, [mention.start() for mention in mentions])
        return {case.value for case in cases}

    def _with_expansions(self, intrinsics: set[str]) -> set[str]:
        found, new = set(intrinsics), intrinsics
        while new:
            cases = self._cases_naming(["dx-expansion"], _with_shortcuts(new))
            new = {case.value for case in cases} - found
            found |= new
        return found

    def _builtins_emitting(self, intrinsics: set[str], getters: set[str]) -> set[str]:
        source = self._source
        words = _with_shortcuts(intrinsics) | getters
        for name, getter in source.getters.items():
            if not intrinsics.isdisjoint(getter.intrinsics.values()):
                words.add(name)
        words |= self._written_getters_naming(words)
        places = dict.fromkeys(family.codegen for family in layout().builtin_families)
        builtins = {case.symbol for case in self._cases_naming(places, words)}
        builtins.update(each for each, to in layout().linked_builtins.items() if to in intrinsics)
        for intrinsic in intrinsics & source.intrinsics.keys():
            with suppress(UnreadableError):
                builtins.add(source.intrinsics[intrinsic].clang_builtin or "")
        return builtins - {""}

    def _written_getters_naming(self, words: Iterable[str]) -> set[str]:
        getters = (
            file.definition_above(offset)
            for file in self._source.place("getters").files
            for word in words
            for offset in file.mentions(word)
        )
        return {each.name for each in getters if each and "Intrinsic" in each.name}

    def _cases_naming(self, place_names: Iterable[str], words: Collection[str]) -> list[Case]:
        files = dict.fromkeys(f for name in place_names for f in self._source.place(name).files)
        cases = []
        for file in files:
            if offsets := [offset for word in words for offset in _uses(file, word)]:
                cases += cases_leading_to(file, offsets)
        return cases

    def _with_callers(self, names: set[str]) -> set[str]:
        found, pending = set(names), list(names)
        for name in pending:
            new = self._callers.get(name, set()) - found
            found |= new
            pending += new
        return found

    @cached_property
    def _callers(self) -> dict[str, set[str]]:
        callers = defaultdict(set)
        for name, overloads in self._source.declarations.items():
            for overload in overloads:
                for callee in overload.all_callees:
                    callers[callee].add(name)
        return callers

    @cached_property
    def _builtins_by_key(self) -> dict[str, list[str]]:
        """Those that headers call, by the name that a test of theirs would have."""
        by_key = defaultdict(list)
        for callee in self._callers:
            if callee.startswith("__builtin_"):
                by_key[name_key(callee)].append(callee)
        return by_key


def _with_shortcuts(intrinsics: Collection[str]) -> set[str]:
    shortcuts = layout().builder_intrinsics
    return {*intrinsics, *(method for method in shortcuts if shortcuts[method] in intrinsics)}


def _uses(file: CppFile, word: str) -> Iterator[int]:
    if word.startswith(RUNTIME_PREFIX):
        yield from (each.start() for each in re.finditer(f'"{re.escape(word)}"', file.text))
    else:
        yield from (offset for offset in file.mentions(word) if not is_in_label(file, offset))
