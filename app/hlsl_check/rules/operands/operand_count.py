"""A target intrinsic has as many operands as codegen passes, and as its function or op has.

TableGen and the C++ compiler accept any number. Clang then crashes on the first call.

Bad:

```tablegen llvm/include/llvm/IR/IntrinsicsDirectX.td
def int_dx_wave_get_lane_count
    : DefaultAttrsIntrinsic<[llvm_i32_ty], [llvm_i32_ty], [IntrConvergent, IntrNoMem]>;
```

Good:

```tablegen llvm/include/llvm/IR/IntrinsicsDirectX.td
def int_dx_wave_get_lane_count
    : DefaultAttrsIntrinsic<[llvm_i32_ty], [], [IntrConvergent, IntrNoMem]>;
```
"""

from collections.abc import Iterator

from hlsl_check.expected.operands import operand_counts
from hlsl_check.model import Severity
from hlsl_check.plurals import plural
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.inherited import not_inherited
from hlsl_check.rules.operands._arguments import argument_problems
from hlsl_check.rules.operands._builtins import is_own_intrinsic
from hlsl_check.rules.operands._intrinsics import OwnIntrinsic, ops_of, own_intrinsics
from hlsl_check.trace.wording import joined

SEVERITY = Severity.ERROR


def check(context: Context) -> Iterator[Problem]:
    yield from not_inherited(context, _all_problems)


def _all_problems(context: Context) -> Iterator[Problem]:
    for intrinsic in own_intrinsics(context):
        if any(builtin in argument_problems(context) for builtin, _ in intrinsic.calls):
            continue
        problem = _against_codegen(context, intrinsic) or _against_dxc(context, intrinsic)
        if problem and is_own_intrinsic(context, intrinsic.chain.name, intrinsic.definition.name):
            yield problem


def _against_codegen(context: Context, intrinsic: OwnIntrinsic) -> Problem | None:
    count, facts = len(intrinsic.parameters), intrinsic.chain.facts
    for builtin, call in intrinsic.calls:
        passed = len(call.operands)
        if passed == count:
            continue
        # Of several intrinsics that a variable may hold, only some need get to this call.
        has_others = len(builtin.calls[intrinsic.target]) > 1
        if len(call.intrinsics) > 1 and has_others:
            continue
        message = (
            f"{intrinsic.title} takes {_operands(count)}, but the codegen of "
            f"`{intrinsic.chain.name}` passes it {passed or 'none'}. Clang crashes on such a call."
        )
        site, definition = builtin.site(call.whole), intrinsic.definition.site
        usual = (
            operand_counts(facts) if facts and not intrinsic.chain.subject.is_method else {count}
        )
        if context.is_changed(site) and (count in usual or passed not in usual):
            return builtin.problem(site, message, [definition])._replace(related=(definition,))
        return intrinsic.problem(message)._replace(causes=(site,), related=(site,))
    return None


def _against_dxc(context: Context, intrinsic: OwnIntrinsic) -> Problem | None:
    count, facts = len(intrinsic.parameters), intrinsic.chain.facts
    # A method's intrinsic takes a handle, and vectors that its op takes apart.
    if facts is None or intrinsic.chain.subject.is_method:
        return None
    if count in (usual := operand_counts(facts)):
        return None
    ops = [op for _, op in ops_of(context, intrinsic)]
    # Codegen may pass the op's constants itself.
    if any(count == len(op.arguments) for op in ops) or not (ops or intrinsic.awaits_codegen):
        return None
    right = joined([str(each or "none") for each in sorted(usual)], "or")
    message = f"{intrinsic.title} takes {_operands(count)}, but in DXC `{facts.name}` has {right}."
    return intrinsic.problem(message)._replace(severity=None if ops else Severity.WARNING)


def _operands(count: int) -> str:
    return plural(count, "operand", zero="no")
