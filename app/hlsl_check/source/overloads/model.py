"""What rules can ask of a declaration, in either of its forms."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from hlsl_check.model import Edit
from hlsl_check.reference.model import ShaderModel
from hlsl_check.source.file import Site, SourceFile, Span
from hlsl_check.source.header import Declaration
from hlsl_check.source.overloads.patterns import Pattern
from hlsl_check.source.overloads.types import Type, call_text

FIRST_WITH_16_BIT = (6, 2)


class Part(Enum):
    RESULT = auto()
    PARAMETERS = auto()
    ELEMENTS = auto()
    AVAILABILITY = auto()
    CONVERGENCE = auto()


class Overload(NamedTuple):
    # A type that we do not understand is None.
    result: Type | None
    parameters: tuple[Type | None, ...]
    # Its first shader model without 16-bit types, and with them.
    availability: ShaderModel | None = None
    availability_16: ShaderModel | None = None
    # Whether it is declared only with 16-bit types.
    is_guarded: bool = False
    is_convergent: bool = False

    @property
    def types(self) -> list[Type]:
        return [each for each in (self.result, *self.parameters) if each]

    @property
    def elements(self) -> set[str]:
        return {each.element for each in self.types}

    @property
    def is_concrete(self) -> bool:
        """Whether all its element types are known."""
        return all(each and not each.is_generic for each in (self.result, *self.parameters))


class OverloadSet(ABC):
    """Making one raises UnreadableError if the declaration is half written."""

    # As written, to resolve calls with.
    patterns: list[Pattern]
    # With each element type that a template is for, to compare with DXC's signatures.
    overloads: list[Overload]
    # False if a macro that we do not know may add attributes.
    knows_attributes: bool = True

    def __init__(self, file: SourceFile, declaration: Declaration) -> None:
        self.file = file
        self.declaration = declaration

    def sites(self, part: Part) -> list[Site]:
        """The lines that decide the part, the likeliest first. The name's line is one."""
        site = self.declaration.site
        sites = [span and self.file.site(site.symbol, span[0], span) for span in self._spans(part)]
        sites.insert(1, Site(site.path, site.line, site.symbol, site.line, site.line))
        return [each for each in sites if each]

    def call(self, overload: Overload) -> str:
        return call_text(self.declaration.name, overload.parameters)

    @abstractmethod
    def _spans(self, part: Part) -> list[Span | None]: ...

    @abstractmethod
    def with_results(self, results: Sequence[Type]) -> Edit | None:
        """Gives each overload its result. Like those below, None if we cannot write that."""

    @abstractmethod
    def with_availability(self, version: ShaderModel | None) -> Edit | None:
        """Makes the function start at that version, and its 16-bit overloads at 6.2 or later."""

    @abstractmethod
    def with_convergence(self) -> Edit | None: ...


def dotted(version: ShaderModel) -> str:
    return f"{version[0]}.{version[1]}"
