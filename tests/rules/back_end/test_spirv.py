import pytest

from hlsl_check.model import Severity
from tests.support.llvm import small_llvm, without_function
from tests.support.rules import assert_suggestions_work, findings

FOLDER = "llvm/lib/Target/SPIRV"
INSTRUCTIONS = f"{FOLDER}/SPIRVInstrInfo.td"
OPERANDS = f"{FOLDER}/SPIRVSymbolicOperands.td"
BUILTINS = f"{FOLDER}/SPIRVBuiltins.td"
REQUIREMENTS = f"{FOLDER}/SPIRVModuleAnalysis.cpp"
TREE = small_llvm()
TITLE = "[HLSL] Prepare for a function"


def having(path, text):
    return TREE | {path: f"{TREE.get(path, '')}{text}\n"}


def requiring(instruction, capability):
    return having(
        REQUIREMENTS,
        "void addInstrRequirements(const MachineInstr &MI) {\n  switch (MI.getOpcode()) {\n"
        f"  case SPIRV::{instruction}:\n    Reqs.addCapability(SPIRV::Capability::{capability});\n"
        "    break;\n  }\n}",
    )


@pytest.mark.parametrize("diff_only", [False, True])
@pytest.mark.parametrize(
    ("path", "text", "right"),
    [
        (INSTRUCTIONS, 'def OpIsNan : Op<{}, (outs ID:$r),\n  (ins ID:$x), "OpIsNan">;', 156),
        (INSTRUCTIONS, 'def OpGroupNonUniformAll: OpGroupNU3<"All", {}>;', 334),
        (INSTRUCTIONS, 'defm OpIAdd: BinOpTypedGen<"OpIAdd", {}, add, 0, 1>;', 128),
        (OPERANDS, "defm InstanceId : BuiltInOperand<{}, 0, 0, [], [Shader]>;", 6),
        (OPERANDS, "defm RayTracingKHR : CapabilityOperand<{}, 0, 0, [], [Shader]>;", 4479),
        (BUILTINS, 'defm : DemangledExtendedBuiltin<"FindILsb", GLSL_std_450, {}>;', 73),
    ],
)
def test_a_wrong_number_is_put_right(path, text, right, diff_only):
    head, options = having(path, text.format(43)), {"title": TITLE, "diff_only": diff_only}
    result = assert_suggestions_work(TREE, head, "spirv-number", **options)
    assert result == having(path, text.format(right))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (INSTRUCTIONS, '// def OpIsNan : UnOp<"OpIsNan", 1>;'),
        (INSTRUCTIONS, 'def OpNewerThanTheGrammar : UnOp<"OpNewerThanTheGrammar", 1>;'),
        (INSTRUCTIONS, 'def OpIsNan : UnOp<"OpIsNan", 0x9c>;'),
        (INSTRUCTIONS, 'def OpIsNan : UnOp<"OpIsNan", 15'),
        (OPERANDS, "defm Position : DecorationOperand<11, 0, 0, [], []>;"),
        (BUILTINS, 'defm : DemangledExtendedBuiltin<"Round", OpenCL_std, 55>;'),
    ],
)
def test_what_only_looks_like_a_wrong_number_is_left_alone(path, text):
    assert findings(TREE, having(path, text), "spirv-number", title=TITLE) == []


def test_without_a_title_only_what_a_function_selects_is_checked():
    text = 'def OpIsNan : UnOp<"OpIsNan", 1>;\ndef OpReadPipe : UnOp<"OpReadPipe", 1>;'
    (found,) = findings(TREE, having(INSTRUCTIONS, text), "spirv-number")
    assert "`OpIsNan` is number 156" in found.message


def test_a_built_in_gets_its_one_capability_if_the_tree_has_it():
    built_in = "defm ViewIndex : BuiltInOperand<4440, 0, 0, [], [{}]>;"
    capability = "defm MultiView : CapabilityOperand<4439, 0, 0, [], [Shader]>;\n"
    head = having(OPERANDS, capability + built_in.format("Geometry"))
    result = assert_suggestions_work(TREE, head, "spirv-capability", title=TITLE)
    assert result == having(OPERANDS, capability + built_in.format("MultiView"))
    (found,) = findings(TREE, having(OPERANDS, built_in.format("")), "spirv-*", title=TITLE)
    assert found.suggestion is None


@pytest.mark.parametrize("capability", ["GroupNonUniform", "GroupNonUniformVote", "NewerKHR"])
def test_one_alternative_or_what_implies_it_is_enough(capability):
    head = having(OPERANDS, f"defm SubgroupSize : BuiltInOperand<36, 0, 0, [], [{capability}]>;")
    assert findings(TREE, head, "spirv-capability", title=TITLE) == []


def test_a_case_that_requires_another_capability_is_an_error():
    (found,) = findings(TREE, requiring("OpDPdxCoarse", "GroupNonUniform"), "spirv-capability")
    assert found.severity is Severity.ERROR
    assert "needs the capability `DerivativeControl`" in found.message


def test_a_selected_instruction_needs_a_case_unless_every_shader_may_use_it():
    def review(function, head):
        return findings(without_function(head, function), head, "spirv-capability")

    unrelated = requiring("OpGroupNonUniformElect", "GroupNonUniform")
    (found,) = review("ddx_coarse", unrelated)
    assert found.severity is Severity.WARNING
    assert "`OpDPdxCoarse` needs the capability `DerivativeControl`" in found.message
    assert review("ddx", unrelated) == []
    assert review("ddx_coarse", requiring("OpDPdxCoarse", "DerivativeControl")) == []
    assert review("ddx_coarse", TREE) == []
