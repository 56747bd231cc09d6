"""Turns the statements of TableGen files into records."""

import re
from collections.abc import Callable, Iterable, Sequence

from hlsl_check.source.file import SourceFile
from hlsl_check.source.limits import MAX_NESTING, UnreadableError
from hlsl_check.source.tablegen.expressions import Assignment, Expression, Parser
from hlsl_check.source.tablegen.outline import Node, Outline
from hlsl_check.source.tablegen.records import (
    Binding,
    Namespace,
    Record,
    Scope,
    Template,
    bind_arguments,
)

Lets = tuple[tuple[Assignment, Scope], ...]

MAX_RECORDS = 10_000
# Beyond one for each character. The files that we evaluate take under half of that.
_BASE_STEPS = 20_000
_NAME = re.compile(r"\s*+(\w*+)\s*+(?=[<:;{]|$)")


class TableGen:
    """Files that are read as one, in any order. `include` is not followed."""

    def __init__(self, files: Iterable[SourceFile]) -> None:
        self.files = list(files)
        self.records: list[Record] = []
        # Why a file may hold more than we found, by its path.
        self.why_unreadable: dict[str, str] = {}
        self.namespace = Namespace(_BASE_STEPS + sum(len(file.text) for file in self.files))
        self._multiclasses: dict[str, tuple[Template, Node]] = {}
        for file in self.files:
            outline = file.read_with(Outline)
            if outline.is_damaged:
                self.why_unreadable[file.path] = "a statement is not finished"
            self._run(file, outline.nodes, Scope(self.namespace), (), 0)
            if len(self.records) > MAX_RECORDS:
                self.why_unreadable[file.path] = f"it has more than {MAX_RECORDS:,} records"
                self.records.clear()

    def read_each[T](
        self, read: Callable[[Record], T | None], records: Iterable[Record]
    ) -> list[T]:
        """What `read` makes of each record. One that cannot be read is noted and left out."""
        results = []
        for record in records:
            try:
                if (result := read(record)) is not None:
                    results.append(result)
            except UnreadableError as error:
                self.why_unreadable[record.site().path] = str(error)
        return results

    def _run(
        self, file: SourceFile, nodes: Sequence[Node], scope: Scope, lets: Lets, depth: int
    ) -> None:
        for node in nodes:
            if len(self.records) > MAX_RECORDS:
                return
            try:
                self.namespace.spend()
                if depth > MAX_NESTING:
                    raise UnreadableError(f"statements nest more than {MAX_NESTING} deep")
                scope = self._run_one(file, node, scope, lets, depth + 1)
            except UnreadableError as error:
                self.why_unreadable[file.path] = str(error)

    def _run_one(self, file: SourceFile, node: Node, scope: Scope, lets: Lets, depth: int) -> Scope:
        start = node.start + len(node.keyword)
        if node.keyword in ("def", "defm", "class", "multiclass"):
            name, name_end = _read_name(file, start, node.end, scope)
            template = Template(self.namespace, file, node.start, name_end, node.end, lets)
            self._define(name, template, node, scope, depth)
            return scope
        head = file, start, node.end
        match node.keyword:
            case "defvar":
                variable = self.namespace.parse(*head, Parser.assignment)
                binding = Binding(variable.expression, scope)
                if depth > 1:
                    return scope._replace(local={**scope.local, variable.name: binding})
                self.namespace.variables[variable.name] = binding
            case "let":
                inner = tuple((let, scope) for let in self.namespace.parse(*head, _assignments))
                self.namespace.spend_on_items(len(inner))
                self._run(file, node.children, scope, lets + inner, depth)
            case "foreach":
                loop = self.namespace.parse(*head, Parser.assignment)
                items = Binding(loop.expression, scope).value
                for item in items if isinstance(items, list) else [items]:
                    self.namespace.spend()
                    self._run(file, node.children, scope.having(**{loop.name: item}), lets, depth)
            case "if":
                is_true = Binding(self.namespace.parse(*head, Parser.expression), scope).value
                self._run(file, node.children if is_true else node.otherwise, scope, lets, depth)
            case "defset":
                self._run(file, node.children, scope, lets, depth)
        return scope

    def _define(self, name: str, template: Template, node: Node, scope: Scope, depth: int) -> None:
        if node.keyword == "class":
            self.namespace.classes[name] = template
        elif node.keyword == "multiclass":
            self._multiclasses[name] = (template, node)
        elif node.keyword == "def":
            record = self.namespace.records[name] = Record(name, template, scope)
            self.records.append(record)
        else:
            self.namespace.spend_on_items(len(template.definition.parents))
            for parent in template.definition.parents:
                if parent.value in self._multiclasses:
                    multiclass, body = self._multiclasses[str(parent.value)]
                    local = {"NAME": Binding.of(name, scope)}
                    inner = Scope(self.namespace, local)
                    bind_arguments(multiclass.definition.parameters, parent, scope, local, inner)
                    self._run(multiclass.file, body.children, inner, template.lets, depth)


def _assignments(parser: Parser) -> list[Assignment]:
    return parser.separated(parser.assignment)


def _computed_name(parser: Parser) -> tuple[Expression, int]:
    return parser.expression(allow_bits=False), parser.end


def _read_name(file: SourceFile, start: int, end: int, scope: Scope) -> tuple[str, int]:
    plain = _NAME.match(file.code, start, end)
    if plain and plain[1] != "NAME":
        name, name_end = plain[1], plain.end()
    else:
        expression, name_end = scope.namespace.parse(file, start, end, _computed_name)
        value = Binding(expression, scope).value
        if isinstance(value, list):
            raise UnreadableError("a record's name is a list")
        name = str(value)
    if "NAME" in scope.local and "NAME" not in file.code[start:name_end]:
        name = scope.local["NAME"].value + name
    return name, name_end
