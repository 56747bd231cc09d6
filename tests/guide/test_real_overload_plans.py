"""The overloads that guides write for every finished function, pasted into real trees."""

import re
import shutil
import subprocess
from functools import cache

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.expected.differences import owed_calls
from hlsl_check.expected.overloads import Cell
from hlsl_check.reference.functions import functions
from hlsl_check.source.tree import MemoryTree
from hlsl_check.trace.subject import Subject
from tests.support.guide import guides_of, pasted
from tests.support.llvm import files_of
from tests.support.rules import findings, tablegen_errors

TABLE = "clang/include/clang/Basic/HLSLIntrinsics.td"
REFUSALS = ("overload-refused", "sema-refused-call")
HEADERS = "clang/lib/Headers/"


@cache
def followed(root):
    """The files before and after, and each plan that writes something with its function's name."""
    files = files_of(root)
    guides = guides_of(files, with_overloads=functions()).values()
    plans = [(guide.name, plan) for guide in guides for plan in guide.overloads if plan.snippets]
    assert len(plans) > 30
    return files, pasted(files, [each for _, plan in plans for each in plan.snippets]), plans


def written_cells(root):
    """Without those that a body is to take."""
    files, _, plans = followed(root)
    analysis = Analysis(MemoryTree(files))
    for name, plan in plans:
        for cell, declared in analysis.coverage(Subject(name)).declared.items():
            is_alias = any(each.resolved.declaration.builtin for each in declared.found)
            if cell.element in plan.elements and is_alias and cell.shape == "vector":
                yield from ((name, plan, Cell(cell.element, shape)) for shape in plan.shapes)


def is_announced(plan):
    return any("refuses it" in each.text and each.evidence for each in plan.advice)


def test_the_cells_become_declared(llvm_22):
    analysis = Analysis(MemoryTree(followed(llvm_22)[1]))
    absent = [
        (name, cell)
        for name, _, cell in written_cells(llvm_22)
        if analysis.coverage(Subject(name)).declared[cell].absent
    ]
    assert absent == []


def test_a_review_finds_only_what_was_announced(llvm_22):
    files, head, plans = followed(llvm_22)
    refused = {name for name, plan in plans if is_announced(plan)}
    unforetold = [
        (finding.rule, finding.message)
        for finding in findings(files, head)
        if finding.severity != "nit" and "test" not in finding.rule
        if not (finding.rule in REFUSALS and refused.issuperset(finding.functions))
    ]
    assert unforetold == []


@pytest.mark.skipif(not shutil.which("clang-22"), reason="clang-22 is not installed")
def test_clang_takes_the_calls_but_those_announced_as_refused(llvm_22, tmp_path):
    head = followed(llvm_22)[1]
    if TABLE in head:
        pytest.skip("its headers are generated")
    shutil.copytree(llvm_22 / HEADERS, tmp_path, dirs_exist_ok=True)
    for path in (each for each in head if each.startswith(HEADERS)):
        (tmp_path / path.removeprefix(HEADERS)).write_text(head[path])
    lines, announced = [], set()
    for name, plan, cell in written_cells(llvm_22):
        for call in owed_calls(name, cell):
            parameters = ", ".join(f"{each} P{n}" for n, each in enumerate(call.arguments))
            text = f"{name}({', '.join(f'P{n}' for n in range(len(call.arguments)))})"
            same = f"__is_same(__remove_const(decltype({text})), {call.result})"
            lines.append(f'void F{len(lines)}({parameters}) {{ _Static_assert({same}, ""); }}')
            announced |= {len(lines)} if is_announced(plan) else set()
    (tmp_path / "all.hlsl").write_text("\n".join(lines))
    options = "-finclude-default-header -fnative-half-type -fnative-int16-type -fsyntax-only"
    command = ["clang-22", "-cc1", *options.split(), "-triple", "dxil-pc-shadermodel6.9-library"]
    command += ["-internal-isystem", tmp_path, tmp_path / "all.hlsl"]
    errors = subprocess.run(command, capture_output=True, text=True).stderr
    assert re.findall(r"\.h:.*error: .*|.*(?:no matching|ambiguous|Stack dump).*", errors) == []
    failed = {int(line) for line in re.findall(r"all\.hlsl:(\d+):\d+: error", errors)}
    assert len(lines) > 1000
    assert [lines[number - 1] for number in sorted(failed ^ announced)] == []


@pytest.mark.skipif(not shutil.which("llvm-tblgen-22"), reason="llvm-tblgen-22 is not installed")
def test_tablegen_accepts_the_table(llvm_22):
    head = followed(llvm_22)[1]
    if TABLE not in head:
        pytest.skip("its headers are written by hand")
    assert tablegen_errors(llvm_22, head, TABLE) == ""
