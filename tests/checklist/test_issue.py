import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hlsl_check.checklist.issue import MAX_ISSUE_LENGTH, parse_issue
from hlsl_check.checklist.model import Checklist
from hlsl_check.errors import InputError
from hlsl_check.model import StepId

FIXTURES = Path(__file__).parents[1] / "fixtures" / "issues"
MARKDOWN = (FIXTURES / "twelve-steps.md").read_text(encoding="utf-8")
RENDERED = (FIXTURES / "rendered.txt").read_text(encoding="utf-8")
BODY = MARKDOWN.partition("\n")[2]
TITLE = "Implement the `lit` HLSL Function"


def steps_of(checklist):
    return [step for item in checklist.items for step in item.steps or ["manual"]]


def with_bullet(bullet):
    return re.sub(r"(?m)^- \[.\] ", bullet, MARKDOWN)


FORMS = {
    "markdown": MARKDOWN,
    "rendered": RENDERED,
    "no title": BODY,
    "caption above": "Saved on Monday\n\n" + MARKDOWN,
    "page title": MARKDOWN.replace("Function", "Function · Issue #1 · llvm/llvm-project"),
    "bom and crlf": "\ufeff" + MARKDOWN.replace("\n", "\r\n"),
    "cr": RENDERED.replace("\n", "\r"),
    "double spaced": RENDERED.replace("\n", "\n\n"),
    "no blank lines": RENDERED.replace("\n\n", "\n"),
    "trailing blanks": MARKDOWN.replace("\n", "  \n"),
    "indented": MARKDOWN.replace("\n", "\n    "),
    "tabs as spaces": RENDERED.expandtabs(),
    "no-break spaces": RENDERED.replace(" ", "\xa0"),
    "bold headings": re.sub(r"(?m)^## (.*)", r"**\1**", MARKDOWN),
    "wrapped": MARKDOWN.replace(" `clang/", "\n  `clang/"),
    "html comment": MARKDOWN.replace("## DirectX", "<!--\n- [ ] hidden\n-->\n## DirectX"),
    "commented on": RENDERED.replace("[commenter]", "someone commented on May 1"),
    **{
        bullet: with_bullet(bullet)
        for bullet in ["* ", "+ [X] ", "1. ", "1) [ ] ", "- [] ", "-[ ] ", "[ ] ", "☐ ", "•\t"]
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_checklist(form):
    checklist = parse_issue(FORMS[form], url="address")
    assert steps_of(checklist) == list(StepId)
    assert not any(item.is_struck_out for item in checklist.items)
    assert checklist._replace(items=()) == Checklist(
        "QuadAny", (), (222,), "OpGroupNonUniformQuadAnyKHR", "address"
    )


@pytest.mark.parametrize("text", [MARKDOWN, RENDERED, BODY], ids=["markdown", "rendered", "body"])
@pytest.mark.parametrize("change_case", [str.lower, str.upper])
def test_letter_case_is_free(text, change_case):
    checklist = parse_issue(change_case(text))
    assert (checklist.function, steps_of(checklist)) == ("QuadAny", list(StepId))
    assert checklist.opcodes == (222,)


@pytest.mark.parametrize(
    ("title", "function"),
    [
        ("Implement the `NotInDxcYet` HLSL Function", "NotInDxcYet"),
        ("Implement the `and` HLSL Function #12", "and"),
        ("[HLSL][Matrix] Implement the `determinant` HLSL Function", "determinant"),
        ("[HLSL] implement `cosh` intrinsic", "cosh"),
        ("[HLSL] Add support for the `msad4` intrinsic", "msad4"),
        ("[HLSL][SPIR-V] Implement WaveGetLaneIndex()", "WaveGetLaneIndex"),
        ("[HLSL] Implement _two word_ scenario for `asuint` in HLSL", "asuint"),
        ("[HLSL] Implement the entry function", None),
        ("[X86] Implement `cosh` intrinsic", None),
        ("Implement mesh HLSL Functions", None),
        ("[HLSL] `lit` returns the wrong type", None),
    ],
)
def test_a_title_alone_names_the_function(title, function):
    expected = function and Checklist(function)
    assert parse_issue("Only prose.", title) == expected
    assert parse_issue(f"{title}\n\nOnly prose.") == expected


@pytest.mark.parametrize(
    ("title", "function", "shape"),
    [
        ("[Matrix] Implement matrix support for the `abs` HLSL Function", "abs", "matrix"),
        ("[HLSL] Add matrix support to atan2", "atan2", "matrix"),
        ("[HLSL][LongVec] Add support for the step intrinsic", "step", "long-vector"),
        ("[HLSL][LongVec] Add Frexp long vector support", "frexp", "long-vector"),
        ("[HLSL][LongVec] Add or support", "or", "long-vector"),
        ("[HLSL[LongVec] Add support for dot product on long vectors", "dot", "long-vector"),
    ],
)
def test_an_issue_may_ask_for_a_shape(title, function, shape):
    for checklist in (parse_issue("Only prose.", title), parse_issue(f"{title}\n{BODY}")):
        assert (checklist.function, checklist.shape) == (function, shape)


@pytest.mark.parametrize(
    "title",
    [
        "[Matrix] Implement matrix support for constant buffers",
        "[HLSL][LongVector] Support for remaining long vector",
        "[DirectX][HLSL] Move `QuadAny` implementation to `hlsl_intrinsics.h`",
    ],
)
def test_a_look_alike_is_no_checklist_whatever_it_lists(title):
    assert parse_issue(BODY, title) is None
    assert parse_issue(f"{title}\n{BODY}") is None


def test_items_name_the_function_under_an_unusual_title():
    assert parse_issue(BODY, "Quad votes").function == "QuadAny"
    assert parse_issue("Matrix overloads come later.\n" + BODY).function == "QuadAny"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<html><body>Not found</body></html>",
        "- [ ] Buy milk\n- [ ] Buy tea",
        "- [ ] Implement `dst` in hlsl_intrinsics.h\n- [ ] Implement `lit` in hlsl_intrinsics.h",
        "- [ ] Mend test/CodeGenHLSL/lit.hlsl\n- [ ] Mend test/SemaHLSL/lit-errors.hlsl",
    ],
)
def test_unrelated_text_is_no_checklist(text):
    assert parse_issue(text) is None


@pytest.mark.parametrize(
    ("body", "steps"),
    [
        ("- [ ] Add sema checks\n- [x] #123\n- Tell the team", ["sema", "manual", "manual"]),
        ("AC:\n* It works\n\n- [ ] Add sema checks", ["sema"]),
        ("- Add codegen\n- [ ] Add sema checks", ["codegen", "sema"]),
        ("- [ ] Add codegen\n  - as in DXIL.td\n  - [ ] Add sema tests", ["codegen", "sema-test"]),
        ("- [ ] Front end\n  - Add sema checks\n  - soon", ["manual", "sema"]),
        ("- [ ] Add codegen\n```\n- x\n# SPIR-V\n```\nor not\n- [ ] Ask", ["codegen", "manual"]),
        ("## DirectX\n- Edit DXIL.td\n- A fact\n## HLSL\n- [ ] Ask", ["dxil-op", "manual"]),
        (" Add sema checks\n Ask\n Add codegen\n\nThanks", ["sema", "manual", "codegen"]),
        ("Only hlsl_intrinsics.h changes, and\n`clang/test/SemaHLSL` with it.", []),
        ("- [ ] Strip `<!--` first\n- [ ] Add codegen", ["manual", "codegen"]),
    ],
)
def test_which_lines_are_items(body, steps):
    assert steps_of(parse_issue(body, TITLE)) == steps


@pytest.mark.parametrize(
    ("line", "text", "is_struck_out"),
    [
        ("- [ ]  Ask  about `lit`", "Ask about `lit`", False),
        ("- [ ] If it helps, ask", "If it helps, ask", False),
        ("- [ ] (optional) Ask", "(optional) Ask", False),
        ("- [ ] Ask, if needed", "Ask, if needed", False),
        ("- [ ] Ask if it is signed", "Ask if it is signed", False),
        ("~~- [ ] Ask~~", "Ask", True),
        ("- [ ] ~~Add sema checks~~ not for a template", "Add sema checks", True),
        ("- [ ] <del>Ask</del>", "Ask", True),
        ("- [ ] ~Ask~", "Ask", True),
        ("- [ ] Edit ~~old.cpp~~ new.cpp", "Edit new.cpp", False),
        ("- [ ] ~~Write~~ Edit new.cpp", "Edit new.cpp", False),
    ],
)
def test_struck_out_items(line, text, is_struck_out):
    [item] = parse_issue(line, TITLE).items
    assert item.text == text
    assert item.is_struck_out == is_struck_out


@pytest.mark.parametrize(
    ("section", "rows"),
    [
        (
            "Opcode | OpName | Shader Model | Stages | Notes\n--|--\n6 | FAbs | 6.0 | () | all (x)",
            [6],
        ),
        (
            "|Op name|Notes|Opcode|\n|-|-|-|\n|`IMax`||37|\n|UMax|unsigned|**39**|",
            [37, 39],
        ),
        (
            "Opcode\tName\tShader Model\tStages\n82\tDiscard\tSM 6.0\t(\u2018pixel\u2019,)",
            [82],
        ),
        ("No opcodes were found.\n3 ops make it up.", []),
    ],
)
def test_dxil_tables(section, rows):
    assert list(parse_issue(f"## DXIL\n{section}", TITLE).opcodes) == rows


@pytest.mark.parametrize(
    ("section", "name"),
    [
        ("There is no support for it.\n\n# lit", None),
        ("No SPIR-V opcodes were found.", None),
        ("No extended opcodes were found.\n\n# OpFMul:", "OpFMul"),
        ("LaunchIdKHR\n\nOther stages are not supported.", "LaunchIdKHR"),
        ("As in OpenCL, use `OpBitcast`.", "OpBitcast"),
        ("The next one does not need to be used.\n### OpTranspose:", None),
        ("## Description:\n\n## Test Case(s)\nOpFoo", None),
        ("TBD", None),
    ],
)
def test_spirv_sections(section, name):
    checklist = parse_issue(f"## SPIRV\n{section}", TITLE)
    assert checklist.spirv_name == name


def test_an_issue_past_the_limit_is_refused():
    assert parse_issue("a" * MAX_ISSUE_LENGTH) is None
    with pytest.raises(InputError, match="limit of 262,144 characters"):
        parse_issue("a" * (MAX_ISSUE_LENGTH + 1))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.from_regex(r"[a-z][a-z `*#|\[\]-]{0,30}[a-z]", fullmatch=True), max_size=8))
def test_no_task_is_dropped(texts):
    items = parse_issue("".join(f"- [ ] {text}\n" for text in texts), TITLE).items
    assert [item.text for item in items] == [" ".join(text.split()) for text in texts]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(MARKDOWN.splitlines(keepends=True)) | st.text(max_size=5)))
def test_any_text_is_read_and_ticks_do_not_matter(pieces):
    text = "".join(pieces)
    checklist = parse_issue(text, TITLE)
    assert checklist.function == "lit"
    assert steps_of(parse_issue(text.replace("[x]", "[ ]"), TITLE)) == steps_of(checklist)


@pytest.mark.parametrize(
    ("function", "count", "opcode", "spirv_name"),
    [
        ("InstanceIndex", 12, 142, "InstanceId"),
        ("GetRenderTargetSamplePosition", 9, 76, None),
        ("firstbitlow", 12, 32, "FindILsb"),
        ("unpack_u8u32", 12, 219, "OpUConvert"),
    ],
)
def test_real_issues(saved_issues, function, count, opcode, spirv_name):
    checklist = parse_issue((saved_issues / f"{function}.txt").read_text(encoding="utf-8"))
    assert checklist.function == function
    assert steps_of(checklist) == list(StepId)[:count]
    assert checklist.opcodes == (opcode,)
    assert checklist.spirv_name == spirv_name
