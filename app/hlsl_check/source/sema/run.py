"""Runs the statements of a case of Sema, and of the helpers that it calls."""

import re
from collections import ChainMap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hlsl_check.source.cpp import Case
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.overloads.types import Type
from hlsl_check.source.sema.clang import CheckedCall, CrashError, RefusalError, Value
from hlsl_check.source.sema.evaluation import Evaluator, FunctionName, Lambda, Scope, assign
from hlsl_check.source.sema.helpers import helpers_named, read_lambda
from hlsl_check.source.sema.syntax import Form, Node, parse
from hlsl_check.source.sema.table import table
from hlsl_check.source.statements import Kind, Statement

# Statements in one run.
MAX_STEPS = 500

_JUMP = re.compile(r"(?:return|break|continue)\b")
_IDLE = re.compile(r"\[\[|LLVM_FALLTHROUGH|\(void\)|(?:static_assert|using)\b|;")
# The condition above such a statement says more about a refusal than it does.
_ONLY_REPORTS = re.compile(
    r"return\s++(?:true|ExprError)\b|(?:return\s++)?(?:\w++(?:\.|->))?Diag\b"
)
_ASSERTION = re.compile(r"assert\s*+\(")
_RANGE = re.compile(r"\b(?P<variable>\w++)\s*+:(?!:)(?P<collection>.*+)", re.DOTALL)


class _Jump(NamedTuple):
    word: str
    value: Value = None


class CaseRun(Evaluator):
    def __init__(self, case: Case, call: CheckedCall) -> None:
        super().__init__(call)
        self._case = case
        self._steps = 0
        # Of the case's own statements, the last that was begun, and the last to set the result.
        self.current = case.statements[0]
        self.typing: Statement | None = None
        self.helpers: list[str] = []

    def run(self) -> None:
        """Returns if the case lets the call pass. Raises as `Evaluator` does."""
        case, names = self._case, table().names
        variables: dict[str, Value] = dict.fromkeys(names["call"], self.call)
        if case.returned_bool or not any(name in case.body.code for name in variables):
            raise UnreadableError("the case does not look at the call")
        variables |= dict.fromkeys(names["builtin"], case.value)
        jump = self._run_all(case.file.code, case.statements, ChainMap(variables))
        if jump is None and (case.falls_into or not case.file.shows(0, len(case.file.code))):
            raise UnreadableError("the case goes on")
        if jump and jump.word == "return" and self.call.truth_of(jump.value):
            raise RefusalError

    def _run_all(self, code: str, statements: Sequence[Statement], scope: Scope) -> _Jump | None:
        body = self._case.body
        for statement in statements:
            is_own = code is body.file.code and body.start <= statement.start < body.end
            if (
                is_own
                and statement.kind is not Kind.BLOCK
                and not _ONLY_REPORTS.match(code, statement.start)
            ):
                self.current = statement
            result = self.call.is_typed, self.call.result
            jump = self._run(code, statement, scope)
            if (
                is_own
                and self.current is statement
                and result != (self.call.is_typed, self.call.result)
            ):
                self.typing = statement
            if jump:
                return jump
        return None

    def _run(self, code: str, statement: Statement, scope: Scope) -> _Jump | None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise UnreadableError(f"a case runs for more than {MAX_STEPS:,} steps")
        kind, start, end, head_end, children, _, _ = statement
        if kind is Kind.SIMPLE:
            return self._run_simple(code[start:end], scope)
        if kind is Kind.LABEL:
            return None
        scope = scope.new_child()
        if kind is Kind.BLOCK:
            return self._run_all(code, children, scope)
        head = code[start:head_end].partition("(")[2][:-1]
        if kind is Kind.LOOP:
            return self._run_loop(code, head, children[0], scope)
        *preparations, condition = head.split(";") if "{" not in head else [head]
        for each in preparations:
            self._evaluate(each, scope)
        if kind is Kind.SWITCH:
            return self._run_switch(code, self._evaluate(condition, scope), children[0], scope)
        taken = children[:1] if self.holds(parse(condition)[-1], scope) else children[1:]
        return self._run_all(code, taken, scope)

    def _run_simple(self, text: str, scope: Scope) -> _Jump | None:
        if jump := _JUMP.match(text):
            value = self._evaluate(text[jump.end() : -1], scope)
            return _Jump(jump[0], None if isinstance(value, FunctionName) else value)
        if _ASSERTION.match(text):
            # Others may rest on what we do not model.
            if "getNumArgs" in text and not self.holds(parse(text[6:-1])[0], scope):
                raise CrashError("fails an assertion on the number of arguments")
        elif not _IDLE.match(text):
            self._evaluate(text[:-1], scope)
        return None

    def _evaluate(self, text: str, scope: Scope) -> Value:
        values = [self.value_of(node, scope) for node in parse(text)] if text.strip() else [None]
        return values[-1]

    def _run_loop(self, code: str, head: str, body: Statement, scope: Scope) -> _Jump | None:
        for _ in self._rounds(head, scope):
            jump = self._run_all(code, [body], scope)
            if jump and jump.word != "continue":
                return jump if jump.word == "return" else None
        return None

    def _rounds(self, head: str, scope: Scope) -> Iterator[None]:
        """Sets the variables of a `for` loop for each round."""
        if head.count(";") == 2:
            first, condition, step = head.split(";")
            self._evaluate(first, scope)
            while self.holds(parse(condition)[-1], scope):
                yield
                self._evaluate(step, scope)
            return
        loop = _RANGE.search(head)
        items = loop and self._evaluate(loop["collection"], scope)
        if not (loop and isinstance(items, list)):
            raise UnreadableError("we cannot tell how often a loop runs")
        for item in items:
            scope[loop["variable"]] = item
            yield

    def _run_switch(self, code: str, value: Value, body: Statement, scope: Scope) -> _Jump | None:
        labels = {
            each.value: at for at, each in enumerate(body.children) if each.kind is Kind.LABEL
        }
        if not isinstance(value, str):
            raise UnreadableError("we cannot tell which way a switch goes")
        first = labels.get(value, labels.get(None, len(body.children)))
        jump = self._run_all(code, body.children[first:], scope)
        return None if jump and jump.word == "break" else jump

    def enter(
        self, function: Value, arguments: Sequence[Node], values: Sequence[Value], scope: Scope
    ) -> Value:
        helper, inner = None, Scope()
        if isinstance(function, Lambda):
            helper = read_lambda(function.node.text, function.node.detail)
            inner = function.scope.new_child()
        elif isinstance(function, FunctionName):
            overloads = helpers_named(self._case.file, function.name)
            fitting = [each for each in overloads if each.takes(len(values))]
            if len(fitting) == 1:
                helper = fitting[0]
                self.helpers.append(function.name)
        if helper is None or not helper.takes(len(values)):
            self._forget(arguments, values, scope)
            return None
        for position, parameter in enumerate(helper.parameters):
            is_given = position < len(values)
            inner[parameter.name] = (
                values[position] if is_given else self._evaluate(parameter.default, inner)
            )
        jump = self._run(helper.code, helper.body, inner)
        for parameter, argument in zip(helper.parameters, arguments, strict=False):
            if parameter.is_reference and argument.form is Form.NAME and argument.text in scope:
                assign(scope, argument.text, inner[parameter.name])
        return jump.value if jump else None

    def _forget(self, arguments: Sequence[Node], values: Sequence[Value], scope: Scope) -> None:
        """Code that we cannot read may refuse the call, and change whatever it is given."""
        if any(each is self.call or isinstance(each, Lambda) for each in values):
            self.call.set_type(None)
            if self.call.truth_of(None):
                raise RefusalError
        for argument, value in zip(arguments, values, strict=True):
            if (
                argument.form is Form.NAME
                and argument.text in scope
                and isinstance(value, Type | int)
            ):
                assign(scope, argument.text, None)
