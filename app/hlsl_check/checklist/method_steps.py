"""What is judged otherwise for a method: its declaration, and steps of which nothing is begun."""

import re

from hlsl_check.checklist.verdict import Verdict, absent
from hlsl_check.model import State, StepId
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.methods.idioms import idioms
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.links import declaring_sites
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.tests import TestFinder
from hlsl_check.trace.wording import file_name, listed

# A sibling's links often serve, but only a declaration can show which. `guide` names them.
_FIRST_TASKS = {
    StepId.BUILTIN: "Call a builtin from its body.",
    StepId.SEMA: "Check its builtin's arguments in Sema.",
    StepId.CODEGEN: "Emit its builtin in codegen.",
    StepId.CODEGEN_TEST: "Add a test that calls it, and checks the IR.",
    StepId.SEMA_TEST: "Add a test that expects an error from a wrong call.",
    StepId.DX_INTRINSIC: "Emit a DirectX intrinsic for it.",
    StepId.DXIL_OP: "Lower that intrinsic to DXIL.",
    StepId.DX_TEST: "Add a test that lowers it to DXIL.",
    StepId.SPV_INTRINSIC: "Emit a SPIR-V intrinsic for it.",
    StepId.SPV_LOWERING: "Select an instruction for that intrinsic.",
    StepId.SPV_TEST: "Add a test that lowers it to SPIR-V.",
}


def judge_declaration(source: LlvmSource, chain: Chain) -> Verdict:
    overloads, type_name = chain.front_end.overloads, chain.subject.type_name or ""
    if not overloads:
        return absent(_declaring_task(source, chain.subject), source.methods.doubt_about(type_name))
    sites = tuple(declaring_sites(chain))
    if not any(each.is_certain for each in overloads):
        reason = f"It depends on a condition that we cannot decide for `{type_name}`."
        return Verdict(State.UNKNOWN, reason, sites)
    adders = listed(each.path[-1].symbol for each in overloads)
    reason = f"`{type_name}` gets it from {adders} in `{file_name(sites[0].path)}`."
    return Verdict(State.DONE, reason, sites)


def judge_unstarted(source: LlvmSource, method: Subject, step: StepId) -> Verdict:
    """For any step but the declaration, of a method that has no link at all."""
    return absent(_FIRST_TASKS[step], source.methods.doubt_about(method.type_name or ""))


def unless_tests_need_a_case(tests: TestFinder, chain: Chain, sema: Verdict) -> Verdict:
    """A prototype takes the handle of any resource, so only a case can refuse the wrong one."""
    if not chain.subject.is_method or sema.state is not State.NOT_NEEDED:
        return sema
    for use in tests.sema_tests(chain):
        if use.callee != chain.name and re.search(idioms().wrong_handle_error, use.test.text):
            reason = f"`{file_name(use.test.path)}` expects `{use.callee}` to refuse a handle."
            return Verdict(State.MISSING, f"{reason} Check that in a case in Sema.")
    return sema


def _declaring_task(source: LlvmSource, method: Subject) -> str:
    set_up = source.place("sema-declarations").home
    if method.type_name in source.methods.types:
        return f"Add `{method.name}` to `{method.type_name}`, which `{set_up}` sets up."
    return f"Declare the type `{method.type_name}` in `{set_up}`, and add `{method.name}` to it."
