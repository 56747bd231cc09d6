"""Puts a method's guide together."""

import re
from collections.abc import Sequence

from hlsl_check.analysis import Analysis
from hlsl_check.coverage.signatures import signature_states
from hlsl_check.guide.directx import DirectXPlan, DirectXPlanner
from hlsl_check.guide.method_notes import method_notes, overload_plans
from hlsl_check.guide.method_siblings import MethodSiblings, Relative, as_sibling
from hlsl_check.guide.model import Advice, Guide, OverloadPlan, Task
from hlsl_check.guide.prerequisites import blockers
from hlsl_check.model import Evidence, Progress, State, Step, StepId
from hlsl_check.reference.methods import methods
from hlsl_check.source.methods.idioms import idioms, is_pointer_intrinsic, resource_kind
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.wording import file_name, listed


class MethodPlanner:
    def __init__(self, analysis: Analysis, progress: Sequence[Progress]) -> None:
        self._analysis, self._source = analysis, analysis.source
        self._declared = analysis.source.methods.overloads
        self._siblings = MethodSiblings(each for each in progress if each.name in self._declared)
        self._directx = DirectXPlanner(analysis)

    def guide(self, progress: Progress, with_overloads: bool) -> Guide:
        chain = self._analysis.chain(Subject.named(progress.name))
        facts, source = chain.facts, self._source
        left = {step.id: step for step in progress.steps if not step.state.is_settled}
        ranked = self._siblings.ranked(chain.name) if left else []
        # One that is not declared starts from a declaration, and any other from what it lacks.
        wanted = list(left) if chain.is_declared else [StepId.HEADER]
        closest = next((each for each in ranked if any(map(each.has_done, wanted))), None)
        is_owed = StepId.DXIL_OP in left and left[StepId.DXIL_OP].state is not State.WRONG
        directx = self._directx.plan_method(facts) if facts and is_owed else DirectXPlan()
        blocked = [each.obstacle for each in blockers(self._analysis, chain.subject)]
        notes = method_notes(source, facts, left) if facts else ()
        alone = ["No declared method is enough like it to learn from."] * bool(left and not ranked)
        return Guide(
            chain.name,
            facts.signatures if facts else (),
            progress.issue_url,
            tuple(self._task(chain, step, ranked) for step in left.values()),
            snippets=tuple(each.snippet(source) for each in dict.fromkeys(directx.additions)),
            obstacles=tuple(dict.fromkeys([*blocked, *directx.obstacles])),
            notes=(*alone, *progress.notes, *directx.notes, *notes),
            sibling=as_sibling(chain.name, closest) if closest else None,
            overloads=self._overloads(chain, progress) if with_overloads else (),
        )

    def _task(self, chain: Chain, step: Step, ranked: Sequence[Relative]) -> Task:
        teacher = next((each for each in ranked if each.has_done(step.id)), None)
        is_new = step.state is State.MISSING and not chain.is_declared
        if teacher and is_new and step.id is StepId.HEADER:
            return self._declaring_task(chain.subject, step, teacher)
        advice = step.reason
        twins = [each for each in ranked if each.is_twin] if is_new and not step.id.is_test else []
        if lender := next((each for each in twins if each.steps[step.id].state.is_settled), None):
            theirs = lender.steps[step.id]
            advice = f"Reuse, from `{lender.name}`: {theirs.reason}"
            if step.id is StepId.DXIL_OP and (kind := self._kind_to_handle(chain, lender)):
                advice += f" It goes by the resource's kind, so check the case for `{kind}`."
            return Task(step.id, step.state, advice, _examples(theirs))
        if twins:
            theirs = twins[0].steps[step.id]
            advice = f"Shared with `{twins[0].name}`, where it is {theirs.state}: {theirs.reason}"
        if teacher is None:
            return Task(step.id, step.state, advice)
        advice += f" Follow `{teacher.name}`."
        return Task(step.id, step.state, advice, _examples(teacher.steps[step.id]))

    def _kind_to_handle(self, chain: Chain, lender: Relative) -> str | None:
        route = self._analysis.chain(Subject.named(lender.name)).routes[Target.DIRECTX]
        kind = resource_kind(chain.subject.type_name or "")
        has_pointer = any(is_pointer_intrinsic(use.name) for use in route.intrinsics)
        return kind.kind if kind and has_pointer else None

    def _declaring_task(self, method: Subject, step: Step, teacher: Relative) -> Task:
        model, overload = Subject.named(teacher.name), self._declared[teacher.name][0]
        type_site, *calls = overload.path
        adds_members, site = idioms().builders.adds_members, overload.site
        adder = next((each for each in calls if re.fullmatch(adds_members, each.symbol)), site)
        where = f"lines {site.first_line}-{site.last_line} of `{file_name(site.path)}`"
        sites, advice = [adder, site], [step.reason]
        if method.type_name not in self._source.methods.types:
            sites.insert(0, type_site)
            advice.append(f"Copy the set-up of `{model.type_name}`.")
        if teacher.is_twin:
            advice.append(
                f"Call `{adder.symbol}`, which builds `{teacher.name}` in {where}, "
                "and check the parameters against DXC's."
            )
        else:
            verb = "Extend or copy" if model.name == method.name else "Take after"
            advice.append(f"{verb} `{adder.symbol}`, which builds `{model}` in {where}.")
        if teacher.is_twin and type_site in sites and (extra := self._extra_methods(model, method)):
            advice.append(f"Leave out {listed(extra)}, which DXC's `{method.type_name}` lacks.")
        evidence = tuple(dict.fromkeys(each.evidence for each in sites))
        return Task(step.id, step.state, " ".join(advice), evidence)

    def _extra_methods(self, model: Subject, method: Subject) -> list[str]:
        """Those that a copy of the model's type would bring along."""
        built = self._source.methods.types[model.type_name or ""]
        names = (each.name for each in built.overloads)
        return [name for name in names if f"{method.type_name}::{name}" not in methods()]

    def _overloads(self, chain: Chain, progress: Progress) -> tuple[OverloadPlan, ...]:
        tests = self._analysis.tests
        states = progress.signatures or signature_states(self._source, tests, chain, ())
        text = "Build each beside the last one that is there, and call it in a codegen test."
        lead = [Advice(text, (each.site.evidence,)) for each in chain.front_end.overloads[-1:]]
        return tuple(overload_plans(chain.name, states, lead))


def _examples(step: Step) -> tuple[Evidence, ...]:
    """One test, or the first link in each file."""
    by_file: dict[str, Evidence] = {}
    for each in step.evidence[:1] if step.id.is_test else step.evidence:
        by_file.setdefault(each.path, each)
    return tuple(by_file.values())
