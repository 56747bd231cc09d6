"""A variadic builtin has a case in Sema.

Clang checks nothing in a call to a builtin whose prototype is `(...)`, and does not know its
result type. A direct call with wrong arguments then reaches codegen. A builtin with a fixed
prototype needs no case, and one that has no codegen yet is left to the checklist.

Bad:

```diff clang/include/clang/Basic/Builtins.td
-  let Prototype = "unsigned int()";
+  let Prototype = "unsigned int(...)";
```

Good:

```cpp clang/lib/Sema/SemaHLSL.cpp
  case Builtin::BI__builtin_hlsl_elementwise_isnan: {
    if (SemaRef.checkArgCount(TheCall, 1))
      return true;
    SetElementTypeAsReturnType(&SemaRef, TheCall, getASTContext().BoolTy);
    break;
  }
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.changes._misspellings import is_misspelt_in
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.front_end._builtins import field_site, name_site, own_builtins
from hlsl_check.source.layout import layout
from hlsl_check.trace.wording import file_name

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    for _, links in own_builtins(context):
        builtin, spelling = links.definition, links.spelling
        if links.sema or not (builtin and builtin.is_variadic and links.codegen):
            continue
        place = context.source.place(layout().family_of(spelling).sema[0])
        # Older trees check some in the code for all languages.
        if place.doubt or context.source.place("sema-generic").cases(f"BI{spelling}"):
            continue
        if is_misspelt_in(context, spelling, place.home):
            continue
        sites = [field_site(builtin, "Prototype"), name_site(builtin)]
        yield Problem(
            next(filter(context.is_changed, sites), sites[0]),
            f"`{spelling}` is variadic and has no case in `{file_name(place.home)}`, so nothing "
            "checks the number and types of its arguments. Add a case, or give it a fixed "
            "prototype.",
            spelling,
        )
