"""A function's chain: what it reaches in the front end and in each back end."""

from collections.abc import Mapping
from typing import NamedTuple

from hlsl_check.model import State
from hlsl_check.reference.model import Function
from hlsl_check.source.builtins import Builtin, Intrinsic
from hlsl_check.source.cpp import Case, Fragment
from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.file import Site
from hlsl_check.source.header import Declaration
from hlsl_check.source.target import Target


class Link(NamedTuple):
    """A verdict on one thing that a step needs."""

    state: State
    reason: str
    sites: tuple[Site, ...] = ()
    # What it leads on to, and what belongs to other functions.
    reached: tuple[Site, ...] = ()


class Emission(NamedTuple):
    """What the code of a case emits on one target."""

    # As C++ spells them (`dx_frac`, `sin`), and runtime functions (`__hlsl_...`).
    intrinsics: tuple[str, ...] = ()
    code: tuple[Fragment, ...] = ()
    getters: tuple[Site, ...] = ()
    undefined_getters: tuple[str, ...] = ()
    # Whether it needs no intrinsic on this target.
    is_plain_ir: bool = False
    # Why we cannot tell what it emits.
    doubt: str | None = None

    @property
    def is_handled(self) -> bool:
        return bool(self.intrinsics) or self.is_plain_ir


class BuiltinLinks(NamedTuple):
    spelling: str
    definition: Builtin | None
    sema: tuple[Case, ...]
    codegen: tuple[Case, ...]
    # Intrinsics that name it as their `ClangBuiltin`, which needs no case.
    linked_intrinsics: tuple[Intrinsic, ...]
    emissions: Mapping[Target, Emission]


class BuiltinUse(NamedTuple):
    links: BuiltinLinks
    targets: frozenset[Target]
    # The function whose builtin it is, if it is not this one's.
    via: str | None = None


class FrontEnd(NamedTuple):
    declarations: tuple[Declaration, ...]
    helpers: tuple[Declaration, ...]
    undefined_helpers: tuple[str, ...]
    # The other HLSL functions that it calls itself.
    callees: tuple[str, ...]
    builtins: tuple[BuiltinUse, ...]

    @property
    def own_builtins(self) -> list[BuiltinLinks]:
        return [use.links for use in self.builtins if use.via is None]

    @property
    def is_linked(self) -> bool:
        """Whether the header says all that the function does."""
        is_defined = any(each.builtin or each.body for each in self.declarations)
        return is_defined and not self.undefined_helpers


class Lowering(NamedTuple):
    link: Link
    # The DXIL ops that it ends in, through expansions too.
    ops: tuple[OpRecord, ...] = ()
    # What an expansion emits.
    intrinsics: tuple[str, ...] = ()
    # The SPIR-V selector's cases.
    cases: tuple[Case, ...] = ()
    # Whether all there is is an expansion that leaves some calls alone.
    is_incomplete_expansion: bool = False


class IntrinsicUse(NamedTuple):
    name: str
    # Only target intrinsics have one that we read.
    definition: Intrinsic | None
    lowering: Lowering
    via: str | None = None
    # False if it is the function's by its name or its op, but codegen does not emit it.
    is_emitted: bool = True


class Route(NamedTuple):
    """The function's way through one back end."""

    target: Target
    intrinsics: tuple[IntrinsicUse, ...]
    # Whether the front end is finished for this target, so that these are all there are.
    is_known: bool
    doubt: str | None = None

    @property
    def own(self) -> list[IntrinsicUse]:
        return [use for use in self.intrinsics if use.via is None]


class Chain(NamedTuple):
    name: str
    # None for a function that DXC does not have.
    facts: Function | None
    front_end: FrontEnd
    routes: Mapping[Target, Route]

    @property
    def own_ops(self) -> list[OpRecord]:
        """The op records that its own DirectX intrinsics are mapped to, without an expansion."""
        uses = self.routes[Target.DIRECTX].own
        ops = (op for use in uses for op in use.lowering.ops if op.site in use.lowering.link.sites)
        return list({op.name: op for op in ops}.values())
