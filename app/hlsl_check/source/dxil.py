"""The op records of `DXIL.td`, in any of its syntaxes."""

import re
from typing import NamedTuple

from hlsl_check.source.file import Site
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.tablegen.records import Record, Value

_VERSION = re.compile(r"DXIL(\d+)_(\d+)")
_INTRINSIC = re.compile(r"int_\w+")
_ARGUMENT_KINDS = {"IntrinArgIndex": "index", "IntrinArgI8": "i8", "IntrinArgI32": "i32"}


class Selector(NamedTuple):
    """An intrinsic that lowers to an op."""

    # As C++ spells it: `dx_frac`.
    intrinsic: str
    site: Site
    # Each is ("index", n) for the intrinsic's operand n, or ("i8" or "i32", a constant).
    # A constant that the tree does not show is None.
    arguments: tuple[tuple[str, int | None], ...] = ()

    @property
    def constants(self) -> tuple[int | None, ...]:
        return tuple(value for kind, value in self.arguments if kind != "index")


class Versioned(NamedTuple):
    """Overloads, stages or attributes that hold from one DXIL version on."""

    version: tuple[int, int]
    names: tuple[str, ...]


class OpRecord(NamedTuple):
    """Types, stages and attributes are named as in the source: `Int32Ty`, `all_stages`."""

    name: str
    opcode: int
    op_class: str
    record: Record
    selectors: tuple[Selector, ...]
    # False for LLVM 19's `DXILOpMapping`, which has none of the fields below.
    has_signature: bool = False
    result: str | None = None
    arguments: tuple[str, ...] = ()
    overloads: tuple[Versioned, ...] = ()
    stages: tuple[Versioned, ...] = ()
    attributes: tuple[Versioned, ...] = ()
    # What a `DXILOpMapping` has instead, if it lists them: the result's type, then the arguments'.
    llvm_types: tuple[str, ...] = ()

    @property
    def site(self) -> Site:
        return self.record.site()


def read_op(record: Record) -> OpRecord | None:
    if record.is_a("DXILOpMapping"):
        opcode, op_class, intrinsic = _arguments(record, "DXILOpMapping", 3)
        return OpRecord(
            record.name,
            _opcode(opcode),
            _name(op_class),
            record,
            (_selector(record, intrinsic),),
            llvm_types=_names([*record.arguments("DXILOpMapping")[4:], []][0]),
        )
    if not record.is_a("DXILOp"):
        return None
    opcode, op_class = _arguments(record, "DXILOp", 2)
    selectors = [
        _selector(record, *_instance(select).arguments("IntrinSelect")[:2])
        for select in _items(record.get("intrinsics"))
    ]
    if intrinsic := record.get("LLVMIntrinsic"):
        selectors.append(_selector(record, intrinsic))
    result = record.get("result")
    return OpRecord(
        record.name,
        _opcode(record.get("OpCode") if "OpCode" in record.fields else opcode),
        _name(record.get("OpClass") or op_class),
        record,
        tuple(selectors),
        has_signature=True,
        result=None if result is None else _name(result),
        arguments=_names(record.get("arguments")),
        overloads=_versioned(record.get("overloads"), "Overloads"),
        stages=_versioned(record.get("stages"), "Stages"),
        attributes=_versioned(record.get("attributes"), "Attributes"),
    )


def _selector(op: Record, intrinsic: Value = None, arguments: Value = None) -> Selector:
    assert op.template
    name = _name(intrinsic)
    mentions = _INTRINSIC.finditer(op.template.file.code, op.template.start, op.template.end)
    mention = next((each for each in mentions if each[0] == name), None)
    site = op.site(name, mention.start()) if mention else op.site()
    return Selector(name.removeprefix("int_"), site, tuple(map(_argument, _items(arguments))))


def _argument(value: Value) -> tuple[str, int | None]:
    number = [*_instance(value).arguments(value.name), None][0]
    return _ARGUMENT_KINDS.get(value.name, value.name), number if isinstance(number, int) else None


def _versioned(value: Value, class_name: str) -> tuple[Versioned, ...]:
    entries = []
    for entry in _items(value):
        version, names = _arguments(_instance(entry), class_name, 2)
        number = _VERSION.fullmatch(_name(version))
        if number is None:
            raise UnreadableError(f"`{version}` is not a DXIL version")
        entries.append(Versioned((int(number[1]), int(number[2])), _names(names)))
    return tuple(entries)


def _arguments(record: Record, class_name: str, count: int) -> list[Value]:
    arguments = record.arguments(class_name)
    if len(arguments) < count:
        raise UnreadableError(f"`{class_name}` needs {count} arguments")
    return arguments[:count]


def _opcode(value: Value) -> int:
    if not isinstance(value, int):
        raise UnreadableError("an opcode is not a number")
    return value


def _instance(value: Value) -> Record:
    if not isinstance(value, Record):
        raise UnreadableError("an op has a value where a record belongs")
    return value


def _name(value: Value) -> str:
    return _instance(value).name


def _names(value: Value) -> tuple[str, ...]:
    return tuple(map(_name, _items(value)))


def _items(value: Value) -> list[Value]:
    if not isinstance(value, list | None):
        raise UnreadableError("an op has a single value where a list belongs")
    return value or []
