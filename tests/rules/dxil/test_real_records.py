"""Every op record of LLVM 22.1.5, added with one mistake at a time."""

import re
import shutil

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.reference.dxil import dxil_ops
from hlsl_check.review import audit
from hlsl_check.source.tree import MemoryTree
from tests.support.dxil import DXIL, dxil_findings, record_in, with_text
from tests.support.llvm import files_of
from tests.support.rules import fixed, tablegen_errors


def set_field(text, field, value):
    without = re.sub(rf"  let {field} =.*?;\n", "", text, flags=re.S)
    return f"{without[:-2]}  let {field} = {value};\n}}\n"


def shifted(distance):
    return lambda text, _: re.sub(r"<(\d+),", lambda n: f"<{int(n[1]) + distance},", text, count=1)


def wrong_class(text, op):
    other = "binary" if op.op_class == "unary" else "unary"
    return re.sub(r"(DXILOp<\d+, )\w+", rf"\1{other}", text)


def wrong_result(text, op):
    return set_field(text, "result", "Int64Ty" if op.result == "v" else "VoidTy")


def wrong_arguments(text, op):
    return set_field(text, "arguments", f"!listsplat(Int64Ty, {len(op.arguments) or 1})")


def wrong_overloads(text, op):
    extra = "Int8Ty" if "8" not in op.overloads else "HandleTy"
    entry = f"Overloads<DXIL1_{op.shader_model[1]}, [{extra}]>"
    return set_field(text, "overloads", f"[{entry}]")


def no_overloads(text, op):
    return re.sub(r"  let overloads =.*?;\n", "", text, flags=re.S)


def wrong_stages(text, op):
    stage = "all_stages" if 0 < len(op.stages) < 16 else "hull"
    return set_field(text, "stages", f"[Stages<DXIL1_{op.shader_model[1]}, [{stage}]>]")


def wrong_version(text, op):
    first = op.shader_model[1]
    return text.replace(f"DXIL1_{first}", "DXIL1_0" if first else "DXIL1_1")


def wrong_attributes(text, op):
    claim = "NoReturn" if op.attribute == "ReadNone" else "ReadNone"
    return set_field(text, "attributes", f"[Attributes<DXIL1_0, [{claim}]>]")


MISTAKES = {
    "name": ("dxil-op-name", lambda text, _: re.sub(r"def \w+", "def Mine", text, count=1)),
    "next opcode": ("dxil-op-opcode", shifted(1)),
    "earlier opcode": ("dxil-op-opcode", shifted(-3)),
    "unknown opcode": ("dxil-op-opcode", shifted(1000)),
    "class": ("dxil-op-class", wrong_class),
    "result": ("dxil-op-result", wrong_result),
    "arguments": ("dxil-op-arguments", wrong_arguments),
    "overloads": ("dxil-op-overloads", wrong_overloads),
    "no overloads": ("dxil-op-overloads", no_overloads),
    "stages": ("dxil-op-stages", wrong_stages),
    "version": ("dxil-op-version", wrong_version),
    "attributes": ("dxil-op-attributes", wrong_attributes),
}


@pytest.fixture(scope="module")
def files(llvm_22):
    return files_of(llvm_22)


@pytest.fixture(scope="module")
def records(files):
    """Each one's text and op, the base without it, and what it draws as it is."""
    found = []
    for name, number in re.findall(r"^def (\w+) *: *DXILOp<(\d+)", files[DXIL], re.M):
        text = record_in(files, name)
        op = dxil_ops()[116 if name == "WaveActiveBallot" else int(number)]
        base = with_text(files, text, "")
        found.append((text, op, base, dxil_findings(base, files)))
    assert len(found) == 77
    return found


@pytest.mark.parametrize("mistake", MISTAKES)
def test_each_mistake_is_caught_without_a_cascade_and_mended(files, records, mistake):
    rule, spoil = MISTAKES[mistake]
    failures = []
    for text, op, base, usual in records:
        head = with_text(files, text, spoil(text, op))
        if mistake == "no overloads" and op.overloads == "v":
            continue
        assert head != files
        found = dxil_findings(base, head)
        own = [each for each in found if each.rule == rule]
        known = {each.identity for each in usual}
        if len(own) != 1 or not known.issuperset(f.identity for f in found if f not in own):
            failures.append((op.name, [each.message for each in found]))
        elif own[0].suggestion:
            mended = fixed(head, own)
            left = {f.identity for f in (usual if mended == files else dxil_findings(base, mended))}
            if own[0].identity in left or not left <= known:
                failures.append((op.name, left))
    assert failures == []


def test_only_one_merged_record_draws_an_error(records):
    wrong = {op.name for _, op, _, found in records for f in found if f.severity == "error"}
    assert wrong == {"WaveActiveBallot"}


def test_the_audit_gives_the_right_opcode(files):
    (found,) = (
        f for f in audit(Analysis(MemoryTree(files))).findings if f.rule == "dxil-op-opcode"
    )
    assert "`WaveActiveBallot` the opcode 116, not 118" in found.message


@pytest.mark.skipif(not shutil.which("llvm-tblgen-22"), reason="llvm-tblgen-22 is not installed")
@pytest.mark.parametrize("mistake", [m for m in MISTAKES if m != "name" and "opcode" not in m])
def test_tablegen_accepts_the_suggestions(llvm_22, files, records, mistake):
    head = files
    for text, op, _, _ in records:
        head = with_text(head, text, MISTAKES[mistake][1](text, op))
    mended = fixed(head, dxil_findings(files, head))
    assert mended != head
    assert tablegen_errors(llvm_22, mended, DXIL, "-gen-dxil-operation") == ""
