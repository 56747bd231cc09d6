"""The `!` operators that work on values alone."""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from hlsl_check.source.limits import UnreadableError

MAX_LENGTH = 100_000


def _bounded(length: int) -> int:
    if abs(length) > MAX_LENGTH:
        raise UnreadableError(f"a value is longer than {MAX_LENGTH:,}")
    return length


def _concatenate(*parts: Any) -> Any:
    _bounded(sum(map(len, parts)))
    return reduce(operator.add, parts)


def _range(*bounds: Any) -> list[int]:
    numbers = range(len(bounds[0])) if isinstance(bounds[0], list) else range(*bounds)
    _bounded(len(numbers))
    return list(numbers)


def _substitute(old: Any, new: Any, value: Any) -> Any:
    if not isinstance(value, str):
        return new if value == old else value
    _bounded(value.count(old) * len(new))
    return value.replace(old, new)


def _interleave(items: list[Any], separator: str) -> str:
    texts = [str(item) for item in items]
    _bounded(sum(map(len, texts)) + len(texts) * len(separator))
    return separator.join(texts)


def _remove(items: list[Any], unwanted: list[Any]) -> list[Any]:
    _bounded(len(items) * len(unwanted))
    return [item for item in items if item not in unwanted]


def _test(predicate: Callable[..., object]) -> Callable[..., int]:
    return lambda *operands: int(bool(predicate(*operands)))


def _fold(combine: Callable[[int, int], int]) -> Callable[..., int]:
    """TableGen's integers have 64 bits."""

    def fold(*numbers: int) -> int:
        return (reduce(combine, map(operator.index, numbers)) + 2**63) % 2**64 - 2**63

    return fold


def _splat(item: Any, count: int) -> list[Any]:
    return [item] * _bounded(count)


def _flatten(lists: list[Any]) -> Any:
    return _concatenate([], *lists)


def _substring(text: str, start: int, length: int = MAX_LENGTH) -> str:
    return text[start : start + length]


OPERATORS: dict[str, Callable[..., Any]] = {
    "add": _fold(operator.add),
    "and": _fold(operator.and_),
    "div": _fold(lambda left, right: int(left / right)),
    "empty": _test(operator.not_),
    "eq": _test(operator.eq),
    "find": str.find,
    "ge": _test(operator.ge),
    "gt": _test(operator.gt),
    "head": operator.itemgetter(0),
    "initialized": _test(partial(operator.is_not, None)),
    "interleave": _interleave,
    "le": _test(operator.le),
    "listconcat": _concatenate,
    "listflatten": _flatten,
    "listremove": _remove,
    "listsplat": _splat,
    "lt": _test(operator.lt),
    "mul": _fold(operator.mul),
    "ne": _test(operator.ne),
    "not": _test(operator.not_),
    "or": _fold(operator.or_),
    "range": _range,
    "shl": _fold(lambda number, bits: number << bits % 64),
    "size": len,
    "strconcat": _concatenate,
    "sub": _fold(operator.sub),
    "subst": _substitute,
    "substr": _substring,
    "tail": operator.itemgetter(slice(1, None)),
    "tolower": str.lower,
    "toupper": str.upper,
    "xor": _fold(operator.xor),
}
