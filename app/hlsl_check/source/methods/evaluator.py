"""Runs set-up code, which has strings, tables of rows, loops over them, and calls across files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from hlsl_check.source.arguments import split_list
from hlsl_check.source.conditions import Truth
from hlsl_check.source.cpp import CppFile, Fragment
from hlsl_check.source.evaluation.clauses import Clause
from hlsl_check.source.evaluation.constants import ConstantEvaluator
from hlsl_check.source.evaluation.expressions import Expression, Form
from hlsl_check.source.evaluation.helpers import Helper, Lambda, declared_defaults, helper_for
from hlsl_check.source.evaluation.parser import parse
from hlsl_check.source.evaluation.values import (
    UNKNOWN,
    Constant,
    Items,
    Lazy,
    Value,
    Variables,
    constant_of,
)
from hlsl_check.source.file import SourceFile
from hlsl_check.source.limits import UnreadableError, end_of_brackets
from hlsl_check.source.methods.values import BY_TARGET, field_of, number_of, only, operate, text_of
from hlsl_check.source.statements import Statement

# For all types together. LLVM 23 needs about 2,000.
_MAX_STATEMENTS = 50_000
_WORD = re.compile(r"\w++")
# `const Row Table[] = {`, at the start of a line.
_GLOBAL_LIST = re.compile(r"\n\w[^\n;(=]{0,200}?\b(\w++)\s*+(?:\[\w*+\]\s*+)?=\s*+(?=\{)")


class SetUpEvaluator(ConstantEvaluator):
    def __init__(self, files: Sequence[CppFile]) -> None:
        super().__init__(files[0], _MAX_STATEMENTS)
        self.files = files
        self._depends_on_target = False

    def evaluate(self, expression: Expression, variables: Variables) -> Value:
        form, whole, word, operands, _, _ = expression
        match form:
            case Form.WORD if word.startswith('"'):
                return text_of(whole)
            case Form.WORD if word not in variables and word in whole.file.read_with(_global_lists):
                return (whole.file.read_with(_global_lists)[word],)
            case Form.PREFIX if word in ("*", "&"):
                return self.evaluate(operands[0], variables)
            case Form.PREFIX | Form.BINARY:
                return operate(word, [self.evaluate(each, variables) for each in operands])
            case Form.FIELD:
                row = only(self.evaluate(operands[0], variables), Items)
                item = field_of(row, word, whole) if row else None
                return self.value_of(item, variables) if item else UNKNOWN
        return super().evaluate(expression, variables)

    def value_of(self, fragment: Fragment, variables: Variables) -> Value:
        return self.evaluate(parse(fragment), variables)

    def decide(self, condition: Expression, variables: Variables) -> Truth:
        value = self.evaluate(condition, variables)
        self._depends_on_target = value == BY_TARGET
        constant = constant_of(value)
        # Flags that are left after `&` are not zero.
        return Truth.of(constant.number != 0) if constant else Truth.EITHER

    def run_any(self, branches: Sequence[Sequence[Statement]]) -> None:
        are_all_real, self._depends_on_target = self._depends_on_target, False
        if not are_all_real:
            jumps = self._count_of_jumps()
            super().run_any(branches)
            # If a branch may have left, all that follows in the function is a guess too.
            if self._count_of_jumps() > jumps:
                self.guesses = (*self.guesses, object())
            return
        before, after = self.variables, []
        for branch in branches:
            self.variables = before
            self.run(branch)
            after.append(self.variables)
        self.variables = self.merged(after)

    def _count_of_jumps(self) -> int:
        return sum(map(len, self._jumps.values()))

    def run_helper(self, helper: Helper, variables: Variables) -> Value:
        guesses = self.guesses
        try:
            return super().run_helper(helper, variables)
        finally:
            self.guesses = guesses

    def rounds(self, head: Sequence[Clause], variables: Variables) -> Iterable[object] | None:
        match head:
            case [[Expression(Form.EACH | Form.UNPACKING) as each]]:
                items = only(self.value_of(each.arguments[0], variables), Items)
                return self._bind_each(each, items, variables) if items else None
            case [[Expression(arguments=[start]) as counter], [condition], [Expression(word="++")]]:
                first = number_of(self.value_of(start, variables))
                return None if first is None else self._count_up(counter.word, first, condition)
        return None

    def _count_up(self, counter: str, first: int, condition: Expression) -> Iterator[None]:
        for number in count(first):
            self.variables = {**(self.variables or {}), counter: Lazy.of((Constant((number,)),))}
            truth = self.decide(condition, self.variables)
            if truth is Truth.EITHER:
                raise UnreadableError("we cannot tell how often a loop runs")
            if truth is Truth.NO:
                return
            yield

    def _bind_each(self, each: Expression, items: Items, variables: Variables) -> Iterator[None]:
        for item in items.fragments:
            bound = {each.word: item}
            if each.form is Form.UNPACKING:
                names = _WORD.findall(each.whole.code.partition("]")[0])
                bound = dict(zip(names, parse(item).arguments, strict=False))
            values = {name: self.lazily(part, variables) for name, part in bound.items()}
            self.variables = {**(self.variables or {}), **values}
            yield

    def helper_called_by(self, call: Expression) -> Helper | None:
        found = (helper_for(file, call.word, len(call.arguments)) for file in self.files)
        return next(filter(None, found), None)

    def arguments_of(
        self, call: Expression, helper: Helper, variables: Variables
    ) -> dict[str, Lazy]:
        """By the parameters' names. A method has its defaults in its class, in another file."""
        given: list[Fragment | None] = [*call.arguments]
        if left_out := helper.parameters[len(given) :]:
            total = len(helper.parameters)
            declared = (declared_defaults(file, call.word, total) for file in self.files)
            defaults = next(filter(None, declared), [None] * total)[len(given) :]
            given += [each.default or other for each, other in zip(left_out, defaults, strict=True)]
        return {
            parameter.name: self.lazily(argument, variables) if argument else Lazy.of(UNKNOWN)
            for parameter, argument in zip(helper.parameters, given, strict=True)
        }

    def run_call(self, call: Expression, variables: Variables, owner: Value) -> Value | None:
        """What a function, a lambda or a method of `owner` returns. None if we lack its body."""
        closure = only(variables[call.word].value, Lambda) if call.word in variables else None
        helper = closure.helper if closure else self.helper_called_by(call)
        if helper is None or len(call.arguments) > len(helper.parameters):
            return None
        inner = dict(closure.variables) if closure else {"this": Lazy.of(owner)}
        if row := only(owner, Items):
            for name in set(_WORD.findall(helper.whole.code)):
                if item := field_of(row, name, helper.whole):
                    inner[name] = self.lazily(item, variables)
        return self.run_helper(helper, inner | self.arguments_of(call, helper, variables))


def _global_lists(file: SourceFile) -> dict[str, Items]:
    assert isinstance(file, CppFile)
    return {
        found[1]: Items(
            split_list(file, found.end() + 1, end_of_brackets(file.code, found.end()) - 1)
        )
        for found in _GLOBAL_LIST.finditer(file.code)
    }
