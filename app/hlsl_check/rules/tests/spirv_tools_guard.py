"""A RUN line that needs SPIRV-Tools lies wholly within `%if spirv-tools %{ ... %}`.

Most builders lack the tools, and there lit drops only what is between the braces. A `not` outside
them is left with no command, a pipe with no end, and `spirv-val` is not found. The test passes for
its author, and breaks those builders once it is merged.

Bad:

```llvm llvm/test/CodeGen/SPIRV/hlsl-intrinsics/isnan-error.ll
; RUN: not %if spirv-tools %{ llc -mtriple=spirv-unknown-vulkan %s -o - -filetype=obj %}
```

Good:

```llvm llvm/test/CodeGen/SPIRV/hlsl-intrinsics/isnan-error.ll
; RUN: %if spirv-tools %{ not llc -mtriple=spirv-unknown-vulkan %s -o - -filetype=obj %}
```
"""

import re
from collections.abc import Iterator

from hlsl_check.model import Edit, Severity
from hlsl_check.rules.blame import first_losing
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.inherited import by_topic, not_inherited
from hlsl_check.rules.tests._scope import (
    functions_of,
    tests_in_scope,
    this_test,
    visible_runs,
    whole_test,
)
from hlsl_check.source.commands import calls_in, without_feature
from hlsl_check.source.lit import LitTest, RunLine
from hlsl_check.source.lit_features import depends_on

SEVERITY = Severity.ERROR

_FEATURE = "spirv-tools"
_TOOLS = ("spirv-val", "spirv-dis", "spirv-as", "spirv-link")
_NOT_OUTSIDE = re.compile(rf"RUN:[ \t]*+(?P<both>not[ \t]++(?P<guard>%if {_FEATURE} %\{{))")


def check(context: Context) -> Iterator[Problem]:
    yield from not_inherited(context, _all_problems, by_topic)


def _all_problems(context: Context) -> Iterator[Problem]:
    for test in tests_in_scope(context):
        if not any(word in test.commands for word in (_FEATURE, *_TOOLS)):
            continue
        faults = {
            run: fault
            for run in visible_runs(context, test)
            if (fault := _fault(run, is_all_seen=context.source.can_see(test.path)))
        }
        if not faults or depends_on(test.text, _FEATURE):
            continue
        unguarded = first_losing(context, [whole_test(test)], rf"REQUIRES:.*{_FEATURE}")
        if runs := [r for r in faults if unguarded or context.is_changed(test.site_of_run(r))]:
            yield Problem(
                test.site_of_run(runs[0]),
                f"On builders without SPIRV-Tools, {faults[runs[0]]}, so "
                f"{this_test(context, test)} fails. "
                f"Put the whole command within `%if {_FEATURE} %{{ ... %}}`.",
                topic=_FEATURE,
                edits=tuple(edit for run in runs for edit in _moving_not_inside(test, run)),
                causes=(unguarded,) if unguarded else (),
                functions=functions_of(context, test),
            )


def _fault(run: RunLine, *, is_all_seen: bool) -> str | None:
    calls = calls_in(without_feature(run.command, _FEATURE) or "")
    is_guarded = _FEATURE in run.command
    for index, call in enumerate(calls):
        # In a diff alone, a `REQUIRES` line may be out of sight.
        if call.tool in _TOOLS and is_all_seen:
            return f"`{call.tool}` is not found"
        if is_guarded and not call.tool and call.must_fail:
            return "lit drops what `%if` guards and leaves `not` with no command"
        if is_guarded and not call.tool and (call.is_piped or calls[index - 1].is_piped):
            return "lit drops what `%if` guards and leaves half a pipe"
    return None


def _moving_not_inside(test: LitTest, run: RunLine) -> Iterator[Edit]:
    line = test.offset_of(run.line), test.offset_of(run.line + 1)
    if run.command.endswith("%}") and (found := _NOT_OUTSIDE.search(test.text, *line)):
        yield test.edit(*found.span("both"), f"{found['guard']} not")
