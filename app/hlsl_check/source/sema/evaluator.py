"""Works out the value of an expression in a case of Sema."""

from abc import abstractmethod
from collections.abc import Sequence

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
from hlsl_check.source.sema.values import (
    FunctionName,
    Scope,
    Variable,
    combined,
    known,
    method_of_list,
    new_array,
    set_item,
    variable_named,
)

# In one run.
MAX_STEPS = 500

_CONSTANTS = {"true": True, "false": False, "nullptr": False, "std::nullopt": False}


class TypeEvaluator(Runner[Concrete, Scope]):
    """Its methods also raise RefusalError and CrashError."""

    def __init__(self, file: CppFile, call: CheckedCall, generic: CppFile | None) -> None:
        """`generic` has the checks for all languages. It is None unless we see all of it."""
        super().__init__(file, MAX_STEPS)
        self.call = call
        self._generic = generic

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
            case Form.WORD if word in _CONSTANTS:
                return _CONSTANTS[word]
            case Form.WORD:
                return word.rpartition("::")[2] if "::" in word else FunctionName(word, self.file)
            case Form.CALL:
                return (self._method if operands else self._call)(expression, scope)
            case Form.NUMBER:
                return int(word)
            case Form.DECLARATION:
                value = self.evaluate(parse(arguments[0]), scope) if arguments else None
                if operands:
                    value = new_array(self.evaluate(operands[0], scope))
                scope[word] = Variable(value)
                return value
            case Form.BINARY if word in ("&&", "||"):
                return (all if word == "&&" else any)(self.holds(x, scope) for x in operands)
            case Form.BINARY:
                return combined(word, *[self.evaluate(each, scope) for each in operands])
            case Form.PREFIX if word == "!":
                return not self.holds(operands[0], scope)
            case Form.PREFIX if word in ("-", "*", "&"):
                value = self.evaluate(operands[0], scope)
                return -value if word == "-" and isinstance(value, int) else value
            case Form.PREFIX | Form.SUFFIX if word in ("++", "--"):
                variable = variable_named(operands[0], scope)
                before, variable.value = variable.value, combined(word[0], variable.value, 1)
                return before if form is Form.SUFFIX else variable.value
            case Form.ASSIGNMENT if operands[0].word == "[]" and not word:
                value = self.evaluate(parse(arguments[0]), scope)
                items, index = (self.evaluate(each, scope) for each in operands[0].operands)
                set_item(items, index, value)
                return value
            case Form.ASSIGNMENT:
                value = self.evaluate(parse(arguments[0]), scope)
                variable = variable_named(operands[0], scope)
                variable.value = combined(word, variable.value, value) if word else value
                return variable.value
            case Form.FIELD:
                return table().options.get(word) or self.call.named_type(word)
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
        if name == "has_value" and known(target) is not None:
            return target is not False
        if target is False:
            raise CrashError(f"calls `{name}` on a null pointer")
        if not call.arguments and name in table().names["unchanged"]:
            return target
        if isinstance(target, Type):
            template = call.template_arguments
            return self.call.method_of_type(target, name, template[0].code if template else "")
        if isinstance(target, Argument) and name in table().names["type_of"]:
            return target.type
        if target is self.call:
            return self.call.method(name, self.values_of(call.arguments, scope))
        if isinstance(target, list):
            return method_of_list(target, name, self.values_of(call.arguments, scope))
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
        match values:
            case [Type() as given] if name in clang.names["static_predicates"]:
                return self.call.method_of_type(given, name, "")
            case [Argument(Type() as one), Argument(other), *_] if (
                name in clang.names["common_type"]
            ):
                if one != other:
                    raise UnreadableError("we do not convert arguments of different types")
                return one
        if name in clang.count_checks and self.call in values:
            self.call.check_count(clang.count_checks[name], self._after_the_call(values))
            return False
        if name in clang.math_checks and self.call in values:
            if method := self._method_of_sema(name):
                return self.enter(method, call, values, scope)
            self.call.check_math(clang.math_checks[name], self._after_the_call(values))
            return False
        function = scope[name].value if name in scope else FunctionName(name, self.file)
        if call.operands:
            # Only a method that gets the call is worth reading so large a file for.
            is_check = call.operands[0].word in clang.names["sema"] and self.call in values
            function = self._method_of_sema(name) if is_check else None
        return self.enter(function, call, values, scope)

    def _method_of_sema(self, name: str) -> FunctionName | None:
        file = self._generic
        return FunctionName(name, file) if file and file.defines(name) else None

    def _after_the_call(self, values: Sequence[Concrete]) -> list[Concrete]:
        return [known(each) for each in values[values.index(self.call) + 1 :]]


def _names_an_error(argument: Fragment) -> bool:
    return "diag::err" in parse(argument).word
