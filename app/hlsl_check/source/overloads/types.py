"""HLSL's scalar, vector and matrix types."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

INTEGERS_16 = frozenset({"int16_t", "uint16_t"})
TYPES_16 = INTEGERS_16 | {"half"}
NUMBERS = (
    *("bool", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t"),
    *("half", "float", "double"),
)
ELEMENTS = (*NUMBERS, "int8_t4_packed", "uint8_t4_packed")

# With 16-bit types on.
BITS = {
    **dict.fromkeys(TYPES_16, 16),
    **dict.fromkeys(("bool", "int", "uint", "float", "int8_t4_packed", "uint8_t4_packed"), 32),
    **dict.fromkeys(("int64_t", "uint64_t", "double"), 64),
}

# A name stands for a size that a template leaves free.
Sizes = tuple[int | str, ...]

_SYNONYMS = {
    "int32_t": "int",
    "uint32_t": "uint",
    "float16_t": "half",
    "float32_t": "float",
    "float64_t": "double",
}
_SHORTHAND = re.compile(rf"({'|'.join([*ELEMENTS, *_SYNONYMS])})(?:([1-4])(?:x([1-4]))?)?")
_TEMPLATE = re.compile(r"(?:vector|matrix|HLSL_FIXED_VECTOR)<(\w+)((?:,\w{1,9}){1,2})>")
_SPACE_OR_NAMESPACE = re.compile(r"\s+|\b\w++::")


class Type(NamedTuple):
    # One of `ELEMENTS`, `void`, or a template's parameter.
    element: str
    # None, one for a vector, or rows and columns.
    sizes: Sizes = ()
    direction: str = "in"

    @property
    def is_generic(self) -> bool:
        return self.element not in ELEMENTS and self.element != "void"

    @property
    def has_free_size(self) -> bool:
        return any(isinstance(size, str) for size in self.sizes)

    def __str__(self) -> str:
        sizes = list(map(str, self.sizes))
        if not sizes or not (self.is_generic or self.has_free_size or max(map(int, sizes)) > 4):
            spelling = self.element + "x".join(sizes)
        else:
            template = "vector" if len(sizes) == 1 else "matrix"
            spelling = f"{template}<{', '.join([self.element, *sizes])}>"
        return spelling if self.direction == "in" else f"{self.direction} {spelling}"


def call_text(function: str, arguments: Iterable[Type | None]) -> str:
    """`dot(float3, float3)`"""
    return f"{function}({', '.join(str(each or '...') for each in arguments)})"


def unpacked(element: str) -> str:
    """To clang, a packed type is a `uint`."""
    return "uint" if element.endswith("_packed") else element


def read_type(text: str, generics: Collection[str] = ()) -> Type | None:
    """None for any other type, such as a struct, a reference or a computed one."""
    text = _SPACE_OR_NAMESPACE.sub("", text)
    if text == "void" or text in generics:
        return Type(text)
    if short := _SHORTHAND.fullmatch(text):
        sizes = tuple(int(size) for size in short.groups()[1:] if size)
        return Type(_SYNONYMS.get(short[1], short[1]), sizes)
    if (template := _TEMPLATE.fullmatch(text)) and (element := read_type(template[1], generics)):
        words = template[2].split(",")[1:]
        return element._replace(sizes=tuple(int(w) if w.isdecimal() else w for w in words))
    return None
