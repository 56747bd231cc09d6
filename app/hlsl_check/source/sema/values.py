"""The variables of a run, and what C++ does with values that are not clang's own."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from hlsl_check.source.cpp import CppFile
from hlsl_check.source.evaluation.expressions import Expression, Form
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.sema.clang import Concrete

_ARITHMETIC: dict[str, Callable[[Any, Any], Concrete]] = {
    "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge,
    "+": operator.add, "-": operator.sub, "|": operator.or_, "&": operator.and_,
    "*": operator.mul, "/": operator.floordiv, "%": operator.mod,
}  # fmt: skip
# No check counts further, and a loop that squares a number must not fill the memory.
_MAX_NUMBER = 2**32
# An array has an item for each argument, at most.
_MAX_ITEMS = 64


class Variable:
    """An inner block, a lambda and a reference share it with the scope that declares it."""

    def __init__(self, value: Concrete) -> None:
        self.value = value


type Scope = dict[str, Variable]


class FunctionName(NamedTuple):
    """A name that is no variable: it may be a function of that file, passed to a helper."""

    name: str
    file: CppFile


def known(value: Concrete) -> Concrete:
    """A name that is no variable of ours may have any value."""
    return None if isinstance(value, FunctionName) else value


def combined(sign: str, first: Concrete, second: Concrete) -> Concrete:
    match known(first), known(second):
        case [int(left), int(right)] if sign in _ARITHMETIC and abs(left) < _MAX_NUMBER:
            return None if sign in "/%" and not right else _ARITHMETIC[sign](left, right)
        case [list(items), int(index)] if sign == "[]" and 0 <= index < len(items):
            return items[index]
        # An enumerator may stand for any number.
        case [int(), str()] | [str(), int()] | [None, _] | [_, None]:
            return None
    return (first == second) == (sign == "==") if sign in ("==", "!=") else None


def variable_named(target: Expression, scope: Scope) -> Variable:
    if target.form is not Form.WORD or target.word not in scope:
        raise UnreadableError("it sets a part of a variable, or one for the code after its switch")
    return scope[target.word]


def new_array(length: Concrete) -> Concrete:
    return [None] * length if isinstance(length, int) and length <= _MAX_ITEMS else None


def set_item(items: Concrete, index: Concrete, value: Concrete) -> None:
    if not (isinstance(items, list) and isinstance(index, int) and 0 <= index < len(items)):
        raise UnreadableError("we cannot tell which item it sets")
    items[index] = value


def method_of_list(items: list[Concrete], name: str, values: list[Concrete]) -> Concrete:
    match name, values:
        case "size", []:
            return len(items)
        case "front", [] if items:
            return items[0]
        case "drop_front", []:
            return items[1:]
    raise UnreadableError("we cannot tell what it does with a list")
