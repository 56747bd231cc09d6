"""Puts a function's guide together, and hands methods on."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from hlsl_check.analysis import Analysis
from hlsl_check.guide.directx import DirectXPlan, DirectXPlanner
from hlsl_check.guide.in_sema import declaring_in_sema, kin_in_sema
from hlsl_check.guide.methods import MethodPlanner
from hlsl_check.guide.model import Guide, Name, Sibling, Task
from hlsl_check.guide.notes import function_notes, owed_overloads, type_notes
from hlsl_check.guide.overloads import OverloadPlanner
from hlsl_check.guide.prerequisites import blockers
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
    """For each function and method. Siblings are chosen from `progress`, so it should cover
    all functions if it has one, and all declared methods if it has a method.

    Planning overloads reads the header again, so it is done only for those in `with_overloads`.
    """
    methods = [each for each in progress if Subject.named(each.name).is_method]
    functions = [each for each in progress if not Subject.named(each.name).is_method]
    found = _function_guides(analysis, functions, with_overloads)
    if methods:
        planner = MethodPlanner(analysis, methods)
        found |= {each.name: planner.guide(each, each.name in with_overloads) for each in methods}
    return found


def _function_guides(
    analysis: Analysis, progress: Sequence[Progress], with_overloads: Collection[str]
) -> dict[str, Guide]:
    planner, overloads = _Planner(analysis, progress), OverloadPlanner(analysis, progress)
    found = {each.name: planner.guide(each) for each in progress}
    for each in (each for each in progress if each.name in with_overloads):
        guide = found[each.name]
        if Subject.named(each.name).type_name:
            continue  # The functions in `vk::` have no cells.
        if not guide.tasks:
            found[each.name] = overloads.added_to(guide, each)
        elif any(task.step is StepId.HEADER for task in guide.tasks):
            found[each.name] = replace(guide, notes=(*owed_overloads(each.name), *guide.notes))
    return found


class _Planner:
    def __init__(self, analysis: Analysis, progress: Sequence[Progress]) -> None:
        self._analysis, self._tracer = analysis, analysis.tracer
        self._checklists = analysis.checklists
        self._steps = {each.name: {step.id: step for step in each.steps} for each in progress}
        self._siblings = Siblings(progress)
        self._directx = DirectXPlanner(analysis)

    def guide(self, progress: Progress) -> Guide:
        chain = self._tracer.chain(Subject.named(progress.name))
        facts = chain.facts
        signatures = facts.signatures if facts else ()
        left = {step.id: step for step in progress.steps if not step.state.is_settled}
        if not left:
            return Guide(chain.name, signatures, progress.issue_url)
        sibling = next(self._siblings.ranked(chain.name, left), None)
        models = [self._steps[sibling.name]] if sibling else []
        source = self._tracer.source
        # They may be unfinished, but no finished function is declared as they are.
        kin = [each for each in kin_in_sema(source, chain.name) if each.name in self._steps]
        if kin and any(self._steps[kin[0].name][step].state is State.DONE for step in left):
            sibling = Sibling(kin[0].name, 1, "It is of the same family, which Sema declares.")
            models = [*(self._steps[each.name] for each in kin), *models]
        # A record that is wrong has to be mended, not written again.
        is_owed = StepId.DXIL_OP in left and left[StepId.DXIL_OP].state is not State.WRONG
        intrinsics = owed_intrinsics(source, chain) if is_owed else []
        directx = self._directx.plan(facts, intrinsics) if facts and is_owed else DirectXPlan()
        additions = dict.fromkeys(directx.additions)
        blocked = blockers(self._analysis, chain.subject)
        can_declare = all(StepId.HEADER not in each.steps for each in blocked)
        if kin and StepId.HEADER in left and can_declare and not chain.is_declared:
            left[StepId.HEADER], call = declaring_in_sema(
                source, chain, left[StepId.HEADER], kin[-1]
            )
            additions = {**dict.fromkeys(call), **additions}
        return Guide(
            chain.name,
            signatures,
            progress.issue_url,
            tuple(_task(step, models) for step in left.values()),
            tuple(_names(chain, left, intrinsics)),
            tuple(each.snippet(source) for each in additions),
            tuple(dict.fromkeys([*(each.obstacle for each in blocked), *directx.obstacles])),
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


def _task(step: Step, models: Sequence[dict[StepId, Step]]) -> Task:
    done = (each[step.id] for each in models if each[step.id].state is State.DONE)
    examples = next((each.evidence[:1] for each in done), ())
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
