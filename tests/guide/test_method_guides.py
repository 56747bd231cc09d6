import json
from functools import cache

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.cli import main
from hlsl_check.guide.plan import guides
from hlsl_check.model import StepId
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree
from tests.support.checkout import Checkout
from tests.support.guide import pasted
from tests.support.llvm import edited
from tests.support.llvm_methods import llvm_with_methods
from tests.support.rules import findings


def plans(files, *names):
    analysis = Analysis(MemoryTree(files))
    progress = status(analysis, names and [*analysis.source.methods.overloads, *names]).methods
    return guides(analysis, progress, {each.name for each in progress})


@cache
def every_plan():
    return plans(llvm_with_methods())


def task(guide, step):
    return next(each for each in guide.tasks if each.step is step)


@pytest.mark.parametrize(
    ("name", "sibling"),
    [
        ("Texture3D::Sample", "Texture2D::Sample"),
        ("TextureCubeArray::Sample", "Texture2DArray::Sample"),
        ("Texture2DArray::SampleBias", "Texture2DArray::Sample"),
        ("StructuredBuffer::GetDimensions", "RWStructuredBuffer::GetDimensions"),
        ("RWBuffer::Load", "RWBuffer::operator[]"),
    ],
)
def test_the_closest_sibling(name, sibling):
    assert every_plan()[name].sibling.name == sibling


def test_the_same_method_lends_its_links_and_its_set_up():
    guide = every_plan()["Texture3D::Sample"]
    assert task(guide, StepId.BUILTIN).advice.startswith("Reuse, from `Texture2D::Sample`")
    header = task(guide, StepId.HEADER)
    assert [each.symbol for each in header.examples] == ["Texture2D", "addSampleMethods", "Sample"]
    assert ["`Texture3D`" in guide.obstacles[0], "`SamplerState`" in guide.obstacles[1]] == [
        True
    ] * 2
    notes = " ".join(guide.notes)
    assert "`IntrConvergent`" in notes
    assert "`OpImageSampleImplicitLod`" in notes
    assert guide.snippets == ()


def test_a_copied_type_leaves_out_what_dxc_lacks():
    header = task(every_plan()["TextureCube::Sample"], StepId.HEADER)
    assert "Leave out `operator[]`" in header.advice


def test_a_namesake_with_other_parameters_lends_nothing():
    guide = every_plan()["Texture2D::GetDimensions"]
    assert [each.step for each in guide.tasks if "Reuse" in each.advice] == []
    assert guide.obstacles == ()


def test_a_gap_of_the_sibling_is_shared_and_another_method_shows_the_step():
    files = edited(llvm_with_methods(), "SPIRVInstructionSelector.cpp", "_resource_sample", "_x")
    lowering = task(plans(files, "Texture3D::Sample")["Texture3D::Sample"], StepId.SPV_LOWERING)
    assert lowering.advice.startswith("Shared with `Texture2D::Sample`, where it is missing")
    assert [each.symbol for each in lowering.examples] == ["spv_resource_getpointer"]


def test_a_finished_method_gets_the_overloads_that_are_left():
    guide = every_plan()["Texture2D::Sample"]
    *left, where = guide.overloads[0].advice
    assert guide.tasks == ()
    assert [each.text for each in left] == [
        f"`{each}`, from shader model 6.0." for each in guide.signatures[2:]
    ]
    assert where.evidence[0].symbol == "Sample"
    assert every_plan()["RWStructuredBuffer::IncrementCounter"].overloads == ()


def test_a_missing_record_passes_the_rules():
    files, guide = llvm_with_methods(), every_plan()["RayQuery::Abort"]
    assert "def RayQuery_Abort : DXILOp<181, rayQuery_Abort>" in guide.snippets[-1].text
    assert list(findings(files, pasted(files, guide.snippets))) == []


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return Checkout(tmp_path_factory.mktemp("llvm"), llvm_with_methods()).root


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("Texture3D::Sample", "Texture3D::Sample: 12 steps left\n\nIn the way\n"),
        ("texture3d::sample --format markdown", "### Learn from `Texture2D::Sample`"),
        ("Texture2D::Sample", "Texture2D::Sample: no step left, but overloads\n"),
        ("Sample", "14 match. Pick one by its full name: `hlsl-check guide Texture1D::Sample`"),
        ("Texture2D --format markdown", "| Method | Steps left |"),
        ("vk::ReadClock", "vk::ReadClock: 9 steps left"),
    ],
)
def test_the_command(root, capsys, arguments, expected):
    assert main(["guide", *arguments.split(), "--repo", str(root)]) == 0
    assert expected in capsys.readouterr().out


def test_json_lists_the_matches(root, capsys):
    assert main(["guide", "RWBuffer", "--format", "json", "--repo", str(root)]) == 0
    matches = json.loads(capsys.readouterr().out)["matches"]
    assert {each["name"]: len(each["tasks"]) for each in matches} == {
        "RWBuffer::GetDimensions": 0,
        "RWBuffer::Load": 12,
        "RWBuffer::operator[]": 0,
    }
