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

SEVERITY = Severity.ERROR

Fault = tuple[Cell, Found, Response]


def check(context: Context) -> Iterator[Problem]:
    for chain in context.reached_chains:
        coverage = context.analysis.coverage(chain.subject)
        if change := context.overload_change(chain.subject):
            faults = list(_in_change(context, change))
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
    sites = [each.site for _, each, _ in faults]
    return Problem(
        next(filter(context.is_changed, sites), sites[0]),
        f"{response.sentence(found)}{outcome}{others}",
        topic=name,
        severity=None if is_refused else Severity.WARNING,
        related=(response.site,) if response.site else (),
        causes=tuple(filter(None, [*sites, response.site])),
        link=LinkName(StepId.HEADER, name),
        functions=(name,),
    )
