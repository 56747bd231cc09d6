"""A function is tested with the shapes that it is declared for.

A DirectX intrinsic that maps to an op needs a test on a vector, which shows that it is scalarized,
and one on a long vector if the function takes those and the tree has a `LongVector` folder. A
codegen test of matrices needs one that is not square, as only that tells rows from columns.

Bad:

```hlsl clang/test/CodeGenHLSL/builtins/sin_mat.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -O1 -emit-llvm -o - %s | FileCheck %s
// CHECK: @llvm.sin.v4f32(
float2x2 of_matrix(float2x2 x) { return sin(x); }
```

Good:

```hlsl clang/test/CodeGenHLSL/builtins/sin_mat.hlsl
// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.3-library -O1 -emit-llvm -o - %s | FileCheck %s
// CHECK: @llvm.sin.v6f32(
float2x3 of_matrix(float2x3 x) { return sin(x); }
```
"""

import re
from collections.abc import Iterator

from hlsl_check.expected.intrinsic import is_scalarizable
from hlsl_check.expected.overloads import LONGEST_SHORT_VECTOR
from hlsl_check.model import Severity, StepId
from hlsl_check.reference.signatures import signatures_of
from hlsl_check.rules.blame import first_introduced
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._declared import declared_types
from hlsl_check.trace.tested_types import called_types
from hlsl_check.rules.tests._scope import (
    are_all_seen,
    chains_in_scope,
    is_new,
    lowering_tests,
    tests_in_folder,
)
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain, IntrinsicUse
from hlsl_check.trace.wording import spelt

SEVERITY = Severity.NIT

_LONG_VECTOR_TESTS = "LongVector"
_MATRIX = re.compile(r"[a-z_]([1-4])x([1-4])\b|\bmatrix<[^<>,]++,\s*+(\w++),\s*+(\w++)")


def check(context: Context) -> Iterator[Problem]:
    for chain in chains_in_scope(context):
        yield from _vectors(context, chain)
        yield from _matrices(context, chain)


def _vectors(context: Context, chain: Chain) -> Iterator[Problem]:
    # The scalarizer knows the generic intrinsics by itself.
    mapped = [use for use in chain.routes[Target.DIRECTX].own if use.lowering.ops]
    definitions = [use.definition.site for use in mapped if use.definition]
    if not (
        first_introduced(context, definitions) and chain.facts and is_scalarizable(chain.facts)
    ):
        return
    uses = lowering_tests(context, chain, Target.DIRECTX)
    new = [use for use in uses if is_new(context, use.test) and not use.test.expects_failure]
    if not new or not are_all_seen(context, uses, definitions):
        return
    longest = max((each.length or 1 for each in called_types(context.source, uses)), default=0)
    vectors = [each for each in declared_types(context, chain) if len(each.sizes) == 1]
    is_long = any(each.has_free_size for each in vectors) and longest <= LONGEST_SHORT_VECTOR
    if vectors and longest == 1:
        shape, advice = "vector", "Add a call, and run `scalarizer` before the lowering."
    elif is_long and _lacks_long_vector_test(context, mapped):
        shape, advice = "long vector", f"Add a test in `DirectX/{_LONG_VECTOR_TESTS}/`."
    else:
        return
    yield Problem(
        new[0].site,
        f"`{chain.name}` takes {shape}s, but no DirectX test calls `{spelt(mapped[0].name)}` "
        f"on one. {advice}",
        topic=chain.name,
    )


def _lacks_long_vector_test(context: Context, mapped: list[IntrinsicUse]) -> bool:
    tests = tests_in_folder(context, StepId.DX_TEST, _LONG_VECTOR_TESTS)
    return bool(tests.paths) and not any(tests.calling(use.name) for use in mapped)


def _matrices(context: Context, chain: Chain) -> Iterator[Problem]:
    uses = context.tests.codegen_tests(chain) if chain.front_end.declarations else []
    tests = [use.test for use in uses if _MATRIX.search(use.test.uncommented)]
    new = [use for use in uses if use.test in tests and is_new(context, use.test)]
    if not new or not are_all_seen(context, uses, [e.site for e in chain.front_end.declarations]):
        return
    sizes = (found for test in tests for found in _MATRIX.findall(test.uncommented))
    is_square = all(len(set(filter(None, each))) == 1 for each in sizes)
    if is_square and _takes_oblong_matrices(chain):
        yield Problem(
            new[0].site,
            f"The codegen tests of `{chain.name}` use only square matrices, which do not tell rows "
            "from columns. Add a shape such as `2x3`.",
            topic=chain.name,
        )


def _takes_oblong_matrices(chain: Chain) -> bool:
    parameters = (each for signature in signatures_of(chain.name) for each in signature.parameters)
    return any(each.shape == "any" or len(set(each.sizes)) > 1 for each in parameters)
