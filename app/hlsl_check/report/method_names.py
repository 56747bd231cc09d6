"""Many methods in few words."""

from collections.abc import Collection

from hlsl_check.plurals import plural
from hlsl_check.trace.wording import first_few, joined


def is_method(name: str) -> bool:
    return "::" in name


def count_names(names: Collection[str]) -> str:
    """Such as `2 functions and 11 methods`."""
    methods = sum(map(is_method, names))
    counts = {"function": len(names) - methods, "method": methods}
    return joined([plural(count, noun) for noun, count in counts.items() if count])


def title_of(names: Collection[str]) -> str:
    """Such as `GetDimensions` on 11 types, or 20 methods of `Texture2D`."""
    types = list(dict.fromkeys(name.rpartition("::")[0] for name in names))
    methods = list(dict.fromkeys(name.rpartition("::")[2] for name in names))
    owners = first_few(types, 2) if len(types) <= 2 else f"{len(types)} types"
    if len(methods) <= 2 and len(names) == len(methods) * len(types):
        return f"{first_few(methods, 2)} on {owners}"
    return f"{len(names)} methods of {owners}"
