"""Recall and precision of the rules on back ends and tests, on real LLVM."""

import re
import shutil
from functools import cache

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.model import Severity
from hlsl_check.review import audit
from hlsl_check.rules import all_rules
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import files_of, without_function
from tests.support.rules import assert_suggestions_work, findings, replay, tablegen_errors

RULES = [rule.id for rule in all_rules().values() if rule.group in ("back_end", "tests")]
SPV, DX = r"IntrinsicsSPIRV\.td", r"IntrinsicsDirectX\.td"
WAVES = {
    "WaveActiveAnyTrue": "wave_any",
    "WaveReadLaneAt": "wave_readlane",
    "WaveActiveMax": "wave_reduce_max",
}
MATHS = {name: name for name in ("frac", "rsqrt", "firstbitlow")}
NEWER = {name: name for name in ("dot4add_i8packed", "dot4add_u8packed", "dot2add")}
GLSL_ONLY = {name: name for name in ("reflect", "refract")}
INSTRUCTIONS = {
    "WaveActiveAnyTrue": "OpGroupNonUniformAny",
    "WaveReadLaneAt": "OpGroupNonUniformShuffle",
    "ddx_fine": "OpDPdxFine",
}
REDUCTIONS = {"WaveActiveMax": "OpGroupNonUniformFMax", "WaveActiveSum": "OpGroupNonUniformFAdd"}
SELECTOR = r"SPIRVInstructionSelector\.cpp"
LOWEST_BIT = "return selectExtInst(ResVReg, ResType, I, GL::FindILsb"

# Rule, functions with the word that stands for `@`, then the files, pattern and replacement.
MISTAKES = [
    ("intrinsic-name", MATHS, r".*\.(td|cpp)", r"\bint_spv_@\b", "int_spv_@_Op"),
    ("intrinsic-properties", MATHS, SPV, r"(int_spv_@\b[^;]*)IntrNoMem", r"\1"),
    ("intrinsic-properties", WAVES, DX, r"(int_dx_@\b[^;]*)IntrConvergent, ", r"\1"),
    ("intrinsic-twins", MATHS, SPV, r"(int_spv_@\b[^;]*)IntrNoMem", r"\1IntrReadMem"),
    ("intrinsic-scalarizable", MATHS, r".*TransformInfo\.cpp", r".*::dx_@:\n", ""),
    ("wave-shader-flag", WAVES, r"DXILShaderFlags\.cpp", r".*::dx_@:\n", ""),
    ("spirv-number", INSTRUCTIONS, r"SPIRVInstrInfo\.td", r"(def @ ?:[^;]*, )\d+", r"\g<1>999"),
    ("spirv-capability", INSTRUCTIONS, r".*ModuleAnalysis\.cpp", r".*SPIRV::@:\n", ""),
    ("spirv-capability", INSTRUCTIONS, r".*ModuleAnalysis\.cpp", r"(::@:[^;]*::)\w+", r"\1Int8"),
    ("spirv-instruction", INSTRUCTIONS, SELECTOR, r"SPIRV::@\)", "SPIRV::OpFwidthFine)"),
    ("spirv-constant", REDUCTIONS, SELECTOR, r"(?s)(SPIRV::@\b.*?)::Reduce", r"\1::InclusiveScan"),
    ("spirv-operands", REDUCTIONS, SELECTOR, r"(?s)(SPIRV::@\b.*?)\.addImm\([\w:]+\)", r"\1"),
    ("spirv-fall-through", MATHS, SELECTOR, r"(::spv_@:.*\s+)return (?=select)", r"\1"),
    ("spirv-width", {"firstbitlow": "Low"}, SELECTOR, r"return selectFirstBit@\(.*I", LOWEST_BIT),
    ("final-newline", MATHS, r"@\.hlsl", r"\n+\Z", ""),
    ("run-line", MATHS, r"@\.ll", r".*RUN:.*\n", ""),
    ("unused-check-prefix", MATHS, r"@\.ll", r"(?s)\A(.*)CHECK:", r"\1DXCHECK:"),
    ("spirv-run-line", MATHS, r"@.*\.hlsl", r"spirv-unknown-vulkan", "dxil-pc-shadermodel6.3"),
    ("untested-sema-case", MATHS, r".*errors.*\.hlsl", r"__builtin_hlsl_elementwise_@", "@"),
    ("untested-invalid-overload", MATHS, r"@_error\.ll", r"(?s).+", ""),
    ("triple-shader-model", NEWER, r"@\.(ll|hlsl)", r"shadermodel6\.\d", "shadermodel6.2"),
    ("untested-overload-type", MATHS, r"@.*\.hlsl", r"\b(half|u?int16_t)", "float"),
    ("ir-residue", NEWER, r"@\.ll", r"\A", "; ModuleID = '@.hlsl'\n"),
    ("lowering-pass", MATHS, r"@\.ll", r"[-,]dxil-op-lower", ""),
    ("emit-llvm-output", MATHS, r"@\.hlsl", r"-o - ", ""),
    ("spirv-tools-guard", MATHS, r"@\.ll", r"%if spirv-tools", r"not \g<0>"),
    ("spirv-val-line", MATHS, r"@\.ll", r".*spirv-val.*\n", ""),
    ("spirv-val-target-env", {"faceforward": "faceforward"}, r"@\.ll", r"--target-env \S+", ""),
    ("run-line-flags", MATHS, r"@\.hlsl", r"-disable-llvm-passes", ""),
    ("dead-test-after-fatal", GLSL_ONLY, r"@-error\.ll", r"(?s)define.*\}\n", r"\g<0>\g<0>"),
    ("untested-opencl-path", GLSL_ONLY, r"@-error\.ll", r"(?s).+", ""),
    ("untested-shader-model", NEWER, r"@_error\.ll", r"(?s).+", ""),
    ("untested-shape", MATHS, r"@\.ll", r"<\d x (\w+)>", r"\1"),
    ("untested-back-end-type", MATHS, r"hlsl-intrinsics/@\.ll", r"\b(half|i16)\b", "float"),
]

# Each was checked against the source. By rule, the subjects or the tests that it may name.
REAL_DEFECTS = {
    "wave-shader-flag": r"dx_wave_ballot",
    "spirv-constant": r"spv_group_memory_barrier_with_group_sync Semantics .*",
    "spirv-operands": r"spv_dot4add_[iu]8packed -1 operands",
    "spirv-width": r"G_(CTPOP|BITREVERSE) 16-bit and 64-bit",
    "final-newline": r".*/group_memory_barrier_with_group_sync\.ll",
    "spirv-run-line": r"f16tof32|length",
    "spirv-val-line": r".*/rcp\.ll",
    "untested-sema-case": r"__builtin_hlsl_elementwise_saturate",
    "unused-check-prefix": r"NO_HALF|CHECK-LABEL-SPIRV|(CHECK|SPIRV\d*)-NO",
}


@cache
def base_of(checkout, function):
    return without_function(files_of(checkout), function)


def test_every_rule_has_a_planted_mistake():
    assert {mistake[0] for mistake in MISTAKES} == set(RULES)


@pytest.mark.parametrize(
    ("rule", "function", "word", "edit"),
    [
        pytest.param(rule, function, word, edit, id=f"{rule}-{function}")
        for rule, words, *edit in MISTAKES
        for function, word in words.items()
    ],
)
def test_a_planted_mistake_is_caught(llvm_22, rule, function, word, edit):
    names, pattern, replacement = (part.replace("@", word) for part in edit)
    files, base = files_of(llvm_22), base_of(llvm_22, function)
    head = {
        path: re.sub(pattern, replacement, text) if re.fullmatch(f".*/{names}", path) else text
        for path, text in files.items()
    }
    before = {each.identity for each in findings(base, files, rule)}
    found = [f for f in findings(base, head, rule) if f.identity not in before]
    assert found
    if found[0].suggestion:
        result, path = assert_suggestions_work(base, head, rule), found[0].path
        if path.endswith(".td") and shutil.which("llvm-tblgen-22"):
            top = "llvm/include/llvm/IR/Intrinsics.td", "llvm/lib/Target/SPIRV/SPIRV.td"
            path = top["/Target/" in path]
            assert (
                tablegen_errors(llvm_22, {path: (llvm_22 / path).read_text()} | result, path) == ""
            )


def test_an_audit_finds_that_ballot_is_absent_from_the_wave_flag(llvm_22):
    found = audit(Analysis(MemoryTree(files_of(llvm_22)))).findings
    (ballot,) = (each for each in found if each.rule == "wave-shader-flag")
    assert ballot.functions == ("WaveActiveBallot",)


def test_replayed_functions_draw_only_real_defects(real_llvm):
    for function, drawn in replay(real_llvm).items():
        for found in (each for each in drawn if each.rule in RULES):
            known = REAL_DEFECTS.get(found.rule, "")
            is_real = re.fullmatch(known, found.subject) or re.fullmatch(known, found.path)
            assert found.severity is Severity.NIT or is_real, (function, found)
