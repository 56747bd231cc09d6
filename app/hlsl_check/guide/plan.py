"""Puts a function's guide together, and hands methods on."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from hlsl_check.analysis import Analysis
from hlsl_check.guide.demands import demands
from hlsl_check.guide.directx import DirectXPlan, DirectXPlanner
from hlsl_check.guide.in_sema import declaring_in_sema, kin_in_sema
from hlsl_check.guide.mechanisms import VAGUE, asked_for, built_in_example, used_by
from hlsl_check.guide.methods import MethodPlanner
from hlsl_check.guide.model import Guide, Name, Task
from hlsl_check.guide.notes import function_notes, owed_overloads
from hlsl_check.guide.overloads import OverloadPlanner
from hlsl_check.guide.prerequisites import blockers
from hlsl_check.guide.siblings import Candidate, Siblings
from hlsl_check.guide.variants import OwedIntrinsic, owed_intrinsics
from hlsl_check.model import Progress, State, Step, StepId
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.names import camel_case, intrinsic_stem, snake_case
from hlsl_check.trace.subject import Subject

_NO_SIBLING = "No finished function is enough like it to learn from."


def guides(
    analysis: Analysis,
    progress: Sequence[Progress],
    with_overloads: Collection[str] = (),
    only: Collection[str] = (),
) -> dict[str, Guide]:
    """For each function and method, or `only` those. Siblings are chosen from `progress`, so it
    should cover all functions if it has one, and all declared methods if it has a method.

    Planning overloads reads the header again, so it is done only for those in `with_overloads`.
    """
    methods = [each for each in progress if Subject.named(each.name).is_method]
    functions = [each for each in progress if not Subject.named(each.name).is_method]
    wanted = only or {each.name for each in progress}
    found = _function_guides(analysis, functions, with_overloads, wanted)
    if methods:
        planner = MethodPlanner(analysis, methods)
        for each in (each for each in methods if each.name in wanted):
            found[each.name] = planner.guide(each, each.name in with_overloads)
    return found


def _function_guides(
    analysis: Analysis,
    progress: Sequence[Progress],
    with_overloads: Collection[str],
    wanted: Collection[str],
) -> dict[str, Guide]:
    planner, overloads = _Planner(analysis, progress), OverloadPlanner(analysis, progress)
    found = {each.name: planner.guide(each) for each in progress if each.name in wanted}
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
        self._progress = {each.name: each for each in progress}
        self._mechanisms: dict[tuple[str, StepId], str | None] = {}
        self._siblings = Siblings(progress)
        self._directx = DirectXPlanner(analysis)

    def guide(self, progress: Progress) -> Guide:
        chain = self._tracer.chain(Subject.named(progress.name))
        facts = chain.facts
        signatures = facts.signatures if facts else ()
        left = {step.id: step for step in progress.steps if not step.state.is_settled}
        if not left:
            return Guide(chain.name, signatures, progress.issue_url)
        source = self._tracer.source
        kin = [each for each in kin_in_sema(source, chain.name) if each.name in self._progress]
        family = [self._progress[each.name] for each in kin]
        ranked = self._siblings.ranked(chain.name, left, family)
        alike = [each for each in ranked if each.is_alike]
        sibling = alike[0].sibling if alike else None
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
        notes = [*progress.notes, *self._notes(chain, left), *directx.notes]
        return Guide(
            chain.name,
            signatures,
            progress.issue_url,
            tuple(self._task(chain, step, ranked, alike) for step in left.values()),
            tuple(_names(chain, left, intrinsics)),
            tuple(each.snippet(source) for each in additions),
            tuple(dict.fromkeys([*(each.obstacle for each in blocked), *directx.obstacles])),
            tuple(dict.fromkeys(notes if sibling else [_NO_SIBLING, *notes])),
            sibling,
        )

    def _task(
        self, chain: Chain, step: Step, ranked: Sequence[Candidate], alike: Sequence[Candidate]
    ) -> Task:
        if step.state is State.WRONG:
            # Its reason says what to mend, which no example would show.
            return Task(step.id, step.state, step.reason)
        source = self._tracer.source
        musts = () if step.state is State.UNKNOWN else demands(source, chain, step.id)
        advice, mechanism = " ".join([step.reason, *musts]), asked_for(chain, step.id)
        for each in alike if mechanism in VAGUE else ranked:
            if step.id in each.examples and self._used_by(each.progress.name, step.id) == mechanism:
                theirs = next(other for other in each.progress.steps if other.id is step.id)
                return Task(step.id, step.state, advice, theirs.evidence[:1])
        return Task(step.id, step.state, advice, built_in_example(source, chain, step.id))

    def _used_by(self, name: str, step: StepId) -> str | None:
        if (name, step) not in self._mechanisms:
            self._mechanisms[name, step] = used_by(self._tracer.chain(Subject.named(name)), step)
        return self._mechanisms[name, step]

    def _notes(self, chain: Chain, left: dict[StepId, Step]) -> Iterator[str]:
        if chain.facts:
            yield from function_notes(chain.facts)
        checklist = self._checklists.get(chain.name)
        if checklist and checklist.spirv_name and StepId.SPV_LOWERING in left:
            yield f"For SPIR-V, its issue names `{checklist.spirv_name}`."


def _names(
    chain: Chain, left: dict[StepId, Step], intrinsics: Sequence[OwedIntrinsic]
) -> Iterator[Name]:
    """For the links that are not there at all. A test's name is in its task."""
    missing = {step.id for step in left.values() if step.state is State.MISSING}
    snake = snake_case(chain.name)
    camel = camel_case(chain.name)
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
