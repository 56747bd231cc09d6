"""The overloads that a function is declared for are used in its codegen tests.

Types often take different paths: signed and unsigned integers have different intrinsics, and 16-bit
and 64-bit types have their own lowerings. An overload that no test calls has never been compiled.

It is a warning if a change adds overloads to an older function and tests none of them, or none of
its matrices or long vectors. Any other type or shape that no test uses is a nit.

Bad:

```hlsl clang/test/CodeGenHLSL/builtins/sin.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -emit-llvm -o - %s | FileCheck %s
// CHECK: @llvm.sin.f32(
float of_float(float x) { return sin(x); }
```

Good:

```hlsl clang/test/CodeGenHLSL/builtins/sin.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -fnative-half-type \\
// RUN:   -emit-llvm -o - %s | FileCheck %s
// CHECK: @llvm.sin.f32(
float of_float(float x) { return sin(x); }
// CHECK: @llvm.sin.v2f16(
half2 of_half2(half2 x) { return sin(x); }
```
"""

from collections.abc import Iterator, Sequence

from hlsl_check.comparison.overloads import LATER_SHAPES, OverloadChange
from hlsl_check.coverage.measure import Coverage
from hlsl_check.coverage.wording import cells_text
from hlsl_check.expected.overloads import Cell
from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import are_all_seen, chains_in_scope
from hlsl_check.source.overloads.model import Part
from hlsl_check.trace.wording import listed

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    problems = list(_by_function(context))
    # A change that gives matrices to twenty functions, and tests none, has made one mistake.
    grave = [each for each in problems if not each.severity and each.causes]
    yield from (each for each in problems if each not in grave)
    if grave:
        names = tuple(name for each in grave for name in each.functions)
        others = f" The same goes for {listed(names[1:])}." if names[1:] else ""
        yield grave[0]._replace(message=grave[0].message + others, functions=names)


def _by_function(context: Context) -> Iterator[Problem]:
    for chain in chains_in_scope(context):
        declarations = [each.site for each in chain.front_end.declarations]
        uses = context.tests.codegen_tests(chain) if declarations else []
        uses = [use for use in uses if use.test.path.endswith(".hlsl")]
        # With no test at all, the step is open and says so.
        if not uses or not are_all_seen(context, uses, declarations):
            continue
        coverage, change = (
            context.analysis.coverage(chain.subject),
            context.overload_change(chain.subject),
        )
        if coverage.has_unread_calls:
            continue
        if problem := _declared(context, coverage, change) or (
            change and _no_longer_tested(change)
        ):
            yield problem._replace(related=(uses[0].site,), functions=(chain.name,))


def _declared(
    context: Context, coverage: Coverage, change: OverloadChange | None
) -> Problem | None:
    cells = list(change.declared if change else filter(coverage.is_declared, coverage.cells))
    cells = [cell for cell in cells if not coverage.comes_with_vectors(cell)]
    is_extension = change is not None and not change.is_new_function
    untested = [cell for cell in cells if cell not in coverage.tested]
    grave = _in_untested_shapes(coverage, untested)
    if is_extension and untested == cells:
        grave = untested
    tested_elements = {cell.element for cell in coverage.tested}
    lesser = [cell for cell in untested if is_extension or cell.element not in tested_elements]
    if not (blamed := grave or lesser):
        return None
    name = coverage.chain.name
    found = [each for cell in blamed for each in coverage.declared[cell].found]
    sites = [site for each in found for site in each.resolved.declared.sites(Part.PARAMETERS)]
    example = coverage.declared[blamed[0]].example.text(name)
    return Problem(
        next(filter(context.is_changed, sites), sites[0]),
        f"`{name}` is declared for {cells_text(blamed)}, which no codegen test uses. "
        f"Add a call for each type, such as `{example}`.",
        topic=name,
        severity=None if grave and is_extension else Severity.NIT,
        causes=tuple(dict.fromkeys(each.site for each in found)),
    )


def _no_longer_tested(change: OverloadChange) -> Problem | None:
    coverage, sides = change.head, change.sides
    lost = [cell for cell in change.untested if coverage.is_declared(cell)]
    elements = {cell.element for cell in coverage.tested}
    grave = _in_untested_shapes(coverage, lost)
    if not (blamed := grave or [cell for cell in lost if cell.element not in elements]):
        return None
    old = change.base.tested[blamed[0]]
    if not (file := sides.file_from(old.path)):
        return None
    name = coverage.chain.name
    removed = file.removed_run(old.line) if old.line in file.removed_lines else range(0)
    return Problem(
        # Its test may have changed above the call, where the types are.
        sides.site_in(file, file.line_after(old.line), name)._replace(first_line=1),
        f"With this change, no codegen test calls `{name}` on {cells_text(blamed, 'or')} any more.",
        topic=name,
        severity=None if grave else Severity.NIT,
        removed_lines=sides.quoted(file, removed),
    )


def _in_untested_shapes(coverage: Coverage, cells: Sequence[Cell]) -> list[Cell]:
    untested = set(LATER_SHAPES) - {cell.shape for cell in coverage.tested}
    return [cell for cell in cells if cell.shape in untested]
