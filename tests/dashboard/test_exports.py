import csv
import io
from dataclasses import replace
from xml.etree import ElementTree

import jsonschema
import pytest

from hlsl_check.dashboard.board import Board
from hlsl_check.dashboard.exports import function_badge, grid_csv
from hlsl_check.dashboard.snapshot import take_snapshot
from hlsl_check.model import Review, StepId
from hlsl_check.source.tree import MemoryTree
from tests.dashboard.reading import filled, grid_of
from tests.dashboard.world import FORK, HTML_TITLE, flawed_llvm


@pytest.fixture(scope="module")
def board_of():
    snapshot = take_snapshot(MemoryTree(flawed_llvm()), None, "")

    def board_of(name):
        review = Review((replace(snapshot.review.intrinsics[0], name=name),))
        return Board(snapshot=replace(snapshot, review=review, guides={}))

    return board_of


def words_of(badge):
    return [text.text for text in ElementTree.fromstring(badge).findall(".//{*}text")]


def test_every_answer_fits_the_openapi_document_and_is_in_the_docs(shown):
    document, docs = shown.json("openapi.json"), shown.page("/api/docs").text
    assert {"/api/functions", "/api/history", "/api/pulls", "/badge.svg"} <= {*document["paths"]}
    for path, methods in document["paths"].items():
        assert f"GET {path}" in docs
        response = shown.get(filled(path, "firstbitlow"))
        ((media_type, content),) = methods["get"]["responses"]["200"]["content"].items()
        assert response.headers["content-type"].startswith(media_type)
        if media_type == "application/json":
            assert response.json()
            schema = content["schema"] | {"components": document["components"]}
            jsonschema.Draft202012Validator(schema).validate(response.json())


def test_the_api_the_csv_and_the_page_have_one_grid(shown):
    grid = grid_of(shown.page(repo=FORK))
    listed = shown.json("functions", repo=FORK)["intrinsics"]
    assert {each["name"]: [step["state"] for step in each["steps"]] for each in listed} == grid
    rows = csv.DictReader(io.StringIO(shown.get("/functions.csv", repo=FORK).text))
    assert {row["function"]: [row[step] for step in StepId] for row in rows} == grid


def test_the_api_has_pull_requests_and_errors_as_json(shown):
    (pull,) = shown.json("pulls")
    assert (pull["title"], pull["adds"]) == (HTML_TITLE, {"firstbitlow": list(StepId)})
    assert shown.json("functions/FIRSTBITLOW")["open_pulls"] == [pull["number"]]
    assert shown.json("functions/nothing", status=404) == {"detail": "There is no such function."}


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\uff1d1"])
def test_no_cell_is_a_formula(board_of, name):
    _, row = csv.reader(io.StringIO(grid_csv(board_of(name))))
    assert row[0] == f"'{name}"


def test_no_text_breaks_out_of_its_cell(board_of):
    header, row = csv.reader(io.StringIO(grid_csv(board_of('a",=1\r\n=2'))))
    assert len(row) == len(header)
    assert row[0] == r'a",=1\r\n=2'


def test_a_shader_model_is_not_taken_for_a_number():
    models = {row["shader_model"] for row in csv.DictReader(io.StringIO(grid_csv(Board())))}
    assert {"SM 6.1", "SM 6.10"} <= models


def test_badges(shown, board_of):
    counts = shown.json("summary")["totals"]["functions"]
    score = f"{counts['complete']} of {sum(counts.values())}"
    assert words_of(shown.get("/badge.svg").text) == ["HLSL intrinsics", score]
    badge = shown.get("/badge.svg", function="firstbitlow").text
    assert words_of(badge) == ["firstbitlow", "in review"]
    name = '"><script>&'
    board = board_of(name)
    assert words_of(function_badge(board, board.rows[name]))[0] == name
