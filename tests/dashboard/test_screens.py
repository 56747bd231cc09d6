"""Copying, going back, the rules' counts, and what a phone's screen has room for."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from hlsl_check.dashboard.board import Board
from hlsl_check.dashboard.links import Links
from hlsl_check.dashboard.origin import Origin
from hlsl_check.dashboard.pages import Frame, Pages
from hlsl_check.history.entries import entries_for
from hlsl_check.model import Finding, Severity
from hlsl_check.store.repositories import Repository
from tests.dashboard.browsing import NARROW, PHONE, WIDE
from tests.dashboard.methods import snapshot
from tests.dashboard.world import UPSTREAM, running_app

CLIPBOARD = ["clipboard-read", "clipboard-write"]


def copied_by(page, button):
    button.focus()
    page.keyboard.press("Enter")
    page.get_by_text("Copied", exact=True).wait_for()
    return page.evaluate("navigator.clipboard.readText()")


@pytest.mark.parametrize("path", ["/functions/InstanceIndex", "/rules/dxil-op-class"])
def test_each_snippet_fits_a_phone_and_the_keyboard_copies_it(visit, path):
    page = visit(path, viewport=PHONE, permissions=CLIPBOARD)
    snippets = page.locator("pre:visible").all()
    buttons = page.get_by_role("button", name="Copy", exact=True).all()
    assert len(snippets) > 1
    for snippet, button in zip(snippets, buttons, strict=True):
        assert snippet.evaluate("pre => pre.scrollWidth <= pre.clientWidth")
        assert copied_by(page, button) == snippet.text_content()


def test_copying_needs_no_clipboard_api(visit):
    page = visit("/functions/InstanceIndex", permissions=CLIPBOARD)
    page.evaluate("navigator.clipboard.writeText = undefined")
    copied = copied_by(page, page.locator(".guide .tools button").first)
    assert copied.strip() == page.locator(".guide pre").first.text_content().strip()


def test_a_place_has_its_whole_path_to_read_and_copy(visit):
    page = visit("/functions/sin", viewport=PHONE, permissions=CLIPBOARD)
    for step, folder in {"dx-test": "DirectX", "spv-test": "SPIRV/hlsl-intrinsics"}.items():
        node = page.locator(f"[data-step={step}]")
        place = node.locator(".source").inner_text()
        assert place.startswith(f"llvm/test/CodeGen/{folder}/sin.ll:")
        assert copied_by(page, node.get_by_role("button")) == place


@pytest.mark.parametrize(("path", "link"), [("/audit", "details a[href*=rules]"), ("/", ".next a")])
def test_back_leaves_the_groups_as_they_were(visit, path, link):
    def open_groups():
        return page.eval_on_selector_all("main details", "all => all.map(each => each.open)")

    page = visit(path, viewport=PHONE)
    at_first = open_groups()
    page.locator("main details:not([open]) > summary:visible").first.click()
    opened = open_groups()
    page.wait_for_function("() => history.state")
    with page.expect_navigation():
        page.locator(f"{link}:visible").first.click()
    page.go_back()
    assert open_groups() == opened != at_first


def test_the_rules_count_each_severity_and_name_those_that_are_off(visit, github, tmp_path):
    error = Finding("dxil-op-class", Severity.ERROR, "DXIL.td", 3, "Mend it.", "opcode 68")
    lesser = replace(error, severity=Severity.WARNING)
    scan = snapshot(1, None, (error, lesser, lesser))
    scan = replace(scan, configured_rules={"dxil-op-name": None, "regression": Severity.NIT})
    with running_app(github, tmp_path, jobs=0) as app:
        app.store.repositories.put(Repository(1, UPSTREAM, 1, False, "main"))
        app.store.scans.save(1, scan, "0.6.0")
        page = visit("/rules", at=app.url)
        for rule, cells in {
            "dxil-op-class": ["error", "1 error, 2 warnings"],
            "dxil-op-name": ["off", "not run"],
            "regression": ["nit", "0"],
        }.items():
            assert page.locator(f"#{rule} td").all_inner_texts()[:2] == cells
        assert "In this tree: not run" in app.page("/rules/dxil-op-name").text
        assert app.page("/audit").one(id="off").text.endswith("turns it off: dxil-op-name.")
        rules = {rule["id"]: rule for rule in app.json("rules")}
        assert [name for name in rules if rules[name]["is_off"]] == ["dxil-op-name"]
        assert rules["dxil-op-class"]["in_audit_by_severity"] == {"error": 1, "warning": 2}


@pytest.mark.parametrize("viewport", [NARROW, PHONE, WIDE])
def test_the_labels_of_a_chart_stay_apart_and_in_their_card(visit, viewport):
    page = visit(viewport=viewport)
    show = """html => document.querySelector(".charts").replaceWith(
        new DOMParser().parseFromString(html, "text/html").querySelector(".charts"))"""
    edges = """texts => texts.filter(text => text.checkVisibility())
        .map(text => text.getBoundingClientRect()).map(box => [box.left, box.right])"""
    # Just after the first of a month, the last label is at the very edge.
    now = datetime(2026, 3, 1, 1, tzinfo=UTC)
    scan = snapshot(1, None)
    for days in (0, 1, 2, 3, 5, 20, 60, 89, 120, 150, 180, 400, 1100):
        history = entries_for([(replace(scan.commit, at=now - timedelta(days)), scan.states)])
        board = Board(Origin("llvm"), scan, history)
        page.evaluate(show, Pages(board, Frame(Links(), now=now)).overview())
        labels = page.eval_on_selector_all(".chart text[y='100%']", edges)
        card = page.locator(".charts").bounding_box()
        assert all(one[1] + 4 < other[0] for one, other in pairwise(labels)), days
        assert labels[-1][1] < card["x"] + card["width"], days
