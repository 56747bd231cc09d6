"""The chain of a function or a method: what it reaches in the front end and in each back end.

These are facts about the source. What they mean for a step, and its wording, is `checklist/`'s.
"""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from hlsl_check.reference.model import Function
from hlsl_check.source.builtins import Builtin, Intrinsic
from hlsl_check.source.cpp import Case, Fragment
from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.file import Site
from hlsl_check.source.header import Declaration
from hlsl_check.source.methods.model import DeclaredOverload
from hlsl_check.source.target import Target
from hlsl_check.trace.subject import Subject


class Emission(NamedTuple):
    """What the code of a case emits on one target."""

    # As C++ spells them (`dx_frac`, `sin`), and runtime functions (`__hlsl_...`).
    intrinsics: tuple[str, ...] = ()
    code: tuple[Fragment, ...] = ()
    getters: tuple[Site, ...] = ()
    undefined_getters: tuple[str, ...] = ()
    # Whether it builds ordinary instructions, and no intrinsic.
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
    # The function that it is borrowed from; None for the function's own.
    via: str | None = None


class HeaderMiswire(NamedTuple):
    """A declaration that hands the function to a builtin or helper that computes another."""

    declaration: Declaration
    callee: str
    # The function that the callee computes; None if HLSL has none like it.
    sibling: str | None
    # What it evidently should call.
    replacements: tuple[str, ...]


class CodegenMiswire(NamedTuple):
    """A case that emits an intrinsic that computes another function."""

    builtin: BuiltinLinks
    target: Target
    intrinsic: str
    # The function that the intrinsic computes; None if HLSL has none like it.
    sibling: str | None
    # The function's own intrinsics, which the case does not emit.
    replacements: tuple[str, ...]


class FrontEnd(NamedTuple):
    declarations: tuple[Declaration, ...] = ()
    # The helpers in `__detail` that it calls.
    helpers: tuple[Declaration, ...] = ()
    # The other HLSL functions that it calls itself.
    callees: tuple[str, ...] = ()
    # The declarations of those, and of all that they call.
    borrowed: tuple[Declaration, ...] = ()
    # Helpers and functions that are called, but that no header declares.
    undefined_callees: tuple[str, ...] = ()
    # The functions and helpers on its way whose bodies compute nothing, and on which targets.
    stubs: Mapping[str, tuple[Target, ...]] = {}
    builtins: tuple[BuiltinUse, ...] = ()
    # The above is as if these called their replacements: a sibling's work counts for nothing.
    miswires: tuple[HeaderMiswire, ...] = ()
    # A method has these in place of declarations.
    overloads: tuple[DeclaredOverload, ...] = ()

    @property
    def is_declared(self) -> bool:
        return bool(self.declarations or self.overloads)

    @property
    def own_builtins(self) -> list[BuiltinLinks]:
        return [use.links for use in self.builtins if use.via is None]

    @property
    def is_linked(self) -> bool:
        """Whether the header says all that the function does."""
        is_defined = any(each.builtin or each.body for each in self.declarations)
        is_astray = any(not each.replacements for each in self.miswires)
        return is_defined and not self.undefined_callees and not is_astray


class Way(Enum):
    """How a back end lowers an intrinsic."""

    NONE = auto()
    OP_RECORD = auto()
    BY_HAND = auto()
    EXPANSION = auto()
    # A pointer into a resource is replaced together with the load or store that uses it.
    ACCESS = auto()
    SELECTOR_CASE = auto()
    LEGALIZER = auto()
    REWRITE = auto()
    RUNTIME_TABLE = auto()


class Gap(Enum):
    """What a lowering that has been begun lacks."""

    # Its case builds nothing.
    EMPTY_CASE = auto()
    UNDEFINED_OP = auto()
    UNDEFINED_HELPER = auto()
    FAILING_HELPER = auto()
    # An expansion has one case that lists the intrinsic, and one that expands it.
    NOT_LISTED = auto()
    NOT_EXPANDED = auto()
    # Its names are the instruction, and the kind of resource.
    UNLOWERED_ACCESS = auto()


class Lowering(NamedTuple):
    """What one back end does with one intrinsic."""

    intrinsic: str
    way: Way = Way.NONE
    sites: tuple[Site, ...] = ()
    gap: Gap | None = None
    # The ops or helpers that the gap is about.
    names: tuple[str, ...] = ()
    # Why we cannot tell what it does.
    doubt: str | None = None
    # The DXIL ops that it becomes, without an expansion.
    ops: tuple[OpRecord, ...] = ()
    # Of the intrinsics that its expansion emits.
    inner: tuple[Lowering, ...] = ()
    # The opcode that GlobalISel makes of a generic intrinsic: `G_FSIN`.
    generic_opcode: str | None = None
    # The cases that do the work, and what runs for them.
    cases: tuple[Case, ...] = ()
    code: tuple[Fragment, ...] = ()

    @property
    def is_finished(self) -> bool:
        is_whole = self.way is not Way.NONE and not (self.gap or self.doubt)
        return is_whole and all(each.is_finished for each in self.inner)

    @property
    def all_inner(self) -> list[Lowering]:
        """Through expansions of expansions too."""
        found = {each.intrinsic: each for each in self.inner}
        for each in self.inner:
            found.update((deeper.intrinsic, deeper) for deeper in each.all_inner)
        return list(found.values())

    @property
    def all_ops(self) -> list[OpRecord]:
        return [op for each in (self, *self.all_inner) for op in each.ops]


class IntrinsicUse(NamedTuple):
    name: str
    # Only target intrinsics have one that we read.
    definition: Intrinsic | None
    lowering: Lowering
    # The function that it is borrowed from; None for the function's own.
    via: str | None = None
    # False if it is the function's by its name or its op, but codegen does not emit it.
    is_emitted: bool = True
    # Of the target intrinsics that its expansion emits.
    inner_definitions: tuple[Intrinsic, ...] = ()


class Route(NamedTuple):
    """The function's way through one back end."""

    target: Target
    intrinsics: tuple[IntrinsicUse, ...]
    # Whether the front end is finished for this target, so that these are all there are.
    is_known: bool
    # Why we cannot tell whether it is.
    doubt: str | None = None
    # Their intrinsics are left out of the above.
    miswires: tuple[CodegenMiswire, ...] = ()

    @property
    def own(self) -> list[IntrinsicUse]:
        return [use for use in self.intrinsics if use.via is None]


class Chain(NamedTuple):
    subject: Subject
    front_end: FrontEnd
    routes: Mapping[Target, Route]

    @property
    def name(self) -> str:
        return str(self.subject)

    @property
    def is_declared(self) -> bool:
        return self.front_end.is_declared

    @property
    def has_links(self) -> bool:
        has_intrinsics = any(route.intrinsics for route in self.routes.values())
        return self.is_declared or bool(self.front_end.builtins) or has_intrinsics

    @property
    def facts(self) -> Function | None:
        return self.subject.facts
