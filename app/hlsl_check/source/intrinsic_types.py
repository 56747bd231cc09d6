"""The types in an intrinsic's record, and whether a call can have some IR types."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from hlsl_check.source.tablegen.records import Record

_FIXED = re.compile(r"llvm_(?:v(?P<length>\d{1,4}))?(?P<element>[if]\d++|half|float|double)_ty")
_FLOATS = {"f16": "half", "f32": "float", "f64": "double"}
_OVERLOADED = ("llvm_any_ty", "llvm_anyint_ty", "llvm_anyfloat_ty", "llvm_anyvector_ty")
_POINTERS = ("llvm_anyptr_ty", "llvm_ptr_ty")
_SAME, _ELEMENT, _SAME_WIDTH = (
    "LLVMMatchType",
    "LLVMVectorElementType",
    "LLVMScalarOrSameVectorWidth",
)


class IrType(NamedTuple):
    # `i32`, `half`
    element: str
    # 0 for a scalar.
    length: int = 0

    @property
    def mangled(self) -> str:
        """As in an intrinsic's name: `v4f32`."""
        element = next((key for key in _FLOATS if _FLOATS[key] == self.element), self.element)
        return f"v{self.length}{element}" if self.length else element

    def __str__(self) -> str:
        return f"<{self.length} x {self.element}>" if self.length else self.element


class TypePattern(NamedTuple):
    """One item of a record's list of results or of operands."""

    name: str
    # Of the overloaded type that it is derived from.
    overload: int | None = None
    element: TypePattern | None = None

    @property
    def is_overloaded(self) -> bool:
        return self.name.startswith("llvm_any")

    @property
    def is_same_as_overload(self) -> bool:
        return self.name == _SAME

    @property
    def is_fixed_scalar(self) -> bool:
        fixed = _FIXED.fullmatch(self.name)
        return bool(fixed and not fixed["length"])

    def __str__(self) -> str:
        arguments = [str(each) for each in (self.overload, self.element) if each is not None]
        return f"{self.name}<{', '.join(arguments)}>" if arguments else self.name


def read_patterns(records: Sequence[Record]) -> tuple[TypePattern, ...] | None:
    """None if we do not know one, as it may change the numbers of the overloaded types."""
    patterns = tuple(filter(None, map(_pattern, records)))
    return patterns if len(patterns) == len(records) else None


def _pattern(record: Record) -> TypePattern | None:
    name = record.name
    if name in _OVERLOADED or name in _POINTERS or _FIXED.fullmatch(name):
        return TypePattern(name)
    match record.arguments(name):
        case [int(overload)] if name in (_SAME, _ELEMENT):
            return TypePattern(name, overload)
        case [int(overload), Record() as inner] if name == _SAME_WIDTH:
            element = _pattern(inner)
            if element and not element.is_overloaded:
                return TypePattern(name, overload, element)
    return None


def dangling(patterns: Sequence[TypePattern]) -> TypePattern | None:
    """The first that is derived from an overloaded type that the record does not have."""
    numbers = range(sum(each.is_overloaded for each in patterns))
    parts = (part for each in patterns for part in (each, each.element) if part)
    return next((p for p in parts if p.overload is not None and p.overload not in numbers), None)


@lru_cache(maxsize=2048)
def first_misfit(patterns: tuple[TypePattern, ...], types: tuple[IrType | None, ...]) -> int | None:
    """The position of the first type that the record refuses. None is a type that is not known."""
    pairs = list(zip(patterns, types, strict=True))
    overloads = [type_ for pattern, type_ in pairs if pattern.is_overloaded]
    for pattern, type_ in pairs:
        if pattern.name == _SAME and pattern.overload is not None:
            overloads[pattern.overload] = overloads[pattern.overload] or type_
    chosen = iter(overloads)
    for position, (pattern, type_) in enumerate(pairs):
        if pattern.is_overloaded:
            overload = next(chosen)
            if overload and not _allows(pattern.name, overload):
                return position
        elif type_ and _resolved(pattern, overloads) not in (None, type_):
            return position
    return None


def _allows(overloaded: str, type_: IrType) -> bool:
    if overloaded == "llvm_anyint_ty":
        return type_.element.startswith("i")
    if overloaded == "llvm_anyfloat_ty":
        return not type_.element.startswith("i")
    return overloaded != "llvm_anyptr_ty"


def _resolved(pattern: TypePattern, overloads: Sequence[IrType | None]) -> IrType | None:
    if fixed := _FIXED.fullmatch(pattern.name):
        return IrType(_FLOATS.get(fixed["element"], fixed["element"]), int(fixed["length"] or 0))
    overload = None if pattern.overload is None else overloads[pattern.overload]
    if overload is None or pattern.name == _SAME:
        return overload
    if pattern.element is None:
        return IrType(overload.element)
    element = _resolved(pattern.element, overloads)
    return element._replace(length=overload.length) if element else None
