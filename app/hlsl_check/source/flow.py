"""Follows a variable of a case, or a parameter of its helpers, back to the values that it gets."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from hlsl_check.source.arguments import Invocation, invocations_in, trimmed
from hlsl_check.source.cpp import Definition, Fragment
from hlsl_check.source.evaluation.helpers import parameters_of


class Flow:
    """Of the code that `reachable_code` gives for a case. Its methods raise UnreadableError."""

    def __init__(self, code: Sequence[Fragment]) -> None:
        self.code = code

    @cached_property
    def invocations(self) -> list[Invocation]:
        return [call for fragment in self.code for call in invocations_in(fragment)]

    def origins(self, expression: Fragment) -> list[Fragment]:
        """All that it may stand for, through variables and parameters.

        Anything but a plain name stands for itself, and so does a name whose value we cannot find.
        """
        origins, pending = [], [expression]
        for each in pending:
            values = self.values(each) if each.code.isidentifier() else []
            pending += [value for value in values if value not in pending]
            if not values:
                origins.append(each)
        return origins

    def values(self, name: Fragment) -> list[Fragment]:
        """What a name has been assigned above in its function, or is passed as a parameter."""
        function = name.file.definition_above(name.start)
        if function is None:
            # A diff may show a case without the head of its function.
            return list(self._assigned(name, 0))
        return [*self._passed(name, function), *self._assigned(name, function.start)]

    def _assigned(self, name: Fragment, function_start: int) -> Iterator[Fragment]:
        # Also `Args[] = {...}` and `Args{...}`.
        assignment = re.compile(rf"(?<![\w.>]){name.code}(?:(?:\[\d*+\])?\s*+=(?!=)|(?=\{{))")
        file = name.file
        for fragment in self.code:
            if fragment.file is not file or not function_start < fragment.start < name.start:
                continue
            if found := assignment.search(file.code, fragment.start, fragment.end):
                value = self._rest_of_statement(fragment, found.end())
                # In `X = f(X)`, the argument is the old value.
                if value.end <= name.start:
                    yield value

    def _rest_of_statement(self, fragment: Fragment, start: int) -> Fragment:
        """A `?:` that is decided has cut its statement into pieces."""
        file = fragment.file
        if not file.code[start : fragment.end].strip():
            later = (each for each in self.code if each.file is file and each.start > start)
            fragment = next(later, fragment)
            start = max(start, fragment.start)
        end = fragment.end - fragment.code.endswith(";")
        return trimmed(file, start, end)

    def _passed(self, name: Fragment, function: Definition) -> Iterator[Fragment]:
        for position, parameter in enumerate(parameters_of(name.file, function)):
            if parameter.name == name.code:
                for call in self.invocations:
                    if call.name == function.name:
                        yield from call.arguments[position : position + 1]
