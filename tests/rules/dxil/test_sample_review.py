"""What a maintainer asked of the pull request that added `firstbithigh`."""

import difflib
import json

import pytest

from hlsl_check.cli import main
from tests.support.checkout import Checkout
from tests.support.dxil import DXIL, record
from tests.support.llvm import files_of, small_llvm, without_function

RULES = ["dxil-op-class", "dxil-op-name", "dxil-op-result"]


def added(name, opcode, op_class, result, sign):
    return record(
        name,
        opcode,
        op_class,
        LLVMIntrinsic=f"int_dx_firstbit{sign}high",
        arguments="[OverloadTy]",
        result=result,
        overloads="[Overloads<DXIL1_0, [Int16Ty, Int32Ty, Int64Ty]>]",
        attributes="[Attributes<DXIL1_0, [ReadNone]>]",
    )


PROPOSED = "".join(
    added(name, opcode, "unary", "OverloadTy", sign)
    for name, opcode, sign in [("FBH", 33, "u"), ("FBSH", 34, "s")]
)
ASKED_FOR = "".join(
    added(name, opcode, "unaryBits", "Int32Ty", sign)
    for name, opcode, sign in [("FirstbitHi", 33, "u"), ("FirstbitSHi", 34, "s")]
)


@pytest.fixture(params=["small", "2024_09"])
def base(request):
    """The files, and the text before which the records go."""
    if request.param == "small":
        files = without_function(small_llvm(), "firstbithigh")
        # The field that records had at the time.
        field = '  string Doc = "";\n'
        files[DXIL] = files[DXIL].replace(field, f"{field}  Intrinsic LLVMIntrinsic;\n")
        return files, "def Discard "
    return files_of(request.getfixturevalue("llvm_2024_09")), "def FMax "


def run(capsys, *arguments):
    status = main(["review", *map(str, arguments), "--format", "json"])
    return status, json.loads(capsys.readouterr().out)["findings"]


@pytest.mark.parametrize("has_checkout", [True, False])
def test_both_records_draw_the_three_requests(base, has_checkout, tmp_path, monkeypatch, capsys):
    files, following = base
    head = files[DXIL].replace(following, PROPOSED + following)
    lines = (text.splitlines(keepends=True) for text in (files[DXIL], head))
    diff = tmp_path / "change.diff"
    diff.write_text("".join(difflib.unified_diff(*lines, f"a/{DXIL}", f"b/{DXIL}")))
    monkeypatch.chdir(tmp_path)
    repo = ["--repo", Checkout(tmp_path / "llvm", files).root] if has_checkout else []

    status, found = run(capsys, diff, *repo)

    assert status == 1
    assert [each["rule"] for each in found if each["path"] == DXIL] == RULES * 2
    assert [each["suggestion"]["text"] for each in found if each["path"] == DXIL] == [
        *["def FirstbitHi : DXILOp<33, unaryBits> {"] * 2,
        "  let result = Int32Ty;",
        *["def FirstbitSHi : DXILOp<34, unaryBits> {"] * 2,
        "  let result = Int32Ty;",
    ]


def test_with_the_suggestions_applied_they_are_gone(base, tmp_path, capsys):
    files, following = base
    checkout = Checkout(tmp_path / "llvm", files).branch()
    checkout.write({DXIL: files[DXIL].replace(following, PROPOSED + following)})

    run(capsys, "--repo", checkout.root, "--base", "main", "--fix")

    expected = files[DXIL].replace(following, ASKED_FOR + following)
    assert (checkout.root / DXIL).read_text(encoding="utf-8") == expected
    assert run(capsys, "--repo", checkout.root, "--base", "main") == (0, [])
