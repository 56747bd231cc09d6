"""The grid changes within the event that causes it, so these tests wait only for navigation."""

import re

import pytest

from hlsl_check.reference.functions import functions
from hlsl_check.store.repositories import Repository
from tests.dashboard.browsing import NARROW, WIDE, choose, names, query
from tests.dashboard.methods import SAMPLE, SUBSCRIPT
from tests.dashboard.world import FORK, HTML_TITLE, PRIVATE, TOKEN, UPSTREAM, running_app
from tests.support.browser import serious_violations
from tests.support.proxy import below_a_path


def test_search_finds_names_ops_and_issues(visit):
    page = visit()
    searches = {
        "FIRSTBIT": ["firstbithigh", "firstbitlow"],
        "low first": ["firstbitlow"],
        "#99116": ["firstbitlow"],
        "99116": ["firstbitlow"],
        "118": ["WaveReadLaneFirst"],
        "#118": [],
        "f16 32": ["f16tof32", "f32tof16"],
        "FirstbitSHi": ["firstbithigh"],
        "<b>(.*": [],
    }
    for words, expected in searches.items():
        page.fill("[name=q]", words)
        assert (names(page), query(page)) == (expected, {"q": words})
        assert page.inner_text("#shown").startswith(f"{len(expected)} of ")
        assert page.is_visible("#nothing") == (not expected)
    page.click("#clear")
    assert (len(names(page)), query(page)) == (len(functions()), {})


def test_filters_narrow_the_grid_together(visit):
    page = visit()
    choose(page, "Status", "in-review")
    assert names(page) == ["firstbitlow"]
    choose(page, "Status", "partial")
    for step, expected in {"sema-test": ["rcp"], "front_end": ["rcp"], "directx": []}.items():
        choose(page, "Work left in", step)
        assert names(page) == expected
    page.click("#clear")
    choose(page, "Category", "Ray tracing")
    choose(page, "Shader model", "6.3")
    choose(page, "Stage", "miss")
    assert set(names(page)) == {
        name
        for name, facts in functions().items()
        if (facts.category, facts.shader_model) == ("Ray tracing", (6, 3))
        and "miss" in (facts.stages or ["miss"])
    }
    assert "WorldRayOrigin" in names(page)
    assert "InstanceIndex" not in names(page)


def test_one_click_lists_the_complete_functions_that_lack_matrices(visit):
    page = visit(viewport=NARROW)
    page.click("#shapes a")
    assert query(page) == {"status": "complete", "shape": "matrix-lacking"}
    assert {"sin", "any"} <= set(names(page))
    assert not {"rcp", "cos", "WaveGetLaneIndex"} & set(names(page))
    assert page.locator("[data-name=any]").bounding_box()["y"] < NARROW["height"]
    page.fill("[name=q]", "sin")
    page.reload()
    assert names(page) == ["sin"]
    page.click("[data-name=sin] .shape.declared")
    page.wait_for_url(re.compile(r"/functions/sin\?.*#overloads$"))
    assert names(visit("/?q=InstanceIndex&shape=nonsense")) == ["InstanceIndex"]


@pytest.mark.parametrize("viewport", [WIDE, NARROW])
def test_the_keyboard_opens_and_closes_the_evidence_of_an_overload(visit, viewport):
    page = visit("/functions/sin#overloads", viewport=viewport)
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text(":popover-open h3").startswith("Scalars of half:")
    box = page.locator(":popover-open").bounding_box()
    assert 0 <= box["x"] <= viewport["width"] - box["width"]
    assert serious_violations(page) == []
    for key in ("Tab", "Tab"):
        page.keyboard.press(key)
    assert page.inner_text(":focus").startswith("clang/include/clang/Basic/HLSLIntrinsics.td:")
    page.keyboard.press("Escape")
    assert page.locator(":popover-open").count() == 0
    assert page.get_attribute("td > :focus", "popovertarget") == "overload-half-scalar"


def test_sorting(visit):
    page = visit()
    by_name = names(page)
    page.click("[data-sort=name]")
    assert (names(page), query(page)) == (by_name[::-1], {"sort": "-name"})
    page.click("[data-sort=sm]")
    models = [functions()[name].shader_model for name in names(page)]
    assert models == sorted(models)
    for _ in range(2):
        page.click("[data-sort=issue]")
    issues = [functions()[name].issue or 0 for name in names(page)]
    assert issues == sorted(issues, reverse=True)
    assert page.inner_text("[aria-sort=descending]") == "Issue"


def test_the_address_holds_the_state(visit):
    page = visit(f"/?repo={FORK}&q=firstbit&sort=-name&status=nonsense")
    assert names(page) == ["firstbitlow", "firstbithigh"]
    page.click("[data-filter='status=complete']")
    choose(page, "Category", "Bits")
    kept = {"repo": FORK, "q": "firstbit", "sort": "-name"}
    assert query(page) == kept | {"status": "complete", "category": "Bits"}
    page.reload()
    assert names(page) == ["firstbitlow", "firstbithigh"]
    page.go_back()
    page.wait_for_url(lambda address: "category" not in address)
    assert page.input_value("[name=category]") == ""


def test_links_lead_from_the_grid_to_a_step_and_back(visit, past):
    page = visit("/?q=rcp")
    page.click("[data-name=rcp] .cell.missing")
    page.wait_for_url(re.compile(r"/functions/rcp\?.*#sema-test$"))
    assert "rcp-errors.hlsl" in page.inner_text(":target")
    source = page.get_attribute("[data-step=header] a", "href")
    assert f"/blob/{past.upstream.branches['main']}/clang/" in source
    page.click(".facts a[href*=category]")
    page.wait_for_url(re.compile("category="))
    category = functions()["rcp"].category
    assert {functions()[name].category for name in names(page)} == {category}


def test_the_keyboard_is_enough(visit):
    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus-visible").count():
                return
        pytest.fail(f"Tab does not reach {selector}")

    page = visit()
    page.keyboard.press("Tab")
    assert page.inner_text(":focus") == "Skip to the content"
    page.keyboard.press("/")
    page.keyboard.type("firstbit")
    tab_to("[data-sort=name]")
    page.keyboard.press("Enter")
    assert names(page) == ["firstbitlow", "firstbithigh"]
    tab_to("#grid tbody th a")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile(r"/functions/firstbitlow\?"))


def test_a_title_full_of_html_stays_text(visit):
    for path in ("/pulls", "/functions/firstbitlow", "/"):
        page = visit(path)
        if path == "/":
            assert page.get_attribute("#grid .status a", "title") == HTML_TITLE
        else:
            assert page.text_content("a bdi") == HTML_TITLE
        assert page.evaluate("window.ran") is None
        assert page.locator("#injected, main script, main img").count() == 0


def test_states_differ_in_shape(visit):
    script = "marks => marks.map(mark => getComputedStyle(mark, '::before').maskImage)"
    page = visit()
    for selector, count in ((".counts .marked", 5), (".key .marked", 9)):
        assert len(set(page.eval_on_selector_all(selector, script))) == count


def sign_in(page):
    page.fill("#token", TOKEN)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Sign out").wait_for()


def switch_to(page, repository):
    page.click(".switch summary")
    with page.expect_navigation():
        page.locator(".switch").get_by_role("link", name=repository).click()


def test_signing_in_offers_the_private_repository(visit):
    page = visit("/sign-in")
    sign_in(page)
    page.click(".switch summary")
    page.get_by_role("link", name=PRIVATE).click()
    page.wait_for_url("**secret-compiler")
    choose(page, "Status", "in-review")
    assert names(page) == ["sin"]


def test_signing_in_returns_to_a_private_page_even_below_a_proxys_path(visit, shown):
    with below_a_path(shown.url) as url:
        page = visit(f"/functions/sin?repo={PRIVATE}", at=url, java_script_enabled=False)
        assert page.inner_text("h1") == "Not Found"
        page.locator("main").get_by_role("link", name="sign in").click()
        page.fill("#token", "a slip")
        page.keyboard.press("Enter")
        page.get_by_role("alert").wait_for()
        sign_in(page)
        assert page.url == f"{url}/functions/sin?repo={PRIVATE}"
        assert "A secret sin" in page.inner_text("main")
        page.errors[:] = [error for error in page.errors if not re.search("40[34]", error)]


def test_the_switch_and_signing_in_keep_the_filters_as_they_are_now(visit):
    page = visit("/?q=sin")
    page.fill("[name=q]", "firstbit")
    switch_to(page, FORK)
    assert query(page) == {"q": "firstbit", "repo": FORK}
    page.click("[data-sort=name]")
    page.get_by_role("link", name="Sign in").click()
    sign_in(page)
    assert query(page) == {"q": "firstbit", "repo": FORK, "sort": "-name"}


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("/functions/rcp", ""),
        ("/rules/dxil-op-class", f"?repo={UPSTREAM}"),
        ("/pulls", "?before=2"),
    ],
)
def test_the_switch_keeps_the_page(visit, shown, path, query):
    page = visit(path + query)
    switch_to(page, FORK)
    assert page.url == f"{shown.url}{path}?repo={FORK}"


def test_the_switch_closes_on_escape_and_on_a_click_outside(visit):
    page = visit("/rules")
    page.click(".switch summary")
    page.keyboard.press("Tab")
    page.keyboard.press("Escape")
    assert not page.is_visible(".switch ul")
    page.keyboard.press("Enter")
    assert page.is_visible(".switch ul")
    page.click("h1")
    assert not page.is_visible(".switch ul")


@pytest.mark.parametrize("width", [360, 390, 820, 1440])
def test_the_switch_fits_with_the_longest_names(visit, github, tmp_path, width):
    longest = f"{'o' * 39}/{'r' * 100}"
    with running_app(github, tmp_path, jobs=0) as app:
        listed = enumerate([longest, FORK, *(f"team/llvm-{n}" for n in range(40))], start=1)
        app.store.repositories.put(*(Repository(n, name, 1, False, "main") for n, name in listed))
        page = visit("/sign-in", at=app.url, viewport={"width": width, "height": 740})
        sign_in(page)
        for name in (longest, FORK):
            page.goto(f"{app.url}/rules?repo={name}")
            page.click(".switch summary")
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            menu, summary, account = (
                page.locator(part).bounding_box()
                for part in (".switch ul", ".switch summary", ".account")
            )
            assert 0 <= menu["x"] <= width - menu["width"]
            assert menu["y"] + menu["height"] <= 740
            assert summary["x"] + summary["width"] < account["x"]
        assert serious_violations(page) == []


def test_the_static_site_works_from_disk(visit, site):
    page = visit("/index.html", at=site.as_uri())
    page.fill("[name=q]", "InstanceIndex")
    assert names(page) == ["InstanceIndex"]
    page.click("[data-name=InstanceIndex] th a")
    page.wait_for_url("**/functions/InstanceIndex.html")
    assert "DXILOp<142" in page.inner_text(".guide")


def test_without_scripts_the_whole_grid_is_there(visit):
    page = visit(java_script_enabled=False)
    assert page.is_visible("[data-name=sin]")
    assert not page.is_visible("#filters")


def test_the_catalogue_can_be_searched_before_there_is_data(visit, github, tmp_path):
    with running_app(github, tmp_path, jobs=0) as app:
        page = visit("/?q=firstbit&sort=status", at=app.url)
        assert names(page) == ["firstbithigh", "firstbitlow"]
        assert serious_violations(page) == []


def test_a_search_of_the_overview_leads_on_to_the_methods(visit, with_methods):
    page = visit(at=with_methods.url)
    page.fill("[name=q]", "rwbuffer oper")
    page.get_by_role("link", name="Search the methods").click()
    page.wait_for_url("**/methods?*")
    assert names(page) == [SUBSCRIPT]
    assert page.locator(".methods .step:visible").all_inner_texts() == ["RWBuffer"]
    page.fill("[name=q]", "Texture2D:: ::Sample")
    assert names(page) == [SAMPLE]
    page.fill("[name=q]", "::Load")
    loads = names(page)
    page.get_by_role("link", name="1 wrong").click()
    assert (names(page), query(page)) == (["Buffer::Load"], {"q": "::Load", "status": "wrong"})
    page.go_back()
    assert names(page) == loads


def test_the_keyboard_reaches_every_method(visit, with_methods):
    page = visit("/methods", at=with_methods.url)

    def after(key):
        page.keyboard.press(key)
        return page.evaluate("document.activeElement.dataset.name")

    page.get_by_label("Stage", exact=True).focus()
    assert after("Tab") == "AppendStructuredBuffer::Append"
    assert after("ArrowDown") == "AppendStructuredBuffer::GetDimensions"
    assert after("ArrowRight") == "ConsumeStructuredBuffer::GetDimensions"
    assert after("ArrowDown") == "ConsumeStructuredBuffer::Consume"
    assert "Texture" in after("Tab")
    page.fill("[name=q]", "Node")
    first, *others = names(page)
    page.get_by_label("Stage", exact=True).focus()
    assert [after("Tab"), *(after("ArrowRight") for _ in others)] == [first, *others]
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/methods/{others[-1].replace('[]', '%5B%5D')}")


@pytest.mark.parametrize("path", ["/methods", f"/methods/{SAMPLE}"])
def test_the_pages_of_methods_fit_and_have_no_serious_axe_finding(visit, with_methods, path):
    for viewport, scheme in ((WIDE, "light"), (NARROW, "dark")):
        page = visit(path, at=with_methods.url, viewport=viewport, color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
        assert serious_violations(page) == []


# Checking all of the grid's cells takes axe long, so a search leaves a row of each status.
@pytest.mark.parametrize(
    "path",
    [
        *("/?q=rc", "/?category=Bits", "/functions/firstbitlow", "/functions/isnan"),
        *(
            "/functions/rcp",
            "/functions/any",
            "/pulls",
            "/audit",
            "/rules",
            "/rules/dxil-op-class",
            "/health",
        ),
        *("/api/docs", "/sign-in"),
    ],
)
def test_each_page_fits_and_has_no_serious_axe_finding(visit, path):
    for viewport, scheme in ((WIDE, "light"), (NARROW, "dark")):
        page = visit(path, viewport=viewport, color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
        assert serious_violations(page) == []
