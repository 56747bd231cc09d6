"""Traces the functions of one tree."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property

from hlsl_check.errors import InputError
from hlsl_check.reference.functions import functions
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target
from hlsl_check.trace.adoption import unclaimed_intrinsics
from hlsl_check.trace.chain import Chain, FrontEnd, IntrinsicUse, Route
from hlsl_check.trace.directx import DirectXTracer
from hlsl_check.trace.front_end import FrontEndTracer
from hlsl_check.trace.names import Namesakes
from hlsl_check.trace.spirv import SpirvTracer


class Tracer:
    def __init__(self, source: LlvmSource, more_names: Iterable[str] = ()) -> None:
        """`more_names` are functions that may be neither DXC's nor declared yet."""
        self.source = source
        names = {*functions(), *source.declared_functions, *more_names}
        self.names = sorted(names, key=lambda name: (name.lower(), name))
        self.namesakes = Namesakes(names)
        self._lowerings = {
            Target.DIRECTX: DirectXTracer(source).lowering,
            Target.SPIRV: SpirvTracer(source).lowering,
        }

    def resolve(self, name: str) -> str:
        """The function that a person means, in whatever letter case."""
        by_lower_case = {each.lower(): each for each in self.names}
        if name in self.names or name.lower() in by_lower_case:
            return name if name in self.names else by_lower_case[name.lower()]
        close = [by_lower_case[each] for each in get_close_matches(name.lower(), by_lower_case)]
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        raise InputError(
            f"{name!r} is neither a function of DXC's nor declared in this tree.{hint}"
        )

    @cached_property
    def chains(self) -> dict[str, Chain]:
        return {
            name: Chain(
                name,
                functions().get(name),
                front_end,
                {target: self._route(name, front_end, target) for target in Target},
            )
            for name, front_end in self._front_ends.items()
        }

    def _route(self, name: str, front_end: FrontEnd, target: Target) -> Route:
        owners = self._emitted(name, front_end, target)
        emissions = [
            use.links.emissions[target]
            for use in front_end.builtins
            if target in use.targets and use.via is None
        ]
        is_known = all(each.is_handled for each in emissions) and (
            front_end.is_linked or bool(emissions)
        )
        meant = [each for each in self._unclaimed.get(name, ()) if not target.other.owns(each)]
        if is_known:
            # Only the SPIR-V combiner makes an intrinsic out of what a header spells out.
            is_pattern = target is Target.SPIRV and None not in owners.values()
            meant = [each for each in meant if is_pattern and name in self.namesakes.exactly(each)]
        doubts = [each.doubt for each in emissions] or [self.source.header_doubt]
        uses = [self._use(each, target, via, is_emitted=True) for each, via in owners.items()]
        uses += [self._use(each, target, None, is_emitted=False) for each in meant]
        return Route(
            target, tuple(uses), is_known, None if is_known else next(filter(None, doubts), None)
        )

    def _use(self, name: str, target: Target, via: str | None, is_emitted: bool) -> IntrinsicUse:
        lowering = self._lowerings[target](name)
        return IntrinsicUse(name, self.source.intrinsics.get(name), lowering, via, is_emitted)

    def _emitted(self, name: str, front_end: FrontEnd, target: Target) -> dict[str, str | None]:
        """Each intrinsic, with the function that it belongs to if that is another."""
        owners: dict[str, str | None] = {}
        for use in sorted(front_end.builtins, key=lambda use: use.via is not None):
            emitted = use.links.emissions[target].intrinsics if target in use.targets else ()
            named_after = [self.namesakes.other_owner(each, name) for each in emitted]
            for intrinsic, other in zip(emitted, named_after, strict=True):
                # `clip` emits `any` on its way to `discard`.
                owners.setdefault(intrinsic, use.via or (other if None in named_after else None))
        return owners

    @cached_property
    def _front_ends(self) -> dict[str, FrontEnd]:
        tracer = FrontEndTracer(self.source, self.namesakes)
        return {name: tracer.trace(name) for name in self.names}

    @cached_property
    def _unclaimed(self) -> dict[str, list[str]]:
        claimed = {
            intrinsic
            for name, front_end in self._front_ends.items()
            for target in Target
            for intrinsic, via in self._emitted(name, front_end, target).items()
            if via is None
        }
        return unclaimed_intrinsics(self.source, self.namesakes, claimed)
