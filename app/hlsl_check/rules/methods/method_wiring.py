"""Each link of a method leads to its own builtin, intrinsic, op and instruction.

Methods come in families, so a first draft is a copy of a sibling's, and still compiles if a name is
left as it was. Methods may share a link where DXC gives them one op, as for `Gather` and
`GatherRed`. Only the first wrong link of a chain is reported.

Bad:

```diff llvm/lib/Target/SPIRV/SPIRVInstructionSelector.cpp
   case Intrinsic::spv_resource_sample:
-    return selectOp(Out, I, SPIRV::OpImageSampleImplicitLod);
+    return selectOp(Out, I, SPIRV::OpImageSampleExplicitLod);
```

Good:

```diff llvm/lib/Target/SPIRV/SPIRVInstructionSelector.cpp
   case Intrinsic::spv_resource_sample:
-    return selectOp(Out, I, SPIRV::OpImageSampleImplicitLod);
+    return selectOp(Out, I, /*Opcode=*/SPIRV::OpImageSampleImplicitLod);
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity, StepId
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.methods._faults import (
    Fault,
    in_overload,
    method_problems,
    site_of,
    sites_naming,
)
from hlsl_check.rules.methods._lowerings import wrong_lowerings
from hlsl_check.rules.methods._siblings import is_its_own, other_arguments, sibling_of
from hlsl_check.rules.wiring import use_instead
from hlsl_check.source.methods.model import BuiltinCall, DeclaredOverload
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import BuiltinLinks, Chain
from hlsl_check.trace.method_names import methods_named_by
from hlsl_check.trace.wording import spelt

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from method_problems(context, _faults)


def _faults(context: Context, chain: Chain) -> Iterator[Fault]:
    builtins = {each.spelling: each for each in chain.front_end.own_builtins}
    faults: list[Fault] = []
    for overload in chain.front_end.overloads if chain.facts else ():
        for call in overload.calls if overload.is_certain else ():
            builtin, passes_constant = builtins[call.spelling], bool(other_arguments(call))
            if sibling := sibling_of(chain, call.spelling, passes_constant=passes_constant):
                faults += _wrong_builtin(context, chain, overload, call, builtin, sibling)
            else:
                faults += _wrong_intrinsics(context, chain, builtin, passes_constant)
    yield from faults or wrong_lowerings(context, chain)


def _wrong_builtin(
    context: Context,
    chain: Chain,
    overload: DeclaredOverload,
    call: BuiltinCall,
    builtin: BuiltinLinks,
    sibling: str,
) -> Iterator[Fault]:
    # The builtin may serve both, or be only a part of the body.
    emitted = (name for each in builtin.emissions.values() for name in each.intrinsics)
    others = (*emitted, *(each.spelling for each in overload.calls))
    if any(is_its_own(chain, each) for each in others):
        return
    spellings, passes_constant = context.source.hlsl_spellings, bool(other_arguments(call))
    own = [each for each in spellings if is_its_own(chain, each, passes_constant=passes_constant)]
    advice = use_instead(own, "It needs a builtin of its own.")
    text = f"calls `{call.spelling}`, which is for `{sibling}`.{advice}"
    yield in_overload(context, overload, call.site, f"calls {sibling}", text)


def _wrong_intrinsics(
    context: Context, chain: Chain, builtin: BuiltinLinks, passes_constant: bool
) -> Iterator[Fault]:
    for target, emission in builtin.emissions.items():
        for name in emission.intrinsics:
            if not (sibling := sibling_of(chain, name, passes_constant=passes_constant)):
                continue
            unused = _unused_intrinsics(context, chain, target)
            # A helper may choose between the two in a way that we do not follow.
            if not unused and any(is_its_own(chain, each) for each in emission.intrinsics):
                continue
            getters = {
                word: getter.site
                for word, getter in context.source.getters.items()
                if getter.site in emission.getters and name in getter.intrinsics.values()
            }
            naming = sites_naming(emission.code, [name, *getters])
            cases = [case.site for case in builtin.codegen]
            sites = [*naming, *getters.values(), *cases, *map(site_of, emission.code)]
            advice = use_instead(map(spelt, unused), "It needs an intrinsic of its own.")
            text = f"becomes `{spelt(name)}`, which is for `{sibling}`.{advice}"
            if sites:
                yield Fault(text, f"{builtin.spelling} emits {sibling}", sites, StepId.CODEGEN)


def _unused_intrinsics(context: Context, chain: Chain, target: Target) -> list[str]:
    used = {use.name for use in chain.routes[target].own if use.is_emitted}
    names = (name for name in context.source.intrinsics if target.owns(name) and name not in used)
    return [name for name in names if chain.name in methods_named_by(name)]
