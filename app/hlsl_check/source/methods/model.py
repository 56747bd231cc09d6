"""The built-in types and their methods, as clang's source declares them."""

from typing import NamedTuple

from hlsl_check.source.cpp import Fragment
from hlsl_check.source.file import Site

# The type of a resource's elements, or a method's own template parameter.
ELEMENT = "T"


class HlslType(NamedTuple):
    """`float2` is ("float", 2), and `SamplerState` is ("SamplerState", 1)."""

    name: str
    # None if we cannot tell.
    size: int | None = 1

    def __str__(self) -> str:
        return self.name if self.size == 1 else f"{self.name}{self.size or 'N'}"


class DeclaredParameter(NamedTuple):
    name: str
    # None if we cannot tell.
    type: HlslType | None
    # `in`, `out` or `inout`.
    direction: str
    site: Site


class BuiltinCall(NamedTuple):
    spelling: str
    # As they are written, such as `PH::Handle`.
    arguments: tuple[Fragment, ...]
    # The value of each argument that is a number, even inside a call such as `getConstantIntExpr`.
    numbers: tuple[int | None, ...]
    site: Site


class DeclaredOverload(NamedTuple):
    name: str
    # From the builder's constructor to the call that finishes it.
    site: Site
    # The calls that lead there from the type, outermost first.
    path: tuple[Site, ...]
    # Where its name is written, if that is elsewhere.
    named_at: Site | None = None
    result: HlslType | None = None
    # None if it is not made by the builder.
    parameters: tuple[DeclaredParameter, ...] | None = ()
    calls: tuple[BuiltinCall, ...] = ()
    # The call that limits it to some stages or shader models.
    availability: Site | None = None
    # False if it depends on a condition that we cannot decide, or a builtin that we cannot name.
    is_certain: bool = True

    @property
    def signature(self) -> str:
        """`Load(uint, out uint)`"""
        parameters = (
            f"{'' if each.direction == 'in' else f'{each.direction} '}{each.type or '?'}"
            for each in self.parameters or ()
        )
        return f"{self.name}({', '.join(parameters)})"


class BuiltType:
    """A type, which grows as its builder is run."""

    def __init__(self, name: str, site: Site) -> None:
        self.name = name
        self.site = site
        self.is_template = False
        self.is_completed = False
        # Of its handle, such as `RawBuffer`.
        self.attributes: dict[str, tuple[object, ...]] = {}
        # Those of them that are true or false.
        self.flags: frozenset[tuple[str, bool]] = frozenset()
        self.overloads: list[DeclaredOverload] = []
        # Why it may have more.
        self.doubt: str | None = None
