"""Splits C++ into statements."""

import re
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from hlsl_check.source.limits import MAX_NESTING, UnreadableError, end_of_brackets

# A verbose regular expression.
LABEL = r"""
    case \s+ (?: \w+ \s*::\s* )*?     # case llvm::
    (?: (?P<enum>\w+) \s*::\s* )?     # Intrinsic::
    (?P<value>[-\w]+) \s* :(?!:)      # dx_frac:
"""

_GAP = re.compile(
    r"""
    (?: \s++
      | \# (?: [^\n\\]++ | \\(?s:.) )*+    # a directive
      | \[\[ \s*+ (?:un)?likely \s*+ \]\]
    )*+
    """,
    re.VERBOSE,
)
_HEAD = re.compile(
    rf"""
      (?P<label> {LABEL} | default \s* : )
    | (?P<keyword> if | switch | for | while ) \s* (?:constexpr\s*)? (?=\()
    | (?P<block> \{{ | do\b )
      # With no semicolon after it, a macro stands for labels or whole cases.
    | (?P<macro> [A-Z][A-Z0-9_]++ ) \s*+ \( [^();{{}}]*+ \) (?= \s*+ [\w{{}}] )
    """,
    re.VERBOSE,
)
_ELSE = re.compile(r"\s*else\b")
_STATEMENT_END = re.compile(r"[;(){}]")
_ENDS_CASE = re.compile(r"(?:return|break)\b")
_FALLS_THROUGH = re.compile(r"\[\[\s*fallthrough|LLVM_FALLTHROUGH")
_MAY_LEAVE = re.compile(
    r"""
    (?: llvm:: | std:: )?
    (?: return | break | continue | goto | llvm_unreachable | report_?[fF]atal\w*+ | abort | exit
      | [A-Z][A-Z0-9_]++ (?= \s*+ [(;] )    # a macro
    ) \b
    """,
    re.VERBOSE,
)
_CALL = re.compile(r"(?:\w++(?:::|->|\.))*+(\w++)\s*+\(")
_ENDLESS = re.compile(r"while\s*+\(\s*+(?:true|1)\s*+\)|for\s*+\(\s*+;\s*+;|do\b")
_BREAK = re.compile(r"\bbreak\s*+;")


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
    children: tuple[Statement, ...] = ()
    # Of a label: `Intrinsic` and `dx_frac`.
    enum: str | None = None
    value: str | None = None

    @property
    def is_default(self) -> bool:
        return self.kind is Kind.LABEL and self.value is None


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
    if head["macro"]:
        return Statement(Kind.LABEL, start, head.end(), value=head["macro"])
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
        if statement.kind is Kind.BLOCK and any(map(_is_written_label, statement.children)):
            raise UnreadableError("a case's block is never closed")
        statements.append(statement)
        if _ENDS_CASE.match(code, _last_within(statement).start):
            break
    return statements


def label_fallen_into(
    code: str, case: Sequence[Statement], may_not_return: Callable[[str], bool]
) -> Statement | None:
    """The label after what `read_case` gave, if control surely can run on into it."""
    if not all(_runs_on(code, statement, may_not_return) for statement in case):
        return None
    following = read_statement(code, case[-1].end)
    return following if following and _is_written_label(following) else None


def may_leave(code: str, statement: Statement) -> bool:
    """Whether a simple statement jumps or ends the program, or is a macro that may."""
    return bool(_MAY_LEAVE.match(code, statement.start))


def _runs_on(code: str, statement: Statement, may_not_return: Callable[[str], bool]) -> bool:
    branches = (_runs_on(code, child, may_not_return) for child in statement.children)
    match statement.kind:
        case Kind.SIMPLE:
            call = _CALL.match(code, statement.start)
            return not (may_leave(code, statement) or (call and may_not_return(call[1])))
        case Kind.IF:
            return len(statement.children) == 1 or any(branches)
        case Kind.SWITCH:
            # One with no `break` may return for every value.
            return bool(_BREAK.search(code, statement.start, statement.end))
        case Kind.LOOP:
            return not _ENDLESS.match(code, statement.start)
    return all(branches)


def _is_written_label(statement: Statement) -> bool:
    return statement.is_default or statement.enum is not None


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
