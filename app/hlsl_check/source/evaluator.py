"""Evaluates C++ expressions over constants, and enters the helpers and lambdas that they call."""

import re
from abc import abstractmethod

from hlsl_check.source.conditions import Truth, all_of, any_of
from hlsl_check.source.cpp import CppFile, Fragment
from hlsl_check.source.execution import calls_in
from hlsl_check.source.expressions import Expression, Form, split_expression
from hlsl_check.source.helpers import Helper, helper_for, lambda_helper
from hlsl_check.source.interpreter import Frame, Interpreter
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.values import (
    UNKNOWN,
    Items,
    Lambda,
    Lazy,
    Value,
    Variables,
    combined,
    either,
    literal,
    truth_of,
    value_of,
)

_MAX_DEPTH = 12
# `Opcode`, `const unsigned Opcode`, or the first of `auto [Reg, IsBuilt]`.
_TARGET = re.compile(r"auto[\s&]*+\[\s*+(\w++)|(?<![\w.])(?<!->)(\w++)\Z")
_BARE_DECLARATION = re.compile(r"[\w:]++\s++(\w++)")
_CHANGED_OTHERWISE = re.compile(r"(?:\+\+|--)?(\w++)(?:\+\+|--|\.(?:push|emplace|append|insert))?")


class Evaluator(Interpreter):
    def __init__(self, file: CppFile) -> None:
        super().__init__(file)
        # Each function that it has entered.
        self.helpers: dict[Helper, None] = {}
        self._stack: list[Helper] = []
        # What the calls of the present statement may have changed through a reference.
        self._changed: set[str] = set()
        self._expressions = file.read_with(_expressions_so_far)

    @abstractmethod
    def has_effect(self, function: str) -> bool:
        """Whether a call must be evaluated even if nothing asks for its value."""

    @abstractmethod
    def call(self, call: Expression, whole: Fragment, variables: Variables) -> Value: ...

    def split(self, fragment: Fragment) -> Expression:
        if fragment not in self._expressions:
            self._expressions[fragment] = split_expression(fragment)
        return self._expressions[fragment]

    def lazily(self, expression: Fragment, variables: Variables) -> Lazy:
        if expression.code in variables:
            return variables[expression.code]
        for call in calls_in(expression.code):
            if call.name in variables or self.has_effect(call.name):
                return Lazy.of(self.evaluate(expression, variables))
        return Lazy(lambda: self.evaluate(expression, variables))

    def execute(self, statement: Fragment, variables: Variables) -> Variables:
        expression = self.split(statement)
        assigned = {}
        if expression.form is Form.ASSIGNMENT:
            target, source = expression.parts
            value = self.lazily(source, variables)
            if found := _TARGET.search(target.code):
                name, sign = found[1] or found[2], expression.word.removesuffix("=")
                old = variables.get(name, Lazy.of(UNKNOWN))
                assigned[name] = (
                    Lazy(lambda: combined(sign, old.value, value.value)) if sign else value
                )
        elif declared := _BARE_DECLARATION.fullmatch(statement.code):
            assigned[declared[1]] = Lazy.of(())
        else:
            self.evaluate(statement, variables)
            changed = _CHANGED_OTHERWISE.match(statement.code)
            if changed and changed[0] != changed[1]:
                self._changed.add(changed[1])
        forgotten = dict.fromkeys(self._changed & variables.keys(), Lazy.of(UNKNOWN))
        self._changed -= forgotten.keys()
        return {**variables, **forgotten, **assigned}

    def evaluate(self, expression: Fragment, variables: Variables) -> Value:
        split = self.split(expression)
        match split.form:
            case Form.WORD if split.word in variables:
                return variables[split.word].value or UNKNOWN
            case Form.WORD:
                return literal(split.parts[0])
            case Form.OPERATION:
                return self._operate(split, variables)
            case Form.CALL:
                return self.call(split, expression, variables)
            case Form.FIELD if split.receiver and split.word == "first":
                # Of a register that comes paired with a flag for success.
                return self.evaluate(split.receiver, variables)
            case Form.LIST:
                return (Items(split.parts),)
            case Form.LAMBDA:
                return (Lambda(split.parts[:-1], split.parts[-1], variables),)
            case Form.ASSIGNMENT:
                self.evaluate(split.parts[1], variables)
        return UNKNOWN

    def _operate(self, operation: Expression, variables: Variables) -> Value:
        first, *others = operation.parts
        if operation.word == "?":
            truth = self.decide(first, variables)
            if truth is not Truth.EITHER:
                return self.evaluate(others[0 if truth is Truth.YES else 1], variables)
            with self.guessing():
                return either([self.evaluate(each, variables) for each in others])
        values = [self.evaluate(each, variables) for each in operation.parts]
        if operation.word == "!":
            return value_of(truth_of(values[0]).negated())
        if operation.word in ("&&", "||"):
            join = all_of if operation.word == "&&" else any_of
            return value_of(join([truth_of(each) for each in values]))
        return combined(operation.word, *values)

    def enter(self, call: Expression, variables: Variables) -> Value | None:
        """What a helper or a lambda returns. None if we do not have its body."""
        callee = variables[call.word].value if call.word in variables else ()
        inner: dict[str, Lazy] = {}
        helper: Helper | None
        if len(callee) == 1 and isinstance(callee[0], Lambda):
            helper = lambda_helper(callee[0].parameters, callee[0].body)
            inner |= callee[0].variables
        else:
            helper = helper_for(self.file, call.word, len(call.parts))
        if helper is None:
            return None
        if helper in self._stack:
            return UNKNOWN
        if len(self._stack) > _MAX_DEPTH:
            raise UnreadableError(f"helpers nest more than {_MAX_DEPTH} deep")
        for name, argument in helper.bound(call.template_arguments, call.parts):
            inner[name] = self.lazily(argument, variables) if argument else Lazy.of(UNKNOWN)
        self.helpers[helper] = None
        self._stack.append(helper)
        frame = Frame(inner)
        self.run([helper.body], frame)
        self._stack.pop()
        self._changed |= helper.outer_names_assigned(call.parts)
        return either(frame.returned) or UNKNOWN


def _expressions_so_far(_: object) -> dict[Fragment, Expression]:
    """Many cases lead to one helper."""
    return {}
