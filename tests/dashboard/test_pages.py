import json
import re
from collections import Counter
from urllib.parse import urljoin

import pytest

from hlsl_check.reference.functions import functions
from hlsl_check.store.queue import JobKey
from tests.dashboard.reading import grid_of, parse, status_of
from tests.dashboard.world import FORK, HTML_TITLE, UPSTREAM, flawed_llvm, running_app


def test_the_overview_states_its_commit(shown, past):
    head = past.upstream.branches["main"]
    revision = shown.page().one(kind="revision")
    assert revision.text == f"{UPSTREAM} on main at {head[:10]} of 14 Nov 2023"
    assert f"{past.github.url}/{UPSTREAM}/commit/{head}" in revision.addresses()


def test_each_status_is_told_in_words(shown):
    page = shown.page()
    statuses = [status_of(page, name) for name in ("sin", "firstbitlow", "rcp", "InstanceIndex")]
    assert statuses == ["complete", "in review", "partial", "not started"]


def test_the_grid_shows_what_an_open_pull_request_would_add(shown, past):
    cells = grid_of(shown.page())["firstbitlow"]
    assert cells == [f"missing, in review in #{past.pull.number}"] * 12


def test_the_totals_add_up_to_the_grid(shown):
    page = shown.page()
    rows = page.all("tr", data_name=True)
    counts = Counter(row["data-status"] for row in rows)
    assert page.one(id="totals").text.startswith(f"{counts['complete']} of {len(rows)} ")
    assert [each.text for each in page.one(kind="counts").all("li")] == [
        f"{counts['complete']} complete",
        "1 in review",
        "1 wrong",
        "1 partial",
        f"{counts['not-started']} not started",
    ]
    # `rcp` lacks only a test of the front end, and `isnan` is wrong only for DirectX.
    areas = [int(cell.text) for cell in page.one(kind="areas").all(data_count=True)[::3]]
    assert areas == [counts["complete"] + 1, counts["complete"] + 1, counts["complete"] + 2]
    for table, key in zip(page.all(kind="breakdown"), ("data-sm", "data-category"), strict=True):
        stated = {row.one("th").text: row.all("td")[-1].text for row in table.all("tr")[1:]}
        assert stated.keys() == {row[key] for row in rows} - {""}
        for group, text in stated.items():
            statuses = [row["data-status"] for row in rows if row[key] == group]
            assert text == f"{statuses.count('complete')}/{len(statuses)}"


def test_next_functions_are_ranked_and_have_no_open_pull_request(shown, run, checkout):
    ranked = json.loads(run("guide", "--repo", checkout.root, "--format", "json"))["next"]
    ranked = [guide["name"] for guide in ranked]
    ranked.remove("firstbitlow")
    assert shown.json("summary")["next"][: len(ranked)] == ranked
    to_mend, to_finish, to_start = (
        [a.text for a in ol.all("a")] for ol in shown.page().all("ol", "next")
    )
    assert (to_mend, to_finish) == (["isnan"], ["rcp"])
    assert to_start == [name for name in ranked if name not in ("isnan", "rcp")][:4]


def test_a_function_has_its_facts_and_its_merged_pull_request(shown):
    page = shown.page("/functions/countbits")
    facts = page.one(kind="facts")
    assert facts.one("pre").text == " ".join(functions()["countbits"].signatures)
    assert facts.one(kind="op").text == "Countbits 31"
    issue = f"https://github.com/llvm/llvm-project/issues/{functions()['countbits'].issue}"
    assert issue in facts.addresses()
    assert "merged #1 [HLSL] Implement countbits" in page.one(aria_labelledby="pulls").text
    history = page.one(aria_labelledby="history").all(kind="score")
    assert [each.text for each in history] == ["12 of 12", "0 of 12"]


@pytest.mark.parametrize("name", ["countbits", "firstbitlow"])
def test_each_link_of_a_chain_opens_its_line(shown, past, name):
    in_review = name == "firstbitlow"
    commit = past.pull.head if in_review else past.upstream.branches["main"]
    files = flawed_llvm() if in_review else flawed_llvm("firstbitlow")
    nodes = shown.page(f"/functions/{name}").all(kind="node")
    assert len(nodes) == 12
    links = {node["data-step"]: a["href"] for node in nodes for a in node.all("a", "source")}
    assert {"header", "dxil-op", "dx-test", "spv-test"} <= links.keys()
    for link in links.values():
        place = link.removeprefix(f"{past.github.url}/{UPSTREAM}/blob/{commit}/")
        path, line = place.split("#L")
        text = files[path].split("\n")[int(line) - 1]
        assert re.search("(?i)countbits|popcount|ctpop|bitcount|firstbitlo|lsb", text), link


def test_a_function_has_the_guide_that_the_command_prints(shown, run, checkout):
    arguments = ("guide", "InstanceIndex", "--repo", checkout.root, "--format", "json")
    printed = json.loads(run(*arguments))
    assert shown.json("functions/InstanceIndex")["guide"] == printed
    guide = shown.page("/functions/InstanceIndex").one(kind="guide")
    assert len(guide.one("ol").all("li")) == len(printed["tasks"]) == 12
    assert "DXILOp<142, instanceIndex>" in guide.text
    assert f"Learn from {printed['sibling']['name']}." in guide.text
    assert all(name["symbol"] in guide.text for name in printed["names"])
    assert not shown.page("/functions/sin").all(id="guide")


def test_a_guide_warns_of_an_open_pull_request(shown):
    guide = shown.page("/functions/firstbitlow").one(kind="guide")
    assert guide.one(kind="taken").text == "#2 is open and adds 12 steps."


@pytest.mark.parametrize("name", ["sin", "rcp", "firstbitlow", "abort"])
def test_each_step_has_one_anchor(shown, name):
    page = shown.page(f"/functions/{name}")
    for node in page.all(kind="node"):
        assert len(page.all(id=node["data-step"])) == 1


def test_the_audit_is_on_its_page_the_rule_s_and_the_function_s(shown):
    for path in ("/audit", "/rules/dxil-op-class", "/functions/isnan"):
        assert "isSpecialFloat, not unary" in shown.page(path).text
    assert "isSpecialFloat" not in shown.page("/functions/sin").text


def test_open_pull_requests_have_progress_and_findings(shown, past):
    card = shown.page("/pulls").one(kind="pull")
    assert card.one("bdi").text == HTML_TITLE
    assert card.one(kind="proposal").text == "firstbitlow 11 of 12 Adds 12 steps."
    assert "unaryBits, not unary" in card.one(kind="findings").text
    assert f"/blob/{past.pull.head}/" in card.all("a", "source")[0]["href"]


def test_each_repository_has_its_own_dashboard_and_links_stay_in_it(shown):
    assert shown.json("repositories") == [UPSTREAM, FORK]
    page = shown.page(repo=FORK.upper())
    assert status_of(page, "firstbitlow") == "complete"
    function = shown.page(page.one("tr", data_name="rcp").one("th").one("a")["href"])
    assert function.one(id="status").text == "complete 12 of 12 steps"
    assert not shown.page("/pulls", repo=FORK).all(kind="pull")


def test_every_link_works_and_nothing_is_loaded_from_another_host(shown):
    def is_wanted(address):
        is_like_others = re.search(
            r"/functions/(?!rcp|firstbitlow)|/methods/(?!Buffer::op)|llvm-fork|(sm|category|shape)=",
            address,
        )
        return not is_like_others

    found = shown.crawl(is_wanted)
    assert {f"{shown.url}/api/openapi.json", f"{shown.url}/metrics"} <= found.keys()
    for address, response in found.items():
        if "html" in response.headers["content-type"]:
            assert "default-src 'none'" in response.headers["content-security-policy"]
            page = parse(response.text)
            loaded = [
                *(e["src"] for e in page.all(src=True)),
                *(e["href"] for e in page.all("link")),
            ]
            assert all(urljoin(address, each).startswith(f"{shown.url}/") for each in loaded)
        elif "/static/" in address:
            assert not re.search(r"https?://(?!www\.w3\.org/2000/svg)|@import", response.text)


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/functions/nothing", 404, "no such function"),
        ("/functions/%3Cscript%3E", 404, "no such function"),
        ("/rules/nothing", 404, "no such rule"),
        ("/?repo=no/such", 404, "no such repository"),
        ("/pulls?before=x", 400, "valid integer"),
        ("/static/..%2Fpages.py", 404, "Not Found"),
        # FastAPI's own pages would load scripts from another host.
        ("/docs", 404, "Not Found"),
        ("/redoc", 404, "Not Found"),
    ],
)
def test_a_bad_address_is_explained(shown, path, status, words):
    assert words in shown.page(path, status=status).text


def test_with_no_data_it_shows_the_catalogue_and_how_to_connect(github, tmp_path):
    with running_app(github, tmp_path, jobs=0, with_credentials=False) as app:
        page = app.page()
        assert grid_of(page).keys() == functions().keys()
        assert "install the GitHub App" in page.one(kind="notice").text
        assert "serve --repo" in page.one(kind="notice").text
        assert "InstanceIndex 142" in app.page("/functions/InstanceIndex").text
        found = app.crawl(lambda address: not re.search(r"/functions/(?!sin$)|\?\w+=", address))
        assert "no data" in found[f"{app.url}/badge.svg"].text
        assert found[f"{app.url}/api/history"].json() == []


def test_health_shows_the_last_delivery_the_queue_and_failures(github, tmp_path):
    def tiles():
        return [each.text.split(" oldest")[0] for each in app.page("/health").all("dd")]

    with running_app(github, tmp_path, jobs=0) as app:
        assert tiles() == ["none yet", "0", "0", "0"]
        repo = github.create_repository(UPSTREAM, flawed_llvm())
        github.install(repo)
        repo.open_pull({"README.md": "A change\n"})
        github.webhooks.flush()
        assert "has not been scanned yet" in app.page().text
        queue = app.store.queue
        queue.add(JobKey("scan", repo.id))
        queue.fail(queue.claim(["pull"]), "GitHub said <no>")
        queue.claim(["scan"])
        assert tiles() == ["just now", "1", "1", "1"]
        assert f"pull {UPSTREAM}#1 GitHub said <no> given up" in app.page("/health").text
