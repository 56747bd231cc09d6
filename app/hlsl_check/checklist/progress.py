"""A function's progress: the verdicts on its source, with what issues, people and findings say."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from hlsl_check.checklist.model import Checklist
from hlsl_check.checklist.steps import Area, step_definitions
from hlsl_check.checklist.verdict import Verdict
from hlsl_check.expected.ops import all_ops, own_ops
from hlsl_check.model import Progress, State, Step, StepId, Waiver
from hlsl_check.source.file import Site
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.wording import joined, titled

UPSTREAM_ISSUES = "https://github.com/llvm/llvm-project/issues"

_TARGETS = {Area.DIRECTX: Target.DIRECTX, Area.SPIRV: Target.SPIRV}


class Remarks(NamedTuple):
    """All that bears on a function's steps, apart from its source."""

    checklist: Checklist | None
    # The messages of the error findings that lie on each step.
    errors: Mapping[StepId, Sequence[str]]
    waivers: Sequence[Waiver]
    # Whether the change under review brings in what is at a site.
    is_new: Callable[[Site], bool]


def progress_of(chain: Chain, verdicts: Mapping[StepId, Verdict], remarks: Remarks) -> Progress:
    checklist = remarks.checklist
    number = chain.facts.issue if chain.facts else None
    upstream_url = f"{UPSTREAM_ISSUES}/{number}" if number else None
    # An issue that asks for matrices has one item, which links to upstream's list for them.
    items = [item for item in checklist.items if "wg-hlsl" not in item.text] if checklist else []
    return Progress(
        chain.name,
        tuple(_step(chain, step, verdict, remarks) for step, verdict in verdicts.items()),
        issue_url=(checklist and checklist.url) or upstream_url,
        manual_steps=tuple(item.text for item in items if not (item.steps or item.is_struck_out)),
        notes=_opcode_notes(chain, checklist) if checklist else (),
    )


def _step(chain: Chain, step: StepId, verdict: Verdict, remarks: Remarks) -> Step:
    evidence = [site.evidence for site in (*verdict.sites, *verdict.reached)]
    in_change = any(map(remarks.is_new, verdict.sites))
    found = Step(step, verdict.state, verdict.reason, tuple(dict.fromkeys(evidence)), in_change)
    if errors := remarks.errors.get(step):
        return replace(found, state=State.WRONG, reason=_error_reason(errors))
    found = waived(found, remarks.waivers)
    excuse = _excuse(chain, step, verdict, remarks.checklist)
    if excuse and found.state is not State.WAIVED:
        return replace(found, state=State.NOT_NEEDED, reason=excuse)
    return found


def waived(step: Step, waivers: Sequence[Waiver]) -> Step:
    """As it is, unless a person has let it go. That lifts no error."""
    waiver = next((each for each in waivers if each.target == step.id), None)
    if waiver is None or step.state.is_settled or step.state is State.WRONG:
        return step
    return replace(step, state=State.WAIVED, reason=f"Waived by {waiver.author}: {waiver.reason}")


def _error_reason(errors: Sequence[str]) -> str:
    more = len(errors) - 1
    if more == 0:
        return errors[0]
    return f"{errors[0]} It has {more} more {'error' if more == 1 else 'errors'}."


def _excuse(
    chain: Chain, step: StepId, verdict: Verdict, checklist: Checklist | None
) -> str | None:
    """Why a step that is not begun is not owed."""
    if verdict.state not in (State.MISSING, State.UNKNOWN) or verdict.is_required:
        return None
    if checklist and checklist.is_trusted and checklist.lists_steps and not checklist.shape:
        return checklist.excuses.get(step)
    target = _TARGETS.get(step_definitions()[step].area)
    if target is None or chain.facts is None or chain.routes[target].own:
        return None
    if not (chain.facts.has_dxil if target is Target.DIRECTX else chain.facts.has_spirv):
        return f"DXC does not compile it for {target.label}."
    return None


def _opcode_notes(chain: Chain, checklist: Checklist) -> tuple[str, ...]:
    """Says where the issue names an op that DXC never lowers the function to."""
    facts = chain.facts
    if facts is None:
        return ()
    wrong = [str(opcode) for opcode in checklist.opcodes if opcode not in facts.opcodes]
    if not wrong:
        return ()
    right = joined([titled(op) for op in own_ops(facts) or all_ops(facts)])
    return (
        f"The issue gives opcode {', '.join(wrong)}, but DXC lowers `{chain.name}` to "
        f"{right or 'plain IR'}. This review goes by DXC.",
    )
