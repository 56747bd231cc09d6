"""A type's handle has the resource class that its name stands for.

The set-up of a new type is copied from another's. With the wrong class, its methods compile, and
the shader binds the resource to the wrong kind of register. `RW`, `Append`, `Consume`, feedback and
rasterizer-ordered types are UAVs, and the other buffers and textures are SRVs.

Bad:

```diff clang/lib/Sema/HLSLExternalSemaSource.cpp
-    startBuffer(Decl, *SemaPtr, ResourceClass::UAV, /*RawBuffer=*/false)
+    startBuffer(Decl, *SemaPtr, ResourceClass::SRV, /*RawBuffer=*/false)
```

Good:

```diff clang/lib/Sema/HLSLExternalSemaSource.cpp
-    startBuffer(Decl, *SemaPtr, ResourceClass::UAV, /*RawBuffer=*/false)
+    startBuffer(Decl, *SemaPtr, dxil::ResourceClass::UAV, /*RawBuffer=*/false)
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.methods._faults import Fault, method_problems, site_of
from hlsl_check.source.evaluation.values import constant_of
from hlsl_check.source.methods.idioms import idioms, resource_kind
from hlsl_check.source.methods.values import enumerator_of
from hlsl_check.trace.chain import Chain

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from method_problems(context, _faults)


def _faults(context: Context, chain: Chain) -> Iterator[Fault]:
    built = context.source.methods.types.get(chain.subject.type_name or "")
    if not (built and chain.is_declared and resource_kind(built.name)):
        return
    given = built.attributes.get("ResourceClass", ())
    constant = constant_of(given)
    right = "UAV" if re.fullmatch(idioms().unordered_access_types, built.name) else "SRV"
    if constant and constant.origin and enumerator_of(given) != right:
        text = (
            f"has a handle of the class `{enumerator_of(given)}`, but `{built.name}` must have "
            f"`{right}`."
        )
        sites = (site_of(constant.origin, enumerator_of(given)), built.site)
        yield Fault(text, built.name, sites, depends_on_type=True)
