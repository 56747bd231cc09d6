import json
import os
from pathlib import Path

import jsonschema
import pytest

from hlsl_check.model import Evidence, Review, Severity, StepId
from hlsl_check.report.annotations import as_annotations
from hlsl_check.report.json import as_json
from hlsl_check.report.sarif import as_sarif
from hlsl_check.rules import all_rules
from tests.support.reviews import DXIL, FIX, finding, progress, regression

REVIEW = Review(
    (progress(in_change=[StepId.BUILTIN]),),
    (
        finding(suggestion=FIX, related=(Evidence(DXIL, 9, "unaryBits"),) * 2),
        finding("dxil-op-name", Severity.WARNING, path="a b/größe.ll", line=None),
        finding("dxil-op-result", Severity.NIT, path=None, line=None),
    ),
    ("A note.",),
)
REMOVALS = Review((), (regression(line=1, is_file_deleted=True), finding()), removed=("cos",))


def test_json_keeps_its_contract():
    data = json.loads(as_json(REVIEW))
    (function,) = data["intrinsics"]
    assert function["name"] == "firstbithigh"
    assert [step["id"] for step in function["steps"]] == list(StepId)
    assert function["steps"][0] == {
        "id": "builtin",
        "state": "done",
        "reason": "Why `builtin` is so.",
        "in_change": True,
        "evidence": [{"path": DXIL, "line": 1, "symbol": "firstbithigh"}],
    }
    keys = ("rule", "severity", "path", "line", "message", "suggestion")
    suggestion = {"start_line": 2, "end_line": 3, "text": FIX.text}
    assert [[item[key] for key in keys] for item in data["findings"][::2]] == [
        ["dxil-op-class", "error", DXIL, 2, "Use `unaryBits`.", suggestion],
        ["dxil-op-result", "nit", None, None, "Use `unaryBits`.", None],
    ]


def test_sarif_has_levels_places_and_fixes():
    first, second, third = json.loads(as_sarif(REVIEW, all_rules()))["runs"][0]["results"]
    assert [result["level"] for result in (first, second, third)] == ["error", "warning", "note"]
    assert first["fixes"][0]["artifactChanges"][0]["replacements"] == [
        {"deletedRegion": {"startLine": 2, "endLine": 3}, "insertedContent": {"text": FIX.text}}
    ]
    place = second["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "a%20b/gr%C3%B6%C3%9Fe.ll"


@pytest.mark.parametrize(
    "review", [REVIEW, REMOVALS, Review()], ids=["findings", "removals", "empty"]
)
def test_sarif_is_valid_against_its_schema(review):
    schema = os.environ.get("HLSL_CHECK_TEST_SARIF_SCHEMA")
    if not schema:
        pytest.skip("HLSL_CHECK_TEST_SARIF_SCHEMA names no schema")
    log = json.loads(as_sarif(review, all_rules()))
    jsonschema.validate(log, json.loads(Path(schema).read_bytes()))


def sarif_run(*findings, **options):
    return json.loads(as_sarif(Review((), findings), all_rules(), **options))["runs"][0]


# The hashes are those that the tests of github/codeql-action expect.
@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("", 1, "c129715d7a2bc9a3:1"),
        (" a\nb\n  \t\tc\n d", 2, "54703d4cd895b18:1"),
        (" hello; \t\nworld!!!\r\r\r  \t\tGreetings\r End\r", 5, "b3edc88f2938467e:1"),
        ("Lorem ipsum dolor sit amet.\n" * 10, 6, "a7f2ff13bc495cf2:6"),
        ("Lorem ipsum dolor sit amet.\n" * 10, 7, "a7f2ff1481e87703:1"),
    ],
)
def test_sarif_has_the_fingerprint_that_code_scanning_uses(text, line, expected):
    (result,) = sarif_run(finding(line=line), sources={DXIL: text})["results"]
    assert result["partialFingerprints"]["primaryLocationLineHash"] == expected


def test_without_the_file_the_fingerprint_is_the_findings_identity():
    results = sarif_run(finding(line=2), finding(line=9), finding("dxil-op-name"))["results"]
    first, moved, other = (each["partialFingerprints"] for each in results)
    assert first == moved != other
    assert first["primaryLocationLineHash"] == first["identity/v1"]


def test_sarif_has_what_code_scanning_requires():
    run = sarif_run(*(finding(rule, line=None) for rule in all_rules()))
    for rule in run["tool"]["driver"]["rules"]:
        assert len(rule["shortDescription"]["text"]) < len(rule["fullDescription"]["text"]) <= 1000
        assert "```" not in rule["fullDescription"]["text"]
    assert run["results"][0]["locations"][0]["physicalLocation"]["region"] == {"startLine": 1}


def test_a_sarif_message_has_no_placeholder_or_link():
    (result,) = sarif_run(finding(message="Use `{0}` in a[i](x)."))["results"]
    assert result["message"]["text"] == "Use `{{0}}` in a[i] (x)."


def test_annotations_cannot_start_another_command():
    risky = finding(severity=Severity.NIT, path="a,b::c\n", message="100%\n::error::x")
    lines = as_annotations(Review((), (risky, finding(suggestion=FIX)))).split("\n")
    assert lines == [
        f"::error file={DXIL},line=2,title=dxil-op-class::Use `unaryBits`.%0A%0A"
        "Suggested for lines 2 to 3:%0A" + FIX.text.replace("\n", "%0A"),
        "::notice file=a%2Cb%3A%3Ac\\n,line=2,title=dxil-op-class::100%25\\n::error::x",
        "hlsl-check: 1 error, 1 nit",
    ]


def test_json_has_removed_lines_and_functions():
    data = json.loads(as_json(REMOVALS))
    assert data["removed"] == ["cos"]
    assert [item["removed_lines"] for item in data["findings"]] == [
        {"start_line": 7, "end_line": 9, "text": "def Sin {\n}"},
        None,
    ]
    assert json.loads(as_json(REVIEW))["removed"] == []


def test_an_annotation_on_removed_lines_is_on_a_line_of_the_head():
    first, _, last = as_annotations(REMOVALS).split("\n")
    assert first == f"::error file={DXIL},line=1,title=regression::It breaks `sin`."
    assert last == "hlsl-check: 2 errors; cos: removed"
