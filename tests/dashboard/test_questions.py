"""The filters, and the numbers that lead to them."""

import json

import pytest

from hlsl_check.model import StepId
from tests.dashboard.browsing import PHONE, choose, names, query
from tests.dashboard.reading import parse

EACH_NUMBER = """links => links.map(link => {
    const number = parseInt(link.textContent);
    link.click();
    const listed = document.querySelectorAll("[data-name]:not([hidden])").length;
    return [link.dataset.filter, number, listed];
})"""


@pytest.fixture(params=["/", "/methods"])
def address(request, shown, with_methods):
    return (shown if request.param == "/" else with_methods).url, request.param


@pytest.mark.parametrize(
    "filters",
    [
        {"Status": "unfinished", "Up to SM": "6.6", "Stage": "compute"},
        {"Up to SM": "6.9", "Stage": "miss"},
        {"Up to SM": "6.10"},
    ],
)
def test_the_filters_list_what_status_does(visit, site, checkout, run, filters):
    options = ["--unfinished"] if "Status" in filters else []
    options += ["--up-to-sm", filters["Up to SM"]]
    options += ["--stage", filters["Stage"]] if "Stage" in filters else []
    printed = json.loads(run("status", "--repo", checkout.root, "--format", "json", *options))
    for path, kind in (("/index.html", "intrinsics"), ("/methods.html", "methods")):
        page = visit(path, at=site.as_uri())
        for label, value in filters.items():
            choose(page, label, value)
        assert sorted(names(page)) == sorted(each["name"] for each in printed[kind]) != []


@pytest.mark.parametrize("scope", ["", "?q=r", "?stage=compute&up-to-sm=6.6&status=wrong"])
def test_every_number_that_can_be_clicked_is_the_length_of_its_list(visit, address, scope):
    at, path = address
    page = visit(path + scope, at=at)
    kept = query(page).items() - {("status", "wrong")}
    clicked = page.eval_on_selector_all(".summary a[data-filter]", EACH_NUMBER)
    assert len(clicked) >= 8
    assert [each for each in clicked if each[1] != each[2]] == []
    assert kept <= query(page).items()
    assert ("matching" in page.inner_text("#totals")) == bool(scope)


def test_the_script_counts_as_the_server_does(visit, address):
    at, path = address
    page = visit(path, at=at)
    written = parse(page.request.get(page.url).text()).all(data_count=True)
    assert page.locator("[data-count]").all_text_contents() == [each.text for each in written]


def test_done_and_left_add_up_in_each_area(visit, address):
    at, path = address
    rows = visit(path, at=at).locator(".totals .areas tr").all()
    assert len(rows) == 3
    for row in rows:
        done, total, left = map(int, row.locator("[data-count]").all_text_contents())
        assert done + left == total


def test_work_left_in_an_area_is_a_step_left_there(visit):
    page = visit()
    by_step = set()
    for step in (step for step in StepId if step.startswith("spv")):
        choose(page, "Work left in", step)
        by_step.update(names(page))
    page.click("[data-filter='needs=spirv']")
    assert set(names(page)) == by_step
    assert "ClusterID" not in by_step  # Nobody has begun it, and DXC has no SPIR-V for it.


def test_each_breakdown_counts_its_list(visit):
    page = visit("/?stage=compute")
    for row in page.locator(".breakdown tbody tr").all():
        row.locator("a").dispatch_event("click")
        assert row.text_content().strip().endswith(f"/{len(names(page))}")


def test_on_a_phone_a_total_shows_its_list_and_its_whole_name(visit, address):
    at, path = address
    page = visit(path, at=at, viewport=PHONE, has_touch=True)
    page.tap("[data-filter='status=not-started']")
    assert 0 < page.locator("[data-name]:visible").first.bounding_box()["y"] < 0.8 * PHONE["height"]
    text_width = """select => {
        const pen = document.createElement("canvas").getContext("2d");
        pen.font = getComputedStyle(select).font;
        return pen.measureText(select.selectedOptions[0].text).width;
    }"""
    select, arrow_and_padding = page.locator("[name=status]"), 32
    assert select.evaluate(text_width) + arrow_and_padding <= select.bounding_box()["width"]
