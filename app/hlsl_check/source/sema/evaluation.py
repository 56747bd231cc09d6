"""Works out the value of an expression in a case of Sema."""

import operator
from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.overloads.types import Type
from hlsl_check.source.sema.clang import (
    Argument,
    CheckedCall,
    CrashError,
    RefusalError,
    Value,
    is_type_function,
    method_of_type,
    type_function,
)
from hlsl_check.source.sema.syntax import Form, Node
from hlsl_check.source.sema.table import table

Scope = ChainMap[str, Value]

_CONSTANTS = {"true": True, "false": False, "nullptr": False}
_ARITHMETIC: dict[str, Callable[[Any, Any], Value]] = {
    "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge,
    "+": operator.add, "-": operator.sub, "|": operator.or_, "&": operator.and_,
    "*": operator.mul, "/": operator.floordiv, "%": operator.mod,
}  # fmt: skip
# No check counts further, and a loop that squares a number must not fill the memory.
_MAX_NUMBER = 2**32


class Lambda(NamedTuple):
    node: Node
    scope: Scope


class FunctionName(NamedTuple):
    """A name that is no variable: it may be a function of the file, passed to a helper."""

    name: str


class Evaluator(ABC):
    """Its methods raise RefusalError, CrashError and UnreadableError."""

    def __init__(self, call: CheckedCall) -> None:
        self.call = call

    @abstractmethod
    def enter(
        self, function: Value, arguments: Sequence[Node], values: Sequence[Value], scope: Scope
    ) -> Value:
        """Calls a lambda or a function that the table does not know."""

    def holds(self, node: Node, scope: Scope) -> bool:
        return self.call.truth_of(_known(self.value_of(node, scope)))

    def value_of(self, node: Node, scope: Scope) -> Value:
        form, text, operands, _ = node
        match form:
            case Form.NAME if text in scope:
                return scope[text]
            case Form.NAME if "::" in text:
                return text.rpartition("::")[2]
            case Form.NAME:
                return _CONSTANTS.get(text, FunctionName(text))
            case Form.METHOD:
                return self._method(node, scope)
            case Form.CALL:
                return self._call(node, operands, scope)
            case Form.CALL_OF_VALUE:
                function, *values = (self.value_of(each, scope) for each in operands)
                return self.enter(function, operands[1:], values, scope)
            case Form.NUMBER:
                return int(text[:20])
            case Form.FIELD:
                return table().types.get(text)
            case Form.PREFIX if text == "!":
                return not self.holds(operands[0], scope)
            case Form.PREFIX:
                value = self.value_of(operands[0], scope)
                return -value if text == "-" and isinstance(value, int) else value
            case Form.BINARY:
                return self._binary(text, operands, scope)
            case Form.CHOICE:
                return self.value_of(operands[1 if self.holds(operands[0], scope) else 2], scope)
            case Form.LIST:
                return [self.value_of(each, scope) for each in operands]
            case Form.LAMBDA:
                return Lambda(node, scope)
            case Form.DECLARATION:
                scope[text] = self.value_of(operands[0], scope)
            case Form.ASSIGNMENT:
                assign(scope, text, self.value_of(operands[0], scope))
        return scope[text]

    def _binary(self, sign: str, operands: Sequence[Node], scope: Scope) -> Value:
        if sign == "&&":
            return all(self.holds(each, scope) for each in operands)
        if sign == "||":
            return any(self.holds(each, scope) for each in operands)
        match [_known(self.value_of(each, scope)) for each in operands]:
            case [list(items), int(index)] if sign == "[]" and 0 <= index < len(items):
                return items[index]
            case [int(left), int(right)] if sign in _ARITHMETIC and abs(left) < _MAX_NUMBER:
                return None if sign in "/%" and not right else _ARITHMETIC[sign](left, right)
            # An enumerator may stand for any number.
            case [int(), str()] | [str(), int()] | [None, _] | [_, None]:
                return None
            case [left, right] if sign in ("==", "!="):
                return (left == right) == (sign == "==")
        return None

    def _method(self, node: Node, scope: Scope) -> Value:
        target, name = self.value_of(node.operands[0], scope), node.text
        if target is False:
            raise CrashError(f"calls `{name}` on a null pointer")
        if len(node.operands) == 1 and name in table().names["unchanged"]:
            return target
        if isinstance(target, Type):
            return method_of_type(target, name, node.detail)
        if isinstance(target, Argument) and name == "getType":
            return target.type
        if target is self.call:
            return self.call.method(name, [self.value_of(x, scope) for x in node.operands[1:]])
        if isinstance(target, list) and name == "size":
            return len(target)
        return self._call(node, node.operands[1:], scope)

    def _call(self, node: Node, arguments: Sequence[Node], scope: Scope) -> Value:
        known, name = table(), node.text.rpartition("::")[2]
        if name == "ExprError" or (name == "Diag" and any(map(_names_an_error, arguments))):
            raise RefusalError
        values = [self.value_of(each, scope) for each in arguments]
        if name in known.names["passing"]:
            return False
        if name in known.names["unchanged"] and len(values) == 1:
            return values[0]
        if is_type_function(name):
            return type_function(name, values)
        if self.call in values:
            rest = [_known(each) for each in values[values.index(self.call) + 1 :]]
            if name in known.count_checks:
                self.call.check_count(known.count_checks[name], rest)
                return False
            if name in known.math_checks:
                self.call.check_math(known.math_checks[name], rest)
                return False
        function = scope.get(name, FunctionName(name)) if node.form is Form.CALL else None
        return self.enter(function, arguments, values, scope)


def assign(scope: Scope, name: str, value: Value) -> None:
    for variables in scope.maps:
        if name in variables:
            variables[name] = value
            return
    raise UnreadableError("it sets a variable for the code after its switch")


def _known(value: Value) -> Value:
    """A name that is no variable of ours may have any value."""
    return None if isinstance(value, FunctionName) else value


def _names_an_error(argument: Node) -> bool:
    return "diag::err" in argument.text
