"""Runs the code that sets up the built-in types, and notes what it tells their builders."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hlsl_check.reference.methods import method_types
from hlsl_check.source.arguments import invocations_in
from hlsl_check.source.cpp import CppFile, Fragment
from hlsl_check.source.evaluation.expressions import Expression, Form
from hlsl_check.source.evaluation.helpers import Lambda
from hlsl_check.source.evaluation.parser import parse
from hlsl_check.source.evaluation.values import UNKNOWN, Items, Lazy, Value, Variables
from hlsl_check.source.file import Site
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.methods.effects import Effects
from hlsl_check.source.methods.evaluator import SetUpEvaluator
from hlsl_check.source.methods.idioms import idioms
from hlsl_check.source.methods.method_builder import MethodBuilder, site_of
from hlsl_check.source.methods.model import BuiltType, HlslType
from hlsl_check.source.methods.types import known_call, known_field, known_method
from hlsl_check.source.methods.values import Text, number_of, only

_TYPE_BEFORE = re.compile(r"(\w++)\s*+\Z")
_LONGEST_TYPE_NAME = 80


class BuilderRun(SetUpEvaluator):
    def __init__(self, files: Sequence[CppFile]) -> None:
        """The first file sets up the types."""
        super().__init__(files)
        self.types: dict[str, BuiltType] = {}
        # Why there may be more.
        self.doubt: str | None = None
        self._names = idioms().builders
        self._effects = Effects(files)
        # The type that is being completed, and the calls that have led here from it.
        self._built: BuiltType | None = None
        self._path: tuple[Site, ...] = ()
        self._started: list[MethodBuilder] = []

    def run_all(self) -> None:
        """Raises UnreadableError and RecursionError."""
        for entry in self._effects.entries():
            self.run_helper(entry, {})

    def has_effect(self, function: str) -> bool:
        return self._effects.has(function) or self._names.bare_method.endswith(f"::{function}")

    def execute(self, statement: Expression, variables: Variables) -> Variables | None:
        form, whole, word, operands, arguments, _ = statement
        if form is Form.DECLARATION and not arguments and whole.code.endswith(")"):
            # `Type Name(...)` calls the constructor.
            start = max(whole.start - _LONGEST_TYPE_NAME, 0)
            before = _TYPE_BEFORE.search(whole.file.code, start, whole.start)
            call = parse(whole)._replace(word=before[1] if before else word)
            return {**variables, word: Lazy.of(self.call(call, variables))}
        if form is Form.ASSIGNMENT and operands[0].word == self._names.result_field:
            owners = [self.evaluate(each, variables) for each in operands[0].operands]
            if owners and (method := only(owners[0], MethodBuilder)):
                method.result = only(self.value_of(arguments[0], variables), HlslType)
        return super().execute(statement, variables)

    def evaluate(self, expression: Expression, variables: Variables) -> Value:
        if expression.form is Form.FIELD and expression.word == self._names.record_field:
            return self.evaluate(expression.operands[0], variables)
        value = super().evaluate(expression, variables)
        if expression.form is Form.FIELD and value == UNKNOWN:
            return known_field(expression.word, self._built) or UNKNOWN
        return value

    def call(self, call: Expression, variables: Variables) -> Value:
        def argument(fragment: Fragment) -> Value:
            return self.value_of(fragment, variables)

        names, word = self._names, call.word
        this = variables["this"].value if "this" in variables else UNKNOWN
        owner = self.evaluate(call.operands[0], variables) if call.operands else this
        if word == names.type:
            return self._type_builder(call, variables)
        if word == names.method or call.whole.code.startswith(names.bare_method):
            return self._method_builder(call, variables)
        if word == names.completion and len(call.arguments) == 2:
            self._complete(*map(argument, call.arguments))
            return UNKNOWN
        if known := known_method(word, owner):
            return known
        if word not in variables and (known := known_call(call, self._built, argument)):
            return known
        if method := only(owner, MethodBuilder):
            is_finished = method.take(call, argument, is_guess=bool(self.guesses))
            return (method.owner,) if is_finished else owner
        if (built := only(owner, BuiltType)) and word not in variables:
            return self._on_type(built, call, variables)
        is_of_a_row = only(owner, Items) is not None
        if is_of_a_row or self.has_effect(word) or not call.operands:
            with self._on_the_path(call):
                return self.run_call(call, variables, owner) or UNKNOWN
        return UNKNOWN

    def _on_type(self, built: BuiltType, call: Expression, variables: Variables) -> Value:
        names, word = self._names, call.word
        if self._effects.builds_method(word):
            # Whatever its name suggests.
            self._add_members(built, call, variables)
        elif re.fullmatch(names.adds_template_parameters, word):
            built.is_template = True
        elif re.fullmatch(names.adds_handle, word):
            self._note_attributes(built, call, variables)
        elif re.fullmatch(names.adds_availability, word):
            self._note_availability(built, call, variables)
        elif self._effects.has(word):
            self._add_members(built, call, variables)
        elif not call.operands:
            return self.run_call(call, variables, (built,)) or UNKNOWN
        return (built,)

    def _add_members(self, built: BuiltType, call: Expression, variables: Variables) -> None:
        with self._on_the_path(call):
            if self.run_call(call, variables, (built,)) is None:
                built.doubt = f"We cannot follow the call of `{call.word}` for `{built.name}`."

    def _note_attributes(self, built: BuiltType, call: Expression, variables: Variables) -> None:
        helper = self.helper_called_by(call)
        given = self.arguments_of(call, helper, variables) if helper else {}
        for attribute, parameters in idioms().attributes.items():
            for parameter in given.keys() & parameters:
                built.attributes.setdefault(attribute, given[parameter].value)
        numbers = {name: number_of(value) for name, value in built.attributes.items()}
        built.flags = frozenset((name, n != 0) for name, n in numbers.items() if n is not None)

    def _note_availability(self, built: BuiltType, call: Expression, variables: Variables) -> None:
        """It reaches only the overloads that are there by then."""
        texts = [only(self.value_of(each, variables), Text) for each in call.arguments]
        named = [each.text for each in texts if each]
        built.overloads = [
            each._replace(availability=site_of(call)) if each.name in named or not named else each
            for each in built.overloads
        ]

    def _type_builder(self, call: Expression, variables: Variables) -> Value:
        last = self.value_of(call.arguments[-1], variables) if call.arguments else UNKNOWN
        if name := only(last, Text):
            file, start, _ = name.origin
            built = BuiltType(method_types().get(name.text, name.text), file.site(name.text, start))
            return (self.types.setdefault(built.name, built),)
        if only(last, BuiltType):
            return last
        if self._built is None:
            self.doubt = "We cannot tell the name of a type that clang declares."
        # A type within the one that is being built.
        return (BuiltType("", site_of(call)),)

    def _method_builder(self, call: Expression, variables: Variables) -> Value:
        if self._built is None:
            return UNKNOWN
        if call.word != self._names.method:
            inner = (parse(each.whole) for each in invocations_in(call.whole))
            texts = (self.call(each, variables) for each in list(inner)[1:])
            name = next((each for each in texts if only(each, Text)), UNKNOWN)
            self._start_method(self._built, name, UNKNOWN, call).finish_without_parameters()
            return UNKNOWN
        values = [self.value_of(each, variables) for each in call.arguments]
        # LLVM 20 passed Sema before the type's builder.
        start = next((at for at, each in enumerate(values) if only(each, BuiltType)), 0)
        owner, name, result, *_ = (*values[start:], UNKNOWN, UNKNOWN, UNKNOWN)
        return (self._start_method(only(owner, BuiltType) or self._built, name, result, call),)

    def _start_method(
        self, owner: BuiltType, name: Value, result: Value, call: Expression
    ) -> MethodBuilder:
        method = MethodBuilder(
            owner, name, only(result, HlslType), call, self._path, is_certain=not self.guesses
        )
        self._started.append(method)
        return method

    def _complete(self, type_value: Value, completion: Value) -> None:
        built, closure = only(type_value, BuiltType), only(completion, Lambda)
        # A specialization for vectors is not named, and has the methods of its template.
        if built is None or closure is None or built.is_completed:
            return
        built.is_completed = True
        given = {each.name: Lazy.of((built,)) for each in closure.helper.parameters}
        outer, self._built, self._path = self._path, built, (built.site,)
        try:
            self.run_helper(closure.helper, {**closure.variables, **given})
        except UnreadableError, RecursionError:
            built.doubt = f"We cannot follow how `{built.name}` is set up."
        for method in self._started if built.doubt is None else ():
            method.destroy()
        self._built, self._path, self._started = None, outer, []

    @contextmanager
    def _on_the_path(self, call: Expression) -> Iterator[None]:
        outer = self._path
        self._path = (*outer, site_of(call))
        try:
            yield
        finally:
            self._path = outer
