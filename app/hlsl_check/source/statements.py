"""Splits C++ into statements, and finds those that can run when some facts are known."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from hlsl_check.source.conditions import Truth, decide
from hlsl_check.source.file import MAX_NESTING, UnreadableError, end_of_brackets

# What is known, as enumerators by their enum: {"Triple": "dxil", "Builtin": "BI__builtin_x"}.
Facts = Mapping[str, str]

# For one case, with its helpers, which every other case may lead to as well.
MAX_LIVE_STATEMENTS = 5000

LABEL = r"case\s+(?:\w+\s*::\s*)*?(?:(?P<enum>\w+)\s*::\s*)?(?P<value>[-\w]+)\s*:(?!:)"

_GAP = re.compile(r"(?:\s++|#(?:[^\n\\]++|\\(?s:.))*+)*+")
_HEAD = re.compile(
    rf"(?P<label>{LABEL}|default\s*:)"
    r"|(?P<keyword>if|switch|for|while)\s*(?:constexpr\s*)?(?=\()|(?P<block>\{|do\b)"
)
_ELSE = re.compile(r"\s*else\b")
_STATEMENT_END = re.compile(r"[;(){}]")
_LEAVES = re.compile(r"(?:llvm::)?(?:return|continue|llvm_unreachable|report_?[fF]atal\w*)\b")
_ENDS_CASE = re.compile(r"(?:return|break)\b")
_FALLS_THROUGH = re.compile(r"\[\[\s*fallthrough|LLVM_FALLTHROUGH")
_COMPARISON = re.compile(r"([=!])=\s*(?:\w+\s*::\s*)*?(\w+)\s*::\s*(\w+)$")
_ARCHITECTURE_TEST = re.compile(r"\bis(?:SPIROr)?(DXIL|SPIRV)\w*(?:\(\))?$", re.IGNORECASE)


class Kind(Enum):
    SIMPLE = auto()
    LABEL = auto()
    BLOCK = auto()
    IF = auto()
    SWITCH = auto()
    LOOP = auto()


class Statement(NamedTuple):
    kind: Kind
    start: int
    end: int
    # Where the condition in brackets ends.
    head_end: int = 0
    children: tuple["Statement", ...] = ()
    # Of a label; both are None for `default`.
    enum: str | None = None
    value: str | None = None


def read_statement(code: str, offset: int, depth: int = 0) -> Statement | None:
    """The statement at `offset`, or None where the enclosing block closes."""
    if depth > MAX_NESTING:
        raise UnreadableError(f"statements nest more than {MAX_NESTING} deep")
    start = _skip_gap(code, offset)
    if code.startswith("}", start):
        return None
    head = _HEAD.match(code, start)
    if head is None:
        return Statement(Kind.SIMPLE, start, _end_of_simple(code, start))
    if head["label"]:
        return Statement(Kind.LABEL, start, head.end(), enum=head["enum"], value=head["value"])
    if head["block"] == "{":
        children, offset = [], head.end()
        while child := read_statement(code, offset, depth + 1):
            children.append(child)
            offset = child.end
        return Statement(Kind.BLOCK, start, _skip_gap(code, offset) + 1, 0, tuple(children))
    head_end = head.end() if head["block"] else end_of_brackets(code, head.end())
    branches = [_read_branch(code, head_end, depth)]
    if head["keyword"] == "if" and (otherwise := _ELSE.match(code, branches[0].end)):
        branches.append(_read_branch(code, otherwise.end(), depth))
    kind = {"if": Kind.IF, "switch": Kind.SWITCH}.get(head["keyword"], Kind.LOOP)
    return Statement(kind, start, branches[-1].end, head_end, tuple(branches))


def read_case(code: str, label_offset: int) -> list[Statement]:
    """A label and all that it leads to: further labels, its body, and what that falls into."""
    statements: list[Statement] = []
    while statement := read_statement(code, statements[-1].end if statements else label_offset):
        if statement.kind is Kind.LABEL and statements and not _falls_through(code, statements[-1]):
            break
        if statement.kind is Kind.BLOCK and any(c.kind is Kind.LABEL for c in statement.children):
            raise UnreadableError("a case's block is never closed")
        statements.append(statement)
        if _ENDS_CASE.match(code, _last_within(statement).start):
            break
    return statements


def live_statements(
    code: str, statements: Sequence[Statement], facts: Facts, found_before: int
) -> list[Statement]:
    """The simple statements that can run, and the conditions on the way as statements too."""
    walk = _Walk(code, facts, MAX_LIVE_STATEMENTS - found_before)
    walk.run(statements)
    return walk.live


class _Exit(Enum):
    NONE = auto()
    BREAK = auto()
    RETURN = auto()


class _Walk:
    def __init__(self, code: str, facts: Facts, room: int) -> None:
        self.code = code
        self.facts = facts
        self.room = room
        self.live: list[Statement] = []

    def run(self, statements: Sequence[Statement]) -> _Exit:
        for statement in statements:
            if (exit_ := self._visit(statement)) is not _Exit.NONE:
                return exit_
        return _Exit.NONE

    def _visit(self, statement: Statement) -> _Exit:
        if len(self.live) >= self.room:
            raise UnreadableError(f"a case leads to more than {MAX_LIVE_STATEMENTS:,} statements")
        match statement.kind:
            case Kind.SIMPLE:
                self.live.append(statement)
                if _LEAVES.match(self.code, statement.start):
                    return _Exit.RETURN
                if self.code.startswith("break;", statement.start):
                    return _Exit.BREAK
            case Kind.BLOCK:
                return self.run(statement.children)
            case Kind.IF:
                return self._visit_if(statement)
            case Kind.SWITCH:
                return self._visit_switch(statement.children[0].children)
            case Kind.LOOP:
                self.run(statement.children)
        return _Exit.NONE

    def _visit_if(self, statement: Statement) -> _Exit:
        start = self.code.index("(", statement.start)
        self.live.append(Statement(Kind.SIMPLE, start, statement.head_end))
        truth = decide(self.code[start + 1 : statement.head_end - 1], self._decide_atom)
        then, otherwise = statement.children[:1], statement.children[1:]
        if truth is not None:
            return self.run(then if truth else otherwise)
        return min(self.run(then), self.run(otherwise), key=lambda exit_: exit_.value)

    def _visit_switch(self, body: Sequence[Statement]) -> _Exit:
        labels = {index: child for index, child in enumerate(body) if child.kind is Kind.LABEL}
        defaults = [index for index, label in labels.items() if label.value is None]
        if not any(label.enum in self.facts for label in labels.values()):
            starts = [0, *labels]
            for start, end in zip(starts, [*labels, len(body)], strict=True):
                self.run(body[start:end])
            return _Exit.NONE
        matching = [
            index
            for index, label in labels.items()
            if label.enum and self.facts.get(label.enum) == label.value
        ]
        taken = matching or defaults
        returns = taken and self.run(body[taken[0] :]) is _Exit.RETURN
        return _Exit.RETURN if returns else _Exit.NONE

    def _decide_atom(self, atom: str) -> Truth:
        if (comparison := _COMPARISON.search(atom)) and comparison[2] in self.facts:
            return (self.facts[comparison[2]] == comparison[3]) == (comparison[1] == "=")
        if "Triple" in self.facts and (test := _ARCHITECTURE_TEST.search(atom)):
            return test[1].lower() == self.facts["Triple"]
        return None


def _skip_gap(code: str, offset: int) -> int:
    gap = _GAP.match(code, offset)
    return gap.end() if gap else offset


def _read_branch(code: str, offset: int, depth: int) -> Statement:
    branch = read_statement(code, offset, depth + 1)
    if branch is None:
        raise UnreadableError("a condition has no statement")
    return branch


def _end_of_simple(code: str, offset: int) -> int:
    while token := _STATEMENT_END.search(code, offset):
        if token[0] == ";":
            return token.end()
        if token[0] in ")}":
            break
        offset = end_of_brackets(code, token.start())
    raise UnreadableError("a statement never ends")


def _falls_through(code: str, statement: Statement) -> bool:
    last = _last_within(statement)
    return last.kind is Kind.LABEL or bool(_FALLS_THROUGH.match(code, last.start))


def _last_within(statement: Statement) -> Statement:
    is_block = statement.kind is Kind.BLOCK and statement.children
    return _last_within(statement.children[-1]) if is_block else statement
