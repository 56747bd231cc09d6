import csv
import json
import shutil
from contextlib import contextmanager

import pytest
import requests

from hlsl_check.config import CONFIG_PATH
from hlsl_check.dashboard.checkout import checkout_board
from tests.dashboard.reading import Visitor, status_of
from tests.dashboard.world import LACKING_TEST, flawed_llvm
from tests.support.llvm import small_llvm
from tests.support.pulls import difference
from tests.support.server import Process

DXIL, SEMA = "llvm/lib/Target/DirectX/DXIL.td", "clang/lib/Sema/SemaHLSL.cpp"


@contextmanager
def serving(checkout, folder, *options):
    arguments = ["serve", "--repo", str(checkout.root), "--port", "0", *options]
    with Process(arguments, {"HLSL_CHECK_DATA_DIR": str(folder / "data")}, folder) as process:
        yield Visitor(process.printed_url())


def publish(checkout, address):
    checkout.git("remote", "add", "origin", address)
    checkout.git("update-ref", "refs/remotes/origin/main", "HEAD")
    return checkout.git("rev-parse", "HEAD").decode().strip()


def test_serve_shows_a_checkout_as_it_is_on_each_visit(checkout, tmp_path):
    with serving(checkout, tmp_path, "--history") as visitor:
        assert status_of(visitor.page(), "rcp") == "partial"
        checkout.write({LACKING_TEST: small_llvm()[LACKING_TEST]})
        page = visitor.page()
        assert status_of(page, "rcp") == "complete"
        assert page.one(kind="revision").text.endswith(", with uncommitted changes")
        assert len(visitor.json("history")) == 1

        checkout.commit(difference(flawed_llvm("firstbitlow"), flawed_llvm()))
        assert status_of(visitor.page(), "firstbitlow") == "complete"
        assert visitor.json("history")[1]["changed"] == ["firstbitlow", "rcp"]

        found = visitor.crawl(
            lambda link: not any(x in link for x in ("/functions/", "/rules/", "="))
        )
        assert f"{visitor.url}/api/docs" in found
        assert requests.get(visitor.url, headers={"Host": "example.invalid"}).status_code == 400
    assert not (tmp_path / "data").exists()


def test_every_export_marks_uncommitted_work(checkout, run, tmp_path):
    def marks():
        paths = ("summary", "functions", "functions/sin", "methods", "methods/Buffer::Load")
        found = {visitor.json(path)["has_uncommitted_changes"] for path in paths}
        for path in ("/functions.csv", "/methods.csv"):
            rows = csv.DictReader(visitor.get(path).text.splitlines())
            found |= {row["commit"].endswith("-dirty") for row in rows}
        return found | {"uncommitted" in visitor.get(path).text for path in ("/", "/badge.svg")}

    with serving(checkout, tmp_path) as visitor:
        assert marks() == {False}
        checkout.write({CONFIG_PATH: '[rules]\ndxil-op-class = "off"\n'})
        assert marks() == {True}
    run("dashboard", "--repo", checkout.root, "--out", site := tmp_path / "site")
    assert f"{checkout.sha('HEAD')}-dirty" in (site / "functions.csv").read_text(encoding="utf-8")
    assert "uncommitted" in json.loads((site / "audit.json").read_bytes())["notes"][0]
    for name in ("index.html", "badge.svg"):
        assert "uncommitted" in (site / name).read_text(encoding="utf-8")


def test_a_checkout_that_has_gone_is_an_error_until_it_is_back(checkout, tmp_path):
    with serving(checkout, tmp_path) as visitor:
        moved = checkout.root.rename(tmp_path / "moved")
        for path in ("/", "/methods", "/audit", "/api/audit", "/functions.csv", "/badge.svg"):
            assert "llvm-project has gone" in visitor.get(path, status=503).text
        moved.rename(checkout.root)
        assert status_of(visitor.page(), "sin") == "complete"


@pytest.mark.parametrize(
    "address",
    ["https://alice:password@github.com/llvm/llvm-project.git", "git@github.com:llvm/llvm-project"],
)
def test_lines_link_to_github_only_where_it_has_the_same_file(checkout, address):
    base = publish(checkout, address)
    checkout.commit({SEMA: "// Moved down.\n" + (checkout.root / SEMA).read_text()})
    board = checkout_board(checkout.root)
    url = "https://github.com/llvm/llvm-project"
    assert board.origin.line_url(DXIL, 7) == f"{url}/blob/{base}/{DXIL}#L7"
    assert board.origin.line_url(SEMA, 7) is None
    assert board.origin.commit_url(base) == f"{url}/commit/{base}"
    assert board.origin.commit_url(board.snapshot.commit.sha) is None
    assert "password" not in repr(board.origin)


def test_a_remote_elsewhere_gives_no_links(checkout):
    publish(checkout, "https://example.invalid/github.com/llvm/llvm-project")
    assert checkout_board(checkout.root).origin.line_url(DXIL, 7) is None


def test_an_unpacked_archive_has_a_dashboard_but_no_history(checkout, run, tmp_path):
    root = shutil.copytree(checkout.root, tmp_path / "src", ignore=shutil.ignore_patterns(".git"))
    arguments = ("dashboard", "--repo", root, "--out", tmp_path / "site")
    assert "git" in run(*arguments, "--history", status=2)
    run(*arguments)
    assert "outside git" in (tmp_path / "site/index.html").read_text(encoding="utf-8")
