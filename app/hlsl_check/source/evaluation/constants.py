"""Evaluates expressions over constants, and enters the helpers and lambdas that they call."""

import re
from abc import abstractmethod
from functools import lru_cache

from hlsl_check.source.conditions import Truth
from hlsl_check.source.cpp import CppFile, Fragment
from hlsl_check.source.evaluation.branching import BranchingRunner
from hlsl_check.source.evaluation.expressions import Expression, Form
from hlsl_check.source.evaluation.helpers import Helper, Lambda, bind, helper_for
from hlsl_check.source.evaluation.parser import parse
from hlsl_check.source.evaluation.values import (
    UNKNOWN,
    Constant,
    Items,
    Lazy,
    Value,
    Variables,
    combined,
    either,
    literal,
    operated,
)
from hlsl_check.source.execution import LEAVES, MAX_LIVE_STATEMENTS, calls_in
from hlsl_check.source.limits import UnreadableError

_MAX_DEPTH = 12
_ASSIGNED = re.compile(r"(?:[;{})]|\belse\b)\s*+(\w++)\s*+[|&+-]?=(?!=)")
_GROWS = ("push", "emplace", "append", "insert")
_CASTS = {"static_cast", "unsigned", "move", "forward"} | {
    f"{sign}int{bits}" for sign in ("", "u") for bits in ("", "32_t", "64_t")
}


class ConstantEvaluator(BranchingRunner):
    def __init__(self, file: CppFile, max_statements: int = MAX_LIVE_STATEMENTS) -> None:
        super().__init__(file, max_statements)
        # Each function that it has entered.
        self.helpers: dict[Helper, None] = {}
        self._stack: list[Helper] = []
        # What the calls of the present statement may have changed through a reference.
        self._changed: set[str] = set()

    @abstractmethod
    def has_effect(self, function: str) -> bool:
        """Whether a call must be evaluated even if nothing asks for its value."""

    @abstractmethod
    def call(self, call: Expression, variables: Variables) -> Value: ...

    def lazily(self, fragment: Fragment, variables: Variables) -> Lazy:
        code = fragment.code
        if code in variables:
            return variables[code]
        if self._may_have_effect(code, variables):
            return Lazy.of(self.evaluate(parse(fragment), variables))
        return Lazy(lambda: self.evaluate(parse(fragment), variables))

    def _may_have_effect(self, code: str, variables: Variables) -> bool:
        return "(" in code and any(
            call.name in variables or self.has_effect(call.name) for call in calls_in(code)
        )

    def execute(self, statement: Expression, variables: Variables) -> Variables | None:
        form, _, word, operands, arguments, _ = statement
        name = operands[0].word if operands and operands[0].form is Form.WORD else ""
        assigned = {}
        match form:
            case Form.CALL if LEAVES.fullmatch(word):
                return None
            case Form.CALL if word == "assert":
                pass
            case Form.DECLARATION | Form.UNPACKING:
                assigned[word] = self.lazily(arguments[0], variables) if arguments else Lazy.of(())
            case Form.ASSIGNMENT if name:
                old = variables.get(name, Lazy.of(UNKNOWN))
                new = self.lazily(arguments[0], variables)
                assigned[name] = Lazy(lambda: combined(word, old.value, new.value)) if word else new
            case Form.ASSIGNMENT:
                self.lazily(arguments[0], variables)
            case _:
                self.evaluate(statement, variables)
                if name and word.startswith(("++", "--", *_GROWS)):
                    self._changed.add(name)
        forgotten = dict.fromkeys(self._changed & variables.keys(), Lazy.of(UNKNOWN))
        self._changed -= forgotten.keys()
        return {**variables, **forgotten, **assigned} if forgotten or assigned else variables

    def evaluate(self, expression: Expression, variables: Variables) -> Value:
        form, whole, word, operands, arguments, _ = expression
        match form:
            case Form.WORD if word in variables:
                return variables[word].value or UNKNOWN
            case Form.WORD:
                return literal(word, whole)
            case Form.NUMBER:
                return (Constant((int(word),), whole),)
            case Form.CALL if word in _CASTS and len(arguments) == 1:
                return self.evaluate(parse(arguments[0]), variables)
            case Form.CALL:
                return self.call(expression, variables)
            case Form.CHOICE:
                truth = self.decide(operands[0], variables)
                if truth is not Truth.EITHER:
                    return self.evaluate(operands[1 if truth is Truth.YES else 2], variables)
                with self.guessing():
                    return either([self.evaluate(each, variables) for each in operands[1:]])
            case Form.PREFIX | Form.BINARY:
                return operated(word, [self.evaluate(each, variables) for each in operands])
            case Form.CAST:
                return self.evaluate(operands[0], variables)
            case Form.FIELD if word == "first":
                # Of a register that comes paired with a flag for success.
                return self.evaluate(operands[0], variables)
            case Form.LIST:
                return (Items(arguments),)
            case Form.LAMBDA:
                return (Lambda(arguments, variables),)
            case Form.ASSIGNMENT | Form.DECLARATION if arguments:
                self.evaluate(parse(arguments[0]), variables)
            case Form.OTHER if self._may_have_effect(whole.code, variables):
                raise UnreadableError("a call that matters is in an expression that is beyond us")
        return UNKNOWN

    def enter(self, call: Expression, variables: Variables) -> Value | None:
        """What a helper or a lambda returns. None if we do not have its body."""
        callee = variables[call.word].value if call.word in variables else ()
        closure = callee[0] if len(callee) == 1 and isinstance(callee[0], Lambda) else None
        helper = (
            closure.helper if closure else helper_for(self.file, call.word, len(call.arguments))
        )
        if helper is None:
            return None
        if helper in self._stack:
            return UNKNOWN
        inner = dict(closure.variables) if closure else {}
        bound = [
            *bind(helper.template_parameters, call.template_arguments),
            *bind(helper.parameters, call.arguments),
        ]
        for parameter, given in bound:
            inner[parameter.name] = self.lazily(given, variables) if given else Lazy.of(UNKNOWN)
        returned = self.run_helper(helper, inner)
        # It may change the caller's variables through a capture or a reference.
        assigned = _names_assigned(helper.whole.code)
        self._changed.update(assigned if closure else ())
        self._changed.update(
            given.code
            for parameter, given in bound
            if given and parameter.is_reference and parameter.name in assigned
        )
        return returned

    def run_helper(self, helper: Helper, variables: Variables) -> Value:
        """What it returns. `variables` hold its arguments."""
        if len(self._stack) > _MAX_DEPTH:
            raise UnreadableError(f"helpers nest more than {_MAX_DEPTH} deep")
        self.helpers[helper] = None
        self._stack.append(helper)
        try:
            with self.within(helper.whole.file):
                returned, _ = self.run_body([helper.body], variables)
        finally:
            self._stack.pop()
        return either(returned) or UNKNOWN


@lru_cache(maxsize=256)
def _names_assigned(code: str) -> list[str]:
    return _ASSIGNED.findall(code)
