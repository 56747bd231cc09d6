"""Mistakes beside the fields of LLVM 22.1.5's records: in selectors, in order and in tests."""

import re

import pytest

from tests.support.dxil import DXIL, added_with, dxil_findings, record_in, with_text
from tests.support.llvm import files_of
from tests.support.rules import fixed


@pytest.fixture(scope="module")
def files(llvm_22):
    return files_of(llvm_22)


def of_rule(rule, base, head):
    return [each for each in dxil_findings(base, head) if each.rule == rule]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("WaveActiveOp", "WaveOpKind_Sum", "WaveOpKind_Product"),
        ("WaveActiveOp", "WaveOpKind_Max", "WaveOpKind_Min"),
        ("WaveActiveOp", "WaveOpKind_Min", "WaveOpKind_Max"),
        ("WaveActiveOp", "SignedOpKind_Unsigned", "SignedOpKind_Signed"),
        ("Barrier", "_GroupMemoryBarrierWithGroupSync", "_GroupMemoryBarrier"),
    ],
)
def test_a_wrong_constant_is_mended(files, name, old, new):
    base, head = added_with(files, name, old, new)
    assert fixed(head, of_rule("dxil-op-selector", base, head)) == files


@pytest.mark.parametrize("name", ["IsNaN", "FirstbitLo", "Discard"])
def test_a_misplaced_record_is_caught(files, name):
    text = record_in(files, name)
    base = with_text(files, text, "")
    (found,) = of_rule("dxil-opcode-order", base, base | {DXIL: f"{base[DXIL]}\n{text}"})
    assert f"`{name}`" in found.message


@pytest.mark.parametrize(
    ("old", "new"), [(r"dx\.op\.\w+", "dx.op.binary"), (r"(dx\.op\S+\(i32 )\d+", r"\g<1>12")]
)
@pytest.mark.parametrize("name", ["firstbitlow", "discard", "sin"])
def test_a_wrong_call_in_a_test_is_mended(files, name, old, new):
    path = f"llvm/test/CodeGen/DirectX/{name}.ll"
    base = {each: text for each, text in files.items() if each != path}
    lines = files[path].split("\n")
    wrong = (
        re.sub(old, new, line) if re.search(r"dx\.op\S+\(i32 \d", line) else line for line in lines
    )
    head = files | {path: "\n".join(wrong)}
    assert head != files
    assert fixed(head, of_rule("dxil-test-call", base, head)) == files
