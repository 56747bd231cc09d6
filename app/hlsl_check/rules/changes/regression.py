"""A change breaks no step that was settled before it.

The build seldom shows it: an intrinsic that nothing lowers fails only when a shader calls it. A
lost link is an error, and a lost test a warning. It is no regression to remove a function with all
its links and tests, or to move it to another route, such as a body in the header.

Bad:

```diff llvm/lib/Target/SPIRV/SPIRVInstructionSelector.cpp
-  case Intrinsic::spv_isnan:
-    return selectUnOp(Out, I, SPIRV::OpIsNan);
   case Intrinsic::spv_unpack_s8s16:
```

Good:

```diff llvm/lib/Target/SPIRV/SPIRVInstructionSelector.cpp
-  case Intrinsic::spv_isnan:
-    return selectUnOp(Out, I, SPIRV::OpIsNan);
+  case Intrinsic::spv_isnan: {
+    return selectUnOp(Out, I, SPIRV::OpIsNan);
+  }
   case Intrinsic::spv_unpack_s8s16:
```
"""

import sys
from collections.abc import Iterator, Sequence

from hlsl_check.comparison.causes import Act, Cause
from hlsl_check.comparison.damage import Loss
from hlsl_check.comparison.sides import Sides
from hlsl_check.model import Severity, State, StepId
from hlsl_check.rules.checks._ignored import why_ignored
from hlsl_check.rules.context import Context, Problem
from hlsl_check.source.directives import misspellings
from hlsl_check.source.file import Site
from hlsl_check.source.filecheck import checks_output
from hlsl_check.source.layout import layout
from hlsl_check.source.lit import LitTest
from hlsl_check.source.methods.idioms import idioms
from hlsl_check.trace.links import own_sites
from hlsl_check.trace.tests import callee_at, first_call
from hlsl_check.trace.wording import file_name, listed, subjects_listed

SEVERITY = Severity.ERROR


# These complete "This change removes" and "which leaves it without".
_LINKS = {
    StepId.HEADER: "the declaration of {}",
    StepId.SEMA: "the Sema case for {}",
    StepId.CODEGEN: "the codegen for {}",
    StepId.DXIL_OP: "the lowering of {}",
    StepId.SPV_LOWERING: "the lowering of {}",
}
_NEEDS = {
    StepId.HEADER: "a working declaration",
    StepId.BUILTIN: "a builtin",
    StepId.SEMA: "Sema checks",
    StepId.CODEGEN: "codegen",
    StepId.CODEGEN_TEST: "a codegen test",
    StepId.SEMA_TEST: "a Sema test",
    StepId.DX_INTRINSIC: "a DirectX intrinsic",
    StepId.DXIL_OP: "a lowering to DXIL",
    StepId.DX_TEST: "a DirectX test",
    StepId.SPV_INTRINSIC: "a SPIR-V intrinsic",
    StepId.SPV_LOWERING: "a lowering to SPIR-V",
    StepId.SPV_TEST: "a SPIR-V test",
}
_VERBS = {Act.REMOVES: "removes", Act.TURNS_OFF: "turns off", Act.EDITS: "edits"}


def check(context: Context) -> Iterator[Problem]:
    if context.sides is None or context.damage is None:
        return
    for losses in context.damage.regressions:
        losses = _owner_first(context.sides, losses)
        first = losses[0]
        yield Problem(
            _site(context.sides, first.cause),
            _message(context, losses),
            f"{first.step} {first.cause.link.site.symbol}",
            severity=Severity.WARNING if first.step.is_test else None,
            related=first.remains,
            subjects=tuple(dict.fromkeys(loss.subject for loss in losses)),
            removed_lines=context.sides.quoted(first.cause.file, first.cause.removed),
        )


def _owner_first(sides: Sides, losses: Sequence[Loss]) -> list[Loss]:
    def is_borrowed(loss: Loss) -> bool:
        return loss.cause.link.site not in own_sites(sides.base.chain(loss.subject))

    return sorted(losses, key=is_borrowed)


def _message(context: Context, losses: Sequence[Loss]) -> str:
    first = losses[0]
    act = f"This change {_VERBS[first.cause.act]} {_described([loss.cause for loss in losses])}"
    others = subjects_listed(str(loss.subject) for loss in losses if loss.subject != first.subject)
    if first.remains:
        stays = listed(_short_name(site) for site in first.remains)
        breaks = f" That breaks {others} too." if others else ""
        kind = "method" if first.subject.is_method else "function"
        return f"{act}, but leaves {stays}.{breaks} Restore it, or remove the {kind} whole."
    names = subjects_listed(str(loss.subject) for loss in losses)
    lost = f"{act}, which leaves {names} without {_NEEDS[first.step]}"
    now = context.analysis.verdict(first.subject, first.step)
    if first.step.is_test and now.state is State.PARTIAL:
        lost += f" that passes for `{first.cause.link.site.symbol}`"
    if first.cause.act is not Act.EDITS:
        return f"{lost}. Restore it, or put another in its place."
    why = _why_test_stops_counting(context, first) if first.step.is_test else now.reason
    return f"{lost}. {why}"


def _why_test_stops_counting(context: Context, loss: Loss) -> str:
    cause = loss.cause
    test, callee = context.source.file(cause.file.path), callee_at(cause.link.site, loss.subject)
    if not isinstance(test, LitTest) or not test.run_lines:
        return "It has no RUN line now."
    if cause.link.step is StepId.SEMA_TEST:
        return f"It no longer expects an error from a call of `{callee}`."
    if not checks_output(test):
        typo = next(misspellings(test), None)
        return why_ignored(typo) if typo else "FileCheck no longer checks any line of it."
    if callee != "RUN" and first_call(test, callee) is None:
        return f"It no longer calls `{callee}`."
    return "No RUN line of it does that step's work now."


def _described(causes: Sequence[Cause]) -> str:
    first = causes[0]
    step, site = first.link.step, first.link.site
    if step.is_test or first.file.is_deleted:
        return listed(file_name(cause.link.site.path) for cause in causes)
    if first.is_helper:
        return f"the helper `{site.symbol}`"
    if step is StepId.DXIL_OP and site.path.endswith(".td"):
        is_selector = site.symbol.startswith("int_")
        return f"the mapping of `{site.symbol}`" if is_selector else f"the op `{site.symbol}`"
    if step is StepId.CODEGEN and site.path.endswith(".h"):
        return f"the getter `{site.symbol}`"
    if step is StepId.HEADER and site.path in layout().method_paths:
        if site.symbol == idioms().builders.method:
            return "the declaration of an overload"
        if site.symbol[0].islower():
            return f"the call of `{site.symbol}`"
    # One case may have a label for each function.
    alike = (cause.link for cause in causes if cause.link.step is step)
    own = [link.site.symbol for link in alike if link.is_own]
    return _LINKS.get(step, "{}").format(listed([site.symbol, *own]))


def _short_name(site: Site) -> str:
    return file_name(site.path) if "/test/" in site.path else site.symbol


def _site(sides: Sides, cause: Cause) -> Site:
    """It spans what the lesser findings on the same cause would lie on."""
    site = sides.site_in(cause.file, cause.line, cause.link.site.symbol)
    if not cause.link.step.is_test:
        return site
    last_line = sides.site_in(cause.file, sys.maxsize, site.symbol).line
    return site._replace(first_line=1, last_line=last_line)
