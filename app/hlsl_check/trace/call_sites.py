"""What a method's calls of a builtin tell about the way that they take through its codegen."""

import re
from typing import NamedTuple

from hlsl_check.source.conditions import COMPARISONS, Truth

_ARGUMENT_COUNT = re.compile(r"\w++->getNumArgs\(\)(?P<sign>[<>]=?|[=!]=)(?P<number>\d{1,4})")
_LAST_WORD = re.compile(r"\.(\w++)\Z")


class CallSites(NamedTuple):
    argument_counts: frozenset[int] = frozenset()
    # The attributes of the handle that are true or false, such as `RawBuffer`.
    flags: frozenset[tuple[str, bool]] = frozenset()

    def decide(self, condition: str) -> Truth:
        """Of one part of a condition, without spaces."""
        if count := _ARGUMENT_COUNT.fullmatch(condition):
            compare, number = COMPARISONS[count["sign"]], int(count["number"])
            outcomes = {compare(each, number) for each in self.argument_counts}
        else:
            field = _LAST_WORD.search(condition)
            outcomes = {holds for name, holds in self.flags if field and name == field[1]}
        return Truth.of(outcomes.pop()) if len(outcomes) == 1 else Truth.EITHER


ANY_CALL = CallSites()
