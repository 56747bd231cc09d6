"""Reviews built by hand, for tests of the output formats."""

from hlsl_check.model import (
    Evidence,
    Finding,
    Progress,
    RemovedLines,
    Severity,
    SignatureState,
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


def regression(first=7, last=9, text="def Sin {\n}", is_file_deleted=False, **fields):
    removed = RemovedLines(first, last, text, is_file_deleted)
    return finding("regression", message="It breaks `sin`.", removed_lines=removed, **fields)


def progress(name="firstbithigh", states=None, in_change=(), **fields):
    """Steps are done unless `states` says otherwise."""
    steps = []
    for line, step in enumerate(StepId, 1):
        state = (states or {}).get(step, State.DONE)
        evidence = (Evidence(DXIL, line, name),) if state.is_begun else ()
        steps.append(Step(step, state, f"Why `{step}` is so.", evidence, step in in_change))
    return Progress(name, tuple(steps), **fields)


def method(name, states=None, in_change=(), overloads=(State.DONE,), **fields):
    """`overloads` are the states of its signatures. A change declares them with the method."""
    is_new = StepId.HEADER in in_change
    signatures = tuple(
        SignatureState(
            f"T {name.rpartition('::')[2]}(int{size} x)",
            state,
            f"It is {state}.",
            in_change=is_new and state.is_begun,
        )
        for size, state in enumerate(overloads, 1)
    )
    return progress(name, states, in_change, signatures=signatures, **fields)
