import json
import re
import shutil
import subprocess

import pytest

from hlsl_check.reference.dxil import (
    dxc_commit,
    dxil_ops,
    is_newer_than_tables,
    reserved_opcodes,
)

EXPERIMENTAL = 0x8000_0000


def op_named(name):
    return next(op for op in dxil_ops().values() if op.name == name)


def test_every_opcode_is_an_op_or_reserved():
    assert len(dxil_ops()) == 314
    assert not reserved_opcodes() & dxil_ops().keys()
    known = reserved_opcodes() | dxil_ops().keys()
    last_core = max(opcode for opcode in known if opcode < EXPERIMENTAL)
    assert known == {*range(last_core + 1), *range(EXPERIMENTAL, max(known) + 1)}
    assert re.fullmatch(r"[0-9a-f]{40}", dxc_commit())


def test_an_op_has_its_facts():
    op = dxil_ops()[119]
    assert (op.name, op.op_class, op.result) == ("WaveActiveOp", "waveActiveOp", "$o")
    assert op.arguments == ("$o", "i8", "i8")
    assert op.argument_names == ("value", "op", "sop")
    assert (op.attribute, op.flags) == (None, ("wave",))


@pytest.mark.parametrize(
    ("name", "op_class"),
    [
        ("FirstbitSHi", "unaryBits"),
        ("CBufferLoadLegacy", "cbufferLoadLegacy"),
        ("GSInstanceID", "gsInstanceID"),
        ("RayQuery_RayFlags", "rayQuery_StateScalar"),
        ("WavePrefixBitCount", "wavePrefixOp"),
    ],
)
def test_the_class_is_spelt_as_in_a_call(name, op_class):
    assert op_named(name).op_class == op_class


def test_later_amendments_of_model_and_stages_apply():
    op = op_named("InstanceIndex")
    assert op.shader_model == (6, 3)
    assert op.stages == ("library", "intersection", "anyhit", "closesthit")
    assert op_named("GetGroupWaveIndex").shader_model == (6, 10)


def test_a_translated_model_is_not_the_first_valid_one():
    op = op_named("QuadVote")
    assert (op.shader_model, op.translated_shader_model) == ((6, 7), (6, 0))
    assert op_named("QuadOp").translated_shader_model is None


@pytest.mark.parametrize(
    ("name", "scalars", "vectors"),
    [("FAbs", "hfd", "hfd"), ("Dot2", "hf", ""), ("FDot", "", "hf"), ("Discard", "", "")],
)
def test_scalar_and_vector_overloads_are_apart(name, scalars, vectors):
    op = op_named(name)
    assert (op.scalar_overloads, op.vector_overloads) == (scalars, vectors)


def test_an_overload_may_need_a_later_model():
    assert op_named("IsNaN").shader_model_of("f") == (6, 0)
    assert op_named("IsNaN").shader_model_of("h") == (6, 9)
    assert op_named("Sin").shader_model_of("f", is_vector=True) == (6, 9)
    assert op_named("AtomicBinOp").shader_model_of("l") == (6, 6)


@pytest.mark.parametrize(
    ("opcode", "is_newer"),
    [
        (6, False),
        (226, False),
        (312, True),
        (EXPERIMENTAL + 99, True),
        (70_000, False),
        (-1, False),
    ],
)
def test_only_a_number_that_continues_a_table_is_newer(opcode, is_newer):
    assert is_newer_than_tables(opcode) is is_newer


@pytest.mark.parametrize("flag", ["wave", "gradient", "convergent", "barrier", "feedback"])
def test_flags_agree_with_the_predicates_in_dxc(dxc, flag):
    code = (dxc / "lib/DXIL/DxilOperations.cpp").read_text(encoding="utf-8")
    listing = code.partition(f"OPCODE-{flag.upper()}:BEGIN")[2].partition("return")[0]
    listed = {int(number) for number in re.findall(r"\w=(\d+)", listing)}
    assert listed
    assert listed == {op.opcode for op in dxil_ops().values() if flag in op.flags}


def test_classes_agree_with_llvm_but_for_its_wrong_ballot(llvm_22):
    if not shutil.which("llvm-tblgen-22"):
        pytest.skip("llvm-tblgen-22 is not installed")
    command = ["llvm-tblgen-22", "--dump-json", "-Iinclude", "lib/Target/DirectX/DXIL.td"]
    records = json.loads(subprocess.check_output(command, cwd=llvm_22 / "llvm"))
    assert [
        name
        for name in records["!instanceof"]["DXILOp"]
        if records[name]["OpClass"]["def"] != dxil_ops()[records[name]["OpCode"]].op_class
    ] == ["WaveActiveBallot"]
