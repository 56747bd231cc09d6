import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.review import status
from hlsl_check.source.conditions import MAX_CONDITION_LENGTH, Truth, decide
from hlsl_check.source.file import SourceFile
from hlsl_check.source.header import read_header
from hlsl_check.source.lit import LitTest
from hlsl_check.source.tablegen.reader import TableGen
from hlsl_check.source.tree import MemoryTree
from hlsl_check.trace.names import Namesakes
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
    (progress,) = status(Analysis(MemoryTree(files)), ["firstbitlow"]).intrinsics
    (found,) = (each for each in progress.steps if each.id == step)
    assert found.state == "unknown"
    assert limit in found.reason


# Quadratic work on the next four inputs would not end.
def test_a_huge_name_has_no_namesake():
    assert Namesakes(["dot"]).of("dx_udot") == ["dot"]
    assert Namesakes(["dot"]).of("dx_" + "u" * 5_000_000) == []


def test_a_huge_gap_after_namespace():
    text = f"namespace{' ' * 1_000_000}a b {{}}\nint f(int);"
    assert [each.name for each in read_header(SourceFile("a.h", text))] == ["f"]


@pytest.mark.parametrize(
    "text",
    [
        "class C { list<int> L = [ITEMS }\nforeach i = 1...5000 in def R#i : C;",
        "foreach i = 1...5000 in def R#i { list<int> L = [ITEMS 1]; }",
        "foreach i = 1...5000 in let L = [ITEMS 1] in def R#i;",
    ],
    ids=["a broken class", "a body in a loop", "a head in a loop"],
)
def test_long_tablegen_that_many_records_share(text):
    tablegen = TableGen([SourceFile("a.td", text.replace("ITEMS", "1, " * 30_000))])
    readable = tablegen.read_each(lambda record: "L" in record.fields, tablegen.records)
    assert len(tablegen.records) == 5000
    assert readable == ([] if "class" in text else [True] * 5000)


def test_many_fields_in_many_records_use_up_the_steps():
    fields = "".join(f"int F{number};" for number in range(5000))
    text = f"class C {{ {fields} }}\nforeach i = 1...5000 in def R#i : C;"
    tablegen = TableGen([SourceFile("a.td", text)])
    tablegen.read_each(lambda record: record.get("F0"), tablegen.records)
    assert "too many steps" in tablegen.why_unreadable["a.td"]


def test_a_case_that_leads_to_too_many_statements_leaves_its_back_ends_unknown():
    label = "case Builtin::BI__builtin_hlsl_elementwise_rcp: {"
    files = edited(small_llvm(), "CGHLSLBuiltins.cpp", label, label + ";" * 5001)
    (progress,) = status(Analysis(MemoryTree(files)), ["rcp"]).intrinsics
    steps = {each.id: each for each in progress.steps}
    for step in ("dxil-op", "spv-lowering"):
        assert steps[step].state == "unknown"
        assert "5,000 statements" in steps[step].reason


def test_a_condition_past_the_limit_could_be_either():
    longest = "a" * MAX_CONDITION_LENGTH
    assert decide(longest, lambda _: Truth.YES) is Truth.YES
    assert decide(longest + "a", lambda _: Truth.YES) is Truth.EITHER


def test_an_expected_error_belongs_to_the_first_line_with_its_whole_marker():
    text = "// expected-error@#a {{x}}\nf(); // #ab\ng(); // #a\nh(); // #a\n"
    assert LitTest("x.hlsl", text).error_lines == {3}


def test_continued_run_lines_are_joined():
    text = "// RUN: a\\\n// RUN: b\\\n// RUN: c\n// RUN: d\n"
    assert LitTest("x.hlsl", text).run_lines == [(1, "a b c"), (4, "d")]
