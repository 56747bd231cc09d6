"""What FileCheck ignores and refuses. Where it is installed, it confirms each case."""

import shutil
import subprocess

import pytest

from tests.support.checks import DIRECTX, TREE, with_ir_test
from tests.support.rules import findings, fixed

RULES = ("mistyped-check", "filecheck-error", "unused-check-prefix")
TEST = f"{DIRECTX}/isnan.ll"
FIRST = "CHECK: @dx.op.isSpecialFloat"

IGNORED = {
    "CHECK ret void": "CHECK: ret void",
    "CHECK fmul float": "CHECK: fmul float",
    "CHECKcall i1 @f": "CHECK:call i1 @f",
    "CHECK : ret void": "CHECK: ret void",
    "CHECK; ret void": "CHECK: ret void",
    "check: ret void": "CHECK: ret void",
    "CHECK-NEXT ret void": "CHECK-NEXT: ret void",
    "CHECK NEXT: ret void": "CHECK-NEXT: ret void",
    "CHECK-next: ret void": "CHECK-NEXT: ret void",
}
REFUSED = {
    "CHECK-DAG-NOT: br": "`-NOT` takes no other suffix",
    "CHECK-NOT-NEXT: br": "`-NOT` takes no other suffix",
    "CHECK_NOT: br": "A dash goes before `NOT`",
    "CHECK-COUNT-0: br": "a number above 0",
    "CHECK-COUNT-2 br": "and then a colon",
    "CHECK:": "with no pattern",
    "CHECK: [[LATER]] [[LATER:.*]]": "Nothing defines `LATER`",
    "CHECK: %[[#id]]": "Nothing defines `id`",
}
FINE = [
    "Check that %x is lowered.",
    "CHECK that the call is gone",
    "CHECK call lowering is tested elsewhere",
    "CHECK-NEXT cannot match %x, so it stays out",
    "CHECK-DAG keeps both orders working.",
    "check: nothing else",
    "CHECK:label",
    "CHECK: [[#%u,ID:]] [[#ID]] [[X:[a-z]+]] [[X]]",
    "COM: CHECK ret",
]


def with_line(line):
    return with_ir_test(TEST, ("dx.isnan.f32(float 1.0)", FIRST, line))


@pytest.mark.parametrize(("line", "meant"), IGNORED.items())
def test_an_ignored_directive_is_mended(line, meant):
    (found,) = findings(TREE, with_line(line), *RULES)
    assert (found.rule, found.functions) == ("mistyped-check", ("isnan",))
    assert fixed(with_line(line), [found]) == with_line(meant)


@pytest.mark.parametrize(("line", "words"), REFUSED.items())
def test_a_refused_line_is_one_error(line, words):
    (found,) = findings(TREE, with_line(line), *RULES)
    assert found.rule == "filecheck-error"
    assert words in found.message


@pytest.mark.parametrize("line", FINE)
def test_remarks_and_right_lines_are_left_alone(line):
    assert findings(TREE, with_line(line), *RULES) == []


@pytest.mark.parametrize("line", ["CHECK ret void", "CHECK_NOT: br", "CHECK: %[[#id]]"])
def test_an_old_fault_is_left_alone(line):
    base = with_line(line)
    assert findings(base, base | {TEST: f"{base[TEST]}; A remark.\n"}, *RULES) == []


def test_a_line_that_goes_is_blamed_for_the_next():
    head = with_ir_test(TEST, ("dx.isnan.f32(float 1.0)", "CHECK-NEXT: ret"))
    (found,) = findings(with_line("CHECK-NEXT: ret"), head, *RULES)
    assert "no `CHECK:` line before it" in found.message


@pytest.mark.parametrize(("option", "count"), [("", 1), ("--allow-unused-prefixes", 0)])
def test_a_prefix_needs_a_line(option, count):
    text = TREE[TEST].replace("FileCheck %s", f"FileCheck %s --check-prefixes=CHECK,SM69 {option}")
    assert len(findings(TREE, TREE | {TEST: text}, "filecheck-error")) == count


def test_a_regression_names_the_missing_colon():
    head = TREE | {TEST: TREE[TEST].replace("CHECK:", "CHECK")}
    (found,) = findings(TREE, head, "regression", *RULES)
    assert "has no colon" in found.message


@pytest.mark.skipif(not shutil.which("FileCheck-22"), reason="needs FileCheck-22")
@pytest.mark.parametrize("line", [*IGNORED, *REFUSED])
def test_filecheck_agrees(line, tmp_path):
    (tmp_path / "checks").write_text(with_line(line)[TEST], encoding="utf-8")
    result = subprocess.run(
        ["FileCheck-22", tmp_path / "checks"],
        input="@dx.op.isSpecialFloat\n",
        capture_output=True,
        text=True,
    )
    assert bool(result.returncode) == (line in REFUSED)
    assert "not found" not in result.stderr
