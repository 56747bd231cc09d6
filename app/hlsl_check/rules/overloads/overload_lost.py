"""A change keeps the overloads that a function or a method has.

A call whose overload is gone often still compiles, on another type or on the first element alone,
so no test need fail. Losing one that DXC has is an error. It is a warning for a matrix or a long
vector that no test used, and for a type that DXC converts, as in `hlsl_compat_overloads.h`. An
overload that could not be used may go.

Bad:

```diff clang/include/clang/Basic/HLSLIntrinsics.td
-  let VaryingTypes = AllFloatTypes;
+  let VaryingTypes = [HalfTy, FloatTy];
```

Good:

```diff clang/include/clang/Basic/HLSLIntrinsics.td
-  let VaryingTypes = AllFloatTypes;
+  let VaryingTypes = [HalfTy, FloatTy, DoubleTy];
```
"""

from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.comparison.methods import lost_overloads
from hlsl_check.comparison.overloads import LATER_SHAPES, OverloadChange
from hlsl_check.comparison.sides import Sides
from hlsl_check.coverage.wording import cells_text
from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.overloads._changes import overload_changes
from hlsl_check.source.file import Site
from hlsl_check.source.layout import layout
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.wording import listed, subjects_listed

SEVERITY = Severity.ERROR


class _Loss(NamedTuple):
    subject: Subject
    # Of the overloads, at the base.
    sites: list[Site]
    message: str
    severity: Severity | None


def check(context: Context) -> Iterator[Problem]:
    # In a diff alone, an overload may be declared elsewhere too.
    if context.sides is None or context.source.header_doubt:
        return
    by_line: dict[tuple[str, int], Problem] = {}
    losses = (
        *map(_of_function, overload_changes(context)),
        *(_of_method(context.sides, chain) for chain in context.reached_methods),
    )
    for loss in losses:
        if loss and (problem := _problem(context.sides, loss)):
            first = by_line.setdefault(problem.site[:2], problem._replace(subjects=()))
            by_line[problem.site[:2]] = first._replace(subjects=(*first.subjects, loss.subject))
    for problem in by_line.values():
        others = subjects_listed(map(str, problem.subjects[1:]))
        yield problem._replace(
            message=problem.message + (others and f" The same goes for {others}.")
        )


def _of_function(change: OverloadChange) -> _Loss | None:
    # A function that goes altogether is removed, or is a `regression`.
    is_declared = bool(change.head.chain.front_end.declarations)
    return (_own_types(change) or _converted_types(change)) if is_declared else None


def _of_method(sides: Sides, chain: Chain) -> _Loss | None:
    if not (lost := lost_overloads(sides, chain.subject)):
        return None
    message = (
        f"With this change, `{chain.name}` loses {listed(each.signature for each in lost)}, "
        "which DXC has."
    )
    sites = (site for each in lost for site in (each.site, *reversed(each.path)))
    edited = [site for site in sites if sides.file_from(site.path)]
    return _Loss(chain.subject, edited or [lost[0].site], message, None)


def _own_types(change: OverloadChange) -> _Loss | None:
    cells = [cell for cell in change.lost if not change.base.refusal(cell)]
    if not cells:
        return None
    lost = [found for cell in cells for found in change.lost[cell]]
    is_whole = not any(change.head.declared[cell].found for cell in cells)
    what = f"its overloads for {cells_text(cells)}" if is_whole else listed(f.text for f in lost)
    was_used = any(cell.shape not in LATER_SHAPES or cell in change.base.tested for cell in cells)
    chain = change.head.chain
    message = (
        f"DXC takes `{lost[0].text}`, but clang will convert it to another type or reject it: "
        f"with this change, `{chain.name}` loses {what if lost[1:] else 'that overload'}."
    )
    severity = None if was_used else Severity.WARNING
    return _Loss(chain.subject, [found.site for found in lost], message, severity)


def _converted_types(change: OverloadChange) -> _Loss | None:
    if not (lost := change.lost_converted):
        return None
    chain = change.head.chain
    message = (
        f"DXC converts {cells_text(lost)}, but clang may find such a call ambiguous: with this "
        f"change, `{chain.name}` loses its compatibility overloads for them."
    )
    return _Loss(chain.subject, list(lost.values()), message, Severity.WARNING)


def _problem(sides: Sides, loss: _Loss) -> Problem | None:
    """On the lines that are gone, or else on the change that is nearest above an overload."""
    site = next((each for each in loss.sites if sides.lost_lines(each)), loss.sites[0])
    declaring = (f for f in sides.files if f.path.startswith(layout().declaring_paths))
    file = sides.file_from(site.path) or next(declaring, None)
    if file is None:
        return None
    name, code = str(loss.subject), sides.code_of(file)
    extent = range(file.line_after(site.first_line), file.line_after(site.last_line) + 1)
    added = sorted(code.new.intersection(extent))
    gone = sides.lost_lines(site) if file.old_path == site.path else []
    if not (added or gone):
        added = sorted(code.new, key=lambda line: (line > extent.stop, abs(line - extent.start)))
        gone = [] if added else sorted(code.lost)
    if not (added or gone):
        return None
    removed = file.removed_run(gone[0]) if gone and not added else range(0)
    line = added[0] if added else file.line_after(gone[0])
    return Problem(
        sides.site_in(file, line, name),
        loss.message,
        name,
        severity=loss.severity,
        removed_lines=sides.quoted(file, removed),
    )
