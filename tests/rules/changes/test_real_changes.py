"""Regressions, removals and moves on real LLVM."""

import re

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.cli import main
from hlsl_check.model import State
from hlsl_check.review import review, status
from hlsl_check.source.tree import MemoryTree
from hlsl_check.trace.links import links_of, supporting_links
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.symbols import Symbols
from tests.support.checkout import Checkout
from tests.support.dxil import DXIL
from tests.support.llvm import change_between, files_of, knocked_out, without_function

HEADER = "clang/lib/Headers/hlsl/hlsl_intrinsics.h"
ALIASES = "clang/lib/Headers/hlsl/hlsl_alias_intrinsics.h"


def reviewed(base, head):
    return review(change_between(base, head, "[HLSL] Clean up"), MemoryTree(head))


def regressions(result):
    return [each for each in result.findings if each.rule == "regression"]


def test_removing_the_evidence_of_a_step_draws_a_regression(real_llvm):
    files = files_of(real_llvm)
    analysis = Analysis(MemoryTree(files))
    finished = [each for each in status(analysis).intrinsics if each.settled_count == 12]
    done = [
        (each.name, step) for each in finished for step in each.steps if step.state is State.DONE
    ]
    silent = []
    for name, step in done:
        found = regressions(reviewed(files, knocked_out(files, analysis, name, step)))
        severities = {each.severity for each in found if name in each.functions}
        if not severities:
            silent.append((name, step.id.value))
        assert severities <= {"warning" if step.id.is_test else "error"}, (name, step.id)
    print(f"{len(done) - len(silent)} of {len(done)}", *silent, sep="\n")
    assert len(silent) <= len(done) / 100


def test_every_link_leads_back_to_its_function(real_llvm):
    """A review traces only the functions that it finds in this way."""
    analysis = Analysis(MemoryTree(files_of(real_llvm)))
    users = {}
    for chain in analysis.tracer.all_chains():
        for link in (
            *links_of(chain),
            *supporting_links(chain),
            *analysis.test_links(chain.subject),
        ):
            users.setdefault((link.site.path, link.site.line), set()).add(chain.subject)
    reach = analysis.tracer.reach
    for (path, line), subjects in users.items():
        symbols = Symbols()
        symbols.add_lines(analysis.source, path, [line])
        assert subjects <= set(reach.subjects(symbols)), (path, line)
    assert len(users) > 1000


def test_reverting_a_function_is_stated_and_blames_only_those_that_call_it(real_llvm):
    files = files_of(real_llvm)
    analysis = Analysis(MemoryTree(files))
    chains = [analysis.chain(Subject(name)) for name in sorted(analysis.source.declared_functions)]
    clean = []
    for chain in chains:
        own = {link.site for link in links_of(chain) if link.is_own}
        users = {each.name for each in chains if any(link.site in own for link in links_of(each))}
        head = without_function(files, chain.name)
        result = reviewed(files, head)
        for found in result.findings:
            # The helper leaves shared tests, and those that are named after something else.
            assert all(each.symbol in head[each.path] for each in found.related)
            assert set(found.functions) <= users, (chain.name, found)
        blamed = any(chain.name in each.functions for each in result.findings)
        assert result.removed == (() if blamed else (chain.name,)), chain.name
        clean += result.removed
    print(f"{len(clean)} of {len(chains)}")
    assert {"frac", "lerp", "sin"} <= set(clean)


def test_two_years_of_real_work_break_nothing(llvm_19, llvm_2024_09, llvm_22):
    for base, head in ((llvm_19, llvm_2024_09), (llvm_2024_09, llvm_22)):
        result = reviewed(files_of(base), files_of(head))
        assert (regressions(result), result.removed) == ([], ())
        assert [each.message for each in result.findings if each.rule == "overload-lost"] == []


@pytest.mark.parametrize("name", ["cross", "step", "degrees", "lerp"])
def test_a_move_to_the_header_warns_only_of_what_it_leaves(llvm_22, name):
    files = files_of(llvm_22)
    cleared = without_function(files, name)
    body = f"const inline float3 {name}(float3 A, float3 B) {{ return A * B; }}\n"
    header = re.sub(r"(?m)^(?=\} // namespace hlsl)", body, files[HEADER], count=1)
    moved = {HEADER: header, ALIASES: cleared[ALIASES]}
    kept = {path: text for path, text in files.items() if re.search("SPIRV|CodeGenHLSL", path)}

    def rules(head):
        found = reviewed(files, head).findings
        return [each.rule for each in found if not each.rule.startswith("header-")]

    # The body is for `float3` alone.
    assert rules(cleared | kept | moved) == ["overload-lost"]
    assert sorted(rules(files | moved)) == ["left-behind", "overload-lost"]


def test_fix_leaves_the_test_of_wave_active_ballot_to_a_person(llvm_22, tmp_path, capsys):
    files = files_of(llvm_22)
    test = "llvm/test/CodeGen/DirectX/WaveActiveBallot.ll"
    checkout = Checkout(tmp_path, without_function(files, "WaveActiveBallot")).branch()
    checkout.commit(files, "[HLSL] Implement WaveActiveBallot")
    assert main(["review", "--repo", str(tmp_path), "--fix"]) == 1
    assert "DXILOp<116," in (tmp_path / DXIL).read_text()
    assert (tmp_path / test).read_text() == files[test]
    assert "`dx.op.waveActiveBallot` with opcode 116" in capsys.readouterr().out
