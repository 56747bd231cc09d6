"""What DXC says of a method, and what a tree must have before it."""

from collections.abc import Collection, Iterator, Sequence

from hlsl_check.guide.model import Advice, OverloadPlan
from hlsl_check.guide.notes import stage_notes
from hlsl_check.model import SignatureState, State, StepId
from hlsl_check.reference.methods import method_overloads, needs_derivatives, spirv_methods
from hlsl_check.reference.model import Function
from hlsl_check.reference.spirv_functions import ANY_TYPE
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.overloads.model import dotted
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.wording import joined, listed

_STEPS_WITH_ATTRIBUTES = {StepId.HEADER, StepId.DX_INTRINSIC, StepId.SPV_INTRINSIC}


def method_notes(source: LlvmSource, method: Function, left: Collection[StepId]) -> Iterator[str]:
    if any(step.is_test for step in left):
        yield from stage_notes(method)
    if needs_derivatives(method.name) and not _STEPS_WITH_ATTRIBUTES.isdisjoint(left):
        yield (
            "It takes derivatives implicitly, so its intrinsics must be `IntrConvergent`, and its "
            "declaration needs availability: pixel shaders, and from shader model 6.6 compute, "
            "mesh and amplification shaders too."
        )
    spirv = spirv_methods().get(method.name)
    if spirv and spirv.instructions and StepId.SPV_LOWERING in left:
        instructions = [
            f"`{name}`" if types == ANY_TYPE else f"`{name}` if {types}"
            for types, name in spirv.instructions.items()
        ]
        others = listed(spirv.alternatives, "or")
        yield f"For SPIR-V, DXC emits {joined(instructions)}" + (
            f", and in some uses {others}." if others else "."
        )
    name = Subject.named(method.name).name
    if StepId.BUILTIN in left and name in source.declared_functions:
        yield f"This tree has the free function `{name}`, whose links may serve."


def overload_plans(
    name: str, states: Sequence[SignatureState], lead: Sequence[Advice]
) -> Iterator[OverloadPlan]:
    """`lead` says where to add an overload."""
    missing, others = [], []
    for overload, each in zip(method_overloads(name), states, strict=True):
        text = f"`{each.signature}`, from shader model {dotted(overload.shader_model)}."
        if each.state is State.MISSING:
            missing.append(Advice(text))
        elif not each.state.is_settled:
            others.append(Advice(f"{text} {each.reason}", each.evidence[:1]))
    if missing:
        yield OverloadPlan("Overloads to declare", (), (), (*missing, *lead))
    if others:
        yield OverloadPlan("Overloads to check or test", (), (), tuple(others))
