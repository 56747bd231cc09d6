"""A case of the SPIR-V selector does not run on into the next one.

It would then build the next case's instruction too, or instead. The compiler warns only with
`-Wimplicit-fallthrough`, and a test that looks for the first instruction still passes.

Bad:

```diff llvm/lib/Target/SPIRV/SPIRVInstructionSelector.cpp
   case Intrinsic::spv_isnan:
-    return selectUnOp(Out, I, SPIRV::OpIsNan);
+    selectUnOp(Out, I, SPIRV::OpIsNan);
```

Good:

```diff llvm/lib/Target/SPIRV/SPIRVInstructionSelector.cpp
   case Intrinsic::spv_isnan:
-    return selectUnOp(Out, I, SPIRV::OpIsNan);
+    selectUnOp(Out, I, SPIRV::OpIsNan);
+    break;
```
"""

from collections.abc import Iterator, Sequence

from hlsl_check.model import Severity
from hlsl_check.rules.back_end._selections import Lowered
from hlsl_check.rules.back_end._selector_faults import Fault, selector_problems
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.arguments import trimmed
from hlsl_check.source.statements import Kind, Statement

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from selector_problems(context, _faults, with_methods=True)


def _faults(_: Context, function: Sequence[Lowered]) -> Iterator[Fault]:
    for lowered in function:
        label = lowered.selected.selection.runs_on and lowered.case.falls_into
        if not label:
            continue
        file, last = lowered.case.file, lowered.case.statements[-1]
        while last.kind is Kind.BLOCK and last.children:
            last = last.children[-1]
        # A switch over an enum may need no `default`.
        if last.kind is Kind.SWITCH:
            continue
        where = trimmed(file, last.start, last.end)
        is_lone_call = last.kind is Kind.SIMPLE and where.code.startswith("select")
        yield Fault(
            [lowered],
            where,
            f"runs on into `{_name_of(label)}`, as the case for `{lowered.case.value}` "
            "can end without a `return`.",
            topic="falls through",
            edits=(file.edit(where.start, where.start, "return "),) if is_lone_call else (),
        )


def _name_of(label: Statement) -> str:
    return "default" if label.is_default else f"case {label.value}"
