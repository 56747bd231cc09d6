"""Traces the functions and methods of one tree, each when it is first asked for."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from hlsl_check.errors import InputError
from hlsl_check.reference.functions import functions
from hlsl_check.reference.methods import methods
from hlsl_check.reference.naming import names_meant_by
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target, is_target_intrinsic
from hlsl_check.trace.adoption import Adoption
from hlsl_check.trace.chain import (
    Chain,
    CodegenMiswire,
    Emission,
    FrontEnd,
    IntrinsicUse,
    Lowering,
    Route,
)
from hlsl_check.trace.codegen_wiring import CodegenWiring
from hlsl_check.trace.directx import DirectXTracer
from hlsl_check.trace.emission import BuiltinTracer
from hlsl_check.trace.front_end import FrontEndTracer
from hlsl_check.trace.meaning import Meaning
from hlsl_check.trace.methods import MethodTracer
from hlsl_check.trace.names import Namesakes
from hlsl_check.trace.reach import Reach
from hlsl_check.trace.spirv import SpirvTracer
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.symbols import Symbols

# Past this, tracing every function is less work than a search for each intrinsic.
_MOST_SEARCHES = 30


class Emitted(NamedTuple):
    """An intrinsic that codegen emits for a function."""

    subject: Subject
    intrinsic: str
    # The function that it is borrowed from; None for the function's own.
    via: str | None


class Tracer:
    def __init__(self, source: LlvmSource, more_names: Iterable[str] = ()) -> None:
        """`more_names` are functions that may be neither DXC's nor declared yet."""
        self.source = source
        self._more_names = list(more_names)
        self.builtins = BuiltinTracer(source)
        self._directx = DirectXTracer(source)
        self._spirv = SpirvTracer(source)
        self._front_ends: dict[Subject, FrontEnd] = {}
        self._codegen_miswires: dict[tuple[Subject, Target], tuple[CodegenMiswire, ...]] = {}
        self._chains: dict[Subject, Chain] = {}
        self._emitters: dict[str, list[Emitted]] = {}
        self._knows_all_emitters = False

    @cached_property
    def names(self) -> frozenset[str]:
        """Of the free functions."""
        more = (name for name in self._more_names if "::" not in name)
        return frozenset({*functions(), *self.source.declared_functions, *more})

    @cached_property
    def subjects(self) -> list[Subject]:
        return sorted(map(Subject, self.names), key=Subject.sort_key)

    @cached_property
    def namesakes(self) -> Namesakes:
        return Namesakes(self.names)

    @cached_property
    def meaning(self) -> Meaning:
        return Meaning(self.namesakes)

    @cached_property
    def adoption(self) -> Adoption:
        return Adoption(self.source, self.namesakes)

    @cached_property
    def reach(self) -> Reach:
        return Reach(self.source, self.namesakes, self.adoption)

    @cached_property
    def method_subjects(self) -> list[Subject]:
        """DXC's in their order, then those that only this tree has."""
        return list(map(Subject.named, {**methods(), **self.source.methods.overloads}))

    def resolve(self, name: str) -> list[Subject]:
        """The function or the methods that a person means, in whatever letter case."""
        from difflib import get_close_matches

        if name in self.names:
            return [Subject(name)]
        known = [str(each) for each in (*self.subjects, *self.method_subjects)]
        if meant := names_meant_by(name, known):
            return list(map(Subject.named, meant))
        words = [*known, *(part for each in known for part in each.rsplit("::", 1))]
        by_lower_case = {word.lower(): word for word in reversed(words)}
        close = [by_lower_case[each] for each in get_close_matches(name.lower(), by_lower_case)]
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        raise InputError(
            f"{name!r} is neither a function or method of DXC's nor declared in this tree.{hint}"
        )

    def chain(self, subject: Subject) -> Chain:
        if subject not in self._chains and subject.is_method:
            self._chains[subject] = self._methods.chain(subject)
        elif subject not in self._chains:
            routes = {target: self._route(subject, target) for target in Target}
            self._chains[subject] = Chain(subject, self._front_end(subject), routes)
        return self._chains[subject]

    def all_chains(self) -> list[Chain]:
        """Of the free functions."""
        self._find_all_emitters()
        return [self.chain(subject) for subject in self.subjects]

    def lowering(self, intrinsic: str, target: Target) -> Lowering:
        back_end = self._directx if target is Target.DIRECTX else self._spirv
        return back_end.lowering(intrinsic)

    def emitters_of(self, intrinsic: str) -> list[Emitted]:
        """For the first few intrinsics, it traces only the functions that may emit them."""
        if len(self._emitters) >= _MOST_SEARCHES:
            self._find_all_emitters()
        if not self._knows_all_emitters and intrinsic not in self._emitters:
            symbols = Symbols()
            symbols.intrinsics.add(intrinsic)
            emitters = self._emitters_among(self.reach.subjects(symbols, with_methods=False))
            self._emitters[intrinsic] = emitters.get(intrinsic, [])
        return self._emitters.get(intrinsic, [])

    def methods_using(self, symbol: str) -> list[str]:
        """Of a builtin, a getter or a target intrinsic. Declared ones, if there are any."""
        symbols = Symbols()
        if symbol.startswith("__builtin_"):
            symbols.builtins.add(symbol)
        else:
            (symbols.intrinsics if is_target_intrinsic(symbol) else symbols.getters).add(symbol)
        chains = [self.chain(each) for each in self.reach.subjects(symbols) if each.is_method]
        declared = [chain.name for chain in chains if chain.is_declared]
        return declared or [chain.name for chain in chains if chain.has_links]

    def _front_end(self, subject: Subject) -> FrontEnd:
        if subject not in self._front_ends:
            self._front_ends[subject] = self._front_end_tracer.trace(str(subject))
        return self._front_ends[subject]

    def _route(self, subject: Subject, target: Target) -> Route:
        front_end = self._front_end(subject)
        builtins = [use for use in front_end.builtins if target in use.targets]
        emissions = [use.links.emissions[target] for use in builtins if use.via is None]
        borrowed = [use.links.emissions[target] for use in builtins if use.via]
        emitted = self._emitted(subject, target)
        uses = [
            self._use(each.intrinsic, target, subject)._replace(via=each.via) for each in emitted
        ]
        has_front_end = front_end.is_linked or bool(emissions)
        # If we cannot follow what it borrows, having no intrinsic does not make it plain IR.
        unseen = [each for each in borrowed if each.doubt and not uses]
        is_known = has_front_end and not unseen and all(each.is_handled for each in emissions)
        miswires = self._miswires(subject, target)
        is_known = is_known and not miswires
        if not is_known:
            adopted = self._unclaimed(subject, target)
        elif target is Target.SPIRV and not emissions:
            adopted = self._patterns(subject)
        else:
            adopted = []
        names = {use.name for use in uses}
        adopted += [each for miswire in miswires for each in miswire.replacements]
        adopted = [each for each in dict.fromkeys(adopted) if each not in names]
        uses += [self._use(each, target, subject)._replace(is_emitted=False) for each in adopted]
        doubt = None if is_known else self._doubt([*emissions, *unseen])
        return Route(target, tuple(uses), is_known, doubt, miswires)

    def _miswires(self, subject: Subject, target: Target) -> tuple[CodegenMiswire, ...]:
        if (subject, target) not in self._codegen_miswires:
            wiring = CodegenWiring(self.source, self.meaning, self.adoption)
            self._codegen_miswires[subject, target] = tuple(
                miswire
                for use in self._front_end(subject).builtins
                if use.via is None and target in use.targets
                for miswire in wiring.miswires(subject.name, use.links, target)
            )
        return self._codegen_miswires[subject, target]

    def _use(self, intrinsic: str, target: Target, subject: Subject) -> IntrinsicUse:
        definitions = self.source.intrinsics
        if subject.is_method and target is Target.DIRECTX:
            lowering = self._directx.lowering_for(intrinsic, subject)
        else:
            lowering = self.lowering(intrinsic, target)
        inner = [each.intrinsic for each in lowering.all_inner]
        return IntrinsicUse(
            intrinsic,
            definitions.get(intrinsic),
            lowering,
            inner_definitions=tuple(definitions[name] for name in inner if name in definitions),
        )

    def _doubt(self, emissions: list[Emission]) -> str | None:
        if not emissions:
            return self.source.header_doubt
        return next((emission.doubt for emission in emissions if emission.doubt), None)

    def _emitted(self, subject: Subject, target: Target) -> list[Emitted]:
        builtins = [use for use in self._front_end(subject).builtins if target in use.targets]
        own_first = sorted(builtins, key=lambda use: use.via is not None)
        emitted: dict[str, Emitted] = {}
        astray = {miswire.intrinsic for miswire in self._miswires(subject, target)}
        for use in own_first:
            intrinsics = [i for i in use.links.emissions[target].intrinsics if i not in astray]
            namesakes = {
                each: self.namesakes.other_owner(each, subject.name) for each in intrinsics
            }
            # `clip` emits `any` on its way to `discard`. What a case emits alone is its own.
            has_own = None in namesakes.values()
            for intrinsic in intrinsics:
                via = use.via or (namesakes[intrinsic] if has_own else None)
                emitted.setdefault(intrinsic, Emitted(subject, intrinsic, via))
        return list(emitted.values())

    def _unclaimed(self, subject: Subject, target: Target) -> list[str]:
        """The intrinsics that are meant for the function, and that no function has as its own."""
        return [
            intrinsic
            for intrinsic in self.adoption.intrinsics_for(subject)
            if not target.other.owns(intrinsic)
            and all(emitted.via for emitted in self.emitters_of(intrinsic))
        ]

    def _patterns(self, subject: Subject) -> list[str]:
        """SPIR-V keeps an intrinsic for a combiner to make out of what a header spells out."""
        unclaimed = self._unclaimed(subject, Target.SPIRV)
        return [each for each in unclaimed if subject.name in self.namesakes.exactly(each)]

    @cached_property
    def _front_end_tracer(self) -> FrontEndTracer:
        return FrontEndTracer(self.source, self.namesakes, self.builtins, self.meaning)

    @cached_property
    def _methods(self) -> MethodTracer:
        return MethodTracer(self.source, self.builtins, self.adoption, self._use)

    def _find_all_emitters(self) -> None:
        if not self._knows_all_emitters:
            self._emitters = self._emitters_among(self.subjects)
            self._knows_all_emitters = True

    def _emitters_among(self, subjects: Iterable[Subject]) -> dict[str, list[Emitted]]:
        emitters = defaultdict(list)
        for subject in subjects:
            for target in Target:
                for emitted in self._emitted(subject, target):
                    emitters[emitted.intrinsic].append(emitted)
        return dict(emitters)
