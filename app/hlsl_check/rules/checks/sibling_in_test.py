"""A test that is named after a function calls that function, and not a sibling in its place.

A test that is copied from a sibling's still passes with the sibling's calls in it, and proves
nothing of the new function. It is an error if the test never calls its own function, and a warning
if only some of its cases do not. A case that is named after what it calls is left alone,
and so are an entry point and a helper.

Bad:

```hlsl clang/test/SemaHLSL/BuiltIns/isnan-errors.hlsl
// RUN: %clang_cc1 -finclude-default-header -triple dxil-pc-shadermodel6.6-library -verify %s
bool too_few() { return __builtin_hlsl_any(); }
// expected-error@-1 {{too few arguments to function call}}
```

Good:

```hlsl clang/test/SemaHLSL/BuiltIns/isnan-errors.hlsl
// RUN: %clang_cc1 -finclude-default-header -triple dxil-pc-shadermodel6.6-library -verify %s
bool too_few() { return __builtin_hlsl_elementwise_isnan(); }
// expected-error@-1 {{too few arguments to function call}}
```
"""

from collections.abc import Iterator
from itertools import combinations

from hlsl_check.analysis import Analysis
from hlsl_check.model import Severity
from hlsl_check.rules.checks._callees import Callees
from hlsl_check.rules.checks._judged import new_problems
from hlsl_check.rules.context import Context, Problem, shared
from hlsl_check.source.lit import LitTest
from hlsl_check.source.lit_functions import functions_in, stands_alone
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.names import name_key, snake_case

SEVERITY = Severity.ERROR

_MOST_WORDS = 20


def check(context: Context) -> Iterator[Problem]:
    yield from _new_problems(context)


def tests_of_a_sibling(context: Context, chain: Chain) -> list[str]:
    """The paths of the function's tests that this rule reports for never calling it."""
    errors = (each for each in _new_problems(context) if each.severity is None)
    return [each.site.path for each in errors if chain.name in each.functions]


@shared
def _new_problems(context: Context) -> list[Problem]:
    return list(new_problems(context, _problems))


def _problems(analysis: Analysis, chain: Chain) -> Iterator[Problem]:
    # A diff alone does not show all that a formula borrows.
    if analysis.source.header_doubt and any(each.body for each in chain.front_end.declarations):
        return
    for test in analysis.tests.named_tests(chain):
        callees = Callees(analysis, chain, test)
        if not (test.is_enabled and analysis.source.can_see(test.path) and callees.siblings):
            continue
        if callees.own:
            yield from _stray_cases(chain, test, callees)
            continue
        callee, sibling = next(iter(callees.siblings.items()))
        yield Problem(
            test.site(callee, test.offset_of(test.line_naming(callee) or 1)),
            f"This test is named after `{chain.name}`, but never calls it. "
            f"It calls {_described(callee, sibling)}, so it tests that instead.",
            topic=f"{chain.name} {sibling}",
            functions=(chain.name,),
        )


def _stray_cases(chain: Chain, test: LitTest, callees: Callees) -> Iterator[Problem]:
    own_lines = {line for callee in callees.own for line in test.call_lines(callee)}
    # Those that never call the function.
    cases = [each for each in functions_in(test) if own_lines.isdisjoint(each.lines)]
    for callee, sibling in callees.siblings.items():
        lines = set(test.call_lines(callee))
        for case in cases:
            line = min(lines.intersection(case.lines), default=None)
            if line is None or _is_named_after(case.name, sibling, chain.name):
                continue
            if not stands_alone(test, case):
                continue
            yield Problem(
                test.site(callee, test.offset_of(line)),
                f"`{case.name}` is in a test of `{chain.name}`, but calls "
                f"{_described(callee, sibling)}. If that is left from a copy, "
                f"call `{chain.name}` there.",
                topic=f"{chain.name} {sibling}",
                severity=Severity.WARNING,
            )


def _is_named_after(case: str, sibling: str, function: str) -> bool:
    """By whole words. `test_ddx_fine` is named after `ddx_fine`, and not after `ddx`."""
    words = snake_case(case).split("_")[:_MOST_WORDS]
    runs = {name_key("".join(words[a:b])) for a, b in combinations(range(len(words) + 1), 2)}
    own, other = name_key(function), name_key(sibling)
    return other in runs and not (other in own and own in runs)


def _described(callee: str, sibling: str) -> str:
    return f"`{callee}`" if callee == sibling else f"`{callee}`, which is for `{sibling}`"
