"""Puts a function's guide together."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from hlsl_check.analysis import Analysis
from hlsl_check.guide.directx import DirectXPlan, DirectXPlanner
from hlsl_check.guide.model import Guide, Name, Task
from hlsl_check.guide.notes import function_notes, owed_overloads, type_notes
from hlsl_check.guide.overloads import OverloadPlanner
from hlsl_check.guide.siblings import Siblings
from hlsl_check.guide.variants import OwedIntrinsic, owed_intrinsics
from hlsl_check.model import Progress, State, Step, StepId
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.names import intrinsic_stem, snake_case
from hlsl_check.trace.subject import Subject

_TYPED_STEPS = {StepId.HEADER, StepId.SEMA}


def guides(
    analysis: Analysis, progress: Sequence[Progress], with_overloads: Collection[str] = ()
) -> dict[str, Guide]:
    """For each function. Siblings are chosen from `progress`, so it should cover the whole tree.

    Planning overloads reads the header again, so it is done only for those in `with_overloads`.
    """
    planner, overloads = _Planner(analysis, progress), OverloadPlanner(analysis, progress)
    found = {each.name: planner.guide(each) for each in progress}
    for each in (each for each in progress if each.name in with_overloads):
        guide = found[each.name]
        if not guide.tasks:
            found[each.name] = overloads.added_to(guide, each)
        elif any(task.step is StepId.HEADER for task in guide.tasks):
            found[each.name] = replace(guide, notes=(*owed_overloads(each.name), *guide.notes))
    return found


class _Planner:
    def __init__(self, analysis: Analysis, progress: Sequence[Progress]) -> None:
        self._tracer = analysis.tracer
        self._checklists = analysis.checklists
        self._steps = {each.name: {step.id: step for step in each.steps} for each in progress}
        self._siblings = Siblings(progress)
        self._directx = DirectXPlanner(analysis)

    def guide(self, progress: Progress) -> Guide:
        chain = self._tracer.chain(Subject(progress.name))
        facts = chain.facts
        signatures = facts.signatures if facts else ()
        left = {step.id: step for step in progress.steps if not step.state.is_settled}
        if not left:
            return Guide(chain.name, signatures, progress.issue_url)
        sibling = next(self._siblings.ranked(chain.name, left), None)
        model = self._steps[sibling.name] if sibling else {}
        # A record that is wrong has to be mended, not written again.
        is_owed = StepId.DXIL_OP in left and left[StepId.DXIL_OP].state is not State.WRONG
        intrinsics = owed_intrinsics(self._tracer.source, chain) if is_owed else []
        directx = self._directx.plan(facts, intrinsics) if facts and is_owed else DirectXPlan()
        return Guide(
            chain.name,
            signatures,
            progress.issue_url,
            tuple(_task(step, model.get(step.id)) for step in left.values()),
            tuple(_names(chain, left, intrinsics)),
            tuple(each.snippet(self._tracer.source) for each in dict.fromkeys(directx.additions)),
            tuple(dict.fromkeys(directx.obstacles)),
            tuple(dict.fromkeys([*progress.notes, *self._notes(chain, left), *directx.notes])),
            sibling,
        )

    def _notes(self, chain: Chain, left: dict[StepId, Step]) -> Iterator[str]:
        if chain.facts:
            yield from type_notes(chain.facts) if left.keys() & _TYPED_STEPS else ()
            yield from function_notes(chain.facts)
        checklist = self._checklists.get(chain.name)
        if checklist and checklist.spirv_name and StepId.SPV_LOWERING in left:
            yield f"For SPIR-V, its issue names `{checklist.spirv_name}`."


def _task(step: Step, model: Step | None) -> Task:
    examples = model.evidence[:1] if model and model.state is State.DONE else ()
    return Task(step.id, step.state, step.reason, examples)


def _names(
    chain: Chain, left: dict[StepId, Step], intrinsics: Sequence[OwedIntrinsic]
) -> Iterator[Name]:
    """For the links that are not there at all. A test's name is in its task."""
    missing = {step.id for step in left.values() if step.state is State.MISSING}
    snake = snake_case(chain.name)
    camel = "".join(word.capitalize() for word in snake.split("_"))
    stems = {each.name.removeprefix("dx_"): each.variant.is_unsigned for each in intrinsics}
    if StepId.BUILTIN in missing and not chain.front_end.own_builtins:
        yield Name("Builtin", f"__builtin_hlsl_{snake}")
        yield Name("Builtin's record", f"HLSL{camel}")
    absent = {StepId.DX_INTRINSIC: Target.DIRECTX, StepId.SPV_INTRINSIC: Target.SPIRV}
    targets = [t for step, t in absent.items() if step in missing and not chain.routes[t].own]
    for target in targets:
        for stem in stems or [intrinsic_stem(chain.name)]:
            is_optional = target is Target.SPIRV and len(stems) > 1 and stems[stem]
            role = "SPIR-V, if the sign matters" if is_optional else f"{target.label} intrinsic"
            yield Name(role, f"int_{target}_{stem}")
    if len(targets) == len(Target) and StepId.CODEGEN in missing:
        yield Name("Getter in CGHLSLRuntime.h", f"get{camel}Intrinsic")
