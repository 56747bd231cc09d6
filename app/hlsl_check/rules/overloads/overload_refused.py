"""An overload that is declared is taken by all that lies behind it.

Its body may call a helper that has no overload for the type, the intrinsic may take only scalars,
or the op may lack the type. Where a body calls a function that has no overload of its own for a
matrix or a long vector, clang converts the argument or gives up, which is a warning. What Sema's
own case refuses is `sema-refused-call`.

Bad:

```cpp clang/lib/Headers/hlsl/hlsl_intrinsics.h
namespace __detail {
template <int N> constexpr vector<bool, N> finite_impl(vector<float, N> X) { return X - X == 0; }
}
constexpr bool2x2 isfinite(float2x2 X) { return __detail::finite_impl(X); }
```

Good:

```cpp clang/lib/Headers/hlsl/hlsl_intrinsics.h
namespace __detail {
template <int R, int C>
constexpr matrix<bool, R, C> finite_impl(matrix<float, R, C> X) { return X - X == 0; }
}
constexpr bool2x2 isfinite(float2x2 X) { return __detail::finite_impl(X); }
```
"""

from collections import defaultdict
from collections.abc import Iterator

from hlsl_check.comparison.overloads import LATER_SHAPES, OverloadChange
from hlsl_check.coverage.measure import Coverage
from hlsl_check.coverage.model import Found, Response
from hlsl_check.coverage.wording import cells_text
from hlsl_check.expected.overloads import Cell
from hlsl_check.model import Acceptance, Severity, StepId
from hlsl_check.rules.context import Context, LinkName, Problem
from hlsl_check.rules.dxil._unlowered import unlowered_types
from hlsl_check.rules.front_end._checked import checked_builtins
from hlsl_check.source.file import Site
from hlsl_check.trace.wording import listed

SEVERITY = Severity.ERROR

Fault = tuple[Cell, Found, Response]


def check(context: Context) -> Iterator[Problem]:
    # A helper that several functions call is one cause.
    by_line: dict[tuple[str, int], list[Problem]] = defaultdict(list)
    for problem in _by_function(context):
        by_line[problem.site[:2]].append(problem)
    for first, *others in by_line.values():
        names = tuple(name for each in others for name in each.functions)
        yield first._replace(
            message=first.message + (f" So it is for {listed(names)}." if names else ""),
            more_links=tuple(each.link for each in others if each.link),
            functions=(*first.functions, *names),
        )


def _by_function(context: Context) -> Iterator[Problem]:
    for chain in context.reached_chains:
        coverage = context.analysis.coverage(chain.subject)
        if change := context.overload_change(chain.subject):
            faults = list(_in_change(context, change)) or _by_edited_helpers(context, change)
        elif chain.front_end.helpers or chain.front_end.callees:
            faults = list(_in_bodies(coverage))
        else:
            continue
        refusals = [each for each in faults if each[2].acceptance is Acceptance.REFUSES]
        if faults := refusals or faults:
            yield _problem(context, faults)


def _in_bodies(coverage: Coverage) -> Iterator[Fault]:
    """Of older work, other rules say what is wrong with Sema, an intrinsic or an op."""
    for cell in coverage.cells:
        for found in coverage.declared[cell].found[:1]:
            response = coverage.header_response(found)
            if response.acceptance is Acceptance.REFUSES:
                yield cell, found, response


def _by_edited_helpers(context: Context, change: OverloadChange) -> list[Fault]:
    """The older overloads that a helper no longer takes."""
    paths = {each.site.path for each in change.head.chain.front_end.helpers}
    edited = [file for file in change.sides.files if file.path in paths and file.removed_lines]
    faults = list(_in_bodies(change.head)) if edited and not context.source.header_doubt else []
    old = {cell for cell, _, _ in _in_bodies(change.base)} if faults else set()
    if not (faults := [each for each in faults if each[0] not in old]):
        return []
    cell, found, response = faults[0]
    line = min(edited[0].removal_points)
    site = Site(edited[0].path, line, found.site.symbol, line - 1, line)
    return [(cell, found, response._replace(site=site)), *faults[1:]]


def _in_change(context: Context, change: OverloadChange) -> Iterator[Fault]:
    coverage = change.head
    for cell, added in change.declared.items():
        is_incidental = change.is_new_function and coverage.comes_with_vectors(cell)
        for passage in () if is_incidental else coverage.passages(cell):
            response = passage.worst
            is_converted = response.is_conversion and cell.shape in LATER_SHAPES
            is_fault = is_converted or response.acceptance is Acceptance.REFUSES
            if not is_fault or passage.found not in added:
                continue
            if response is passage.header or not _is_told(context, coverage, response):
                yield cell, passage.found, response


def _is_told(context: Context, coverage: Coverage, response: Response) -> bool:
    """Whether the rules on the link that refuses the call report it."""
    name = coverage.chain.name
    if response.site is None or context.is_changed(response.site):
        return True
    own = [each for each in checked_builtins(context) if each.chain.name == name]
    if any(each.refuses_a_call for each in own):
        return True
    return any(name in problem.functions for problem in unlowered_types(context).values())


def _problem(context: Context, faults: list[Fault]) -> Problem:
    _, found, response = faults[0]
    name, cells = found.resolved.declaration.name, list(dict.fromkeys(f[0] for f in faults))
    is_refused = response.acceptance is Acceptance.REFUSES
    outcome = "" if is_refused else " Clang converts that argument, or finds the call ambiguous."
    others = f" The same goes for {cells_text(cells[1:])}." if cells[1:] else ""
    sites = [*(each.site for _, each, _ in faults), *filter(None, [response.site])]
    site = next(filter(context.is_changed, sites), sites[0])
    return Problem(
        site,
        f"{response.sentence(found)}{outcome}{others}",
        topic=name,
        severity=None if is_refused else Severity.WARNING,
        related=tuple(each for each in (response.site, found.site) if each and each != site)[:1],
        causes=tuple(sites),
        link=LinkName(StepId.HEADER, name),
        functions=(name,),
    )
