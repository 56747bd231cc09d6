"""A type that is declared as a vector or a matrix is declared in each size, and once.

Overloads are copied line by line, so a size is easily left out or left as it was. The call then
compiles all the same, on a vector or a matrix that is cut down to another size. Vectors have 2 to 4
elements, and matrices the fifteen sizes from `1x2` to `4x4`.

Bad:

```cpp clang/lib/Headers/hlsl/hlsl_alias_intrinsics.h
uint2 WaveActiveBitOr(uint2);
uint2 WaveActiveBitOr(uint2);
uint4 WaveActiveBitOr(uint4);
```

Good:

```cpp clang/lib/Headers/hlsl/hlsl_alias_intrinsics.h
uint2 WaveActiveBitOr(uint2);
uint3 WaveActiveBitOr(uint3);
uint4 WaveActiveBitOr(uint4);
```
"""

from collections.abc import Iterator, Sequence

from hlsl_check.coverage.measure import Coverage
from hlsl_check.coverage.wording import calls_text, cells_text
from hlsl_check.expected.overloads import Call, Cell
from hlsl_check.model import Edit, Severity, Shape
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.overloads._repeats import Repeat, repeats_in
from hlsl_check.source.overloads.model import Part
from hlsl_check.trace.wording import listed

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    for chain in context.reached_chains:
        if context.sides and chain.name not in context.sides.redeclared:
            continue
        coverage = context.analysis.coverage(chain.subject)
        gaps = _gaps(context, coverage)
        repeats = repeats_in(context.analysis.overloads.of(chain.name))
        for repeat in filter(lambda each: each.is_changed(context), repeats):
            absent = gaps.pop(repeat.cell, []) if repeat.cell else []
            # A record repeats the mistake for each of its types.
            gaps = {cell: each for cell, each in gaps.items() if not _is_in(repeat, coverage, cell)}
            yield _repeated(context, chain.name, repeat, absent)
        if gaps:
            yield _lacking(context, coverage, gaps)


def _gaps(context: Context, coverage: Coverage) -> dict[Cell, list[Call]]:
    """Of the cells that the change adds to. What it takes away is `overload-lost`."""
    change = context.overload_change(coverage.chain.subject)
    return {
        cell: declared.absent
        for cell, declared in coverage.declared.items()
        if declared.found and declared.absent and not declared.doubt
        # A template may have a bound of its own choice.
        if cell.shape is not Shape.LONG_VECTOR
        if change is None or (cell in change.declared and cell not in change.lost)
    }


def _is_in(repeat: Repeat, coverage: Coverage, cell: Cell) -> bool:
    return any(each.resolved.declared in repeat.sets for each in coverage.declared[cell].found)


def _repeated(context: Context, name: str, repeat: Repeat, absent: Sequence[Call]) -> Problem:
    message = f"`{repeat.text}` is declared twice"
    if absent:
        message += f", and {listed(call.text(name) for call in absent)} not at all."
    else:
        message += ". Remove one."
    edits: tuple[Edit, ...] = (
        repeat.rewritten_as(context.source, absent[0]) if len(absent) == 1 else ()
    )
    sites = repeat.sites
    return Problem(
        sites[-1], message, repeat.text, edits, related=sites[:-1], causes=sites, functions=(name,)
    )


def _lacking(context: Context, coverage: Coverage, gaps: dict[Cell, list[Call]]) -> Problem:
    name = coverage.chain.name
    first, *more = gaps
    found = coverage.declared[first].found
    sites = [site for each in found for site in each.resolved.declared.sites(Part.PARAMETERS)[:1]]
    rest = f" Sizes are missing from {cells_text(more)}, too." if more else ""
    return Problem(
        next(filter(context.is_changed, sites), sites[0]),
        f"No overload takes {calls_text(name, gaps[first])}, though other sizes are declared. "
        f"DXC takes each; clang converts such a call to another overload, or finds none.{rest}",
        topic=name,
        causes=tuple(each.site for each in found),
        functions=(name,),
    )
