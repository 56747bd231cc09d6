import pytest

from tests.support.llvm import edited
from tests.support.method_rules import BUILDER, SAMPLES, TREE, built, line_of, wrong_steps
from tests.support.rules import findings

RULES = ("method-wiring", "method-arguments")
SAMPLE = '"__builtin_hlsl_resource_sample"'
LOWERING, SELECTOR = "DXILOpLowering.cpp", "SPIRVInstructionSelector.cpp"


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (BUILDER, SAMPLE, '"__builtin_hlsl_resource_getdimensions_x"', f"Use `{SAMPLE[1:-1]}`"),
        ("CGHLSLBuiltins.cpp", "getSampleIntr", "getDimensionsXIntr", "`int_dx_resource_sample`"),
        ("CGHLSLRuntime.h", "resource_sample", "resource_getdimensions_x", "for `GetDimensions`"),
        (LOWERING, "OpCode::Sample", "OpCode::BufferLoad", "DXC uses `Sample` (60)"),
        (SELECTOR, "SampleImplicitLod", "Fetch", "DXC emits `OpImageSampleImplicitLod`"),
        (BUILDER, "PH::_1, PH::_2)", "PH::_1)", "ignores its parameter `Offset`"),
        (BUILDER, "PH::_1, PH::_2)", "PH::_1, PH::_3)", "has 3 parameters"),
    ],
)
def test_one_wrong_link_draws_one_error_on_its_line(file, old, new, words):
    head = edited(TREE, file, old, new)
    (finding,) = findings(TREE, head, *RULES)
    assert words in finding.message
    assert new in line_of(finding, head)
    assert finding.functions == SAMPLES


def test_the_step_of_the_wrong_link_is_wrong():
    head = edited(TREE, LOWERING, "OpCode::Sample", "OpCode::BufferLoad")
    base = edited(TREE, LOWERING, "dx_resource_sample", "dx_other")
    assert wrong_steps(head, base) == {(name, "dxil-op") for name in SAMPLES}


def test_a_constant_must_be_the_methods_own():
    (finding,) = findings(TREE, built('Counter", -1', 'Counter", 1'), *RULES)
    assert finding.functions == ("RWStructuredBuffer::DecrementCounter",)
    assert "DXC passes `-1`" in finding.message


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (BUILDER, "(Each.Step)", "(stepOf(Each))"),
        (BUILDER, "PH::_1, PH::_2)", "PH::_1, static_cast<PH>(Last))"),
        # A constant may make one method of another.
        (
            BUILDER,
            f"{SAMPLE}, QualType(), PH::Handle,",
            '"__builtin_hlsl_resource_sample_bias", QualType(), PH::Handle, getZero(),',
        ),
        (SELECTOR, "selectOp(Out, I, SPIRV::OpImageSampleImplicitLod)", "selectElsewhere(I)"),
    ],
)
def test_what_may_be_right_passes(file, old, new):
    assert findings(TREE, edited(TREE, file, old, new), *RULES) == []
