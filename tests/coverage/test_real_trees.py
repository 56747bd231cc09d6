"""Overloads on real LLVM, against real compilers."""

import os
import re
import shutil
from functools import cache

import pytest

from benchmarks.overloads import compare_calls, compare_generated
from hlsl_check.analysis import Analysis
from hlsl_check.report.headline import headline
from hlsl_check.source.tree import MemoryTree
from tests.conftest import checkout_named_by
from tests.support.front_end import HEADER, SEMA
from tests.support.llvm import files_of
from tests.support.overloads import SEMA_TESTS, TESTS, cells, reviewed
from tests.support.rules import edited


@pytest.mark.skipif(not shutil.which("clang-22"), reason="clang-22 is not installed")
def test_clang_22_resolves_and_accepts_each_call_as_we_do(llvm_22):
    counts, faults = compare_calls(Analysis(MemoryTree(files_of(llvm_22))), "clang-22", llvm_22)
    assert faults == []
    assert counts["declared cells"] > 500
    assert counts["cells unknown to Sema"] < counts["declared cells"] / 20


def test_clang_23_generates_the_overloads_that_we_read():
    checkout = checkout_named_by("HLSL_CHECK_TEST_LLVM_23")
    if not (clang := os.environ.get("HLSL_CHECK_TEST_CLANG_23")):
        pytest.skip("HLSL_CHECK_TEST_CLANG_23 names no compiler")
    analysis = Analysis(MemoryTree(files_of(checkout)))
    count, differing = compare_generated(analysis, clang)
    assert (count > 1000, differing) == (True, [])
    assert compare_calls(analysis, clang, checkout)[1] == []


def test_a_matrix_that_compiles_to_a_scalar_is_missing(llvm_22):
    assert cells(files_of(llvm_22), "WaveActiveSum")["float", "matrix"].state == "missing"


@cache
def before_matrices(checkout):
    """22.1.5 without the change that gave matrices to `and` and `or`."""
    files = files_of(checkout)
    files[HEADER] = re.sub(
        r"_HLSL_BUILTIN_ALIAS\(\w+\)\nbool\dx\d (and|or)\(.*\n", "", files[HEADER]
    )
    sema = re.sub(r"(?s)static bool CheckScalarOrVectorOrMatrix.*?\n}\n\n", "", files[SEMA])
    files[SEMA] = sema.replace("CheckScalarOrVectorOrMatrix(", "CheckScalarOrVector(")
    del files[f"{TESTS}/and_mat.hlsl"], files[f"{SEMA_TESTS}/logical-mat-operator-errors.hlsl"]
    parts = files[f"{TESTS}/or.hlsl"].split("\n\n")
    files[f"{TESTS}/or.hlsl"] = (
        "\n\n".join(p for p in parts if not re.search(r"bool\dx\d", p)) + "\n"
    )
    return files


def findings_of(checkout, head):
    found = reviewed(before_matrices(checkout), head).findings
    return [(each.rule, each.severity, each.functions) for each in found]


def test_the_real_change_draws_nothing(llvm_22):
    result = reviewed(before_matrices(llvm_22), files_of(llvm_22))
    assert (headline(result), result.findings) == ("and, or: matrix overloads done", ())


def test_without_its_tests(llvm_22):
    head = before_matrices(llvm_22) | {path: files_of(llvm_22)[path] for path in (HEADER, SEMA)}
    assert findings_of(llvm_22, head) == [("untested-overload-type", "warning", ("and", "or"))]


def test_without_one_size(llvm_22):
    line = "_HLSL_BUILTIN_ALIAS(__builtin_hlsl_or)\nbool3x2 or(bool3x2 x, bool3x2 y);\n"
    head = edited(files_of(llvm_22), HEADER, line, "")
    assert findings_of(llvm_22, head) == [("overload-sizes", "warning", ("or",))]


def test_without_its_sema_change(llvm_22):
    head = files_of(llvm_22) | {SEMA: before_matrices(llvm_22)[SEMA]}
    assert findings_of(llvm_22, head) == [("sema-refused-call", "error", ("and", "or"))]
