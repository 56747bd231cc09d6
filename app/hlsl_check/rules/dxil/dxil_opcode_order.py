"""A new op record goes where its opcode belongs.

`DXIL.td` is sorted by opcode, unlike the headers, so that a gap or a clash shows. Records that were
out of order before the change are left alone.

Bad:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def WaveGetLaneIndex : DXILOp<111, waveGetLaneIndex> {
  let result = Int32Ty;
  let stages = [Stages<DXIL1_0, [all_stages]>];
}

def WaveIsFirstLane : DXILOp<110, waveIsFirstLane> {
  let result = Int1Ty;
  let stages = [Stages<DXIL1_0, [all_stages]>];
}
```

Good:

```tablegen llvm/lib/Target/DirectX/DXIL.td
def WaveIsFirstLane : DXILOp<110, waveIsFirstLane> {
  let result = Int1Ty;
  let stages = [Stages<DXIL1_0, [all_stages]>];
}

def WaveGetLaneIndex : DXILOp<111, waveGetLaneIndex> {
  let result = Int32Ty;
  let stages = [Stages<DXIL1_0, [all_stages]>];
}
```
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.dxil._changed import ChangedOp, changed_ops, visible_ops
from hlsl_check.trace.ops import opcode_of

SEVERITY = Severity.NIT


def check(context: Context) -> Iterator[Problem]:
    changes = {changed.op.name: changed for changed in changed_ops(context)}
    placed = {name for name, changed in changes.items() if _is_placed(context, changed)}
    if not placed:
        return
    ops = visible_ops(context).entries
    numbers = [_number(changes[op.name]) if op.name in changes else op.opcode for op in ops]
    old = _longest_rise(numbers, [at for at, op in enumerate(ops) if op.name not in placed])
    new = [at for at, op in enumerate(ops) if op.name in placed]
    fitting = [at for at in new if _fits(numbers, old, at)]
    in_order = _longest_rise(numbers, sorted(old + fitting))
    for at in sorted(set(new).difference(in_order)):
        changed = changes[ops[at].name]
        beside = [each for each in (at - 1, at + 1) if 0 <= each < len(ops)]
        # Among old records that are out of order themselves, any sorted place will do.
        is_at_home = placed.isdisjoint(ops[each].name for each in beside) and _fits(
            numbers, beside, at
        )
        if not is_at_home and changed.original is None and len(changed.candidates) == 1:
            index = bisect_right(in_order, numbers[at], key=numbers.__getitem__)
            neighbour = in_order[max(index - 1, 0)]
            message = (
                f"`DXIL.td` is sorted by opcode. `{ops[at].name}` ({numbers[at]}) goes "
                f"{'after' if index else 'before'} `{ops[neighbour].name}` ({numbers[neighbour]})."
            )
            yield Problem(ops[at].site, message, changed.topic, related=(ops[neighbour].site,))


def _is_placed(context: Context, changed: ChangedOp) -> bool:
    """Whether the change chooses the record's place: it adds or moves the whole of it."""
    site, change = changed.op.site, context.change
    if changed.before is None or change is None:
        return True
    return all(change.adds(site.path, line) for line in range(site.first_line, site.last_line))


def _number(changed: ChangedOp) -> int:
    """The right one, so that a wrong number is one finding and mending it brings no other."""
    return changed.candidates[0].opcode if len(changed.candidates) == 1 else opcode_of(changed.op)


def _fits(numbers: Sequence[int], rising: Sequence[int], at: int) -> bool:
    index = bisect_right(rising, at)
    around = [*rising[max(index - 1, 0) : index], at, *rising[index : index + 1]]
    return [numbers[each] for each in around] == sorted(numbers[each] for each in around)


def _longest_rise(numbers: Sequence[int], positions: Sequence[int]) -> list[int]:
    """The most of those positions whose numbers never fall. Of two that swap, the first stays."""
    starts: list[int] = []
    following: dict[int, list[int]] = {}
    for at in reversed(positions):
        length = bisect_right(starts, -numbers[at], key=lambda each: -numbers[each])
        following[at] = starts[length - 1 : length] if length else []
        starts[length : length + 1] = [at]
    rise, link = [], starts[-1:]
    while link:
        rise += link
        link = following[link[0]]
    return rise
