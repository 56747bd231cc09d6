"""The brackets that are open at a point of the code, and the names declared in them."""

import re
from collections.abc import Mapping

from hlsl_check.source.hlsl_types.values import Alias, Array, Meaning, Value
from hlsl_check.source.limits import MAX_NESTING, UnreadableError


class Bracket:
    def __init__(self, opening: re.Match[str] | None) -> None:
        # With the name before it, if there is one.
        self.opening = opening
        self.commas: list[int] = []
        self.names: dict[str, Meaning] = {}
        # The rest are of the statement that is being read in it.
        # Parameters and `for` variables, which end with that statement.
        self.head_names: dict[str, Meaning] = {}
        # Its last declaration, which a comma or a brace may continue.
        self.declaration: re.Match[str] | None = None
        self.is_under_if_constexpr = False

    @property
    def word(self) -> str | None:
        return self.opening["word"] if self.opening else None


class Scopes:
    def __init__(self, names: Mapping[str, Meaning]) -> None:
        self.innermost = Bracket(None)
        self.open_brackets = [self.innermost]
        self._outside = names

    def lookup(self, name: str) -> Meaning:
        for bracket in reversed(self.open_brackets):
            if name in bracket.head_names:
                return bracket.head_names[name]
            if name in bracket.names:
                return bracket.names[name]
        return self._outside.get(name)

    def declare(self, name: str, value: Value, dimensions: str, *, is_type: bool = False) -> None:
        for _ in range(min(dimensions.count("["), MAX_NESTING)):
            value = Array(value)
        meaning = Alias(value) if is_type else value
        # Two branches of an `#if` may declare it differently.
        names = self.innermost.names
        names[name] = None if name in names else meaning

    def open(self, opening: re.Match[str]) -> None:
        if len(self.open_brackets) > MAX_NESTING:
            raise UnreadableError(f"brackets nest more than {MAX_NESTING} deep")
        self.innermost = Bracket(opening)
        self.open_brackets.append(self.innermost)

    def close(self) -> Bracket:
        if len(self.open_brackets) == 1:
            raise UnreadableError("a bracket was never opened")
        closed = self.open_brackets.pop()
        self.innermost = self.open_brackets[-1]
        return closed
