"""A function returns the type that DXC's signature gives for its parameters.

A shader must mean the same under both compilers, even where DXC's choice looks odd: `countbits`
returns `uint` for any integer, and `D3DCOLORtoUBYTE4` returns `int4`. The signatures are those of
DXC's `gen_intrin_main.txt`.

Bad:

```tablegen clang/include/clang/Basic/HLSLIntrinsics.td
def hlsl_isnan : HLSLOneArgBuiltin<"isnan", "__builtin_hlsl_elementwise_isnan"> {
  let ReturnType = BoolTy;
  let VaryingTypes = [HalfTy, FloatTy];
}
```

Good:

```tablegen clang/include/clang/Basic/HLSLIntrinsics.td
def hlsl_isnan : HLSLOneArgBuiltin<"isnan", "__builtin_hlsl_elementwise_isnan"> {
  let ReturnType = VaryingShape<BoolTy>;
  let VaryingTypes = [HalfTy, FloatTy];
}
```
"""

from collections.abc import Iterator

from hlsl_check.expected.signatures import corrected_result
from hlsl_check.model import Severity
from hlsl_check.reference.model import Function
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._declarations import Fault, merged, touched_declarations
from hlsl_check.source.overloads.model import Overload, OverloadSet, Part
from hlsl_check.source.overloads.types import Type

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    faults = (_fault(facts, each) for facts, each, _, _ in touched_declarations(context) if facts)
    yield from merged(context, filter(None, faults))


def _fault(facts: Function, declared: OverloadSet) -> Fault | None:
    corrections = [(each, corrected_result(facts, each)) for each in declared.overloads]
    wrong = [(overload, *correction) for overload, correction in corrections if correction]
    if not wrong:
        return None
    overload, expected, signature = wrong[0]
    results = [correction[0] if correction else each.result for each, correction in corrections]
    return Fault(
        declared,
        Part.RESULT,
        f"`{declared.call(overload)}` returns `{overload.result}` here, but `{expected}` in DXC, "
        f"whose signature is `{signature}`.",
        None if None in results else declared.with_results([each for each in results if each]),
    )
