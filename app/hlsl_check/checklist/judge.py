"""A function's progress: its chain, held against the steps that it owes."""

from collections.abc import Sequence

from hlsl_check.change.model import Change
from hlsl_check.change.subjects import introduces
from hlsl_check.checklist import back_end_steps, front_end_steps, test_steps
from hlsl_check.checklist.model import Checklist
from hlsl_check.checklist.steps import Area, step_definitions
from hlsl_check.checklist.verdict import Verdict
from hlsl_check.model import Progress, State, Step, StepId, Waiver
from hlsl_check.reference.dxil import dxil_ops
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain, Link
from hlsl_check.trace.tests import TestFinder
from hlsl_check.trace.tracer import Tracer
from hlsl_check.trace.wording import joined

UPSTREAM_ISSUES = "https://github.com/llvm/llvm-project/issues"

_TARGETS = {Area.DIRECTX: Target.DIRECTX, Area.SPIRV: Target.SPIRV}


class Judge:
    def __init__(
        self,
        tracer: Tracer,
        finder: TestFinder,
        change: Change | None = None,
        waivers: Sequence[Waiver] = (),
    ) -> None:
        self._source = tracer.source
        self._finder = finder
        self._change = change
        self._waivers = {waiver.target: waiver for waiver in waivers}

    def progress(self, chain: Chain, checklist: Checklist | None) -> Progress:
        steps = tuple(
            self._step(step, self._excuse(step, verdict, chain, checklist))
            for step, verdict in self._verdicts(chain).items()
        )
        number = chain.facts.issue if chain.facts else None
        items = checklist.items if checklist else ()
        return Progress(
            chain.name,
            steps,
            issue_url=(checklist and checklist.url)
            or (f"{UPSTREAM_ISSUES}/{number}" if number else None),
            manual_steps=tuple(
                item.text for item in items if not (item.steps or item.is_struck_out)
            ),
            notes=_opcode_notes(chain, checklist) if checklist else (),
        )

    def _verdicts(self, chain: Chain) -> dict[StepId, Verdict]:
        source, finder = self._source, self._finder
        directx, spirv = Target.DIRECTX, Target.SPIRV
        return {
            StepId.BUILTIN: front_end_steps.judge_builtin(source, chain),
            StepId.HEADER: front_end_steps.judge_header(source, chain),
            StepId.SEMA: front_end_steps.judge_sema(source, chain),
            StepId.CODEGEN: front_end_steps.judge_codegen(source, chain),
            StepId.CODEGEN_TEST: test_steps.judge_codegen_test(source, finder, chain),
            StepId.SEMA_TEST: test_steps.judge_sema_test(source, finder, chain),
            StepId.DX_INTRINSIC: back_end_steps.judge_intrinsic(source, chain, directx),
            StepId.DXIL_OP: back_end_steps.judge_dxil_op(source, chain),
            StepId.DX_TEST: test_steps.judge_back_end_test(source, finder, chain, directx),
            StepId.SPV_INTRINSIC: back_end_steps.judge_intrinsic(source, chain, spirv),
            StepId.SPV_LOWERING: back_end_steps.judge_spirv_lowering(source, chain),
            StepId.SPV_TEST: test_steps.judge_back_end_test(source, finder, chain, spirv),
        }

    def _excuse(
        self, step: StepId, verdict: Verdict, chain: Chain, checklist: Checklist | None
    ) -> Link:
        link = verdict.link
        if link.state.is_settled:
            return link
        if waiver := self._waivers.get(step):
            return link._replace(
                state=State.WAIVED, reason=f"Waived by {waiver.author}: {waiver.reason}"
            )
        if link.state is State.PARTIAL or verdict.is_required:
            return link
        reason = _why_not_owed(step, chain, checklist)
        return link._replace(state=State.NOT_NEEDED, reason=reason) if reason else link

    def _step(self, step: StepId, link: Link) -> Step:
        evidence = dict.fromkeys(site.evidence for site in (*link.sites, *link.reached))
        change = self._change
        in_change = change is not None and any(introduces(change, site) for site in link.sites)
        return Step(step, link.state, link.reason, tuple(evidence), in_change)


def _why_not_owed(step: StepId, chain: Chain, checklist: Checklist | None) -> str | None:
    target = _TARGETS.get(step_definitions()[step].area)
    items = [item for item in checklist.items if item.steps] if checklist else []
    if items:
        listing = [item for item in items if step in item.steps]
        if not listing and step is not StepId.HEADER:
            return "The issue's checklist does not ask for it."
        is_struck_out = listing and all(item.is_struck_out for item in listing)
        return "The issue strikes it out." if is_struck_out else None
    if target is None or chain.facts is None or chain.routes[target].own:
        return None
    if not (chain.facts.has_dxil if target is Target.DIRECTX else chain.facts.has_spirv):
        return f"DXC does not compile it for {target.label}."
    return None


def _opcode_notes(chain: Chain, checklist: Checklist) -> tuple[str, ...]:
    """Says where the issue names an op that DXC never lowers the function to."""
    if chain.facts is None:
        return ()
    wrong = [
        str(row.opcode) for row in checklist.dxil_rows if row.opcode not in chain.facts.opcodes
    ]
    if not wrong:
        return ()
    opcodes = chain.facts.own_opcodes or chain.facts.opcodes
    right = joined([f"`{dxil_ops()[opcode].name}` ({opcode})" for opcode in opcodes])
    return (
        f"The issue gives opcode {', '.join(wrong)}, but DXC lowers `{chain.name}` to "
        f"{right or 'plain IR'}. This review goes by DXC.",
    )
