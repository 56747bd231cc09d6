"""What becomes of a call on its way through the compiler."""

from collections.abc import Iterable
from typing import NamedTuple

from hlsl_check.expected.overloads import Call
from hlsl_check.model import Acceptance
from hlsl_check.source.file import Site
from hlsl_check.source.overloads.index import Resolved
from hlsl_check.source.overloads.types import Type


class Found(NamedTuple):
    """A call that DXC takes, and the overload that is declared for it."""

    call: Call
    resolved: Resolved

    @property
    def site(self) -> Site:
        return self.resolved.declaration.site

    @property
    def text(self) -> str:
        return self.call.text(self.resolved.declaration.name)


class Response(NamedTuple):
    """Of one part of the compiler."""

    acceptance: Acceptance
    # Why it refuses or we cannot tell, as a clause about "it": "Sema's case refuses it".
    cause: str = ""
    site: Site | None = None
    # Whether the doubt is that a body's call needs a conversion, which may lose elements.
    is_conversion: bool = False
    # The type that Sema gives a call of an alias, in place of the declared one.
    result: Type | None = None

    def sentence(self, found: Found) -> str:
        return f"`{found.text}` is declared, but {self.cause}."


ACCEPTED = Response(Acceptance.ACCEPTS)


class Passage(NamedTuple):
    """A part is None if the call does not get there."""

    found: Found
    # Clang's own checks of the header's bodies, before any builtin is called.
    header: Response
    sema: Response | None
    intrinsic: Response | None
    op: Response | None

    @property
    def worst(self) -> Response:
        return worst((self.header, self.sema, self.intrinsic, self.op)) or ACCEPTED


def worst(responses: Iterable[Response | None]) -> Response | None:
    """The first refusal, or else the first doubt."""
    order = (Acceptance.REFUSES, Acceptance.UNKNOWN, Acceptance.ACCEPTS)
    return min(filter(None, responses), key=lambda each: order.index(each.acceptance), default=None)
