"""Many methods in few words."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from hlsl_check.plurals import plural
from hlsl_check.trace.wording import joined

_FEW = 3


def is_method(name: str) -> bool:
    return "::" in name


def count_names(names: Collection[str]) -> str:
    """Such as `2 functions and 11 methods`."""
    methods = sum(map(is_method, names))
    counts = {"function": len(names) - methods, "method": methods}
    return joined([plural(count, noun) for noun, count in counts.items() if count])


def abridged(names: Collection[str], most: int = _FEW) -> str:
    """Such as `Load` on `Buffer`, `RWBuffer` and 9 more. No list in it has over `most` items."""
    families = _families(names)
    phrases = [
        f"`{types[0]}::{methods[0]}`"
        if len(methods) == len(types) == 1
        else f"{first_few(methods, most)} on {first_few(types, most)}"
        for methods, types in families[:most]
    ]
    if others := sum(len(methods) * len(types) for methods, types in families[most:]):
        phrases.append(plural(others, "other method"))
    return "; ".join(phrases)


def title_of(names: Collection[str]) -> str:
    """Such as `GetDimensions` on 11 types, or 20 methods of `Texture2D`."""
    types = list(dict.fromkeys(name.rpartition("::")[0] for name in names))
    methods = list(dict.fromkeys(name.rpartition("::")[2] for name in names))
    owners = first_few(types, 2) if len(types) <= 2 else f"{len(types)} types"
    if len(methods) <= 2 and len(names) == len(methods) * len(types):
        return f"{first_few(methods, 2)} on {owners}"
    return f"{len(names)} methods of {owners}"


def _families(names: Iterable[str]) -> list[tuple[Sequence[str], Sequence[str]]]:
    """Methods, with the types that have all of them: by method or by type, whichever is shorter."""
    pairs = [name.rpartition("::")[::2] for name in names]
    by_type = _alike((owner, method) for owner, method in pairs)
    by_method = _alike((method, owner) for owner, method in pairs)
    if len(by_type) <= len(by_method):
        return list(by_type.items())
    return [(methods, types) for types, methods in by_method.items()]


def _alike(pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, ...], list[str]]:
    """The keys that have the same values, by those values."""
    values = defaultdict(list)
    for key, value in pairs:
        values[key].append(value)
    keys = defaultdict(list)
    for key, own_values in values.items():
        keys[tuple(own_values)].append(key)
    return keys


def first_few(names: Sequence[str], most: int = _FEW) -> str:
    quoted = [f"`{name}`" for name in names]
    if len(quoted) > most:
        quoted[most - 1 :] = [f"{len(quoted) - most + 1} more"]
    return joined(quoted)
