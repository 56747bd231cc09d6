import re

from hlsl_check.model import Review, State, StepId
from hlsl_check.report.colour import ansi_colour
from hlsl_check.report.text import as_text
from tests.support.reviews import DXIL, FIX, finding, progress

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
