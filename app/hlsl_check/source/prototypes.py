"""The types in a builtin's `Prototype`."""

import re
from functools import lru_cache
from typing import NamedTuple

from hlsl_check.source.overloads.types import Type
from hlsl_check.source.sema.table import table

_PROTOTYPE = re.compile(r"(?P<result>[^()]*+)\((?P<parameters>[^()]*+)\)\s*+")
_PARAMETER = re.compile(r"(?:[^,<]|<[^>]*+>)++")
_VECTOR = re.compile(r"_(?:Ext)?Vector ?< ?(\d{1,4}) ?, ?([\w ]*\w) ?>")


class Prototype(NamedTuple):
    # A type that HLSL does not have, such as a pointer, is None. So is `...`.
    result: Type | None
    parameters: tuple[Type | None, ...]


@lru_cache(maxsize=256)
def read_prototype(text: str) -> Prototype | None:
    parts = _PROTOTYPE.fullmatch(text)
    if parts is None:
        return None
    parameters = _PARAMETER.findall(parts["parameters"].strip())
    return Prototype(_read_type(parts["result"]), tuple(map(_read_type, parameters)))


def _read_type(text: str) -> Type | None:
    text = " ".join(text.split())
    if vector := _VECTOR.fullmatch(text):
        element = table().types.get(vector[2])
        return element and element._replace(sizes=(int(vector[1]),))
    return table().types.get(text)
