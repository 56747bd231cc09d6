"""The `dx.op` call that a test expects has the op's class and opcode.

A test is often written from the compiler's output, so it repeats the mistakes of the record and
passes. A class or a number that is a FileCheck pattern or variable is not checked.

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
from hlsl_check.rules.context import Context, Edit, Problem
from hlsl_check.rules.dxil._tested import TestedOps
from hlsl_check.source.lit import LitTest

SEVERITY = Severity.ERROR

_CALL = re.compile(r"dx\.op\.(\w++)(?:\.[^\s(]*+)?\(i32 (-?\d{1,10})(?=[,)])")
_PLAIN_RESULT = re.compile(r" (?:void|half|float|double|i\d+|<\d+ x \w+>) @$")
_LONGEST_RESULT = 30
_CHECK = re.compile(r"[;/]\s*+([A-Za-z][\w-]*+):")
_NOT_A_CHECK = re.compile(r"(?:.*-NOT|COM|RUN|TODO|FIXME|NOTE)", re.IGNORECASE)


def check(context: Context) -> Iterator[Problem]:
    paths = context.source.suites[StepId.DX_TEST].paths
    changed = paths.intersection(context.change.files) if context.change else paths
    for test in context.source.read_tests(sorted(changed)):
        tested = TestedOps(context, test)
        for (op_class, opcode), calls in _expected_calls(context, test).items():
            numbered, meant = dxil_ops().get(opcode), tested.meant_by(op_class, opcode)
            if meant and (meant.op_class, meant.opcode) != (op_class, opcode):
                yield _problem(test, calls, meant)
            elif not meant and not is_newer_than_tables(opcode):
                has = f"is `dx.op.{numbered.op_class}`" if numbered else "is no op"
                message = f"The test expects `dx.op.{op_class}`, but in DXC opcode {opcode} {has}."
                yield Problem(
                    test.site(op_class, calls[0].start()), message, f"{op_class} {opcode}"
                )


def _expected_calls(context: Context, test: LitTest) -> dict[tuple[str, int], list[re.Match[str]]]:
    calls = defaultdict(list)
    for call in _CALL.finditer(test.text):
        site = test.site(call[1], call.start())
        directive = _CHECK.search(test.text, test.offset_of(site.line), call.start())
        if directive and not _NOT_A_CHECK.fullmatch(directive[1]) and context.is_changed(site):
            calls[call[1], int(call[2]) % 2**32].append(call)
    return calls


def _problem(test: LitTest, calls: list[re.Match[str]], meant: DxilOp) -> Problem:
    first = calls[0]
    # As an `i32` prints.
    number = meant.opcode - 2**32 * (meant.opcode >= 2**31)
    message = (
        f"In DXC, `{meant.name}` is `dx.op.{meant.op_class}` with opcode {number}. "
        f"The test expects `dx.op.{first[1]}` with {first[2]}."
    )
    edits = tuple(
        Edit(*call.span(group), text)
        for call in calls
        for group, text in ((1, meant.op_class), (2, str(number)))
    )
    # The lines that use the result change too, which no suggestion here can do.
    if is_struct(meant.result) and any(map(_has_plain_result, calls)):
        message, edits = f"{message} The call must also return a struct.", ()
    return Problem(test.site(first[1], first.start()), message, f"{first[1]} {first[2]}", edits)


def _has_plain_result(call: re.Match[str]) -> bool:
    return bool(_PLAIN_RESULT.search(call.string, call.start() - _LONGEST_RESULT, call.start()))
