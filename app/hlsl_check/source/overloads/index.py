"""All the overloads of each function, and the one that a call resolves to."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from hlsl_check.source.conditions import Truth
from hlsl_check.source.header import Declaration
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.overloads import read_overloads
from hlsl_check.source.overloads.in_sema import read_sema_overloads
from hlsl_check.source.overloads.model import OverloadSet
from hlsl_check.source.overloads.patterns import Bindings, Pattern, filled
from hlsl_check.source.overloads.stamped import StampedOverloads
from hlsl_check.source.overloads.types import Type, unpacked


class Resolved(NamedTuple):
    """An overload that takes a call's arguments unconverted."""

    declared: OverloadSet
    pattern: Pattern
    bindings: Bindings
    # False if it has a type or a condition that we do not understand.
    is_certain: bool

    @property
    def declaration(self) -> Declaration:
        return self.declared.declaration

    @property
    def result(self) -> Type | None:
        return filled(self.pattern.result, self.bindings)

    @property
    def parameters(self) -> tuple[Type | None, ...]:
        return tuple(filled(each, self.bindings) for each in self.pattern.parameters)


class Overloads:
    """Of one function or helper."""

    def __init__(self, sets: Sequence[OverloadSet | None]) -> None:
        self.sets = [each for each in sets if each]
        self.has_unreadable = None in sets
        self.templates: list[tuple[OverloadSet, Pattern]] = []
        # By their first parameter.
        self._plain: dict[Type | None, list[tuple[OverloadSet, Pattern]]] = defaultdict(list)
        for declared in self.sets:
            for pattern in declared.patterns:
                first = next(iter(pattern.parameters), None)
                if pattern.names or (pattern.parameters and first is None):
                    self.templates.append((declared, pattern))
                else:
                    key = first and Type(unpacked(first.element), first.sizes)
                    self._plain[key].append((declared, pattern))

    def may_convert(
        self, arguments: Sequence[Type | None], explicit: Sequence[Type | int | None]
    ) -> bool:
        """Whether some overload may take the call. Clang converts none that it deduces from."""
        for pattern in (each for declared in self.sets for each in declared.patterns):
            given = pattern.given(explicit)
            converted = [at for at, each in enumerate(pattern.parameters) if filled(each, given)]
            if pattern.deduce(arguments, explicit, converted)[0] is not Truth.NO:
                return True
        return False

    def resolve(
        self,
        arguments: Sequence[Type | None],
        explicit: Sequence[Type | int | None] = (),
        converted: Collection[int] = (),
    ) -> list[Resolved]:
        """The one that clang prefers comes first. See `Pattern.deduce` for the parameters."""
        first = next(iter(arguments), None)
        if explicit:
            plain = []
        elif arguments and (first is None or 0 in converted):
            plain = [each for group in self._plain.values() for each in group]
        else:
            plain = self._plain.get(first, [])
        found = []
        for declared, pattern in (*plain, *self.templates):
            truth, bindings = pattern.deduce(arguments, explicit, converted)
            if truth is not Truth.NO:
                found.append(Resolved(declared, pattern, bindings, truth is Truth.YES))
        return sorted(found, key=_preference) if len(found) > 1 else found


class OverloadIndex:
    """Unlike `LlvmSource.declarations`, it has what macros and the compatibility header declare."""

    def __init__(self, source: LlvmSource) -> None:
        self._source = source
        self._by_name: dict[str, Overloads] = {}

    def of(self, name: str) -> Overloads:
        if name not in self._by_name:
            self._by_name[name] = Overloads(list(self._read(name)))
        return self._by_name[name]

    @cached_property
    def _stamped(self) -> StampedOverloads:
        return StampedOverloads(self._source.headers, self._source.compatibility_headers)

    def _read(self, name: str) -> Iterator[OverloadSet | None]:
        for declaration in self._source.declarations.get(name, ()):
            if declaration in self._source.sema_declarations:
                yield read_sema_overloads(self._source, declaration)
            elif declaration.site.path not in self._stamped.paths:
                yield read_overloads(self._source, declaration)
        yield from self._stamped.of(name)


def _preference(resolved: Resolved) -> tuple[bool, bool, int]:
    """A plain function goes before a template, and a special template before a general one."""
    pattern = resolved.pattern
    types = [each for each in pattern.parameters if each]
    special = sum(bool(each.sizes) + (not each.is_generic) for each in types)
    return not resolved.is_certain, bool(pattern.names), -special
