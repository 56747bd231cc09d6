"""A codegen test calls each overload that a change gives a method.

Each overload has a body of its own, which nothing builds until a shader calls it. Calls are told
apart by their number of arguments. A method with no test at all has an open step instead.

Bad:

```diff clang/lib/Sema/HLSLBuiltinTypeDeclBuilder.cpp
+  BuiltinTypeMethodBuilder(*this, "Sample", getHandleElementType())
+      .addParam("Sampler", SamplerTy)
+      .addParam("Location", CoordTy)
+      .addParam("Offset", OffsetTy)
+      .addParam("Clamp", AST.FloatTy)
+      .accessHandleFieldOnResource(PH::_0)
+      .callBuiltin("__builtin_hlsl_resource_sample", QualType(), PH::Handle,
+                   PH::LastStmt, PH::_1, PH::_2, PH::_3)
+      .finalize();
   return addDerivativeAvailability("Sample");
```

Good:

```diff clang/test/CodeGenHLSL/resources/Textures-Sample.hlsl
   Image.Sample(S, 0, 1);
+  // CHECK: @llvm.dx.resource.sample
+  Image.Sample(S, 0, 1, 0.5);
```
"""

from collections.abc import Iterator

from hlsl_check.comparison.methods import new_signatures
from hlsl_check.coverage.signatures import calls_of
from hlsl_check.expected.method_overloads import pairings
from hlsl_check.model import Severity, StepId
from hlsl_check.rules.blame import first_changed
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.methods.model import DeclaredOverload
from hlsl_check.trace.wording import abridged

SEVERITY = Severity.NIT


def check(context: Context) -> Iterator[Problem]:
    # By `Type::Method(float2)`.
    untested: dict[str, DeclaredOverload] = {}
    for chain in context.method_chains:
        new = new_signatures(context.sides, chain.subject) if context.sides else set()
        if not (new and context.tests.codegen_tests(chain)):
            continue
        for pairing in pairings(chain.name, chain.front_end.overloads):
            overload, count = pairing.declared, len(pairing.declared.parameters or ())
            is_new = pairing.is_right and overload.signature in new
            if is_new and not calls_of(context.tests, chain, count):
                untested[f"{chain.subject.type_name}::{overload.signature}"] = overload
    if untested:
        sites = [site for each in untested.values() for site in (each.site, *reversed(each.path))]
        yield Problem(
            first_changed(context, sites),
            f"No codegen test calls {abridged(untested)}.",
            topic="untested overloads",
            causes=tuple(sites),
            functions=tuple(dict.fromkeys(name.partition("(")[0] for name in untested)),
            own_step=StepId.CODEGEN_TEST,
        )
