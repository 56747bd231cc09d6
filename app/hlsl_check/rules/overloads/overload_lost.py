"""A change keeps the overloads that a function has.

A call whose overload is gone often still compiles, on another type or on the first element alone,
so no test need fail. Losing one that DXC has is an error. It is a warning for a matrix or a long
vector that no test used, and for a type that DXC converts, as in `hlsl_compat_overloads.h`. An
overload that could not be used may go.

Bad:

```diff clang/lib/Headers/hlsl/hlsl_alias_intrinsics.h
-_HLSL_BUILTIN_ALIAS(__builtin_elementwise_sin)
-float3 sin(float3);
```

Good:

```diff clang/lib/Headers/hlsl/hlsl_alias_intrinsics.h
 _HLSL_BUILTIN_ALIAS(__builtin_elementwise_sin)
-float3 sin(float3);
+float3 sin(float3 Angle);
```
"""

from collections.abc import Iterator, Sequence

from hlsl_check.comparison.overloads import LATER_SHAPES, OverloadChange
from hlsl_check.coverage.wording import cells_text
from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.overloads._changes import overload_changes
from hlsl_check.source.file import Site
from hlsl_check.trace.wording import listed

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    # In a diff alone, an overload may be declared elsewhere too.
    for change in () if context.source.header_doubt else overload_changes(context):
        # A function that goes altogether is removed, or is a `regression`.
        if change.head.chain.front_end.declarations:
            yield from _own_types(change) or _converted_types(change)


def _own_types(change: OverloadChange) -> list[Problem]:
    base = change.base if change.lost else change.head
    cells = [cell for cell in change.lost if not base.refusal(cell)]
    if not cells:
        return []
    lost = [found for cell in cells for found in change.lost[cell]]
    is_whole = not any(change.head.declared[cell].found for cell in cells)
    what = f"the overloads for {cells_text(cells)}" if is_whole else listed(f.text for f in lost)
    was_used = any(cell.shape not in LATER_SHAPES or cell in base.tested for cell in cells)
    return _problem(
        change,
        [found.site for found in lost],
        f"With this change, `{base.chain.name}` loses {what}, which DXC has. A call such as "
        f"`{lost[0].text}` is now converted to another type, or does not compile.",
        None if was_used else Severity.WARNING,
    )


def _converted_types(change: OverloadChange) -> list[Problem]:
    if not (lost := change.lost_converted):
        return []
    message = (
        f"With this change, `{change.head.chain.name}` loses its compatibility overloads for "
        f"{cells_text(lost)}. DXC converts those types; in clang, such a call may now be ambiguous."
    )
    return _problem(change, list(lost.values()), message, Severity.WARNING)


def _problem(
    change: OverloadChange, old: Sequence[Site], message: str, severity: Severity | None
) -> list[Problem]:
    name = change.head.chain.name
    declarations = [each.site for each in change.head.chain.front_end.declarations]
    site = change.sides.nearest_change([*old], declarations)
    return [Problem(site, message, name, severity=severity, functions=(name,))] if site else []
