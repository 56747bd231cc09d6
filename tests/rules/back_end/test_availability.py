"""A capability that an instruction requires, and that the back end must offer for Vulkan."""

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.model import State, StepId
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import small_llvm, without_function
from tests.support.rules import findings

RULE = "spirv-capability"
REQUIREMENTS = "llvm/lib/Target/SPIRV/SPIRVModuleAnalysis.cpp"
OPERANDS = "llvm/lib/Target/SPIRV/SPIRVSymbolicOperands.td"
NEEDED = "Capability::GroupNonUniformArithmetic"
CODE = """\
void RequirementHandler::initAvailableCapabilities(const SPIRVSubtarget &ST) {
  addAvailableCaps({Capability::Shader, %s});
  addAvailableCaps(EnabledCapabilities);
}
void RequirementHandler::initAvailableCapabilitiesForOpenCL(const SPIRVSubtarget &ST) {
  addAvailableCaps({Capability::GroupNonUniformArithmetic});
}
void RequirementHandler::initAvailableCapabilitiesForVulkan(const SPIRVSubtarget &ST) {
  addAvailableCaps(%s);
}
void addInstrRequirements(const MachineInstr &MI) {
  switch (MI.getOpcode()) {
  case SPIRV::OpGroupNonUniformFAdd:
  case SPIRV::OpGroupNonUniformIAdd:
  case SPIRV::OpGroupNonUniformIMul:
    Reqs.addCapability(SPIRV::Capability::GroupNonUniformArithmetic);
    break;
  }
}
"""
DEFINITIONS = """\
defm GroupNonUniformArithmetic : CapabilityOperand<63, 0, 0, [%s], [GroupNonUniform]>;
defm Wider : CapabilityOperand<9001, 0, 0, [], [GroupNonUniformArithmetic]>;
"""


def offering(to_all="Capability::Int8", to_vulkan="{Capability::Int64}", extension=""):
    files = {REQUIREMENTS: CODE % (to_all, to_vulkan), OPERANDS: DEFINITIONS % extension}
    return small_llvm() | files


LACKING = offering()


@pytest.mark.parametrize("base", [offering(NEEDED), without_function(LACKING, "WaveActiveSum")])
def test_one_that_only_opencl_has_is_one_error(base):
    (found,) = findings(base, LACKING, RULE)
    assert (found.severity, found.functions) == ("error", ("WaveActiveSum",))
    assert "`GroupNonUniformArithmetic`, which is never made available" in found.message
    assert findings(base, LACKING, RULE, diff_only=True) == []


def test_it_makes_the_lowering_wrong():
    (progress,) = status(Analysis(MemoryTree(LACKING)), ["WaveActiveSum"]).intrinsics
    assert [s.id for s in progress.steps if s.state is State.WRONG] == [StepId.SPV_LOWERING]


def test_a_change_that_leaves_it_alone_draws_nothing():
    assert findings(LACKING, offering("Capability::Int16"), RULE) == []


@pytest.mark.parametrize(
    "head",
    [
        offering(NEEDED),
        offering(to_vulkan=f"{{{NEEDED}}}"),
        offering("Capability::Wider"),
        offering(extension="SPV_EXT_some"),
        offering(to_vulkan="CoreCapabilities"),
    ],
)
def test_any_way_of_offering_it_will_do(head):
    assert findings(without_function(small_llvm(), "WaveActiveSum"), head, RULE) == []
