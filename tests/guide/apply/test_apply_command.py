import codecs
import json
from pathlib import Path

import pytest

from hlsl_check.cli import main
from tests.support.checkout import Checkout
from tests.support.dxil import DXIL
from tests.support.llvm import small_llvm

TEST = "llvm/test/CodeGen/DirectX/InstanceIndex.ll"


@pytest.fixture
def root(tmp_path):
    return Checkout(tmp_path, small_llvm()).root


def apply(root, *arguments):
    return main(["guide", *arguments, "--apply", "--repo", str(root)])


def contents(root):
    paths = (path for folder in ("clang", "llvm") for path in (root / folder).rglob("*"))
    return {path: path.is_file() and path.read_bytes() for path in paths}


def test_it_lists_what_it_wrote_and_then_what_is_left(root, capsys):
    assert apply(root, "InstanceIndex") == 0
    written, _, left = capsys.readouterr().out.partition("\n\nInstanceIndex: ")
    assert f"  {DXIL}: the op record\n" in written
    assert "spv-lowering" in left
    assert "dxil-op" not in left
    before = contents(root)
    assert apply(root, "InstanceIndex") == 0
    assert capsys.readouterr().out.startswith("Nothing was written.")
    assert contents(root) == before


def test_json_has_what_is_written_skipped_and_left(root, capsys):
    assert apply(root, "WorldRayOrigin", "--format", "json") == 0
    answer = json.loads(capsys.readouterr().out)
    assert {"path": DXIL, "part": "the op record"} in answer["written"]
    assert [each["part"] for each in answer["skipped"]] == ["the getter"]
    assert "codegen" in [task["step"] for task in answer["left"]["tasks"]]


def test_markdown_says_why_nothing_is_written(root, capsys):
    assert apply(root, "TraceRay", "--format", "markdown") == 0
    assert "Nothing was written.\n\n## Not written\n\n- the builtin" in capsys.readouterr().out


def test_line_endings_and_the_byte_order_mark_stay(root):
    file = root / DXIL
    file.write_bytes(codecs.BOM_UTF8 + file.read_bytes().replace(b"\n", b"\r\n"))
    assert apply(root, "InstanceIndex") == 0
    content = file.read_bytes()
    assert content.startswith(codecs.BOM_UTF8)
    assert b"def InstanceIndex : DXILOp<142, instanceIndex> {\r\n" in content
    assert content.count(b"\n") == content.count(b"\r\n")


@pytest.mark.parametrize(("fault", "status"), [(OSError("full"), 2), (KeyboardInterrupt(), 130)])
def test_a_failed_write_changes_no_file(root, monkeypatch, fault, status):
    before, replace = contents(root), Path.replace

    def fail_on_the_last(draft, location):
        if location.endswith("CGHLSLRuntime.h"):
            raise fault
        replace(draft, location)

    monkeypatch.setattr(Path, "replace", fail_on_the_last)
    assert apply(root, "InstanceIndex") == status
    assert contents(root) == before


def test_a_folder_in_the_way_changes_no_file(root, capsys):
    (root / TEST).mkdir()
    before = contents(root)
    assert apply(root, "InstanceIndex") == 2
    assert "in the way" in capsys.readouterr().err
    assert contents(root) == before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["Texture3D::Sample"], "`hlsl-check guide Texture3D::Sample`"), ([], "needs the name")],
)
def test_it_takes_only_a_free_function(root, capsys, arguments, words):
    assert apply(root, *arguments) == 2
    assert words in capsys.readouterr().err


def test_it_needs_a_checkout(tmp_path, capsys):
    assert apply(tmp_path, "InstanceIndex") == 2
    assert "not in an llvm-project checkout" in capsys.readouterr().err
