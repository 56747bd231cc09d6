"""The guide of every function whose DXIL op is still owed, followed on real trees."""

import re
import shutil
from functools import cache

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.guide import plan
from hlsl_check.reference.functions import functions
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree
from tests.support.dxil import DXIL
from tests.support.guide import guides_of, pasted
from tests.support.llvm import files_of
from tests.support.rules import findings, tablegen_errors

# What the rules ask for in C++, which a guide gives as a note.
SWITCHES = {
    "wave-shader-flag": "checkWaveOps",
    "intrinsic-scalarizable": "isTargetIntrinsicTriviallyScalarizable",
}


@cache
def owing(root):
    files = files_of(root)
    guides = [
        guide
        for name, guide in guides_of(files).items()
        if name in functions() and functions()[name].opcodes
        if any(task.step == "dxil-op" and task.state != "wrong" for task in guide.tasks)
    ]
    assert len(guides) > 50
    return {path: text for path, text in files.items() if "/test/" not in path}, guides


def is_foretold(finding, guide):
    if finding.rule in SWITCHES:
        words = (f"Intrinsic::{finding.subject}:", SWITCHES[finding.rule])
        return any(all(word in note for word in words) for note in guide.notes)
    return False


def test_what_is_pasted_passes_the_rules(real_llvm):
    files, guides = owing(real_llvm)
    unforetold = [
        (guide.name, finding.rule, finding.message)
        for guide in guides
        if guide.snippets
        for finding in findings(files, pasted(files, guide.snippets))
        if not is_foretold(finding, guide)
    ]
    assert unforetold == []


def test_each_has_a_record_or_says_what_serves_instead(real_llvm):
    words = ("DXC builds it from", "is reached from")
    silent = [
        guide.name
        for guide in owing(real_llvm)[1]
        if not any(snippet.path == DXIL for snippet in guide.snippets)
        and not any("`dxil-op`" in each for each in guide.obstacles)
        and not any(word in note for word in words for note in guide.notes)
    ]
    assert silent == []


def batches(guides):
    """Joins the guides that do not write the same thing in two ways. TableGen is slow."""
    joined = []
    for guide in guides:
        claims = {
            key: snippet
            for snippet in guide.snippets
            for key in re.findall(r"def(?:var)? (\w+)", snippet.text)
            or [(snippet.line, snippet.text.count("let ") or snippet.text)]
        }
        fitting = (b for b in joined if all(b.get(k, each) == each for k, each in claims.items()))
        if (batch := next(fitting, None)) is None:
            joined.append(batch := {})
        batch.update(claims)
    return [list(dict.fromkeys(batch.values())) for batch in joined]


@pytest.mark.skipif(not shutil.which("llvm-tblgen-22"), reason="llvm-tblgen-22 is not installed")
def test_tablegen_accepts_what_is_pasted(real_llvm):
    files, guides = owing(real_llvm)
    # Its DXIL back end cannot read the records of older trees, so those are only evaluated.
    backend = "-gen-dxil-operation" if "class IntrinSelect" in files[DXIL] else "--null-backend"
    for snippets in batches(guides):
        assert tablegen_errors(real_llvm, pasted(files, snippets), DXIL, backend) == ""


@pytest.mark.skipif(not shutil.which("llvm-tblgen-22"), reason="llvm-tblgen-22 is not installed")
def test_the_records_of_methods_pass_the_rules_and_tablegen(llvm_22):
    files = owing(llvm_22)[0]
    analysis = Analysis(MemoryTree(files))
    plans = plan.guides(analysis, status(analysis, steps_only=True).methods).values()
    joined = batches(each for each in plans if each.snippets)
    assert sum(map(len, joined)) > 80
    for snippets in joined:
        head = pasted(files, snippets)
        # Records of several guides go on one line, in no order.
        found = [each for each in findings(files, head) if each.rule != "dxil-opcode-order"]
        assert [(each.rule, each.message) for each in found] == []
        assert tablegen_errors(llvm_22, head, DXIL, "-gen-dxil-operation") == ""


@pytest.mark.parametrize(
    ("name", "lacked", "has_record"),
    [
        ("InstanceIndex", [], True),
        ("GetRenderTargetSamplePosition", ["SamplePos"], False),
        ("unpack_u8u32", ["uint8_t4_packed", "dx.types.fouri32"], False),
        ("QuadReadAcrossX", ["OpGroupNonUniformQuadSwap", "`GroupNonUniformQuad`"], True),
    ],
)
def test_it_names_what_llvm_22_lacks(llvm_22, name, lacked, has_record):
    (guide,) = (each for each in owing(llvm_22)[1] if each.name == name)
    assert all(word in each for word, each in zip(lacked, guide.obstacles, strict=True))
    assert any(each.path == DXIL for each in guide.snippets) == has_record
