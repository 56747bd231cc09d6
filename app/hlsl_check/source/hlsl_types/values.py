"""What a name stands for, and the types that clang gives to literals, parts and operators."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from hlsl_check.source.overloads.types import NUMBERS, Type, read_type

BOOL = Type("bool")
_IN_ANGLES = r"(?:[\w\s,:*/+-]++|<[\w\s,:*/+-]*+>)*+"
# A possibly qualified name, with its template arguments.
NAME = rf"""
    (?P<word> (?: (?:unsigned|signed|long) \s++ (?=int|long|short|vector) ){{0,2}}
              [A-Za-z_]\w*+ (?: ::\w++ )*+ )
    (?: \s*+ < (?P<angles> {_IN_ANGLES} ) > )?
"""

_NAME = re.compile(NAME, re.VERBOSE)
_TEMPLATE_ARGUMENT = re.compile(r"(?:[^<,]++|<[^>]*+>)++")
_NAMESPACES = re.compile(r"^(?:hlsl::)?(?:__detail::)?")
_BUFFER = re.compile(r"(?:RW|RasterizerOrdered)?(?:(?:Structured)?Buffer|Texture\w++)")
_KEYWORD_TYPES = {
    "unsigned": "uint",
    "unsigned int": "uint",
    "signed int": "int",
    "short": "int16_t",
    "unsigned short": "uint16_t",
    "long": "int64_t",
    "unsigned long": "uint64_t",
}
_INTEGER = re.compile(r"(0x[\da-f]{1,16}|0|[1-9]\d{0,19})([ul]*)")
_FLOAT = re.compile(r"(?:\d*\.\d*(?:e[-+]?\d+)?|\d+e[-+]?\d+)([fhl]?)")
_FLOAT_SUFFIXES = {"": "float", "f": "float", "h": "half", "l": "double"}
_VECTOR_PART = re.compile(r"[xyzwrgba]")
_MATRIX_PART = re.compile(r"_m?\d\d")


@dataclass(frozen=True)
class Array:
    """Or a buffer."""

    item: Value


@dataclass(frozen=True)
class Alias:
    """What the name of a type stands for, as opposed to that of a variable."""

    value: Value


# A mapping is a struct. An `int` is the value of a template's parameter.
type Value = Type | Array | Mapping[str, Meaning] | None
type Meaning = Value | Alias | int
type Lookup = Callable[[str], Meaning]


def unqualified(word: str) -> str:
    return _NAMESPACES.sub("", word) if "::" in word else word


@lru_cache(maxsize=1024)
def _built_in(word: str) -> Alias | None:
    word = " ".join(unqualified(word).split())
    found = read_type(_KEYWORD_TYPES.get(word, word)) if "::" not in word else None
    return Alias(found) if found else None


def type_named(word: str, angles: str | None, lookup: Lookup) -> Alias | None:
    """None if it names no type that we know of."""
    if angles is None:
        meaning = _built_in(word) or lookup(word)
        return meaning if isinstance(meaning, Alias) else None
    word = unqualified(word)
    match word, template_arguments(angles, lookup):
        case ("vector" | "HLSL_FIXED_VECTOR", [Type(element, ()), int(size)]):
            return Alias(Type(element, (size,)))
        case ("matrix", [Type(element, ()), int(rows), int(columns)]):
            return Alias(Type(element, (rows, columns)))
        case ("vector" | "matrix", _):
            return Alias(None)
        case (_, [item]) if _BUFFER.fullmatch(word) and not isinstance(item, int):
            return Alias(Array(item))
    return None


def template_arguments(angles: str, lookup: Lookup) -> list[Value | int]:
    return [_template_argument(each.strip(), lookup) for each in _TEMPLATE_ARGUMENT.findall(angles)]


def _template_argument(text: str, lookup: Lookup) -> Value | int:
    if text.isdecimal():
        return int(text[:20])
    if isinstance(number := lookup(text), int):
        return number
    name = _NAME.fullmatch(text)
    alias = type_named(name["word"], name["angles"], lookup) if name else None
    return alias.value if alias else None


def type_of_literal(text: str) -> Type | None:
    if real := _FLOAT.fullmatch(text.lower()):
        return Type(_FLOAT_SUFFIXES[real[1]])
    if not (integer := _INTEGER.fullmatch(text.lower())):
        return None
    digits, suffix = integer.groups()
    # The first type that holds it. Only a hexadecimal one is unsigned without a suffix.
    for element, bits in ("int", 31), ("uint", 32), ("int64_t", 63), ("uint64_t", 64):
        has_its_sign = "u" not in suffix if bits % 2 else "u" in suffix or "x" in digits
        if has_its_sign and int(digits, 0) < 2**bits and (bits > 32 or "l" not in suffix):
            return Type(element)
    return None


def item_of(whole: Value) -> Value:
    if isinstance(whole, Type):
        return Type(whole.element, whole.sizes[1:]) if whole.sizes else None
    return whole.item if isinstance(whole, Array) else None


def member_of(whole: Value, name: str) -> Meaning:
    """A field or a swizzle."""
    if not isinstance(whole, Type):
        return whole.get(name) if isinstance(whole, Mapping) else None
    rest, count = (_MATRIX_PART if len(whole.sizes) == 2 else _VECTOR_PART).subn("", name)
    return None if rest else Type(whole.element, (count,) if count > 1 else ())


def common_type(left: Value, right: Value) -> Type | None:
    """HLSL promotes nothing to `int`, and a matrix keeps its element whatever the scalar is."""
    if not (isinstance(left, Type) and isinstance(right, Type)):
        return None
    if left.element not in NUMBERS or right.element not in NUMBERS:
        return None
    if left.sizes and right.sizes and left.sizes != right.sizes:
        return None
    shaped = left if left.sizes else right
    if len(shaped.sizes) == 2 and left.sizes != right.sizes:
        return shaped
    return Type(max(left.element, right.element, key=NUMBERS.index), shaped.sizes)
