"""Goes through HLSL once, noting declarations, and types each call as its bracket closes."""

import re
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import NamedTuple

from hlsl_check.source.cpp import KEYWORDS
from hlsl_check.source.file import SourceFile
from hlsl_check.source.hlsl_types import values
from hlsl_check.source.hlsl_types.expressions import ExpressionTyper, Result
from hlsl_check.source.hlsl_types.scopes import Scopes
from hlsl_check.source.hlsl_types.values import NAME, Alias, Meaning, Value
from hlsl_check.source.overloads.types import Type

_DECLARATOR = r"(?P<name> [A-Za-z_]\w*+ ) \s*+ (?P<dimensions> (?: \[ [^\[\]]*+ \] \s*+ )*+ )"
_TOKEN = re.compile(
    rf"""
    \s*+ (?: (?P<sign> [,;)}}\]] | (?: (?:\.|::) \s*+ )? \d\w*+ | "[^"\n]*+" )
           | (?P<brace> [({{\[] )
           | (?: return | else | do | case ) \b
           | template \s*+ < (?P<parameters> [^<>]*+ ) >
           | (?P<member> (?:\.|::) \s*+ )? (?P<typedef> typedef \s++ (?: const \s++ )? )?
             {NAME} \s*+
             (?: (?P<call> \( )
               | (?: const \s++ )? {_DECLARATOR} (?= (?P<next> [,;=(){{] | :(?!:) ) ) )?
           | \S | \Z )
    """,
    re.VERBOSE,
)
_NEXT_DECLARATOR = re.compile(rf"\s*+ {_DECLARATOR} (?= [,;=:{{] )", re.VERBOSE)
_USING = re.compile(rf"= \s*+ {NAME} \s*+ ;", re.VERBOSE)
_TEMPLATE_PARAMETER = re.compile(r"\b(\w++)\s*+(?:=[^,]*+)?(?:,|$)")
_ELSE = re.compile(r"\s*+else\b")
_BLOCKS_OF_FIELDS = ("struct", "class", "cbuffer")
_NOT_FUNCTIONS = KEYWORDS | {"decltype", "static_assert", "register", "packoffset", "unroll"}


class TypedCall(NamedTuple):
    # Without `hlsl::` or `__detail::`.
    callee: str
    line: int
    arguments: tuple[Type | None, ...]
    # Those written between angle brackets, with names substituted.
    template_arguments: tuple[Type | int | None, ...] = ()


type ResultOf = Callable[[TypedCall], Type | None]


def calls_in_body(
    body: str,
    variables: Mapping[str, Type | None],
    names: Mapping[str, Type | int],
    result_of: ResultOf,
) -> None:
    """Asks `result_of` about each call, inner ones first. Raises UnreadableError.

    `names` has the template's parameters. The body has no comments and no directives.
    """
    passed = {name: each and Type(each.element, each.sizes) for name, each in variables.items()}
    Reader(body, {**meanings_of(names), **passed}, result_of).read()


def meanings_of(names: Mapping[str, Type | int]) -> dict[str, Meaning]:
    return {name: Alias(each) if isinstance(each, Type) else each for name, each in names.items()}


def template_parameters(text: str) -> list[str]:
    return _TEMPLATE_PARAMETER.findall(text)


class Reader:
    def __init__(
        self, code: str, names: Mapping[str, Meaning], result_of: ResultOf, *, in_test: bool = False
    ) -> None:
        self._code, self._result_of = code, result_of
        self._line_at = SourceFile("", code).line_at
        self._scopes = Scopes(names)
        self._lookup = self._scopes.lookup
        self._results: dict[int, Result] = {}
        self._typer = ExpressionTyper(code, self._lookup, self._results, in_test=in_test)

    def read(self, start: int = 0, end: int | None = None) -> None:
        """Raises UnreadableError."""
        end = len(self._code) if end is None else end
        scopes = self._scopes
        while start < end and (token := _TOKEN.match(self._code, start, end)):
            start = token.end()
            match token.lastgroup:
                case "sign":
                    self._read_sign(token["sign"], start)
                case "brace":
                    scopes.open(token)
                case "parameters":
                    parameters = template_parameters(token["parameters"])
                    scopes.innermost.head_names.update(dict.fromkeys(parameters, Alias(None)))
                case _ if token["angles"] and self._is_comparison(token):
                    start = token.end("word")
                case "call":
                    scopes.open(token)
                case "next" if token["name"] == "constexpr":
                    scopes.innermost.is_under_if_constexpr = True
                case "next":
                    self._declare(token, token)

    def _is_comparison(self, token: re.Match[str]) -> bool:
        """As in `select(a < b, c > d, e)`."""
        if token["name"] and self._scopes.innermost.word not in (None, "for"):
            return True
        if token["member"]:
            return not token["call"]
        return not isinstance(self._lookup(token["word"]), Alias | None)

    def _declare(self, declaration: re.Match[str], declarator: re.Match[str]) -> None:
        """In `float a, b;`, the declaration of `b` is `float a`."""
        self._scopes.innermost.declaration = declaration
        if declaration["next"] == "(":
            # A function's overloads may each return another type.
            self._scopes.innermost.names[declarator["name"]] = None
            return
        if declaration["word"] in _BLOCKS_OF_FIELDS:
            return
        is_using = declaration["word"] == "using"
        written = _USING.match(self._code, declaration.end()) if is_using else declaration
        alias = written and values.type_named(written["word"], written["angles"], self._lookup)
        value = alias.value if alias else None
        is_type = is_using or bool(declaration["typedef"])
        self._scopes.declare(declarator["name"], value, declarator["dimensions"], is_type=is_type)

    def _read_sign(self, sign: str, end: int) -> None:
        bracket = self._scopes.innermost
        if sign == ",":
            bracket.commas.append(end)
            if bracket.declaration and (more := _NEXT_DECLARATOR.match(self._code, end)):
                is_parameter = bracket.opening and bracket.opening["brace"] == "("
                if not is_parameter:
                    self._declare(bracket.declaration, more)
        elif sign == ";":
            bracket.declaration = None
            self._end_statement(end)
        elif sign == ")":
            self._scopes.close()
            self._scopes.innermost.head_names.update(bracket.names)
            if bracket.opening and bracket.word and not bracket.opening["member"]:
                self._read_call(bracket.opening, [bracket.opening.end(), *bracket.commas, end])
        elif sign == "}":
            self._close_block()
            self._end_statement(end)
        elif sign == "]":
            self._scopes.close()

    def _close_block(self) -> None:
        names, outer = self._scopes.close().names, self._scopes.innermost
        if (head := outer.declaration) and head["word"] in _BLOCKS_OF_FIELDS:
            outer.declaration = None
            outer.names.update(names if head["word"] == "cbuffer" else {head["name"]: Alias(names)})

    def _end_statement(self, end: int) -> None:
        bracket = self._scopes.innermost
        has_head = bracket.head_names or bracket.is_under_if_constexpr
        if has_head and not _ELSE.match(self._code, end):
            bracket.head_names, bracket.is_under_if_constexpr = {}, False

    def _read_call(self, head: re.Match[str], starts: list[int]) -> None:
        """`starts` has the offset after each bracket and comma."""
        word, angles = values.unqualified(head["word"]), head["angles"]
        if word in _NOT_FUNCTIONS:
            return
        texts = [self._code[start : end - 1].strip() for start, end in pairwise(starts)]
        if word in ("static_cast", "__builtin_bit_cast"):
            named = values.template_arguments(angles or texts[0], self._lookup)
            value: Value | int = named[0] if named else None
        elif alias := values.type_named(word, angles, self._lookup):
            value = alias.value
        else:
            spans = pairwise(starts) if texts != [""] else ()
            arguments = [self._typer.type_between(start, end - 1) for start, end in spans]
            written = values.template_arguments(angles, self._lookup) if angles else []
            template = [each if isinstance(each, Type | int) else None for each in written]
            if any(each.is_under_if_constexpr for each in self._scopes.open_brackets):
                arguments, template = [None] * len(arguments), [None] * len(template)
            line = self._line_at(head.start("word"))
            value = self._result_of(TypedCall(word, line, tuple(arguments), tuple(template)))
        self._results[head.start("word")] = Result(
            None if isinstance(value, int) else value, starts[-1]
        )
