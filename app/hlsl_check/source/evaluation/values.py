"""What a C++ expression may evaluate to, when only constants are known."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from hlsl_check.source.conditions import COMPARISONS, Truth, all_of, any_of
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.limits import UnreadableError


class Constant(NamedTuple):
    # A number, or an enumerator with its enum: `Scope::Subgroup`. Several are flags joined by `|`.
    terms: tuple[int | str, ...]
    # Where it is written, if it is.
    origin: Fragment | None = None

    @property
    def number(self) -> int | None:
        only = self.terms[0]
        return only if len(self.terms) == 1 and isinstance(only, int) else None


class Items(NamedTuple):
    """A list in braces."""

    fragments: tuple[Fragment, ...]


# Each thing that it may be: one of the above, a `Lambda`, the reader's own object, or None for any.
type Value = tuple[object, ...]
# Never changed in place, as a `Lazy` keeps the ones that it saw.
type Variables = Mapping[str, Lazy]

UNKNOWN: Value = (None,)
TRUE: Value = (Constant((1,)),)
FALSE: Value = (Constant((0,)),)


class Lazy:
    """A variable's value. Most are never asked for, so it is worked out on demand."""

    def __init__(self, compute: Callable[[], Value], known: Value = ()) -> None:
        self._compute = compute
        # What is known of it without any work. That includes all that a call with an effect gave.
        self.known = known

    @classmethod
    def of(cls, value: Value) -> Lazy:
        return cls(lambda: value, value)

    @cached_property
    def value(self) -> Value:
        try:
            return self._compute()
        except UnreadableError, RecursionError:
            return UNKNOWN


def literal(word: str, origin: Fragment) -> Value:
    """Of a word that is no variable."""
    if word in ("true", "false"):
        return (Constant((int(word == "true"),), origin),)
    return (Constant(("::".join(word.split("::")[-2:]),), origin),) if "::" in word else UNKNOWN


def either(values: Iterable[Value]) -> Value:
    return tuple(dict.fromkeys(each for value in values for each in value))


def constant_of(value: Value) -> Constant | None:
    """The one that it certainly is."""
    first = value[0] if value else None
    return first if len(value) == 1 and isinstance(first, Constant) else None


def truth_of(value: Value) -> Truth:
    numbers = [each.number if isinstance(each, Constant) else None for each in value]
    if None in numbers or len(set(map(bool, numbers))) != 1:
        return Truth.EITHER
    return Truth.of(bool(numbers[0]))


def value_of(truth: Truth) -> Value:
    return {Truth.YES: TRUE, Truth.NO: FALSE, Truth.EITHER: UNKNOWN}[truth]


def operated(sign: str, operands: Sequence[Value]) -> Value:
    if sign == "!":
        return value_of(truth_of(operands[0]).negated())
    if sign in ("&&", "||"):
        return value_of((all_of if sign == "&&" else any_of)([truth_of(each) for each in operands]))
    return combined(sign, *operands) if len(operands) == 2 else UNKNOWN


def combined(sign: str, left: Value, right: Value) -> Value:
    """Of a comparison, or of flags that are joined. Other arithmetic is unknown."""
    first, second = constant_of(left), constant_of(right)
    if first is None or second is None:
        return UNKNOWN
    if sign == "|":
        return (Constant(tuple(dict.fromkeys(first.terms + second.terms)), first.origin),)
    if sign in COMPARISONS and first.number is not None and second.number is not None:
        return value_of(Truth.of(COMPARISONS[sign](first.number, second.number)))
    names = first.terms + second.terms
    if sign in ("==", "!=") and len(names) == 2 and all(isinstance(each, str) for each in names):
        return value_of(Truth.of(COMPARISONS[sign](*names)))
    return UNKNOWN
