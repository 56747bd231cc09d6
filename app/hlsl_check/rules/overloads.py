"""The overloads of a declaration, read once for all rules."""

from hlsl_check.rules.context import Context, shared
from hlsl_check.source.header import Declaration
from hlsl_check.source.overloads import read_overloads
from hlsl_check.source.overloads.model import OverloadSet


def overloads_of(context: Context, declaration: Declaration) -> OverloadSet | None:
    read = _read_so_far(context)
    if id(declaration) not in read:
        read[id(declaration)] = read_overloads(context.source, declaration)
    return read[id(declaration)]


@shared
def _read_so_far(_: Context) -> dict[int, OverloadSet | None]:
    """By identity: the source keeps each declaration alive."""
    return {}
