"""A new function has an overload for each scalar and vector type that DXC takes.

Without one, an argument is converted to another type, a vector is cut down to its first element, or
the call is ambiguous. A new function draws one warning for all that it lacks, apart from those that
LLVM chose to leave out (`checklists/differences.toml`). Matrices and long vectors may come later.

Bad:

```cpp clang/lib/Headers/hlsl/hlsl_float_classes.h
template <int N> constexpr vector<bool, N> isfinite(vector<float, N> X) { return X - X == 0; }
template <int N> constexpr vector<bool, N> isfinite(vector<half, N> X) { return X - X == 0; }
```

Good:

```cpp clang/lib/Headers/hlsl/hlsl_float_classes.h
template <typename T, int N>
constexpr vector<bool, N> isfinite(vector<T, N> X) { return X - X == 0; }
template <typename T> constexpr bool isfinite(T X) { return X - X == 0; }
```
"""

from collections.abc import Iterator

from hlsl_check.comparison.overloads import LATER_SHAPES
from hlsl_check.coverage.measure import Coverage
from hlsl_check.coverage.wording import cells_text
from hlsl_check.expected.differences import why_left_out
from hlsl_check.expected.overloads import Cell
from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.overloads._changes import overload_changes
from hlsl_check.source.layout import layout
from hlsl_check.source.overloads.model import Part

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    for change in overload_changes(context):
        coverage, facts = change.head, change.head.chain.facts
        if not (facts and change.is_new_function and (missing := _missing_cells(coverage))):
            continue
        sets = context.analysis.overloads.of(facts.name).sets
        # It may have a wrong type in place of the right one, which is one mistake.
        own = [
            site for site in coverage.converted.values() if not layout().is_compatibility(site.path)
        ]
        if own or not sets:
            continue
        example = coverage.declared[missing[0]].example.text(facts.name)
        yield Problem(
            sets[0].sites(Part.ELEMENTS)[0],
            f"`{facts.name}` has no overload for {cells_text(missing, 'or')}, so a call such as "
            f"`{example}` is converted or ambiguous. DXC takes it: `{facts.signatures[0]}`.",
            topic=facts.name,
            functions=(facts.name,),
        )


def _missing_cells(coverage: Coverage) -> list[Cell]:
    return [
        cell
        for cell, declared in coverage.declared.items()
        if not (declared.found or declared.doubt or cell.shape in LATER_SHAPES)
        and not why_left_out(coverage.chain.name, cell)
    ]
