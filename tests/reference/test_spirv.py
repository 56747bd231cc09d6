from hlsl_check.expected.spirv import functions_with, spirv_names, spirv_variants
from hlsl_check.reference.spirv import spirv_grammar


def test_an_instruction_has_its_number_and_capabilities():
    ballot = spirv_grammar().instructions["OpGroupNonUniformBallot"]
    assert ballot.number == 339
    assert ballot.capabilities == ("GroupNonUniformBallot",)


def test_an_alias_finds_the_same_entry():
    instructions = spirv_grammar().instructions
    assert instructions["OpSDotKHR"] is instructions["OpSDot"]


def test_built_ins_and_glsl_instructions():
    assert spirv_grammar().built_ins["InstanceId"].number == 6
    assert spirv_grammar().glsl_instructions["FindILsb"].number == 73


def test_a_capability_implies_others_through_a_chain():
    assert spirv_grammar().implied_by("Geometry") == {"Geometry", "Shader", "Matrix"}


def test_a_function_has_a_variant_for_each_instruction():
    integer, floating = spirv_variants("WavePrefixSum")
    assert (integer.name, integer.types) == ("OpGroupNonUniformIAdd", ("signed", "unsigned"))
    assert (floating.name, floating.types) == ("OpGroupNonUniformFAdd", ("float",))
    assert integer.constants == {"Execution": ("Subgroup", 3), "Operation": ("ExclusiveScan", 2)}


def test_a_built_in_a_glsl_instruction_and_a_formula():
    [built_in], [glsl] = spirv_variants("InstanceIndex"), spirv_variants("frac")
    assert (built_in.name, built_in.is_built_in, built_in.is_glsl) == ("InstanceId", True, False)
    assert (glsl.name, glsl.types, glsl.is_glsl) == ("Fract", (), True)
    assert spirv_variants("lit") == ()


def test_flags_add_up():
    [barrier] = spirv_variants("GroupMemoryBarrier")
    assert barrier.constants["Semantics"].value == 0x108


def test_names_include_aliases_and_alternatives():
    assert "OpDemoteToHelperInvocationEXT" in spirv_names("clip")
    assert functions_with("FindUMsb") == ["firstbithigh"]
