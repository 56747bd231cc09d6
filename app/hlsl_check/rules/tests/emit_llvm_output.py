"""A RUN line that passes `-emit-llvm` says where the IR goes.

Without `-o`, Clang writes a file next to the test. FileCheck then reads nothing, which is an error.
A test with `-verify` still passes on its author's machine, and fails on builders whose sources are
read-only.

Bad:

```hlsl clang/test/SemaHLSL/BuiltIns/isnan-errors.hlsl
// RUN: %clang_cc1 -finclude-default-header -triple dxil-pc-shadermodel6.6-library %s \\
// RUN:   -emit-llvm -verify
bool too_few() { return __builtin_hlsl_elementwise_isnan(); }
// expected-error@-1 {{too few arguments to function call}}
```

Good:

```hlsl clang/test/SemaHLSL/BuiltIns/isnan-errors.hlsl
// RUN: %clang_cc1 -finclude-default-header -triple dxil-pc-shadermodel6.6-library %s \\
// RUN:   -emit-llvm-only -verify
bool too_few() { return __builtin_hlsl_elementwise_isnan(); }
// expected-error@-1 {{too few arguments to function call}}
```
"""

from collections.abc import Iterator

from hlsl_check.model import Severity
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.inherited import by_topic, not_inherited
from hlsl_check.rules.tests._scope import if_shortened, tests_in_scope, this_test, visible_runs
from hlsl_check.source.commands import Call, calls_in
from hlsl_check.source.lit import LitTest, RunLine

SEVERITY = Severity.ERROR

_FLAG = "-emit-llvm"
# These name the output, or make Clang stop before it writes any.
_NO_FILE = r"o.*|emit-llvm-only|fsyntax-only|ast-dump.*|E|###"


def check(context: Context) -> Iterator[Problem]:
    yield from not_inherited(context, _all_problems, by_topic)


def _all_problems(context: Context) -> Iterator[Problem]:
    for test in tests_in_scope(context):
        runs = [
            (run, call)
            for run in ([] if test.is_ir else visible_runs(context, test))
            if f"{_FLAG} " in f"{run.command} " and " -o " not in run.command
            for call in calls_in(run.command)
            if _writes_beside_the_test(call)
            and (context.is_changed(test.site_of_run(run)) or if_shortened(context, test, run))
        ]
        if runs:
            yield _problem(context, test, runs)


def _writes_beside_the_test(call: Call) -> bool:
    arguments = call.arguments
    # With no file to read, Clang reads its standard input and writes to its standard output.
    reads_file = "%s" in arguments and "<" not in arguments
    is_known = call.tool == "%clang_cc1" and not any("%{" in each for each in arguments)
    return is_known and reads_file and _FLAG in arguments and not call.has_option(_NO_FILE)


def _is_ir_read(call: Call) -> bool:
    return call.is_piped and not (call.must_fail or "2>&1" in call.arguments)


def _problem(context: Context, test: LitTest, runs: list[tuple[RunLine, Call]]) -> Problem:
    first, first_call = min(runs, key=lambda each: not _is_ir_read(each[1]))
    if _is_ir_read(first_call):
        outcome = "The next command gets no input, and the test fails. Add `-o -`."
    else:
        outcome = "That fails on builders whose sources are read-only. Use `-emit-llvm-only`."
    return Problem(
        test.site_of_run(first, _FLAG),
        f"With `{_FLAG}` and no `-o`, Clang writes the IR of {this_test(context, test)} to a file "
        f"beside it. {outcome}",
        topic="output",
        edits=tuple(
            test.edit(span[1], span[1], " -o -" if call.is_piped else "-only")
            for run, call in runs
            if (span := test.span_in_run(run, _FLAG))
        ),
        severity=None if _is_ir_read(first_call) else Severity.WARNING,
        causes=if_shortened(context, test, first),
    )
