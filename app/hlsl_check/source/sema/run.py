"""Runs a case of Sema on one call, and notes which of its statements decide."""

import re
from collections.abc import Iterator, Sequence

from hlsl_check.source.conditions import Truth
from hlsl_check.source.cpp import Case, CppFile
from hlsl_check.source.evaluation.clauses import Clause
from hlsl_check.source.evaluation.expressions import Expression, Form
from hlsl_check.source.evaluation.helpers import Lambda, bind, helper_for
from hlsl_check.source.evaluation.parser import parse
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.overloads.types import Type
from hlsl_check.source.sema.clang import CheckedCall, Concrete, CrashError, RefusalError
from hlsl_check.source.sema.evaluator import TypeEvaluator
from hlsl_check.source.sema.table import table
from hlsl_check.source.sema.values import FunctionName, Scope, Variable, known
from hlsl_check.source.statements import Kind, Statement

# The condition above such a statement says more about a refusal than it does.
_ONLY_REPORTS = re.compile(
    r"return\s++(?:true|ExprError)\b|(?:return\s++)?(?:\w++(?:\.|->))?Diag\b"
)


class CaseRun(TypeEvaluator):
    def __init__(self, case: Case, call: CheckedCall, generic: CppFile | None) -> None:
        super().__init__(case.file, call, generic)
        self._case = case
        self._own_scope: Scope = {}
        # Of the case's own statements, the last that was begun, and the last to set the result.
        self.current = case.statements[0]
        self.typing: Statement | None = None
        self.helpers: list[str] = []

    def run_case(self) -> None:
        """Returns if the case lets the call pass."""
        case, names = self._case, table().names
        if case.returned_bool or not any(name in case.body.code for name in names["call"]):
            raise UnreadableError("the case does not look at the call")
        self._own_scope |= {name: Variable(self.call) for name in names["call"]}
        self._own_scope |= {name: Variable(case.value) for name in names["builtin"]}
        returned, runs_on = self.run_body(case.statements, self._own_scope)
        if runs_on and (case.falls_into or not case.file.shows(0, len(case.file.code))):
            raise UnreadableError("the case goes on")
        if returned and self.call.truth_of(known(returned[0])):
            raise RefusalError

    def run_one(self, statement: Statement, scope: Scope) -> None:
        is_own = scope is self._own_scope and statement.kind is not Kind.BLOCK
        if is_own and not _ONLY_REPORTS.match(self.file.code, statement.start):
            self.current = statement
        call, outer = self.call, dict(scope) if statement.children else None
        result = call.is_typed, call.result
        super().run_one(statement, scope)
        if self.current is statement and result != (call.is_typed, call.result):
            self.typing = statement
        # What it has declared ends with it.
        if outer is not None:
            scope.clear()
            scope.update(outer)

    def execute(self, statement: Expression, scope: Scope) -> Scope:
        if statement.form is Form.CALL and statement.word == "assert":
            # Others may rest on what we do not model.
            conditions = [each for each in statement.arguments if "getNumArgs" in each.code]
            if conditions and not self.holds(parse(conditions[0]), scope):
                raise CrashError("fails an assertion on the number of arguments")
        elif statement.form is not Form.CAST or statement.word != "void":
            self.evaluate(statement, scope)
        return scope

    def decide(self, condition: Expression, scope: Scope) -> Truth:
        return Truth.of(self.holds(condition, scope))

    def label_for(self, subject: Expression, labels: list[str], scope: Scope) -> str | None:
        value = self.evaluate(subject, scope)
        return value if isinstance(value, str) else None

    def rounds(self, head: Sequence[Clause], scope: Scope) -> Iterator[None]:
        match head:
            case [first, [condition], step]:
                for each in first:
                    self.evaluate(each, scope)
                while self.holds(condition, scope):
                    yield
                    for each in step:
                        self.evaluate(each, scope)
                return
            case [[Expression(Form.EACH, word=name, arguments=[collection])]]:
                if isinstance(items := self.evaluate(parse(collection), scope), list):
                    for item in items:
                        scope[name] = Variable(item)
                        yield
                    return
        raise UnreadableError("we cannot tell how often a loop runs")

    def enter(
        self, function: Concrete, call: Expression, values: Sequence[Concrete], scope: Scope
    ) -> Concrete:
        helper, inner = None, {}
        if isinstance(function, Lambda):
            helper, inner = function.helper, dict(function.variables)
        elif isinstance(function, FunctionName):
            helper = helper_for(function.file, function.name, len(values))
        # A method has these in its class, and one that we do not know may have any value.
        defaults = table().defaults.get(call.word, {})
        if helper is None or len(values) > len(helper.parameters):
            self._forget(call, values, scope)
            return None
        if isinstance(function, FunctionName):
            self.helpers.append(function.name)
        for position, (parameter, argument) in enumerate(bind(helper.parameters, call.arguments)):
            if argument is None:
                inner[parameter.name] = Variable(defaults.get(parameter.name))
            elif position >= len(values):
                inner[parameter.name] = Variable(self.evaluate(parse(argument), inner))
            elif parameter.is_reference and argument.code in scope:
                inner[parameter.name] = scope[argument.code]
            else:
                inner[parameter.name] = Variable(values[position])
        with self.within(helper.whole.file):
            returned, _ = self.run_body(helper.body.children, inner)
        return known(returned[0]) if returned else None

    def _forget(self, call: Expression, values: Sequence[Concrete], scope: Scope) -> None:
        """Code that we cannot read may refuse the call, and change whatever it is given."""
        if any(each is self.call or isinstance(each, Lambda) for each in values):
            self.call.set_type(None)
            if self.call.truth_of(None):
                raise RefusalError
        for argument, value in zip(call.arguments, values, strict=True):
            if isinstance(value, Type | int) and argument.code in scope:
                scope[argument.code].value = None
