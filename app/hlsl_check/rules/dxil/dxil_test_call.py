"""The `dx.op` call that a test expects has the op's class, opcode and constants.

A test is often written from the compiler's output, so it repeats the mistakes of the record and
passes. The intrinsic that the test calls says which op is meant, and which constants, such as the
kind and the sign of a wave op. A line that no RUN line checks is left alone, and so is a class or a
number that is a FileCheck pattern or variable.

Bad:

```llvm llvm/test/CodeGen/DirectX/firstbitlow.ll
; RUN: opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
define i32 @lowest(i32 %x) {
  ; CHECK: call i32 @dx.op.unary.i32(i32 32, i32 %x)
  %bit = call i32 @llvm.dx.firstbitlow.i32(i32 %x)
  ret i32 %bit
}
```

Good:

```llvm llvm/test/CodeGen/DirectX/firstbitlow.ll
; RUN: opt -S -dxil-op-lower -mtriple=dxil-pc-shadermodel6.3-library %s | FileCheck %s
define i32 @lowest(i32 %x) {
  ; CHECK: call i32 @dx.op.unaryBits.i32(i32 32, i32 %x)
  %bit = call i32 @llvm.dx.firstbitlow.i32(i32 %x)
  ret i32 %bit
}
```
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from hlsl_check.model import Severity, StepId
from hlsl_check.reference.dxil import dxil_ops, is_newer_than_tables
from hlsl_check.reference.dxil_names import is_struct
from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.dxil._test_constants import wrong_constants
from hlsl_check.rules.dxil._tested import OpCall, TestedOps
from hlsl_check.source.filecheck import check_lines
from hlsl_check.source.lit import LitTest

SEVERITY = Severity.ERROR

_CALL = re.compile(
    r"""
    dx\.op\. (?P<op_class>\w++) (?: \. [^\s(]*+ )?    # the overload's type
    \( i32[ ] (?P<opcode> -?\d{1,10} ) (?=[,)])
    """,
    re.VERBOSE,
)
_PLAIN_RESULT = re.compile(r" (?:void|half|float|double|i\d+|<\d+ x \w+>) @$")
_LONGEST_RESULT = 30


def check(context: Context) -> Iterator[Problem]:
    paths = filter(context.is_edited, context.source.suites[StepId.DX_TEST].paths)
    for test in context.source.read_tests(sorted(paths)):
        expected = _expected_calls(context, test)
        tested = TestedOps(context, test, expected)
        for call, places in expected.items():
            changed = [each for each in places if context.is_changed(test.site("", each.start()))]
            if not changed or _may_be_newer(call):
                continue
            if tested.is_right(call):
                yield from wrong_constants(context.analysis, test, dxil_ops()[call.opcode], changed)
            elif meant := tested.meant_by(call):
                yield _problem(test, changed, meant, tested.functions_with(meant))
            elif not is_newer_than_tables(call.opcode):
                site = test.site(call.op_class, changed[0].start())
                yield Problem(site, _mismatch(call), f"{call.op_class} {call.opcode}")


def _expected_calls(context: Context, test: LitTest) -> dict[OpCall, list[re.Match[str]]]:
    # A diff alone may not show the RUN lines.
    sees_runs = context.source.can_see(test.path)
    calls = defaultdict(list)
    for line in check_lines(test) if "dx.op." in test.text else ():
        if (line.is_in_use or not sees_runs) and line.suffix != "NOT":
            for call in _CALL.finditer(test.text, *line.span):
                calls[OpCall(call["op_class"], int(call["opcode"]) % 2**32)].append(call)
    return calls


def _may_be_newer(call: OpCall) -> bool:
    is_known_class = any(op.op_class == call.op_class for op in dxil_ops().values())
    return is_newer_than_tables(call.opcode) and not is_known_class


def _mismatch(call: OpCall) -> str:
    expects, numbered = f"The test expects `dx.op.{call.op_class}`", dxil_ops().get(call.opcode)
    if numbered is None:
        return f"{expects}, but in DXC opcode {call.opcode} is no op."
    if numbered.op_class != call.op_class:
        return f"{expects}, but in DXC opcode {call.opcode} is `dx.op.{numbered.op_class}`."
    return f"{expects} with {call.opcode}, `{numbered.name}`, but calls no intrinsic of that op."


def _problem(
    test: LitTest, calls: list[re.Match[str]], meant: DxilOp, functions: list[str]
) -> Problem:
    first = calls[0]
    # As an `i32` prints.
    number = meant.opcode - 2**32 * (meant.opcode >= 2**31)
    whose = f", the op of `{functions[0]}`," if len(functions) == 1 else ""
    whose = "" if functions == [meant.name] else whose
    message = (
        f"In DXC, `{meant.name}`{whose} is `dx.op.{meant.op_class}` with opcode {number}. "
        f"The test expects `dx.op.{first['op_class']}` with {first['opcode']}."
    )
    edits = tuple(
        test.edit(*call.span(group), text)
        for call in calls
        for group, text in (("op_class", meant.op_class), ("opcode", str(number)))
    )
    # The lines that use the result change too, which no suggestion here can do.
    if is_struct(meant.result) and any(map(_has_plain_result, calls)):
        message, edits = f"{message} The call must also return a struct.", ()
    return Problem(test.site(first[1], first.start()), message, f"{first[1]} {first[2]}", edits)


def _has_plain_result(call: re.Match[str]) -> bool:
    return bool(_PLAIN_RESULT.search(call.string, call.start() - _LONGEST_RESULT, call.start()))
