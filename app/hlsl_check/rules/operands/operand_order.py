"""A function's parameters reach its op in the order in which DXC passes them.

That is not always the function's order: `Dot4AddI8Packed` takes the accumulator first. The header,
codegen or the `IntrinArgIndex` list may put them in order, and operands that commute may change
places. Where a lowering is written in C++ we do not see its order, so an unusual one is a warning.

Bad:

```cpp clang/lib/Headers/hlsl/hlsl_alias_intrinsics.h
_HLSL_BUILTIN_ALIAS(__builtin_hlsl_step)
float step(float, float);
```

```cpp clang/lib/CodeGen/CGHLSLBuiltins.cpp
  case Builtin::BI__builtin_hlsl_step: {
    Value *Edge = EmitScalarExpr(E->getArg(0));
    Value *X = EmitScalarExpr(E->getArg(1));
    return Builder.CreateIntrinsic(X->getType(), Intrinsic::dx_step, {X, Edge});
  }
```

Good:

```cpp clang/lib/Headers/hlsl/hlsl_alias_intrinsics.h
_HLSL_BUILTIN_ALIAS(__builtin_hlsl_step)
float step(float, float);
```

```cpp clang/lib/CodeGen/CGHLSLBuiltins.cpp
  case Builtin::BI__builtin_hlsl_step: {
    Value *Edge = EmitScalarExpr(E->getArg(0));
    Value *X = EmitScalarExpr(E->getArg(1));
    return Builder.CreateIntrinsic(X->getType(), Intrinsic::dx_step, {Edge, X});
  }
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.inherited import not_inherited
from hlsl_check.rules.operands._builtins import one_a_line
from hlsl_check.rules.operands._order import order_problems

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    problems = not_inherited(context, lambda side: order_problems(side).values())
    yield from one_a_line(context, problems)
