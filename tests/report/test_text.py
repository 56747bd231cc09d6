import re

import pytest

from hlsl_check.guide.model import Guide, Task
from hlsl_check.model import Review, Severity, State, StepId, Suggestion
from hlsl_check.report.colour import ansi_colour
from hlsl_check.report.guide import guide_markdown, guide_text
from hlsl_check.report.text import as_text
from tests.support.reviews import DXIL, FIX, finding, progress, regression

SOURCES = {DXIL: "\ndef FBH : DXILOp<33, unary> {\n  let result = Int32Ty;\n}\n"}


def test_a_suggestion_is_shown_once_as_an_edit():
    findings = (finding(suggestion=FIX), finding("other", suggestion=FIX))
    assert as_text(Review((), findings), SOURCES).split("\n") == [
        f"{DXIL}:2: error: Use `unaryBits`. [dxil-op-class]",
        f"{DXIL}:2: error: Use `unaryBits`. [other]",
        "      2 - def FBH : DXILOp<33, unary> {",
        "        + def FirstbitHi : DXILOp<33, unaryBits> {",
        "      3 |   let result = Int32Ty;",
        "",
        "2 errors",
    ]


def test_a_finding_without_a_place():
    text = as_text(Review((), (finding(path=None, line=None),)), {})
    assert text == "error: Use `unaryBits`. [dxil-op-class]\n\n1 error"


def test_colour_adds_nothing_but_colour():
    review = Review((progress(),), (finding(suggestion=FIX),))
    coloured = as_text(review, SOURCES, ansi_colour)
    assert "\x1b[1;31merror:" in coloured
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == as_text(review, SOURCES)


def test_nothing_from_outside_can_drive_the_terminal():
    text = "x\x1b[2J"
    function = progress(text, manual_steps=(text,), notes=(text,), issue_url=text)
    for count in (1, 9):
        review = Review((function,) * count, (finding(message=text, path=text, line=1),), (text,))
        assert "\x1b" not in as_text(review, {text: text})


def test_many_functions_make_a_grid():
    states = {StepId.SEMA: State.NOT_NEEDED, StepId.SPV_TEST: State.MISSING}
    functions = [progress(name, states) for name in ("abs", "cos", "sin", "clamp")]
    functions.append(progress("pack", dict.fromkeys(StepId, State.MISSING)))
    lines = as_text(Review(tuple(functions)), {}).split("\n")
    row = "abs    +  +  -  +  +  +  +  +  +  +  +  X  11 of 12"
    assert lines[12] == row
    assert lines[11].index("spv-test") == row.index("X")
    assert "Not started: pack" in lines
    assert lines[-1] == "5 functions (4 in progress, 1 not started)"


def test_removed_lines_are_quoted_in_place_of_the_line_that_follows_them():
    findings = (regression(), regression(20, 20, "x\x1b", subject="other"))
    assert as_text(Review((), findings), SOURCES).split("\n") == [
        f"{DXIL}:2: error: It breaks `sin`. [regression]",
        "      7 - def Sin {",
        "      8 - }",
        "          and 1 more line",
        "",
        f"{DXIL}:2: error: It breaks `sin`. [regression]",
        "     20 - x\\x1b",
        "",
        "2 errors",
    ]


def test_a_wrong_step_has_its_own_mark_and_keeps_its_reason():
    wrong = progress("sin", {StepId.DXIL_OP: State.WRONG}, in_change=StepId)
    lines = as_text(Review((wrong,)), {}).split("\n")
    assert lines[0] == lines[-1] == "sin: 11 of 12 steps (wrong: dxil-op)"
    assert lines[8].split(None, 2) == ["wrong", "dxil-op", "Why `dxil-op` is so."]
    assert lines[9].strip() == f"{DXIL}:8 sin"
    many = Review((wrong, *[progress("cos")] * 4))
    grid = as_text(many, {})
    assert "sin  +  +  +  +  +  +  +  !  +  +  +  +  11 of 12" in grid
    assert "! wrong" in grid
    assert grid.endswith("5 functions (1 wrong, 4 complete)")
    assert "\x1b[1;31m!" in as_text(many, {}, ansi_colour)


@pytest.mark.parametrize(
    ("review", "last_line"),
    [
        (Review(), "Nothing here concerns an HLSL function."),
        (Review((progress("f"),), (finding(),)), "1 error; f: 12 of 12 steps"),
        (
            Review((progress("f"),), (finding(severity=Severity.WARNING),)),
            "f: 12 of 12 steps; 1 warning",
        ),
        (Review(removed=("g",)), "g: removed"),
        (Review((progress("f"),), removed=("g",)), "g: removed; f: 12 of 12 steps"),
        (Review((), (regression(),), removed=tuple("abcde")), "1 error; 5 functions removed"),
    ],
)
def test_the_last_line_starts_with_what_matters_most(review, last_line):
    assert as_text(review, {}).split("\n")[-1] == last_line


def test_a_guide_tells_a_wrong_step_from_one_to_add():
    tasks = (Task(StepId.SEMA, State.MISSING, "Add it."), Task(StepId.DXIL_OP, State.WRONG, "Oh."))
    assert guide_text(Guide("f", tasks=tasks)).split("\n") == [
        "f: 2 steps left (wrong: dxil-op)",
        "",
        "Steps",
        "  sema           Add it.",
        "  dxil-op        (wrong) Oh.",
    ]
    assert "- [ ] **dxil-op**: (wrong) Oh." in guide_markdown(Guide("f", tasks=tasks))


def test_a_long_suggestion_shows_only_the_lines_that_change():
    old = "\n".join(["6.0", *"abcdef", "6.0"])
    found = finding(suggestion=Suggestion(1, 8, old.replace("6.0", "6.2")))
    assert as_text(Review((), (found,)), {DXIL: old}).split("\n")[1:-2] == [
        "      1 - 6.0",
        "        + 6.2",
        "      8 - 6.0",
        "        + 6.2",
    ]
