"""Reviews built by hand, for tests of the output formats."""

from hlsl_check.model import (
    Evidence,
    Finding,
    Progress,
    Severity,
    State,
    Step,
    StepId,
    Suggestion,
)

DXIL = "llvm/lib/Target/DirectX/DXIL.td"
FIX = Suggestion(2, 3, "def FirstbitHi : DXILOp<33, unaryBits> {\n  let result = Int32Ty;")


def finding(rule="dxil-op-class", severity=Severity.ERROR, message="Use `unaryBits`.", **fields):
    defaults = {"path": DXIL, "line": 2, "subject": "opcode 33"}
    return Finding(rule, severity, message=message, **defaults | fields)


def progress(name="firstbithigh", states=None, in_change=(), **fields):
    """Steps are done unless `states` says otherwise."""
    steps = []
    for line, step in enumerate(StepId, 1):
        state = (states or {}).get(step, State.DONE)
        evidence = (Evidence(DXIL, line, name),) if state is State.DONE else ()
        steps.append(Step(step, state, f"Why `{step}` is so.", evidence, step in in_change))
    return Progress(name, tuple(steps), **fields)
