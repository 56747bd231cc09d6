"""Puts a function's guide together."""

from collections.abc import Iterator, Sequence

from hlsl_check.guide.directx import DirectXPlan, DirectXPlanner
from hlsl_check.guide.model import Guide, Name, Task
from hlsl_check.guide.siblings import Siblings
from hlsl_check.guide.variants import Variant, owed_variants
from hlsl_check.model import Progress, State, Step, StepId
from hlsl_check.reference.dxil import dxil_ops
from hlsl_check.reference.model import Function
from hlsl_check.rules.context import Context
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.names import intrinsic_stem, snake_case
from hlsl_check.trace.wording import listed


def guides(context: Context, progress: Sequence[Progress]) -> dict[str, Guide]:
    """For each function. Siblings are chosen from `progress`, so it should cover the whole tree."""
    planner = _Planner(context, progress)
    return {each.name: planner.guide(each) for each in progress}


class _Planner:
    def __init__(self, context: Context, progress: Sequence[Progress]) -> None:
        self._tracer = context.tracer
        self._steps = {each.name: {step.id: step for step in each.steps} for each in progress}
        self._siblings = Siblings(progress)
        self._directx = DirectXPlanner(context.tracer)

    def guide(self, progress: Progress) -> Guide:
        chain = self._tracer.chains[progress.name]
        facts = chain.facts
        signatures = facts.signatures if facts else ()
        left = {step.id: step for step in progress.steps if not step.state.is_settled}
        if not left:
            return Guide(chain.name, signatures, progress.issue_url)
        sibling = self._siblings.closest(chain.name, left)
        model = self._steps[sibling.name] if sibling else {}
        variants = owed_variants(self._tracer.source, chain) if StepId.DXIL_OP in left else []
        directx = self._directx.plan(facts, variants) if facts and variants else DirectXPlan()
        return Guide(
            chain.name,
            signatures,
            progress.issue_url,
            tuple(_task(step, model.get(step.id)) for step in left.values()),
            tuple(_names(chain, left, variants)),
            tuple(dict.fromkeys(directx.snippets)),
            tuple(dict.fromkeys(directx.obstacles)),
            tuple(dict.fromkeys([*progress.notes, *_facts(facts), *directx.notes])),
            sibling,
        )


def _task(step: Step, model: Step | None) -> Task:
    examples = model.evidence[:1] if model and model.state is State.DONE else ()
    return Task(step.id, step.state, step.reason, examples)


def _names(chain: Chain, left: dict[StepId, Step], variants: Sequence[Variant]) -> Iterator[Name]:
    """For the links that are not there at all. A test's name is in its task."""
    missing = {step.id for step in left.values() if step.state is State.MISSING}
    snake = snake_case(chain.name)
    camel = "".join(word.capitalize() for word in snake.split("_"))
    stems = [each.intrinsic.removeprefix("dx_") for each in variants]
    if StepId.BUILTIN in missing and not chain.front_end.own_builtins:
        yield Name("Builtin", f"__builtin_hlsl_{snake}")
        yield Name("Builtin's record", f"HLSL{camel}")
    absent = {StepId.DX_INTRINSIC: Target.DIRECTX, StepId.SPV_INTRINSIC: Target.SPIRV}
    targets = [t for step, t in absent.items() if step in missing and not chain.routes[t].own]
    for target in targets:
        for stem in stems or [intrinsic_stem(chain.name)]:
            yield Name(f"{target.label} intrinsic", f"int_{target}_{stem}")
    if len(targets) == len(Target) and StepId.CODEGEN in missing:
        yield Name("Getter in CGHLSLRuntime.h", f"get{camel}Intrinsic")


def _facts(function: Function | None) -> Iterator[str]:
    if function is None:
        return
    if function.shader_model > (6, 0):
        yield f"It needs shader model 6.{function.shader_model[1]}, in the header and in tests."
    if function.opcodes and not function.is_direct:
        ops = listed(dxil_ops()[opcode].name for opcode in function.opcodes)
        yield f"No single op does all of it. DXC builds it from {ops}."
