import pytest

from hlsl_check.review import status
from hlsl_check.source.lit import LitTest
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import edited, small_llvm


@pytest.mark.parametrize(
    ("file", "before", "filler", "step", "limit"),
    [
        ("CGHLSLBuiltins.cpp", "return nullptr", ";" * 100_001, "codegen", "100,000 statements"),
        ("DXIL.td", "def ", "def A;\n" * 10_001, "dxil-op", "10,000 records"),
    ],
    ids=["statements", "records"],
)
def test_a_file_past_a_limit_makes_its_step_unknown(file, before, filler, step, limit):
    files = edited(small_llvm(), file, before, filler + before)
    (progress,) = status(MemoryTree(files), ["firstbitlow"]).intrinsics
    (found,) = (each for each in progress.steps if each.id == step)
    assert found.state == "unknown"
    assert limit in found.reason


def test_an_expected_error_belongs_to_the_first_line_with_its_whole_marker():
    text = "// expected-error@#a {{x}}\nf(); // #ab\ng(); // #a\nh(); // #a\n"
    assert LitTest("x.hlsl", text).error_lines == {3}


def test_continued_run_lines_are_joined():
    text = "// RUN: a\\\n// RUN: b\\\n// RUN: c\n// RUN: d\n"
    assert LitTest("x.hlsl", text).run_lines == [(1, "a b c"), (4, "d")]
