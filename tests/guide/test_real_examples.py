"""The example of a back-end step does what the step asks for, in every guide of real trees.

What an example does is read from its text here, and not as the guide works it out.
"""

import re

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.expected.spirv import spirv_variants
from hlsl_check.guide.plan import guides
from hlsl_check.review import status
from hlsl_check.source.execution import reachable_code
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import files_of

# The first that a case's code matches is its mechanism.
MARKS = {
    # LLVM 23 lists a format of packed vectors among the built-ins.
    "built-in": r"BuiltIn::(?!PackedVectorFormat)",
    "extended": r"\bGL::",
    "group": r"GroupOperation::",
    "atomic": r"OpAtomic",
    "barrier": r"Op\w+Barrier",
    "subgroup": r"Scope::Subgroup",
    "plain": r"",
}


@pytest.fixture(scope="module", params=["llvm_22", "llvm_23"])
def planned(request):
    analysis = Analysis(MemoryTree(files_of(request.getfixturevalue(request.param))))
    progress = status(analysis, steps_only=True).intrinsics
    return analysis, progress, guides(analysis, progress)


def examples(plans, step):
    found = [
        (name, task, each)
        for name, guide in plans.items()
        for task in guide.tasks
        if task.step == step
        for each in task.examples
    ]
    assert len(found) > 30
    return found


def asked(variant):
    text = " ".join(
        [variant.name]
        + ["BuiltIn::"] * variant.is_built_in
        + ["GL::"] * variant.is_glsl
        + ["GroupOperation::"] * ("Operation" in variant.constants)
        + ["Scope::Subgroup"] * ("Execution" in variant.constants)
    )
    return mechanism_in(text)


def mechanism_in(code):
    return next(name for name, mark in MARKS.items() if re.search(mark, code))


def test_the_spirv_example_selects_in_the_same_way(planned):
    analysis, _, plans = planned
    selector, others = analysis.source.place("spv-selector"), []
    for name, _, example in examples(plans, "spv-lowering"):
        cases = selector.cases(example.symbol) if example.symbol.startswith("spv_") else []
        code = " ".join(each.code for case in cases for each in reachable_code(case))
        wanted = set(map(asked, spirv_variants(name))) or set(MARKS)
        if not cases or mechanism_in(code) not in wanted:
            others.append((name, example.symbol))
    assert others == []


def test_the_directx_example_is_in_the_file_that_the_step_names(planned):
    found = examples(planned[2], "dxil-op")
    assert [name for name, task, each in found if each.path not in task.advice] == []


def test_no_example_is_a_step_that_a_rule_faults(planned):
    _, progress, plans = planned
    sound = {
        (step.id, evidence)
        for each in progress
        for step in each.steps
        if step.state == "done" and step.id not in each.faulted_steps
        for evidence in step.evidence
    }
    assert any(each.faulted_steps for each in progress)
    for step in ("header", "sema", "codegen"):
        assert [name for name, _, each in examples(plans, step) if (step, each) not in sound] == []
