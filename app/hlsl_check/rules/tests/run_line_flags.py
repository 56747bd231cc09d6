"""A new RUN line for Clang has no flag that weakens its test, and lacks none that steadies it.

`-verify-ignore-unexpected` hides errors that the test does not expect, unless it is narrowed, as to
`=note`. A test of a builtin's codegen passes `-disable-llvm-passes`, or an `-O` level if it wants
the optimizer. `-x hlsl` is needless for an `.hlsl` file, but so common that it is only mentioned
along with those.

Bad:

```diff clang/test/SemaHLSL/BuiltIns/isnan-errors.hlsl
- -verify %s
+ -verify -verify-ignore-unexpected %s
```

Good:

```diff clang/test/SemaHLSL/BuiltIns/isnan-errors.hlsl
- -verify %s
+ -verify -verify-ignore-unexpected=note %s
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.tests._scope import (
    chains_named_by,
    is_new,
    tests_in_scope,
    this_test,
    visible_runs,
)
from hlsl_check.source.commands import Call, calls_in
from hlsl_check.source.lit import LitTest

SEVERITY = Severity.NIT

_IGNORE = "verify-ignore-unexpected"


def check(context: Context) -> Iterator[Problem]:
    for test in tests_in_scope(context):
        for run in visible_runs(context, test) if test.path.endswith(".hlsl") else ():
            calls = [call for call in calls_in(run.command) if call.tool == "%clang_cc1"]
            remark = _remark(context, test, calls[0]) if calls else None
            if remark and context.is_changed(site := test.site_of_run(run)):
                if "-x hlsl" in run.command:
                    remark += " `-x hlsl` can go, as the file's name says that."
                yield Problem(site, remark, topic="flags")


def _remark(context: Context, test: LitTest, clang: Call) -> str | None:
    if clang.has_option(_IGNORE) and not _had(context, test, _IGNORE):
        return (
            f"`-{_IGNORE}` lets {this_test(context, test)} pass with errors that it does not "
            "expect. Drop it, or narrow it with `=note`."
        )
    is_ir_checked = clang.is_piped and clang.has_option("emit-llvm") and not clang.must_fail
    is_steady = clang.has_option(r"disable-llvm-passes|O\w?") or "%{" in " ".join(clang.arguments)
    if is_ir_checked and not is_steady and is_new(context, test) and _tests_an_alias(context, test):
        return (
            f"LLVM's passes run before {this_test(context, test)} checks the IR. Add "
            "`-disable-llvm-passes`, so that it checks only what Clang emits."
        )
    return None


def _had(context: Context, test: LitTest, flag: str) -> bool:
    """Whether the change only rewrites a line that already had the flag."""
    removed = context.change.files[test.path].removed_text if context.change else ""
    return f"-{flag}" in removed.split()


def _tests_an_alias(context: Context, test: LitTest) -> bool:
    """A body in a header needs the inliner, and `-overloads` tests are of such bodies."""
    chains = chains_named_by(context, test)
    has_body = any(each.body for chain in chains for each in chain.front_end.declarations)
    return bool(chains) and not has_body and "overloads" not in test.stem
