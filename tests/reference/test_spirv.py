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
