"""What a refresh takes from DXC's SPIR-V emitter and tests."""

import pytest

from hlsl_check.errors import InputError
from hlsl_check.reference.refresh.lowering import SPIRV_EMITTER
from hlsl_check.reference.refresh.spirv_functions import STATED_FILE, spirv_function_facts
from hlsl_check.reference.refresh.spirv_tests import TESTS
from hlsl_check.reference.refresh.upstream import Upstream

EMITTER = r"""
Value *Emitter::processIntrinsicCallExpr(const CallExpr *call) {
  prepare();
#define BY_TYPE(name, intOp, floatOp) \
  case Intrinsic::IOP_##name: \
    return ext(isFloat ? GLSLstd450##floatOp : GLSLstd450##intOp)
  switch (which) {
  case Intrinsic::IOP_gather:
    return processTogether(spv::Op::OpGroupNonUniformIAdd, spv::GroupOperation::InclusiveScan);
  case Intrinsic::IOP_turned:
    isTurned = true;
    LLVM_FALLTHROUGH;
  case Intrinsic::IOP_place:
    return load(spv::BuiltIn::LaunchIdNV);
  case Intrinsic::IOP_blend:
    return processBlend(call);
    BY_TYPE(size, SAbs, FAbs);
  }
}
Value *Emitter::processTogether(spv::Op op, spv::GroupOperation how) {
  return group(op, spv::Scope::Subgroup, how);
}
Value *Emitter::processBlend(const CallExpr *call) {
  return binary(spv::Op::OpFAdd, binary(spv::Op::OpFMul));
}
"""

TEST = """
// CHECK: [[sum:%[0-9]+]] = OpGroupNonUniformIAdd %int %uint_3 InclusiveScan [[x]]
// CHECK: OpExtInst %float [[set]] FAbs [[x]]
// CHECK-NOT: SAbs
// CHECK: OpDecorate [[id]] BuiltIn LaunchIdKHR
// CHECK: OpMemoryBarrier %uint_2 %uint_264
void main() { gather(size(place())); blend(); } // Not turned().
"""

NAMES = ["blend", "gather", "place", "size", "turned"]


@pytest.fixture
def refreshed(tmp_path):
    def run(stated="", test=TEST):
        files = {SPIRV_EMITTER: EMITTER, f"{TESTS}/all.hlsl": test, STATED_FILE: stated}
        for path, text in files.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(text)
        facts = spirv_function_facts(Upstream("DXC", tmp_path), NAMES, tmp_path)
        return {row.pop("name"): row for row in facts["functions"]}

    return run


def test_cases_macros_and_helpers_are_read_and_a_formula_has_no_row(refreshed):
    assert refreshed() == {
        "gather": {
            "instructions": {"any": "OpGroupNonUniformIAdd"},
            "constants": {"Execution": "Subgroup", "Operation": "InclusiveScan"},
        },
        "place": {"built_in": "LaunchIdKHR"},
        "size": {
            "instructions": {"signed": "SAbs", "unsigned": "SAbs", "float": "FAbs"},
            "untested": ["SAbs"],
        },
        "turned": {"built_in": "LaunchIdKHR", "untested": ["LaunchIdKHR"]},
    }


@pytest.mark.parametrize(("old", "new"), [("%uint_3", "%uint_2"), ("InclusiveScan", "Reduce")])
def test_a_test_with_another_constant_shows_nothing(refreshed, old, new):
    rows = refreshed(test=TEST.replace(old, new))
    assert rows["gather"]["untested"] == ["OpGroupNonUniformIAdd"]


def test_what_is_stated_replaces_what_was_found(refreshed):
    constants = '{ Memory = "Workgroup", Semantics = "AcquireRelease|WorkgroupMemory" }'
    rows = refreshed(
        "[functions]\nplace.instructions = {}\n"
        f'blend = {{ instructions = "OpMemoryBarrier", constants = {constants} }}'
    )
    assert "place" not in rows
    assert rows["blend"]["instructions"] == {"any": "OpMemoryBarrier"}
    assert rows["blend"]["constants"]["Memory"] == "Workgroup"


@pytest.mark.parametrize(
    ("stated", "cause"),
    [
        ("[functions", "spirv_lowering.toml is not valid TOML"),
        ('only_32_bits = ["OpWobble"]', "unknown instruction or built-in: OpWobble"),
        ("functions.swing.instructions = {}", "unknown function: swing"),
        ("functions.blend.ops = []", "unknown key: ops"),
        ("functions.blend.built_in = 1", "blend.built_in must be a name"),
        ('functions.blend.instructions.half = "OpFAdd"', "unknown type: half"),
        ('functions.blend.instructions = "OpFSub"', "does not bear out .* blend: OpFSub"),
        ("functions.gather.constants.Direction = 1", "unknown operand: Direction"),
        ('functions.gather.constants.Execution = "Wave"', "no Execution Wave"),
        ('functions.gather.constants.Execution = "Device"', "does not bear out"),
    ],
)
def test_a_statement_that_dxc_does_not_bear_out_is_refused(refreshed, stated, cause):
    with pytest.raises(InputError, match=cause):
        refreshed(stated)
