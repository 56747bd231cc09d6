"""Tells which function a builtin, a helper, a getter or an intrinsic computes."""

import re
from itertools import chain

from hlsl_check.expected.meanings import functions_by_stem, may_stand_for, meanings
from hlsl_check.trace.names import Namesakes

_AROUND_THE_STEM = re.compile(
    r"^__builtin_(?:hlsl_|spirv_|dx_)?(?:elementwise_)?|^(?:dx|spv)_|(?:_vec)?_impl$"
)
# As in `udot`, `wave_reduce_usum`, `firstbitshigh`, `WaveActiveUMax` and `sinf`.
_TYPE_LETTER = re.compile(r"(?:^|(?<=_)|(?<=bit))[fisun]|[FISUN](?=[A-Z])|f$")


def stem_of(symbol: str) -> str:
    """`sin` for `__builtin_elementwise_sin`, `dx_sin` and `sin_impl`."""
    return _AROUND_THE_STEM.sub("", symbol)


def how_it_differs(symbol: str) -> str | None:
    """For a generic builtin or intrinsic that only looks like an HLSL function."""
    is_generic = symbol.removeprefix("__builtin_elementwise_") == stem_of(symbol)
    return meanings().lookalikes.get(stem_of(symbol)) if is_generic else None


class Meaning:
    def __init__(self, namesakes: Namesakes) -> None:
        self._namesakes = namesakes
        self._functions: dict[str, str | None] = {}

    def function_of(self, symbol: str) -> str | None:
        """None if we cannot tell, or if it computes no HLSL function."""
        if symbol not in self._functions:
            stem = stem_of(symbol)
            named = [] if how_it_differs(symbol) else self._named_by(stem)
            by_name = named[0] if len(named) == 1 else None
            self._functions[symbol] = functions_by_stem().get(stem, by_name)
        return self._functions[symbol]

    def _named_by(self, stem: str) -> list[str]:
        """Stricter than `Namesakes.of`, which takes `msad` for a signed `mad`."""
        plain = (stem[: each.start()] + stem[each.end() :] for each in _TYPE_LETTER.finditer(stem))
        return next(filter(None, map(self._namesakes.exactly, chain([stem], plain))), [])

    def is_another(self, symbol: str, function: str) -> bool:
        """Whether we know that the symbol computes something else than the function."""
        if symbol == function:
            return False
        meant = self.function_of(symbol)
        return not may_stand_for(function, meant) if meant else bool(how_it_differs(symbol))
