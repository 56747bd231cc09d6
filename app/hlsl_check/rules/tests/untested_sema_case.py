"""A builtin with a Sema case is called by a test that expects an error.

A wrong call of the HLSL function usually fails in overload resolution, before Sema sees the
builtin. Only a direct call shows that the case rejects what it should.

Bad:

```hlsl clang/test/SemaHLSL/BuiltIns/isnan-errors.hlsl
// RUN: %clang_cc1 -finclude-default-header -triple dxil-pc-shadermodel6.6-library -verify %s
bool too_few() { return isnan(); }
// expected-error@-1 {{no matching function for call to 'isnan'}}
```

Good:

```hlsl clang/test/SemaHLSL/BuiltIns/isnan-errors.hlsl
// RUN: %clang_cc1 -finclude-default-header -triple dxil-pc-shadermodel6.6-library -verify %s
bool too_few() { return __builtin_hlsl_elementwise_isnan(); }
// expected-error@-1 {{too few arguments to function call}}
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity, StepId
from hlsl_check.rules.blame import first_introduced, first_losing
from hlsl_check.rules.checks.sibling_in_test import tests_of_a_sibling
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import are_all_seen, chains_in_scope
from hlsl_check.source.lit import LitTest
from hlsl_check.trace.chain import BuiltinLinks

SEVERITY = Severity.WARNING


def check(context: Context) -> Iterator[Problem]:
    suite = context.source.suites[StepId.SEMA_TEST]
    # C and C++ share that file, and its tests are elsewhere.
    generic = context.source.place("sema-generic").home
    for chain in chains_in_scope(context):
        for links in chain.front_end.own_builtins:
            cases = [case.site for case in links.sema if case.file.path != generic]
            if not cases or _is_tested(context, links):
                continue
            uses = context.tests.sema_tests(chain)
            definitions = [links.definition.site] if links.definition else []
            if context.source.can_see(suite.layout.roots[0]) and not suite.exists:
                continue
            if not are_all_seen(context, uses, definitions):
                continue
            if any(p.startswith(suite.layout.roots[0]) for p in tests_of_a_sibling(context, chain)):
                continue
            lost = first_losing(context, [use.site for use in uses], rf"\b{links.spelling}\b")
            if site := first_introduced(context, cases) or lost:
                yield Problem(
                    site,
                    f"No test calls `{links.spelling}` and expects an error, so its Sema case is "
                    "untested. Call the builtin itself with a wrong count and a wrong type.",
                    topic=links.spelling,
                    # With no Sema test at all, the step is open and says so.
                    severity=None if uses else Severity.NIT,
                    related=tuple(use.site for use in uses[:1]),
                )


def _is_tested(context: Context, links: BuiltinLinks) -> bool:
    suite = context.source.suites[StepId.SEMA_TEST]
    return any(
        _expects_error(test, callee)
        for group in (suite.usual, suite.elsewhere)
        for test, callee in group.calling(links.spelling)
    )


def _expects_error(test: LitTest, callee: str) -> bool:
    for first in test.call_lines(callee):
        # The error may be on any line of the statement.
        start = test.offset_of(first)
        last = test.line_at(max(start, test.code.find(";", start)))
        if test.expects_failure or not test.error_lines.isdisjoint(range(first, last + 1)):
            return test.is_enabled
    return False
