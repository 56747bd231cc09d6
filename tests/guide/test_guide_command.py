import json

import pytest

from hlsl_check.cli import main
from hlsl_check.guide.model import Guide, Snippet, Task
from hlsl_check.model import State, StepId
from hlsl_check.report.guide import guide_markdown, guide_text
from tests.support.checkout import Checkout
from tests.support.dxil import DXIL
from tests.support.llvm import small_llvm


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return Checkout(tmp_path_factory.mktemp("llvm"), small_llvm()).root


@pytest.fixture
def guide(root, capsys):
    def run(*arguments, status=0):
        assert main(["guide", *arguments, "--repo", str(root)]) == status
        captured = capsys.readouterr()
        return captured.err if status else captured.out

    return run


def test_text_has_the_steps_the_names_and_the_record(guide):
    text = guide("InstanceIndex")
    assert text.startswith("InstanceIndex: 12 steps left\n  uint InstanceIndex()\n")
    for expected in ("Learn from WaveGetLaneIndex", "HLSLInstanceIndex", f"Insert at {DXIL}:"):
        assert expected in text
    assert "\ndef InstanceIndex : DXILOp<142, instanceIndex> {\n" in text


def test_markdown_has_a_box_a_step_and_fenced_records(guide):
    text = guide("InstanceIndex", "--format", "markdown")
    assert text.count("- [ ] ") == 12
    assert "```tablegen\ndef InstanceIndex : DXILOp<142" in text


def test_json_has_the_steps_in_order(guide):
    tasks = json.loads(guide("InstanceIndex", "--format", "json"))["tasks"]
    assert [task["step"] for task in tasks] == list(StepId)


def test_a_finished_function_with_every_overload(guide):
    assert guide("unpack_s8s32").startswith("unpack_s8s32: nothing left\n")


def test_missing_overloads_in_every_format(guide):
    text, field = guide("isnan"), "  let VaryingLongVector = 1;"
    assert text.startswith("isnan: no step left, but overloads for matrices and long vectors\n")
    assert "\nLong vectors of `half` and `float`\n  - Declare them" in text
    assert f"\n{field}\n" in text
    assert f"```tablegen\n{field}\n```" in guide("isnan", "--format", "markdown")
    plans = json.loads(guide("isnan", "--format", "json"))["overloads"]
    assert [plan["shapes"] for plan in plans] == [["matrix"], ["long-vector"]]
    assert plans[1]["snippets"][0]["text"] == field


def test_a_misspelt_name_is_bad_usage(guide):
    assert "InstanceIndex" in guide("InstanceIndx", status=2)


def test_with_no_name_every_format_ranks_alike(guide):
    names = [each["name"] for each in json.loads(guide("--format", "json"))["next"]]
    assert len(names) == 15
    assert [line.split()[0] for line in guide().splitlines()[1:]] == names
    rows = guide("--format", "markdown").splitlines()[2:]
    assert [row.split()[1] for row in rows] == names


def test_text_from_the_source_stays_text():
    task = Task(StepId.HEADER, State.MISSING, "<b>@someone \x1b[2J")
    made = Guide("f", tasks=(task,), snippets=(Snippet("A.", DXIL, 3, "```\n\x1b[2J", 2),))
    assert "\x1b" not in guide_text(made)
    markdown = guide_markdown(made)
    assert "<b>" not in markdown.replace("`<b>@someone`", "")
    assert f"Replace `{DXIL}:3-4`. A.\n\n````tablegen\n" in markdown
