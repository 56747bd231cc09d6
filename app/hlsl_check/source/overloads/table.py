"""What the fields of a record of `HLSLIntrinsics.td` say.

A diff alone does not show the classes and types at the top of the file, so they are known by name.
"""

import re
from functools import cached_property

from hlsl_check.reference.model import ShaderModel
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.overloads.types import Sizes, Type
from hlsl_check.source.tablegen.records import Record, Value

# In all of a record's overloads; the largest real one has 459.
MAX_PARAMETERS = 10_000

TYPE_RECORDS = {
    "VoidTy": "void",
    "BoolTy": "bool",
    "HalfTy": "half",
    "FloatTy": "float",
    "DoubleTy": "double",
    "Int16Ty": "int16_t",
    "UInt16Ty": "uint16_t",
    "IntTy": "int",
    "UIntTy": "uint",
    "Int64Ty": "int64_t",
    "UInt64Ty": "uint64_t",
    "Int8PackedTy": "int8_t4_packed",
    "UInt8PackedTy": "uint8_t4_packed",
}

_SIGNED = ["int16_t", "int", "int64_t"]
_UNSIGNED = [f"u{each}" for each in _SIGNED]
_FLOATS = ["half", "float", "double"]
_GROUPS = {
    "AllFloatTypes": _FLOATS,
    "SignedIntTypes": _SIGNED,
    "UnsignedIntTypes": _UNSIGNED,
    "AllIntTypes": [*_SIGNED, *_UNSIGNED],
    "SignedTypes": [*_SIGNED, *_FLOATS],
    "AllNumericTypes": [*_SIGNED, *_UNSIGNED, *_FLOATS],
    "AllTypesWithBool": ["bool", *_SIGNED, *_UNSIGNED, *_FLOATS],
    "NumericTypesNoDbl": [*_SIGNED, *_UNSIGNED, "half", "float"],
}
_ARGUMENT_COUNTS = {"One": 1, "Two": 2, "Three": 3}
_CLASS = re.compile(r"HLSL(?:(One|Two|Three)Arg(?:Inline)?)?(?:Builtin|Detail)")
_SHADER_MODEL = re.compile(r"SM(\d)_(\d\d?)")
_MATRIX = re.compile(r"Mat(\d)x(\d)")


class TableEntry:
    """Its properties raise UnreadableError for a field that we cannot make out."""

    def __init__(self, record: Record) -> None:
        self._record = record

    @cached_property
    def result(self) -> Value:
        return self._get("ReturnType")

    @cached_property
    def arguments(self) -> list[Value]:
        return self._list("Args")

    @property
    def availability(self) -> ShaderModel | None:
        name = str(self._get("Availability"))
        if version := _SHADER_MODEL.fullmatch(name):
            return int(version[1]), int(version[2])
        if name != "NoSM":
            raise UnreadableError(f"`{name}` is not a shader model")
        return None

    @property
    def variants(self) -> list[Type | None]:
        """What `Varying` stands for in each overload."""
        group = _GROUPS.get(str(self._get("VaryingTypes")))
        elements = [*(group or map(_element, self._list("VaryingTypes")))]
        shapes = self._shapes
        if len(elements) * len(shapes) * max(len(self.arguments), 1) > MAX_PARAMETERS:
            raise UnreadableError("a record makes too many overloads")
        variants = [Type(each, sizes) if each else None for each in elements for sizes in shapes]
        return variants if elements else [None]

    @property
    def _shapes(self) -> list[Sizes]:
        shapes: list[Sizes] = [()] if self._get("VaryingScalar") else []
        shapes += [(size,) for size in self._list("VaryingVecSizes") if isinstance(size, int)]
        if self._record.get("VaryingLongVector"):
            shapes.append(("N",))
        matrices = self._get("VaryingMatDims")
        if str(matrices) == "AllMatDims":
            return [*shapes, ("R", "C")]
        return [*shapes, *map(_dimensions, self._list("VaryingMatDims"))]

    def _list(self, field: str) -> list[Value]:
        value = self._get(field)
        if not isinstance(value, list):
            raise UnreadableError(f"`{field}` is not a list")
        return value

    def _get(self, field: str) -> Value:
        value = self._record.get(field)
        return self._defaults[field] if value is None else value

    @cached_property
    def _defaults(self) -> dict[str, Value]:
        known = _CLASS.fullmatch(next(iter(self._record.bases), ""))
        if not known and self._record.get("Name") is None:
            raise UnreadableError(f"the class of `{self._record.name}` is out of sight")
        count = _ARGUMENT_COUNTS.get(known[1], 0) if known else 0
        return {
            "Args": ["Varying"] * count,
            "ReturnType": "Varying" if count else "VoidTy",
            "VaryingTypes": [],
            "VaryingScalar": bool(count),
            "VaryingVecSizes": [2, 3, 4] if count else [],
            "VaryingMatDims": "AllMatDims" if count else [],
            "Availability": "NoSM",
        }


def resolve(value: Value, variant: Type | None) -> Type | None:
    """The type that `ReturnType` or an item of `Args` stands for in one overload."""
    arguments = value.arguments(value.name) if isinstance(value, Record) else []
    match str(value), arguments:
        case "Varying", _:
            return variant
        case "VaryingElemType", _:
            return variant and Type(variant.element)
        case "VaryingShape", [item] if variant and (element := _element(item)):
            return Type(element, variant.sizes)
        case "VectorType", [item, int(size)] if element := _element(item):
            return Type(element, (size,))
    element = _element(value)
    return Type(element) if element else None


def _dimensions(value: Value) -> Sizes:
    """Of `Mat2x3`, or of `MatDim<2, 3>`."""
    if named := _MATRIX.fullmatch(str(value)):
        return int(named[1]), int(named[2])
    match value.arguments("MatDim") if isinstance(value, Record) else None:
        case [int(rows), int(columns)]:
            return rows, columns
    raise UnreadableError(f"`{value}` is not a matrix's size")


def _element(value: Value) -> str | None:
    return TYPE_RECORDS.get(str(value))
