import pytest

from hlsl_check.model import Directives, Review, Severity, State, StepId, Suggestion, Waiver
from hlsl_check.report.inline import MAX_COMMENT_BYTES, inline_comment, links_below
from hlsl_check.report.markdown import progress_comment
from tests.support.reviews import DXIL, FIX, finding, progress, regression

LINK = links_below("https://example.invalid/blob/abc")


def test_findings_on_the_same_lines_share_one_suggestion():
    name = finding("dxil-op-name", Severity.WARNING, "Name it `FirstbitHi`.", suggestion=FIX)
    assert inline_comment([name, finding(suggestion=FIX)]) == (
        "- **Error:** Use `unaryBits`. (`dxil-op-class`)\n"
        "- **Warning:** Name it `FirstbitHi`. (`dxil-op-name`)\n\n"
        f"```suggestion\n{FIX.text}\n```"
    )


def test_a_suggestion_that_is_too_long_is_left_out_whole():
    comment = inline_comment([finding(suggestion=Suggestion(1, 1, "x" * MAX_COMMENT_BYTES))])
    assert comment == "**Error:** Use `unaryBits`. (`dxil-op-class`)"


def test_steps_say_who_did_them_and_link_their_evidence():
    function = progress(states={StepId.SPV_TEST: State.MISSING}, in_change=[StepId.HEADER])
    comment = progress_comment(Review((function,)), link=LINK, command="hlsl-check review")
    assert comment.startswith("### `firstbithigh`: 11 of 12 steps\n")
    assert "| Clang builtin | done earlier |" in comment
    assert f"| done here | [`DXIL.td:2`](https://example.invalid/blob/abc/{DXIL}#L2) |" in comment
    assert "| SPIR-V test | **missing** | Why `spv-test` is so. |" in comment
    assert comment.endswith("To get this result locally: `hlsl-check review`")


def test_inline_findings_are_counted_and_nits_are_folded():
    inline = finding(message="Said inline.")
    outside = finding("dxil-op-result", message="Outside the diff.")
    nit = finding("residue", Severity.NIT, "A nit.")
    comment = progress_comment(Review((), (inline, outside, nit)), inline=[inline])
    shown, _, folded = comment.partition("<details><summary>1 nit</summary>")
    assert "Commented inline: 1 error." in shown
    assert "Said inline." not in comment
    assert "Outside the diff." in shown
    assert "A nit." in folded


def test_waivers_show_who_and_why():
    directives = Directives(
        skipped_steps=(Waiver("spv-test", "alice", "in part 2"),),
        ignored_rules=(Waiver("dxil-op-name", "bob", "ask @carol"),),
    )
    comment = progress_comment(Review((progress(),)), directives=directives)
    assert "`alice` skipped `spv-test`: in part 2" in comment
    assert "`bob` turned off `dxil-op-name`: ask `@carol`" in comment


@pytest.mark.parametrize("count", [1, 40])
def test_text_from_outside_stays_text_everywhere(count):
    text = "<b>@someone"
    function = progress(text, manual_steps=(text,), notes=(text,), issue_url="https://x/) <b>")
    review = Review((function,) * count, (finding(message=text, path=text),), (text,))
    comment = progress_comment(review, directives=Directives((), (Waiver(text, text, text),)))
    outside_code = "".join(comment.split("`")[::2])
    assert "<b>" not in outside_code
    assert "@" not in outside_code


def test_many_functions_get_a_summary_and_no_tables():
    functions = [progress(f"f{number}") for number in range(39)]
    functions.append(progress("last", {StepId.SEMA: State.PARTIAL}))
    comment = progress_comment(Review(tuple(functions)))
    assert comment.startswith("### 40 functions (39 complete, 1 in progress)\n\n<details>")
    assert "- `last`: 11 of 12; remaining: Sema checks" in comment
    assert "|" not in comment


@pytest.mark.parametrize("max_bytes", [600, 5000, MAX_COMMENT_BYTES])
def test_the_limit_holds_in_bytes_and_errors_come_first(max_bytes):
    findings = [
        finding(severity=severity, message="größer " * 5, subject=f"{severity}{number}")
        for severity in reversed(Severity)
        for number in range(2000)
    ]
    review = Review((progress(),), tuple(findings), ("note",) * 2000)
    comment = progress_comment(review, command="again", max_bytes=max_bytes)
    assert len(comment.encode()) <= max_bytes
    assert "2000 errors, 2000 warnings" in comment
    assert "**Warning:**" not in comment
    assert "did not fit" in comment
    assert comment.endswith("`again`")
    assert comment.count("<details>") == comment.count("</details>") == 1


def test_a_suggestion_to_delete_is_no_empty_block():
    comment = progress_comment(Review((), (finding(suggestion=Suggestion(2, 3, "")),)))
    assert comment.endswith("Suggested for lines 2 to 3: delete.")


@pytest.mark.parametrize("count", [1, 40])
def test_the_first_line_counts_errors_wherever_they_are_said(count):
    error, warning = finding(), finding("dxil-op-name", Severity.WARNING)
    review = Review((progress(),) * count, (warning, error))
    for inline in ([], [error], [error, warning]):
        assert progress_comment(review, inline=inline).startswith("### 1 error, 1 warning\n")


def test_warnings_follow_the_steps():
    comment = progress_comment(Review((progress("f"),), (finding(severity=Severity.WARNING),)))
    assert comment.startswith("### `f`: 12 of 12 steps\n")


def test_a_wrong_step_is_bold_and_remains():
    wrong = progress("f", {StepId.SEMA: State.WRONG, StepId.SPV_TEST: State.MISSING})
    comment = progress_comment(Review((wrong,)))
    assert comment.startswith("### `f`: 10 of 12 steps (wrong: sema)\n")
    assert f"| Sema checks | **wrong** | Why `sema` is so. `{DXIL}:3` |" in comment
    assert comment.endswith("Remaining: Sema checks (**wrong**), SPIR-V test.")
    overview = progress_comment(Review((wrong,) * 5))
    assert "- `f`: 10 of 12; remaining: Sema checks (**wrong**), SPIR-V test" in overview


def test_a_removal_is_stated():
    assert progress_comment(Review(removed=("<b>",))) == "### `<b>`: removed"
    many = progress_comment(Review(removed=tuple("abcde")))
    assert many.startswith("### 5 functions removed\n\n- `a`\n")


def test_a_deleted_file_gets_no_link():
    deleted = regression(is_file_deleted=True, path="a/sin.ll", line=1)
    comment = progress_comment(Review((), (deleted, regression())), link=LINK)
    assert "- `a/sin.ll` (deleted) **Error:**" in comment
    assert f"- [`DXIL.td:2`](https://example.invalid/blob/abc/{DXIL}#L2) **Error:**" in comment


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("https://github.com/llvm/llvm-project/issues/1", "redirect.github.com"),
        ("https://github.com/team/llvm-2/issues/1", "redirect.github.com"),
        ("https://github.com/Team/llvm/issues/1", "github.com"),
        ("https://git.example.com/llvm/llvm-project/issues/1", "git.example.com"),
    ],
)
def test_only_the_repositorys_own_issue_gets_a_backlink(url, host):
    review = Review((progress(issue_url=url),))
    text = progress_comment(review, repository_url="https://github.com/team/llvm")
    assert f"[checklist](https://{host}/" in text


@pytest.mark.parametrize(("count", "is_folded"), [(6, False), (7, True)])
def test_a_long_suggestion_is_folded_and_stays_whole(count, is_folded):
    text = "\n".join(["line"] * count)
    found = finding(suggestion=Suggestion(2, 1 + count, text))
    for comment in (inline_comment([found]), progress_comment(Review((), (found,)))):
        assert comment.count("line\n") == count
        assert (f"<summary>Suggested for lines 2 to {1 + count}</summary>" in comment) == is_folded
