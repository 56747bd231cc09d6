"""The generator of slips, and what it takes for a finding to catch one."""

from dataclasses import replace

import pytest

from benchmarks.slips.generate import KINDS, generate
from benchmarks.slips.model import Slip
from benchmarks.slips.score import catches, score
from hlsl_check.model import Edit, Evidence, Finding, Severity
from tests.support.llvm import FIXTURE, files_of, small_llvm

GETTERS = "clang/lib/CodeGen/CGHLSLRuntime.h"
OPS = "llvm/lib/Target/DirectX/DXIL.td"


@pytest.fixture(scope="module")
def slips():
    return generate(small_llvm(), seed=1)


def slip_of(slips, kind, function):
    (slip,) = (each for each in slips if (each.kind, each.function) == (kind, function))
    return slip


def test_the_seed_decides_the_slips(slips):
    assert generate(small_llvm(), seed=1) == slips
    assert generate(small_llvm(), seed=2) != slips


def test_a_slip_does_not_depend_on_the_others(slips):
    kind = ("wiring", "getter-names-sibling")
    alone = generate(small_llvm(), seed=1, kinds=[kind], names=["firstbitlow"])
    assert alone == [slip_of(slips, kind[1], "firstbitlow")]


def test_each_link_has_slips_and_each_slip_changes_its_files(slips):
    files = small_llvm()
    assert {slip.link for slip in slips} == {link for link, _ in KINDS}
    for slip in slips:
        slipped = slip.applied_to(files)
        assert [path for path in sorted(files) if slipped[path] != files[path]] == slip.paths
        assert slip.words


def test_a_tree_may_lack_any_file():
    files = small_llvm()
    for absent in files_of(FIXTURE):
        rest = {path: text for path, text in files.items() if path != absent}
        assert generate(rest, seed=1)


def test_only_a_finding_with_the_function_file_and_cause_catches(slips):
    slip = slip_of(slips, "getter-names-sibling", "firstbitlow")._replace(words=("dx_frac",))
    message = "The getter gives `llvm.dx.frac`."
    finding = Finding("any", Severity.ERROR, GETTERS, 1, message, "", functions=("firstbitlow",))
    assert catches(finding, slip)
    assert not catches(replace(finding, functions=("frac",)), slip)
    assert catches(replace(finding, functions=(), message=f"{message} See `firstbitlow`."), slip)
    assert not catches(replace(finding, message="`firstbitlow` has no test."), slip)
    assert not catches(replace(finding, message="It gives `dx_fraction`."), slip)
    assert not catches(replace(finding, path="DXIL.td"), slip)
    assert catches(replace(finding, path="DXIL.td", related=(Evidence(GETTERS, 1, ""),)), slip)


@pytest.mark.parametrize("is_first_draft", [False, True])
def test_a_slip_is_reviewed_however_it_arrives(is_first_draft):
    files = small_llvm()
    at = files[OPS].index("DXILOp<32,") + len("DXILOp<")
    edits = (Edit(OPS, at, at + 2, "133"),)
    slip = Slip("tablegen", "opcode", "firstbitlow", edits, ("133",), is_first_draft)
    caught, missed = score(files, [slip, slip._replace(words=("scope",))])
    assert caught.is_first_draft == is_first_draft
    assert caught.is_caught
    assert not missed.is_caught
