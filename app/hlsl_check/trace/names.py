"""The conventions by which a function's name reappears in builtins, intrinsics and tests.

They never replace following the source. They tell whose link something is, and find the links of
a function whose chain does not reach them yet.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, lru_cache

from hlsl_check.reference.methods import SUBSCRIPT
from hlsl_check.source.layout import layout
from hlsl_check.source.methods.idioms import resource_kind

_PREFIX = re.compile(r"^(?:BI)?__builtin_(?:hlsl_|spirv_|dx_)?|^__hlsl_|^(?:int_)?(?:dx|spv)_")
_TEST_SUFFIX = re.compile(r"(?:[-_](?:errors?|builtin|overloads|vec|mat|16bit))+$")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[0-9A-Z])(?=[A-Z][a-z])")
_REDUCTION = re.compile(r"^wave_active_(?:bit_|(?=(?:sum|product|min|max)$))")
_NAMESPACED = re.compile(
    r"""
    (?P<namespace> wave_reduce | wave_multi_prefix | wave_prefix | wave | quad ) _
    (?: active_ )? (?P<operation> \w+? ) (?: _true )?
    """,
    re.VERBOSE,
)
# `udot`, `nclamp`, `wave_reduce_usum`
_VARIANT_LETTERS = "fisun"
_LONGEST_NAME = 100


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """Equal for `WaveActiveSum`, `__builtin_hlsl_wave_active_sum` and `dx_wave_reduce_sum`."""
    letters = _PREFIX.sub("", name).lower().replace("_", "").replace("-", "")
    # A subgroup is SPIR-V's word for a wave.
    return _filler().sub("", letters.replace("subgroup", "wave"))


@lru_cache(maxsize=8192)
def test_key(stem: str) -> str:
    return name_key(_TEST_SUFFIX.sub("", stem))


def snake_case(name: str) -> str:
    return _WORD_BREAK.sub("_", name).lower()


def camel_case(name: str) -> str:
    return "".join(word.capitalize() for word in snake_case(name).split("_"))


def intrinsic_stem(function: str) -> str:
    """What follows `int_dx_`: `wave_reduce_sum`, `wave_readlaneat`, `instance_index`.

    Each `_` becomes a dot in IR, so reviewers want the operation after a namespace in one word.
    """
    type_name, _, method = function.rpartition("::")
    if type_name:
        return f"{_namespace_of(type_name)}_{method.replace(SUBSCRIPT, 'getpointer').lower()}"
    stem = _REDUCTION.sub("wave_reduce_", snake_case(function))
    parts = _NAMESPACED.fullmatch(stem)
    return f"{parts['namespace']}_{parts['operation'].replace('_', '')}" if parts else stem


def builtin_spelling(function: str) -> str:
    """What its builtin would be called."""
    type_name, _, method = function.rpartition("::")
    prefix = f"{_namespace_of(type_name)}_" if type_name else ""
    return f"__builtin_hlsl_{prefix}{snake_case(method.replace(SUBSCRIPT, 'getpointer'))}"


def _namespace_of(type_name: str) -> str:
    return "resource" if resource_kind(type_name) else type_name.rpartition("::")[2].lower()


def signedness(intrinsic: str, family: Collection[str]) -> str | None:
    """Whether it is the `signed` or the `unsigned` one of a pair: `smax` and `umax`."""
    if any(each in family for each in signed_forms(intrinsic)):
        return "unsigned"
    return "signed" if any(intrinsic in signed_forms(each) for each in family) else None


def signed_forms(name: str) -> list[str]:
    """What its signed twin may be called, if it is unsigned: `smax`, `imax` or `max`."""
    places = [at for at, letter in enumerate(name[:_LONGEST_NAME]) if letter == "u"]
    return [name[:at] + letter + name[at + 1 :] for at in places for letter in ("s", "i", "")]


class Namesakes:
    """Finds the functions that a symbol is named after."""

    def __init__(self, functions: Iterable[str]) -> None:
        self._by_key = defaultdict(list)
        for function in sorted(functions):
            self._by_key[name_key(function)].append(function)

    def exactly(self, symbol: str) -> list[str]:
        return self._by_key.get(name_key(symbol), [])

    def of(self, symbol: str) -> list[str]:
        """Also where the symbol is a signed, unsigned or float variant."""
        key = name_key(symbol)
        letters = enumerate(key[:_LONGEST_NAME])
        shorter = (key[:at] + key[at + 1 :] for at, c in letters if c in _VARIANT_LETTERS)
        return next((self._by_key[each] for each in (key, *shorter) if each in self._by_key), [])

    def other_owner(self, symbol: str, function: str) -> str | None:
        """The function that the symbol is named after, if it is not this one."""
        owners = self.exactly(symbol)
        return owners[0] if owners and function not in owners else None


@cache
def _filler() -> re.Pattern[str]:
    return re.compile("|".join(layout().filler_words))
