"""What stands in a function's way, whom it learns from, and what its cases and tests must do."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.guide.plan import guides
from hlsl_check.guide.prerequisites import blockers
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree
from hlsl_check.trace.subject import Subject
from tests.support.dxil import DXIL
from tests.support.guide import guides_of
from tests.support.llvm import small_llvm
from tests.support.llvm_methods import llvm_with_methods

SMALL = small_llvm()
GUIDES = guides_of(SMALL)
HEADER = "clang/lib/Headers/hlsl/hlsl_more.h"
INSTRUCTIONS = "llvm/lib/Target/SPIRV/SPIRVInstrInfo.td"


def blocking(files, name, step):
    found = blockers(Analysis(MemoryTree(files)), Subject.named(name))
    return " ".join(each.text for each in found if step in each.steps)


def task(guide, step):
    return next(each for each in guide.tasks if each.step == step)


@pytest.mark.parametrize(
    ("text", "is_lacking"),
    [("// typedef uint uint8_t4_packed;", True), ("typedef uint uint8_t4_packed;", False)],
)
def test_a_type_must_be_declared_first(text, is_lacking):
    found = blocking(llvm_with_methods() | {HEADER: text}, "pack_u8", "header")
    assert ("`uint8_t4_packed`" in found) == is_lacking


@pytest.mark.parametrize(("defined", "is_lacking"), [("QuadSwap", False), ("QuadBroadcast", True)])
def test_an_instruction_must_be_defined_first(defined, is_lacking):
    files = SMALL | {INSTRUCTIONS: f"def OpGroupNonUniform{defined}: Op<366>;"}
    found = blocking(files, "QuadReadAcrossX", "spv-lowering")
    assert ("`OpGroupNonUniformQuadSwap`" in found) == is_lacking


def test_a_file_that_has_moved_blocks_nothing():
    files = {path: text for path, text in SMALL.items() if "/SPIRV/SPIRV" not in path}
    assert blocking(files, "QuadReadAcrossX", "spv-lowering") == ""


def test_an_op_gets_its_record_only_once_its_struct_is_there():
    name = "GetRenderTargetSamplePosition"
    assert DXIL not in [each.path for each in GUIDES[name].snippets]
    guide = guides_of(SMALL | {DXIL: f"{SMALL[DXIL]}def SamplePosTy : DXILOpParamType;\n"})[name]
    assert "let result = SamplePosTy;" in guide.snippets[-1].text


def test_with_no_function_alike_there_is_no_sibling():
    guide = GUIDES["InterlockedAdd"]
    assert (guide.sibling, [each for one in guide.tasks for each in one.examples]) == (None, [])
    assert "No finished function" in guide.notes[0]


@pytest.mark.parametrize(
    ("name", "step", "words"),
    [
        ("fma", "sema", "It takes 3 arguments. `a` must be a scalar, vector or matrix of `double`"),
        ("fma", "sema", "`b` and `c` must be of the type of `a`."),
        ("InterlockedAdd", "sema", "`value` and `original` must be of the type of `result`."),
        ("InstanceIndex", "sema", "`Prototype` can do instead"),
        ("dot4add_u8packed", "codegen", "with `c`, `a`, `b`, in that order."),
        ("WaveActiveMax", "codegen", "`hasUnsignedIntegerRepresentation()`"),
        ("WaveActiveBitOr", "sema-test", "0 arguments, 2 arguments and `float` for `value`"),
        ("WavePrefixSum", "dx-test", "`dx.op.wavePrefixOp` with `i32 121`, `i8 0` and `i8 0`"),
        ("WavePrefixSum", "spv-lowering", "`Subgroup` (3), Operation `ExclusiveScan` (2), Value"),
        ("InstanceIndex", "spv-lowering", "Load `InstanceId`"),
        ("QuadReadAcrossY", "spv-test", "Direction `1`"),
    ],
)
def test_a_step_says_what_it_must_do(name, step, words):
    assert words in task(GUIDES[name], step).advice


def test_a_vulkan_function_goes_in_its_namespace():
    analysis = Analysis(MemoryTree(SMALL | {HEADER: "namespace hlsl { namespace vk { } }"}))
    (guide,) = guides(analysis, status(analysis, ["vk::ReadClock"]).all_progress).values()
    assert HEADER in task(guide, "header").advice
    assert "`OpReadClockKHR`" in task(guide, "spv-lowering").advice
