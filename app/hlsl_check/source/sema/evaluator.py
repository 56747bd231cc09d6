"""Works out the value of an expression in a case of Sema."""

import operator
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from hlsl_check.source.cpp import CppFile, Fragment
from hlsl_check.source.evaluation.expressions import Expression, Form
from hlsl_check.source.evaluation.helpers import Lambda
from hlsl_check.source.evaluation.parser import parse
from hlsl_check.source.evaluation.runner import Runner
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.overloads.types import Type
from hlsl_check.source.sema.clang import (
    Argument,
    CheckedCall,
    Concrete,
    CrashError,
    RefusalError,
    is_type_function,
)
from hlsl_check.source.sema.table import table

# In one run.
MAX_STEPS = 500

_CONSTANTS = {"true": True, "false": False, "nullptr": False}
_ARITHMETIC: dict[str, Callable[[Any, Any], Concrete]] = {
    "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge,
    "+": operator.add, "-": operator.sub, "|": operator.or_, "&": operator.and_,
    "*": operator.mul, "/": operator.floordiv, "%": operator.mod,
}  # fmt: skip
# No check counts further, and a loop that squares a number must not fill the memory.
_MAX_NUMBER = 2**32


class Variable:
    """An inner block, a lambda and a reference share it with the scope that declares it."""

    def __init__(self, value: Concrete) -> None:
        self.value = value


type Scope = dict[str, Variable]


class FunctionName(NamedTuple):
    """A name that is no variable: it may be a function of the file, passed to a helper."""

    name: str


class TypeEvaluator(Runner[Concrete, Scope]):
    """Its methods also raise RefusalError and CrashError."""

    def __init__(self, file: CppFile, call: CheckedCall) -> None:
        super().__init__(file, MAX_STEPS)
        self.call = call

    @abstractmethod
    def enter(
        self, function: Concrete, call: Expression, values: Sequence[Concrete], scope: Scope
    ) -> Concrete:
        """Calls a lambda or a function that the table does not know."""

    def holds(self, condition: Expression, scope: Scope) -> bool:
        return self.call.truth_of(known(self.evaluate(condition, scope)))

    def values_of(self, arguments: Sequence[Fragment], scope: Scope) -> list[Concrete]:
        return [self.evaluate(parse(each), scope) for each in arguments]

    def evaluate(self, expression: Expression, scope: Scope) -> Concrete:
        form, _, word, operands, arguments, _ = expression
        match form:
            case Form.WORD if word in scope:
                return scope[word].value
            case Form.WORD if "::" in word:
                return word.rpartition("::")[2]
            case Form.WORD:
                return _CONSTANTS[word] if word in _CONSTANTS else FunctionName(word)
            case Form.CALL:
                return (self._method if operands else self._call)(expression, scope)
            case Form.NUMBER:
                return int(word)
            case Form.DECLARATION:
                value = self.evaluate(parse(arguments[0]), scope) if arguments else None
                scope[word] = Variable(value)
                return value
            case Form.BINARY if word in ("&&", "||"):
                return (all if word == "&&" else any)(self.holds(x, scope) for x in operands)
            case Form.BINARY:
                return _combined(word, *[self.evaluate(each, scope) for each in operands])
            case Form.PREFIX if word == "!":
                return not self.holds(operands[0], scope)
            case Form.PREFIX if word in ("-", "*", "&"):
                value = self.evaluate(operands[0], scope)
                return -value if word == "-" and isinstance(value, int) else value
            case Form.PREFIX | Form.SUFFIX if word in ("++", "--"):
                variable = _assigned(operands[0], scope)
                before, variable.value = variable.value, _combined(word[0], variable.value, 1)
                return before if form is Form.SUFFIX else variable.value
            case Form.ASSIGNMENT:
                value = self.evaluate(parse(arguments[0]), scope)
                variable = _assigned(operands[0], scope)
                variable.value = _combined(word, variable.value, value) if word else value
                return variable.value
            case Form.FIELD:
                return self.call.named_type(word)
            case Form.CHOICE:
                return self.evaluate(operands[1 if self.holds(operands[0], scope) else 2], scope)
            case Form.LIST:
                return self.values_of(arguments, scope)
            case Form.LAMBDA:
                return Lambda(arguments, dict(scope))
            case Form.CALL_OF_VALUE:
                function = self.evaluate(operands[0], scope)
                return self.enter(function, expression, self.values_of(arguments, scope), scope)
        raise UnreadableError("an expression is beyond us")

    def _method(self, call: Expression, scope: Scope) -> Concrete:
        target, name = self.evaluate(call.operands[0], scope), call.word
        if target is False:
            raise CrashError(f"calls `{name}` on a null pointer")
        if not call.arguments and name in table().names["unchanged"]:
            return target
        if isinstance(target, Type):
            template = call.template_arguments
            return self.call.method_of_type(target, name, template[0].code if template else "")
        if isinstance(target, Argument) and name == "getType":
            return target.type
        if target is self.call:
            return self.call.method(name, self.values_of(call.arguments, scope))
        if isinstance(target, list) and name == "size":
            return len(target)
        return self._call(call, scope)

    def _call(self, call: Expression, scope: Scope) -> Concrete:
        clang, name = table(), call.word
        if name == "ExprError" or (name == "Diag" and any(map(_names_an_error, call.arguments))):
            raise RefusalError
        values = self.values_of(call.arguments, scope)
        if name in clang.names["passing"]:
            return False
        if name in clang.names["unchanged"] and len(values) == 1:
            return values[0]
        if is_type_function(name):
            return self.call.type_function(name, values)
        if (name in clang.count_checks or name in clang.math_checks) and self.call in values:
            rest = [known(each) for each in values[values.index(self.call) + 1 :]]
            if name in clang.count_checks:
                self.call.check_count(clang.count_checks[name], rest)
            else:
                self.call.check_math(clang.math_checks[name], rest)
            return False
        function = scope[name].value if name in scope else FunctionName(name)
        return self.enter(None if call.operands else function, call, values, scope)


def known(value: Concrete) -> Concrete:
    """A name that is no variable of ours may have any value."""
    return None if isinstance(value, FunctionName) else value


def _combined(sign: str, first: Concrete, second: Concrete) -> Concrete:
    match known(first), known(second):
        case [int(left), int(right)] if sign in _ARITHMETIC and abs(left) < _MAX_NUMBER:
            return None if sign in "/%" and not right else _ARITHMETIC[sign](left, right)
        case [list(items), int(index)] if sign == "[]" and 0 <= index < len(items):
            return items[index]
        # An enumerator may stand for any number.
        case [int(), str()] | [str(), int()] | [None, _] | [_, None]:
            return None
    return (first == second) == (sign == "==") if sign in ("==", "!=") else None


def _assigned(target: Expression, scope: Scope) -> Variable:
    if target.form is not Form.WORD or target.word not in scope:
        raise UnreadableError("it sets a part of a variable, or one for the code after its switch")
    return scope[target.word]


def _names_an_error(argument: Fragment) -> bool:
    return "diag::err" in parse(argument).word
