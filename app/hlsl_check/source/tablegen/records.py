"""TableGen records, and the evaluation of their fields."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from hlsl_check.source.file import Site, SourceFile, Span
from hlsl_check.source.limits import MAX_NESTING, UnreadableError
from hlsl_check.source.tablegen.expressions import Assignment, Definition, Expression, Parser
from hlsl_check.source.tablegen.operators import OPERATORS

# An int, a str, a Record, None for `?`, or a list of these.
Value = Any


@dataclass(eq=False)
class Namespace:
    """All that the files read so far define."""

    # Evaluation steps left, so that a recursive class ends in an error.
    budget: int
    classes: dict[str, Template] = field(default_factory=dict)
    records: dict[str, Record] = field(default_factory=dict)
    variables: dict[str, Binding] = field(default_factory=dict)
    _parsed: dict[tuple[SourceFile, int], Any] = field(default_factory=dict, init=False)

    def parse[T](self, file: SourceFile, start: int, end: int, read: Callable[[Parser], T]) -> T:
        """Once only, as loops and subclasses come back to text that may be long or broken."""
        if (file, start) not in self._parsed:
            try:
                self._parsed[file, start] = read(Parser(file, start, end))
            except UnreadableError as error:
                self._parsed[file, start] = error
        result: T | UnreadableError = self._parsed[file, start]
        if isinstance(result, UnreadableError):
            raise UnreadableError(*result.args)
        return result

    def spend_on_items(self, count: int) -> None:
        """Fields and arguments that are bound, but not yet evaluated, cost far less than a step."""
        self.spend(count // 16)

    def spend(self, steps: int = 1) -> None:
        self.budget -= steps
        if self.budget < 0:
            raise UnreadableError("the TableGen takes too many steps to evaluate")

    def record(self, name: str) -> Record:
        """A name from a file that we do not read stands for a record with no fields."""
        if name not in self.records:
            self.records[name] = Record(name, None, Scope(self))
        return self.records[name]


class Template(NamedTuple):
    """The text of a record or class after its name."""

    namespace: Namespace
    file: SourceFile
    start: int
    name_end: int
    end: int
    # From the `let ... in` statements around it.
    lets: tuple[tuple[Assignment, Scope], ...] = ()

    @property
    def span_after_name(self) -> Span:
        return self.name_end, self.end

    @property
    def definition(self) -> Definition:
        return self.namespace.parse(self.file, *self.span_after_name, Parser.definition)


class Scope(NamedTuple):
    namespace: Namespace
    local: Mapping[str, Binding] = {}
    record: Record | None = None

    def having(self, **values: Value) -> Scope:
        bound = {name: Binding.of(value, self) for name, value in values.items()}
        return self._replace(local={**self.local, **bound})


@dataclass(eq=False)
class Binding:
    expression: Expression | None
    scope: Scope

    @classmethod
    def of(cls, value: Value, scope: Scope) -> Binding:
        binding = cls(None, scope)
        binding.value = value
        return binding

    @cached_property
    def value(self) -> Value:
        try:
            return evaluate(self.expression, self.scope) if self.expression else None
        except (TypeError, ValueError, LookupError, ArithmeticError, AttributeError) as error:
            raise UnreadableError("a TableGen value has the wrong type") from error
        except RecursionError as error:
            raise UnreadableError("a TableGen value depends on itself") from error


class Record:
    """Whatever looks inside one raises UnreadableError if its text is half written."""

    def __init__(
        self, name: str, template: Template | None, scope: Scope, instance: Expression | None = None
    ) -> None:
        self.name = name
        self.template = template
        self._scope = scope
        self._instance = instance

    def __str__(self) -> str:
        return self.name

    def get(self, name: str) -> Value:
        """A field's value; None if it is unset or absent."""
        binding = self.fields.get(name)
        return binding.value if binding else None

    @property
    def variables_around(self) -> list[str]:
        """Those of the loops and multiclasses that it lies in."""
        return list(self._scope.local)

    def is_a(self, class_name: str) -> bool:
        return class_name in self.bases

    def arguments(self, class_name: str) -> list[Value]:
        """What the record passes to that class, even if the class's definition is not seen."""
        return [binding.value for binding in self.bases.get(class_name, ())]

    def assignment(self, name: str) -> Assignment | None:
        """Where the record's own body sets a field."""
        own = self.template.definition.fields if self.template else ()
        return next((each for each in reversed(own) if each.name == name), None)

    def site(self, symbol: str | None = None, offset: int | None = None) -> Site:
        assert self.template, "only a `def` has a site"
        start, end = self.template.start, self.template.end
        return self.template.file.site(symbol or self.name, offset or start, (start, end))

    @property
    def fields(self) -> dict[str, Binding]:
        return self._resolved[0]

    @property
    def bases(self) -> dict[str, list[Binding]]:
        """Every class that it derives from, direct ones first, with the arguments passed."""
        return self._resolved[1]

    @cached_property
    def _resolved(self) -> tuple[dict[str, Binding], dict[str, list[Binding]]]:
        fields: dict[str, Binding] = {}
        bases: dict[str, list[Binding]] = {}
        namespace = self._scope.namespace

        def apply(template: Template, scope: Scope, depth: int) -> None:
            _, parents, assignments, variables = template.definition
            namespace.spend_on_items(len(assignments) + len(variables) + len(template.lets))
            local = dict(scope.local)
            scope = Scope(namespace, local, self)
            for variable in variables:
                local[variable.name] = Binding(variable.expression, scope)
            for parent in parents:
                inherit(parent, scope, depth + 1)
            for let, outer in template.lets:
                fields[let.name] = Binding(let.expression, outer._replace(record=self))
            for assignment in assignments:
                fields[assignment.name] = Binding(assignment.expression, scope)

        def inherit(parent: Expression, scope: Scope, depth: int) -> None:
            namespace.spend()
            if depth > MAX_NESTING:
                raise UnreadableError(f"classes derive more than {MAX_NESTING} deep")
            template = namespace.classes.get(str(parent.value))
            parameters = template.definition.parameters if template else ()
            local = {"NAME": Binding.of(self.name, scope)}
            inner = Scope(namespace, local, self)
            bases[str(parent.value)] = bind_arguments(parameters, parent, scope, local, inner)
            if template:
                apply(template, inner, depth)

        if self._instance:
            inherit(self._instance, self._scope, 0)
        elif self.template:
            apply(self.template, self._scope, 0)
        return fields, bases


def bind_arguments(
    parameters: tuple[Assignment, ...],
    call: Expression,
    caller: Scope,
    local: dict[str, Binding],
    callee: Scope,
) -> list[Binding]:
    """Fills `local`, the callee's variables, and returns the arguments in order."""
    caller.namespace.spend_on_items(len(parameters) + len(call.children))
    given = [Binding(each, caller) for each in call.children if each.kind != "named"]
    named = {each.value: each.children[0] for each in call.children if each.kind == "named"}
    for parameter in parameters[len(given) :]:
        is_named = parameter.name in named
        expression = named[parameter.name] if is_named else parameter.expression
        given.append(Binding(expression, caller if is_named else callee))
    local.update(zip((parameter.name for parameter in parameters), given, strict=False))
    return given


def evaluate(expression: Expression, scope: Scope) -> Value:
    scope.namespace.spend()
    kind, value, children = expression[:3]
    if kind == "literal":
        return value
    if kind == "name":
        binding = _look_up(str(value), scope)
        return binding.value if binding else scope.namespace.record(str(value))
    if kind == "instance":
        return Record(str(value), None, scope, expression)
    if kind == "operator":
        return _apply_operator(str(value), children, scope)
    operands = [evaluate(child, scope) for child in children]
    if kind == "field":
        return operands[0].get(value)
    if kind == "index":
        indexed, index = operands[:2]
        return [indexed[each] for each in index] if isinstance(index, list) else indexed[index]
    if kind == "range":
        return OPERATORS["range"](operands[0], operands[1] + 1)
    if kind == "paste":
        is_list = isinstance(operands[0], list)
        return OPERATORS["listconcat"](*(operands if is_list else map(_as_text, operands)))
    # `{1...3, 7}` has four items.
    ranges = [child.kind == "range" for child in children]
    if any(ranges):
        parts = (
            each if is_range else [each] for each, is_range in zip(operands, ranges, strict=True)
        )
        return OPERATORS["listconcat"](*parts)
    return operands


def _as_text(value: Value) -> str:
    if isinstance(value, list):
        raise UnreadableError("a list is pasted to a string")
    return str(value)


def _look_up(name: str, scope: Scope) -> Binding | None:
    return (
        scope.local.get(name)
        or (scope.record.fields.get(name) if scope.record else None)
        or scope.namespace.variables.get(name)
    )


def _apply_operator(name: str, operands: tuple[Expression, ...], scope: Scope) -> Value:
    def value_of(index: int, **variables: Value) -> Value:
        return evaluate(operands[index], scope.having(**variables) if variables else scope)

    def name_of(index: int) -> str:
        return str(operands[index].value)

    match name:
        case "if":
            return value_of(1 if value_of(0) else 2)
        case "cond":
            chosen = [index for index in range(0, len(operands), 2) if value_of(index)]
            return value_of(chosen[0] + 1)
        case "foreach":
            return [value_of(2, **{name_of(0): item}) for item in value_of(1)]
        case "filter":
            return [item for item in value_of(1) if value_of(2, **{name_of(0): item})]
        case "foldl":
            total = value_of(0)
            for item in value_of(1):
                total = value_of(4, **{name_of(2): total, name_of(3): item})
            return total
        case "isa":
            return int(value_of(1).is_a(name_of(0)))
        case "cast":
            value = value_of(1)
            if name_of(0) == "string":
                return _as_text(value)
            return scope.namespace.record(value) if isinstance(value, str) else value
    if name not in OPERATORS:
        raise UnreadableError(f"the TableGen operator `!{name}` is not known")
    return OPERATORS[name](*(evaluate(operand, scope) for operand in operands))
