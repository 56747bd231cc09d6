"""Which of DXC's ops a record evidently is, whatever its number says."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from hlsl_check.reference.dxil import dxil_ops, is_newer_than_tables
from hlsl_check.reference.dxil_names import overload_letters, spells
from hlsl_check.reference.functions import functions
from hlsl_check.reference.model import DxilOp, Function
from hlsl_check.source.dxil import OpRecord
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.op_table import unsigned_opcode
from hlsl_check.trace.tracer import Tracer

# What each sign counts for. The number counts for less than the name or the function, as authors
# copy it from issues, where it is often wrong.
_NAME, _FUNCTION, _NUMBER, _CLASS, _SIGNATURE, _PART_OF_NAME, _TAKEN = 5, 5, 4, 3, 2, 2, -3


def opcode_of(record: OpRecord) -> int:
    return unsigned_opcode(record.opcode)


def defvar_for(source: LlvmSource, dxc_name: str, value: int) -> str | None:
    """The tree's name for one of DXC's constants, such as `WaveOpKind::Sum`."""
    variables = source.place("dxil-ops").tablegen.namespace.variables
    family = (name for name in variables if name.startswith(f"{dxc_name.partition(':')[0]}_"))
    return next((name for name in family if variables[name].value == value), None)


class OpIdentifier:
    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer

    def candidates(self, record: OpRecord) -> list[DxilOp]:
        """The ops that fit it best: one if it is evident, none if DXC has nothing like it."""
        opcode = opcode_of(record)
        owners = [f for each in record.selectors for f in self.functions_of(each.intrinsic)]
        named = _ops_named(record.name) or _own_ops(self.namesakes_of(record.name))
        mapped = _own_ops(owners).union(*(_ops_named(s.intrinsic) for s in record.selectors))
        if any(opcode in function.opcodes for function in owners):
            mapped.add(opcode)
        in_class = _opcodes_by_class().get(record.op_class, set())

        def score(op: DxilOp) -> int:
            return (
                _NAME * (op.opcode in named)
                + _FUNCTION * (op.opcode in mapped)
                + _NUMBER * (op.opcode == opcode)
                + _CLASS * (op.opcode in in_class)
                + _SIGNATURE * _has_signature_of(record, op)
                + _PART_OF_NAME * (op.opcode not in named and _key(record.name) in _key(op.name))
                + _TAKEN * any(o.op_class == op.op_class for o in self.others(record, op.opcode))
            )

        suspects = {opcode, *named, *mapped, *(in_class if len(in_class) == 1 else ())}
        scores = {op: score(dxil_ops()[op]) for op in sorted(suspects) if op in dxil_ops()}
        if is_newer_than_tables(opcode):
            # A new op may well share a class, or a function, with an old one.
            scores = {
                op: points
                for op, points in scores.items()
                if op in named or (op in in_class and points > _CLASS + _SIGNATURE)
            }
        best = [op for op, points in scores.items() if points == max(scores.values())]
        return [dxil_ops()[op] for op in ([opcode] if opcode in best else best)]

    def op_of(self, record: OpRecord) -> DxilOp | None:
        candidates = self.candidates(record)
        return candidates[0] if len(candidates) == 1 else None

    def others(self, record: OpRecord, opcode: int) -> Iterator[OpRecord]:
        """The other records that have this number."""
        for each in self._tracer.source.ops.numbered(opcode):
            if each.name != record.name or each.site.line != record.site.line:
                yield each

    def functions_of(self, intrinsic: str) -> list[Function]:
        """Those that the intrinsic is named after, or else those whose codegen emits it."""
        if named := self.namesakes_of(intrinsic):
            return named
        owners = [each.subject for each in self._tracer.emitters_of(intrinsic) if each.via is None]
        return [owner.facts for owner in dict.fromkeys(owners) if owner.facts]

    def namesakes_of(self, symbol: str) -> list[Function]:
        names = self._tracer.namesakes.of(symbol)
        return [functions()[name] for name in names if name in functions()]


def _has_signature_of(record: OpRecord, op: DxilOp) -> bool:
    names, types = (record.result or "", *record.arguments), (op.result, *op.arguments)
    return (
        record.has_signature
        and len(names) == len(types)
        and all(map(spells, names, types, [overload_letters(op)] * len(types), strict=True))
    )


def _own_ops(owners: Iterable[Function]) -> set[int]:
    return {opcode for function in owners for opcode in function.own_opcodes}


def _ops_named(symbol: str) -> Collection[int]:
    """LLVM marks a signed op with an `S`, where DXC has an `I`."""
    key = _key(symbol.removeprefix("dx_"))
    keys = (key, f"i{key[1:]}") if key.startswith("s") else (key,)
    return [_opcodes_by_name()[each] for each in keys if each in _opcodes_by_name()]


def _key(name: str) -> str:
    return name.lower().replace("_", "")


@cache
def _opcodes_by_name() -> dict[str, int]:
    return {_key(op.name): op.opcode for op in dxil_ops().values()}


@cache
def _opcodes_by_class() -> dict[str, set[int]]:
    by_class = defaultdict(set)
    for op in dxil_ops().values():
        by_class[op.op_class].add(op.opcode)
    return dict(by_class)
