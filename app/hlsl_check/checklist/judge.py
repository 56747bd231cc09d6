"""Holds the chain of a function or a method against each of the twelve steps."""

from hlsl_check.checklist import back_end_steps, front_end_steps, method_steps, test_steps
from hlsl_check.checklist.verdict import Verdict
from hlsl_check.model import StepId
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.tests import TestFinder


def judge(source: LlvmSource, tests: TestFinder, chain: Chain, step: StepId) -> Verdict:
    """By the source alone. `progress.py` adds what issues, people and findings say."""
    if chain.subject.is_method and step is StepId.HEADER:
        return method_steps.judge_declaration(source, chain)
    if chain.subject.is_method and not chain.has_links:
        return method_steps.judge_unstarted(source, chain.subject, step)
    match step:
        case StepId.BUILTIN:
            return front_end_steps.judge_builtin(source, chain)
        case StepId.HEADER:
            return front_end_steps.judge_header(source, chain)
        case StepId.SEMA:
            verdict = front_end_steps.judge_sema(source, chain)
            return method_steps.unless_tests_need_a_case(tests, chain, verdict)
        case StepId.CODEGEN:
            return front_end_steps.judge_codegen(source, chain)
        case StepId.CODEGEN_TEST:
            return test_steps.judge_codegen_test(source, tests, chain)
        case StepId.SEMA_TEST:
            return test_steps.judge_sema_test(source, tests, chain)
        case StepId.DX_INTRINSIC:
            return back_end_steps.judge_intrinsic(source, chain, Target.DIRECTX)
        case StepId.DXIL_OP:
            return back_end_steps.judge_dxil_op(source, chain)
        case StepId.DX_TEST:
            return test_steps.judge_back_end_test(source, tests, chain, Target.DIRECTX)
        case StepId.SPV_INTRINSIC:
            return back_end_steps.judge_intrinsic(source, chain, Target.SPIRV)
        case StepId.SPV_LOWERING:
            return back_end_steps.judge_spirv_lowering(source, chain)
        case StepId.SPV_TEST:
            return test_steps.judge_back_end_test(source, tests, chain, Target.SPIRV)
