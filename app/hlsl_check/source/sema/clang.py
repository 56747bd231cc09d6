"""Stands in for clang: the call that a case checks, and the methods of its types."""

import math
import operator
from collections.abc import Collection, Sequence
from typing import NamedTuple

from hlsl_check.plurals import plural
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.overloads.types import Sizes, Type
from hlsl_check.source.sema.table import CountCheck, MathCheck, table

# A number, a truth, an enumerator's name, a `Type`, an `Argument`, the `CheckedCall`, a function or
# a list. A null pointer is False, and what we do not know is None.
Concrete = object


class RefusalError(Exception):
    """The case reports an error. If that is about the count, the text says so, as in "it ..."."""


class CrashError(Exception):
    """The case does what clang does not survive. The text says what, as in "it ..."."""


class Argument(NamedTuple):
    type: Type | None


class CheckedCall:
    """One run's `CallExpr`. Wherever we cannot tell which way the code goes, it has a guess."""

    def __init__(
        self,
        types: Sequence[Type | None],
        guesses: Sequence[bool],
        told_apart: list[Collection[str]],
    ) -> None:
        self.arguments = [Argument(each) for each in types]
        self.is_typed = False
        self.result: Type | None = None
        self._planned = iter(guesses)
        self.guesses: list[bool] = []
        # Whatever looks at an element type adds here the ones that it tells from the rest.
        # `ask_sema` does not run the cases again for types that none of these tells apart.
        self.told_apart = told_apart

    def truth_of(self, value: Concrete) -> bool:
        if value is not None:
            return bool(value)
        self.guesses.append(next(self._planned, False))
        return self.guesses[-1]

    def set_type(self, value: Concrete) -> None:
        self.is_typed = True
        self.result = value if isinstance(value, Type) else None

    def method(self, name: str, values: Sequence[Concrete]) -> Concrete:
        match name, values:
            case "getNumArgs", []:
                return len(self.arguments)
            case "getArgs" | "arguments", []:
                return list(self.arguments)
            case "getArg", [int(index)]:
                return self.arguments[self._within_bounds(index)]
            case "setArg", [int(index), value]:
                argument = value if isinstance(value, Argument) else Argument(None)
                self.arguments[self._within_bounds(index)] = argument
            case "setArg", _:
                raise UnreadableError("we cannot tell which argument it replaces")
            case "setType", [value]:
                self.set_type(value)
        return None

    def _within_bounds(self, index: int) -> int:
        if not 0 <= index < len(self.arguments):
            raise CrashError(f"reads `getArg({index})`, past the last argument")
        return index

    def check_count(self, check: CountCheck, numbers: Sequence[Concrete]) -> None:
        bounds = [number for number in numbers if isinstance(number, int)]
        if len(bounds) != len({check.least, check.most} - {None}):
            raise UnreadableError("we cannot tell how many arguments it wants")
        least, most = (None if each is None else bounds[each] for each in check)
        self._demand_count(least, most)

    def _demand_count(self, least: int | None, most: int | None) -> None:
        for bound, words, breaks in (
            (least, "at least ", operator.lt),
            (most, "at most ", operator.gt),
        ):
            if bound is not None and breaks(len(self.arguments), bound):
                qualifier = "" if least == most else words
                raise RefusalError(f"wants {qualifier}{plural(bound, 'argument')}")

    def check_math(self, check: MathCheck, options: Sequence[Concrete]) -> None:
        """Stands in for a check whose definition we do not have."""
        types = {each.type for each in self.arguments}
        self._demand_count(check.arguments, check.arguments)
        restriction = table().restrictions.get(str(options[0]) if options else check.restriction)
        if None in options or None in types or restriction is None:
            raise UnreadableError("we cannot tell which types it wants")
        given = self.arguments[0].type
        assert given
        self.told_apart += restriction
        # Older versions convert arguments of different types.
        is_unsure = given.element in restriction.unsure or len(given.sizes) > 1 or len(types) > 1
        if self.truth_of(None if is_unsure else given.element not in restriction.elements):
            raise RefusalError
        self.set_type(Type(given.element) if check.reduces else given)

    def named_type(self, name: str) -> Type | None:
        """A member of `ASTContext` such as `BoolTy`."""
        if named := table().types.get(name):
            self.told_apart.append([named.element])
        return named

    def method_of_type(self, given: Type, name: str, template: str) -> Concrete:
        known = table()
        if predicate := known.predicates.get(name):
            self.told_apart.append(predicate.elements)
            return predicate.holds_for(given)
        if name in ("getAs", "castAs"):
            dimensions = known.classes.get(template.rpartition("::")[2])
            return dimensions and len(given.sizes) == dimensions and given
        if name in known.sizes and max(known.sizes[name]) < len(given.sizes):
            sizes = tuple(given.sizes[each] for each in known.sizes[name])
            return sizes[0] if len(sizes) == 1 else _count_of(sizes)
        return Type(given.element) if name == "getElementType" else None

    def type_function(self, name: str, values: Sequence[Concrete]) -> Concrete:
        """The members of `ASTContext` that compare, make and measure types."""
        match values:
            case [Type() as one, Type() as other] if name in table().names["same_type"]:
                return one == other
            case [Type(element, ()), int(), *_] if name in table().names["constructors"]:
                sizes = values[1 : 3 if "Matrix" in name else 2]
                numbers = tuple(each for each in sizes if isinstance(each, int))
                return Type(element, numbers) if len(numbers) == len(sizes) else None
            # A vector may be padded.
            case [Type() as given] if len(given.sizes) != 1:
                self.told_apart.append([given.element])
                bits, count = table().bits.get(given.element), _count_of(given.sizes)
                return bits and count and bits * count // (8 if name.endswith("InChars") else 1)
        return None


def _count_of(sizes: Sizes) -> int | None:
    """Of the elements. None if a template leaves a size free."""
    numbers = [each for each in sizes if isinstance(each, int)]
    return math.prod(numbers) if len(numbers) == len(sizes) else None


def is_type_function(name: str) -> bool:
    names = table().names
    return name in names["same_type"] or name in names["constructors"] or "getTypeSize" in name
