"""The op records of one `DXIL.td`. Each is evaluated only when it is asked for."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from hlsl_check.source.dxil import OpRecord, Selector, read_op
from hlsl_check.source.file import Site
from hlsl_check.source.tablegen.reader import TableGen
from hlsl_check.source.tablegen.records import Record

_PLAIN_HEAD = re.compile(
    r"""
    \s*+ : \s*+ DXILOp (?:Mapping)? \s*+ <
    \s*+ (?P<opcode> [1-9]\d{0,8} ) \s*+ ,
    """,
    re.VERBOSE,
)
# Most other records of the file, which need no evaluation to be told from an op.
_NO_OP = re.compile(
    r"""
    \s*+ : \s*+
    (?: DXIL (?: OpClass | OpParamType | ShaderStage | Attribute ) \s*+ ; | Version < )
    """,
    re.VERBOSE,
)
_INTRINSIC = re.compile(r"int_(\w+)")


class OpEntry(NamedTuple):
    """What the first line of an op record says."""

    record: Record
    opcode: int

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def site(self) -> Site:
        return self.record.site()


class OpMapping(NamedTuple):
    """An op record, and the selector in it that names some intrinsic."""

    op: OpRecord
    selector: Selector


def unsigned_opcode(opcode: int) -> int:
    """Experimental opcodes are negative as an `i32`."""
    return opcode + 2**32 if -(2**31) <= opcode < 0 else opcode


class OpTable:
    def __init__(self, tablegen: TableGen) -> None:
        self._tablegen = tablegen
        self._read: dict[Record, list[OpRecord]] = {}
        self._numbered: dict[int, list[OpRecord]] = {}

    @cached_property
    def entries(self) -> list[OpEntry]:
        """In the order of the file."""
        entries = []
        for record in self._tablegen.records:
            assert record.template
            code, start, end = record.template.file.code, *record.template.span_after_name
            head = _PLAIN_HEAD.match(code, start, end)
            if head and code.find("OpCode", start, end) < 0:
                entries.append(OpEntry(record, int(head["opcode"])))
            elif not _NO_OP.match(code, start, end):
                entries += [OpEntry(record, unsigned_opcode(op.opcode)) for op in self._op(record)]
        return entries

    def read(self, entries: Iterable[OpEntry]) -> list[OpRecord]:
        """Leaves out those that are half written."""
        return [op for entry in entries for op in self._op(entry.record)]

    @property
    def all(self) -> list[OpRecord]:
        return self.read(self.entries)

    @property
    def intrinsics(self) -> list[str]:
        """All that some record may map."""
        computed = [each.intrinsic for op in self.read(self._computed) for each in op.selectors]
        return [*self._by_intrinsic, *computed]

    def named(self, name: str) -> list[OpRecord]:
        return self.read(entry for entry in self.entries if entry.name == name)

    def numbered(self, opcode: int) -> list[OpRecord]:
        if opcode not in self._numbered:
            self._numbered[opcode] = self.read(self._by_opcode.get(opcode, ()))
        return self._numbered[opcode]

    def mappings(self, intrinsic: str) -> list[OpMapping]:
        """The ops that the intrinsic lowers to. It is spelt as in C++: `dx_frac`."""
        return [
            OpMapping(op, selector)
            for op in self.read(self._by_intrinsic.get(intrinsic, self._computed))
            for selector in op.selectors
            if selector.intrinsic == intrinsic
        ]

    def _op(self, record: Record) -> list[OpRecord]:
        if record not in self._read:
            self._read[record] = self._tablegen.read_each(read_op, [record])
        return self._read[record]

    @cached_property
    def _by_opcode(self) -> dict[int, list[OpEntry]]:
        by_opcode = defaultdict(list)
        for entry in self.entries:
            by_opcode[entry.opcode].append(entry)
        return dict(by_opcode)

    @cached_property
    def _by_intrinsic(self) -> dict[str, list[OpEntry]]:
        """The records that may name each intrinsic."""
        by_intrinsic: dict[str, list[OpEntry]] = defaultdict(lambda: list(self._computed))
        for entry in self.entries:
            for name in _intrinsics_written_in(entry.record):
                if entry not in by_intrinsic[name]:
                    by_intrinsic[name].append(entry)
        return dict(by_intrinsic)

    @cached_property
    def _computed(self) -> list[OpEntry]:
        """All, if an intrinsic may reach a record from outside it, as through a `defvar`."""
        codes = [file.code for file in self._tablegen.files]
        in_files = {name for code in codes for name in _INTRINSIC.findall(code)}
        in_records = {name for each in self.entries for name in _intrinsics_written_in(each.record)}
        is_computed = in_files != in_records or any("!cast" in code for code in codes)
        return self.entries if is_computed else []


def _intrinsics_written_in(record: Record) -> list[str]:
    assert record.template
    return _INTRINSIC.findall(record.template.file.code, *record.template.span_after_name)
