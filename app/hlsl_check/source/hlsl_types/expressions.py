"""The type of one expression.

The parser in `evaluation` is for C++: it reads no `1.0f`, `1.xx` or `(vector<float, 5>)x`.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from hlsl_check.source.hlsl_types import values
from hlsl_check.source.hlsl_types.values import BOOL, NAME, Alias, Lookup, Meaning, Value
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.overloads.types import Type

_OPERAND = re.compile(
    r"""
    \s*+ (?: (?P<prefix> [-+~!] )
           | (?P<number> (?: \d++ (?: \.(?![xr]) \d*+ )? | \.\d++ ) (?: [eE][-+] | \w )*+ )
           | (?P<bracket> \( )
           | (?P<word> \w++ (?: ::\w++ )*+ ) )
    """,
    re.VERBOSE,
)
_CAST = re.compile(rf"\s*+ (?: const \s++ )? {NAME} \s*+ \)", re.VERBOSE)
_SUFFIX = re.compile(r"\s*+(?:\.\s*+(?P<member>\w++)|(?P<index>\[)|\+\+|--)")
_SIGN = re.compile(r"\s*+(&&|\|\||<<|>>|[<>=!]=|\S|)")
# From those that bind least.
_OPERATORS = ("|| &&", "| ^ &", "== !=", "< > <= >=", "<< >>", "+ - * / %")
_STRENGTH = {sign: strength for strength, signs in enumerate(_OPERATORS) for sign in signs.split()}
_GIVE_BOOL = frozenset({"||", "&&", "==", "!=", "<", ">", "<=", ">="})


STRUCT = Type("struct")


class Result(NamedTuple):
    """Of a call or a constructor."""

    value: Value
    end: int


class ExpressionTyper:
    def __init__(
        self, code: str, lookup: Lookup, results: Mapping[int, Result], *, in_test: bool
    ) -> None:
        """`results` has each call that has been read, by its offset."""
        self._code, self._lookup, self._results = code, lookup, results
        self._offset = self._end = 0
        self._in_test = in_test

    def type_between(self, start: int, end: int) -> Type | None:
        if isinstance(variable := self._lookup(self._code[start:end].strip()), Type):
            return variable
        self._offset, self._end = start, end
        try:
            value = self._expression_before("")
        except UnreadableError, RecursionError:
            return None
        if isinstance(value, Mapping):
            return STRUCT
        return value if isinstance(value, Type) else None

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._code, self._offset, self._end):
            self._offset = found.end()
        return found

    def _next_sign(self) -> str:
        found = _SIGN.match(self._code, self._offset, self._end)
        return found[1] if found else ""

    def _expression_before(self, closing: str) -> Value:
        value = self._choice()
        if self._next_sign() != closing:
            raise UnreadableError("an expression is beyond us")
        self._take(_SIGN)
        return value

    def _choice(self) -> Value:
        first = self._binary(0)
        if self._next_sign() != "?":
            return first
        self._take(_SIGN)
        common = values.common_type(self._expression_before(":"), self._choice())
        return None if isinstance(first, Type) and first.sizes else common

    def _binary(self, least_strength: int) -> Value:
        left = self._operand()
        while (strength := _STRENGTH.get(sign := self._next_sign(), -1)) >= least_strength:
            self._take(_SIGN)
            common = values.common_type(left, self._binary(strength + 1))
            if sign in ("<<", ">>"):
                is_certain = common and isinstance(left, Type) and left.sizes == common.sizes
                left = left if is_certain else None
            elif sign in _GIVE_BOOL and common:
                # Clang 23 still compares vectors to integers, so a test may use that overload.
                is_certain = not (self._in_test and common.sizes)
                left = Type("bool", common.sizes) if is_certain else None
            else:
                left = common
        return left

    def _operand(self) -> Value:
        if not (token := self._take(_OPERAND)):
            raise UnreadableError("an operand is missing")
        if token["prefix"]:
            value = self._operand()
            if not isinstance(value, Type):
                return None
            return Type("bool", value.sizes) if token["prefix"] == "!" else value
        if token["bracket"]:
            cast = _CAST.match(self._code, self._offset, self._end)
            if cast and (alias := values.type_named(cast["word"], cast["angles"], self._lookup)):
                self._offset = cast.end()
                self._operand()
                return alias.value
            if cast and self._lookup(cast["word"]) is None:
                raise UnreadableError("it may be a cast to a type that we do not know")
            return self._with_suffixes(self._expression_before(")"))
        if token["number"]:
            return self._with_suffixes(values.type_of_literal(token["number"]))
        if result := self._results.get(token.start("word")):
            self._offset = result.end
            return self._with_suffixes(result.value)
        word = token["word"]
        return self._with_suffixes(BOOL if word in ("true", "false") else self._lookup(word))

    def _with_suffixes(self, meaning: Meaning) -> Value:
        # A template's parameter may be of any integer type.
        value = None if isinstance(meaning, Alias | int) else meaning
        if not (suffix := self._take(_SUFFIX)):
            return value
        if suffix["index"]:
            self._expression_before("]")
            return self._with_suffixes(values.item_of(value))
        member = suffix["member"]
        return self._with_suffixes(values.member_of(value, member) if member else value)
