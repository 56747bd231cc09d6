"""A method that takes implicit derivatives is convergent, and kept to the stages that have them.

`Sample` reads the other lanes of its quad, so the optimizer must not move its intrinsics into a
branch. Pixel shaders have derivatives, and compute, mesh and amplification shaders have them from
shader model 6.6; elsewhere clang must refuse the call. `SampleLevel` and the like work everywhere.

Bad:

```diff clang/lib/Sema/HLSLBuiltinTypeDeclBuilder.cpp
-  return addDerivativeAvailability("Sample");
+  return addDerivativeAvailability("SampleBias");
```

Good:

```diff clang/lib/Sema/HLSLBuiltinTypeDeclBuilder.cpp
-  return addDerivativeAvailability("Sample");
+  addDerivativeAvailability("Sample");
+  return *this;
```
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from hlsl_check.expected.intrinsic import CONVERGENT
from hlsl_check.model import Severity, StepId
from hlsl_check.reference.methods import needs_derivatives
from hlsl_check.rules.back_end._intrinsics import is_well_formed
from hlsl_check.rules.back_end._properties import adding, properties_of, properties_site
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.methods._faults import Fault, function_around, in_overload, method_problems
from hlsl_check.rules.methods._siblings import is_named_for
from hlsl_check.rules.methods._stages import (
    has_another_idiom,
    is_about_derivatives,
    sema_checks_stage,
    wrong_stages,
)
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.file import Site
from hlsl_check.source.methods.idioms import idioms
from hlsl_check.source.methods.model import DeclaredOverload
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.wording import abridged, listed, spelt

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    yield from method_problems(context, _in_wrong_stages)
    by_file = defaultdict(list)
    for problem in method_problems(context, _not_convergent):
        by_file[problem.site.path].append(problem)
    yield from map(_one_for_all, by_file.values())


def _one_for_all(problems: Sequence[Problem]) -> Problem:
    """The records of one target are copied from each other, so they are one mistake."""
    first, *others = sorted(problems, key=lambda each: each.site.line)
    if not others:
        return first
    methods = tuple(dict.fromkeys(name for each in problems for name in each.functions))
    records = listed(spelt(each.topic) for each in (first, *others))
    edits = [each.edits for each in problems]
    return first._replace(
        message=f"{records} need `{CONVERGENT}`, so that no call is moved into a branch. "
        f"Derivatives come from the other lanes of the quad, for {abridged(methods)}.",
        edits=sum(edits, ()) if all(edits) else (),
        causes=tuple(site for each in problems for site in each.causes),
        functions=methods,
    )


def _in_wrong_stages(context: Context, chain: Chain) -> Iterator[Fault]:
    is_needed = needs_derivatives(chain.name)
    for overload in chain.front_end.overloads if chain.facts else ():
        limit = overload.availability
        if limit is None:
            if is_needed and not (has_another_idiom(context) or sema_checks_stage(chain, overload)):
                yield _unlimited(context, overload)
        elif is_about_derivatives(limit):
            if is_needed:
                yield from wrong_stages(context, chain, limit)
            elif _is_meant_for_it(context, overload, limit):
                text = (
                    f"takes no implicit derivatives, so DXC allows it in stages that lack them. "
                    f"`{limit.symbol}` makes clang refuse it there."
                )
                yield in_overload(context, overload, limit, "limited", text)


def _not_convergent(context: Context, chain: Chain) -> Iterator[Fault]:
    for target, route in chain.routes.items() if needs_derivatives(chain.name) else ():
        step = StepId.DX_INTRINSIC if target is Target.DIRECTX else StepId.SPV_INTRINSIC
        for use in route.own:
            record = use.definition
            is_its_own = is_named_for(chain, use.name)
            if not (record and is_its_own and is_well_formed(context, target, record)):
                continue
            if CONVERGENT not in properties_of(record):
                text = (
                    "takes derivatives from the other lanes of its quad, so a call must not be "
                    f"moved into a branch. `{record.record.name}` needs `{CONVERGENT}`."
                )
                sites = [properties_site(record), record.site]
                yield Fault(text, use.name, sites, step, edits=adding(record, CONVERGENT))


def _unlimited(context: Context, overload: DeclaredOverload) -> Fault:
    text = (
        "takes implicit derivatives, but clang will accept it in any stage. DXC has them in pixel "
        "shaders, and from shader model 6.6 in compute, mesh and amplification shaders."
    )
    fault = in_overload(context, overload, overload.site, "unlimited", text)
    function = function_around(context, overload.site)
    for call, name in _limits_in(function):
        file, start, end = name
        site = file.site(call, start)
        if name.text == overload.name and site.line < overload.site.line:
            advice = f" `{call}` reaches only the overloads that are declared before it."
            return fault._replace(text=text + advice)
        if function.file.text.count(f'"{name.text}"', function.start, function.end) == 1:
            advice = f" `{call}` names `{name.text}`, which this function does not declare."
            edits = (file.edit(start, end, overload.name),)
            return fault._replace(text=text + advice, sites=(site, *fault.sites), edits=edits)
    # Methods that have no such call at all lack it for one reason.
    return fault._replace(cause="unlimited")


def _limits_in(function: Fragment) -> Iterator[tuple[str, Fragment]]:
    """Each call that adds availability, with the name that it is given."""
    file, start, end = function
    pattern = re.compile(rf'\b({idioms().builders.adds_availability})\(\s*+"( ++)"\s*+\)')
    for found in pattern.finditer(file.code, start, end):
        yield found[1], Fragment(file, *found.span(2))


def _is_meant_for_it(context: Context, overload: DeclaredOverload, limit: Site) -> bool:
    """A call in a sibling's function has the wrong name, which is the sibling's fault."""
    function = function_around(context, limit)
    if function != function_around(context, overload.site):
        # Unless that function declares nothing, as the one that sets up the type.
        is_a_builder = idioms().builders.method in function.code
        return not is_a_builder and f'"{overload.name}"' in function.text
    return limit.line in overload.site.lines or f'"{overload.name}"' in function.text
