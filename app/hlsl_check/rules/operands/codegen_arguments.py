"""A builtin's codegen uses each of its arguments, and reads none past the last.

A case that is copied from a neighbour keeps the neighbour's `getArg` numbers. One past the last
crashes clang. One that is there twice compiles, and computes something else.

Bad:

```diff clang/lib/CodeGen/CGHLSLBuiltins.cpp
     return Builder.CreateSelect(EmitScalarExpr(E->getArg(0)),
                                 EmitScalarExpr(E->getArg(1)),
-                                EmitScalarExpr(E->getArg(2)));
+                                EmitScalarExpr(E->getArg(1)), "hlsl.select");
```

Good:

```diff clang/lib/CodeGen/CGHLSLBuiltins.cpp
     return Builder.CreateSelect(EmitScalarExpr(E->getArg(0)),
                                 EmitScalarExpr(E->getArg(1)),
-                                EmitScalarExpr(E->getArg(2)));
+                                EmitScalarExpr(E->getArg(2)), "hlsl.select");
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.inherited import not_inherited
from hlsl_check.rules.operands._arguments import argument_problems
from hlsl_check.rules.operands._builtins import one_a_line

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    problems = not_inherited(context, lambda side: argument_problems(side).values())
    yield from one_a_line(context, problems)
