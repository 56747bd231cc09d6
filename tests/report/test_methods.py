"""Methods in the progress comment, in the text report and in the headline."""

from dataclasses import replace

import pytest

from hlsl_check.model import OverloadCell, Review, Shape, State, StepId
from hlsl_check.reference.methods import methods
from hlsl_check.report.headline import headline
from hlsl_check.report.inline import MAX_COMMENT_BYTES, size
from hlsl_check.report.markdown import progress_comment, sync_summary
from hlsl_check.report.text import as_text
from hlsl_check.trace.wording import abridged
from tests.support.reviews import finding, method, progress, regression

STEPS = list(StepId)
FRONT_END, DIRECTX, SPIRV = STEPS[:6], STEPS[6:9], STEPS[9:]
DIMENSIONS = [name for name in methods() if name.endswith("Buffer::GetDimensions")]
TEXTURE = [name for name in methods() if name.startswith("Texture2D::")][:20]


def missing(steps):
    return dict.fromkeys(steps, State.MISSING)


def dimensions():
    states = missing(SPIRV[1:])
    return [method(name, states, [*FRONT_END, *DIRECTX, SPIRV[0]]) for name in DIMENSIONS]


def texture():
    overloads = (State.DONE, State.MISSING)
    return [method(name, missing(DIRECTX + SPIRV), FRONT_END, overloads) for name in TEXTURE]


def review_of(*some, findings=()):
    return Review(findings=findings, methods=some)


def with_reason(progress, step, reason):
    steps = (replace(each, reason=reason) if each.id is step else each for each in progress.steps)
    return replace(progress, steps=tuple(steps))


def both_reports(review):
    return progress_comment(review), as_text(review, {})


def test_one_method_has_its_steps_and_its_overloads_but_no_cells():
    cells = (OverloadCell("float", Shape.MATRIX, State.MISSING, "So.", in_change=True),)
    states = (State.DONE, State.PARTIAL, State.MISSING)
    one = method("Buffer::operator[]", missing(SPIRV), FRONT_END, states)
    review = review_of(replace(one, overloads=cells, is_about_overloads=True))
    comment = progress_comment(review, detailed=True)
    assert comment.startswith("### `Buffer::operator[]`: 9 of 12 steps\n")
    assert "| Declaration | done here |" in comment
    for report in (comment, as_text(review, {}, detailed=True)):
        assert "Not declared: `T operator[](int3 x)`" in report
        assert "Untested: `T operator[](int2 x)`" in report
        assert "matri" not in report.lower()


def test_a_method_with_no_test_does_not_list_each_overload_as_untested():
    untested = method("Buffer::Load", missing([StepId.CODEGEN_TEST]), overloads=[State.PARTIAL])
    assert "Overloads left" not in progress_comment(review_of(untested))


def test_many_overloads_are_folded_and_those_of_several_methods_only_counted():
    load = method("Texture2D::Load", overloads=[State.MISSING] * 13)
    assert "<summary>Overloads left for later: 13</summary>" in progress_comment(review_of(load))
    assert "int13" in as_text(review_of(load), {})
    sample = method("Texture2D::Sample", overloads=[State.DONE, *[State.MISSING] * 13])
    gather = method("Texture2D::Gather", overloads=[State.DONE, State.MISSING])
    comment = progress_comment(review_of(sample, gather))
    assert "Not declared: 13 for `Texture2D::Sample`; 1 for `Texture2D::Gather`." in comment


def test_one_method_on_many_types_is_one_row():
    assert progress_comment(review_of(*dimensions())).split("\n") == [
        "### `GetDimensions` on 11 types: front end and DirectX done, SPIR-V in progress",
        "",
        "| Methods | Front end | DirectX | SPIR-V | Overloads |",
        "|---|---|---|---|---|",
        "| `GetDimensions` on `AppendStructuredBuffer`, `Buffer`, `ByteAddressBuffer`, "
        "`ConsumeStructuredBuffer`, `RasterizerOrderedBuffer` and 6 more "
        "| **done here** | **done here** | **1 of 3, 1 here** | 11 of 11 |",
        "",
        "Remaining, here or in a later change:",
        "",
        "- SPIR-V lowering: Why `spv-lowering` is so.",
        "- SPIR-V test: Why `spv-test` is so.",
    ]


def test_a_front_end_alone_leaves_work_and_has_no_fault():
    review = review_of(*texture())
    assert headline(review) == "20 methods of Texture2D: front end done, DirectX and SPIR-V to do"
    assert "| **done here** | to do | to do | 20 of 40 |" in progress_comment(review)
    for report in both_reports(review):
        assert report.count("Why `dxil-op` is so.") == 1
        assert "wrong" not in report.lower()
        assert "missing" not in report


def test_two_kinds_of_work_share_one_table():
    comment = progress_comment(review_of(*dimensions(), *texture()))
    assert len([line for line in comment.split("\n") if line.startswith("| `")]) == 2
    assert comment.count("Why `spv-test` is so.") == 1
    assert "DirectX test, for `CalculateLevelOfDetail`, " in comment


def test_reasons_that_differ_only_by_the_methods_name_are_one():
    some = [with_reason(each, StepId.SPV_TEST, f"Test `{each.name}`.") for each in dimensions()]
    for report in both_reports(review_of(*some)):
        assert report.count("Test `") == 1
        assert "The others need the same." in report


def test_a_step_has_at_most_three_reasons():
    some = [with_reason(each, StepId.DXIL_OP, f"Op {n}.") for n, each in enumerate(texture())]
    comment = progress_comment(review_of(*some))
    assert comment.count(": Op ") == 3
    assert "DXIL op or expansion, also for " in comment


def test_errors_come_first_and_a_wrong_step_is_explained_once():
    some = [method(name, {StepId.DXIL_OP: State.WRONG}, FRONT_END) for name in DIMENSIONS]
    assert "- Wrong: DXIL op or expansion: Why" in progress_comment(review_of(*some))
    error = finding(message="Why `dxil-op` is so.", functions=tuple(DIMENSIONS))
    review = review_of(*some, findings=(error,))
    assert headline(review).startswith("1 error; GetDimensions on 11 types: DirectX wrong, ")
    assert progress_comment(review).startswith("### 1 error\n")
    assert [report.count(error.message) for report in both_reports(review)] == [1, 1]


@pytest.mark.parametrize(
    ("state", "label", "heading"),
    [
        (State.UNKNOWN, "2 of 3", "SPIR-V unknown"),
        (State.WAIVED, "partly waived", "12 of 12 steps"),
        (State.NOT_NEEDED, "done", "12 of 12 steps"),
    ],
)
def test_a_step_that_is_not_done_and_is_no_work(state, label, heading):
    review = review_of(*(method(name, {StepId.SPV_TEST: state}) for name in DIMENSIONS))
    comment = progress_comment(review)
    assert headline(review).endswith(heading)
    assert f"| done | done | {label} |" in comment
    assert ("Cannot tell: SPIR-V test" in comment) == (state is State.UNKNOWN)
    assert "Remaining" not in comment


@pytest.mark.parametrize("names", [DIMENSIONS[:1], DIMENSIONS])
def test_a_wrong_overload_is_in_the_headline_and_is_said_once(names):
    review = review_of(*(method(name, {}, STEPS, [State.WRONG]) for name in names))
    assert "wrong" in headline(review)
    assert [report.count("It is wrong.") for report in both_reports(review)] == [1, 1]


def test_methods_that_are_only_broken_get_a_line_each():
    some = [method(name, missing([StepId.DXIL_OP])) for name in DIMENSIONS]
    cause = regression(functions=(*DIMENSIONS, "sin"))
    review = Review((progress("sin"),), (cause,), methods=(*some, method("Texture2D::Load")))
    comment = progress_comment(review)
    assert "### 1 function and 11 methods set back by this change" in comment
    assert "- `Buffer::GetDimensions`: 11 of 12; remaining: DXIL op or expansion" in comment
    assert headline(review).endswith("; Texture2D::Load: 12 of 12 steps; 11 methods set back")
    assert "Buffer::GetDimensions  " in as_text(review, {})
    assert "- 12 methods (1 complete, 11 in progress)" in sync_summary(review, "review")


def test_removed_methods_are_counted_as_methods():
    review = Review(removed=tuple(DIMENSIONS))
    assert headline(review) == "11 methods removed"
    assert progress_comment(review).startswith("### 11 methods removed")


def test_a_whole_tree_is_summed_up_by_type():
    begun = {"Buffer::Load", "RWBuffer::Load"}
    review = review_of(*(method(n, {} if n in begun else missing(STEPS)) for n in methods()))
    heading, first, second, *rest = as_text(review, {}).split("\n")
    assert heading == f"{len(methods())} methods (2 complete, {len(methods()) - 2} not started)"
    assert first == "  Buffer, RWBuffer: 3 methods (1 complete, 2 not started) each"
    assert second.startswith("  Not started: AppendStructuredBuffer, ")
    assert rest == ["", heading]
    assert size(progress_comment(review)) < 2500


def test_named_methods_are_all_spelt_out():
    text = as_text(review_of(*texture()), {}, detailed=True)
    assert all(name.rpartition("::")[2] in text for name in TEXTURE)


def test_every_method_in_a_state_of_its_own_still_fits():
    some = []
    for number, name in enumerate(methods()):
        states = {step: State.MISSING for bit, step in enumerate(STEPS) if number * 7 >> bit & 1}
        overloads = [State.WRONG, State.PARTIAL, *[State.MISSING] * 20]
        some.append(method(name, states, STEPS[number % 12 :], overloads, notes=(name * 20,)))
    comment = progress_comment(review_of(*some))
    assert size(comment) <= MAX_COMMENT_BYTES
    assert "| Methods |" in comment


def test_names_from_the_source_stay_text():
    text = "<b>@someone\x1b"
    some = [method(f"{text}::{name}", missing(SPIRV), FRONT_END, notes=(text,)) for name in "AB"]
    comment, report = both_reports(review_of(*some))
    assert not set("<@") & set("".join(comment.split("`")[::2]))
    assert "\x1b" not in comment + report


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("A::x", "A::x"),
        ("A::x B::x C::x D::x", "x on A, B and 2 more"),
        ("A::x A::y B::x B::y", "x and y on A and B"),
        ("A::x B::x B::y C::x C::y D::y", "x on A, B and C; y on B, C and D"),
        ("A::a B::b C::c D::d E::e", "A::a; B::b; C::c; 2 other methods"),
    ],
)
def test_names_are_abridged_without_claiming_a_method_that_is_not_among_them(names, expected):
    assert abridged(names.split()).replace("`", "") == expected
