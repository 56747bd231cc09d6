"""The methods that a builtin or an intrinsic is named after."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from hlsl_check.reference.methods import VULKAN_NAMESPACE, methods
from hlsl_check.source.methods.idioms import idioms
from hlsl_check.trace.names import name_key


@lru_cache(maxsize=1024)
def methods_named_by(symbol: str) -> Sequence[str]:
    """The methods, on any type, that a builtin or an intrinsic is named after."""
    if not is_for_a_type(symbol):
        return []
    key = name_key(symbol)
    if pattern := idioms().meant_for.get(key):
        return [name for name in methods() if re.fullmatch(pattern, name)]
    return methods_by_key().get(key, [])


def is_for_a_type(symbol: str) -> bool:
    """Whether a builtin or an intrinsic says by its name that it serves methods."""
    return any(word in symbol for word in idioms().words_of_types)


def by_method(symbols: Iterable[str]) -> dict[str, list[str]]:
    """Those that are named after methods, under each of these."""
    found = defaultdict(list)
    for symbol in symbols:
        for name in methods_named_by(symbol):
            found[name].append(symbol)
    return found


@cache
def methods_by_key() -> dict[str, list[str]]:
    """`sample` for `Texture2D::Sample`; `rayqueryproceed` too for `RayQuery::Proceed`."""
    by_key = defaultdict(list)
    for name in methods():
        type_name, _, method = name.rpartition("::")
        if not type_name.startswith(VULKAN_NAMESPACE):
            for key in {name_key(method), name_key(type_name.rpartition("::")[2] + method)}:
                by_key[key].append(name)
    return by_key
