import io
import json

import pytest

from tests.support.llvm import small_llvm
from tests.support.mistake import RULES, base_and_faulty_head
from tests.support.reviews import DXIL

ISSUE = """Implement the `firstbitlow` HLSL Function

- [ ] Implement `firstbitlow` clang builtin,
- [ ] Tell the driver team
"""


@pytest.fixture
def diff(checkout, tmp_path):
    file = tmp_path / "change.diff"
    file.write_bytes(checkout.git("diff", "main"))
    return file


def serious_rules(result):
    findings = json.loads(result.out)["findings"]
    return {finding["rule"] for finding in findings if finding["rule"] in RULES}


def test_every_way_to_give_a_change_has_one_result(run, checkout, diff, monkeypatch):
    monkeypatch.chdir(checkout.root / "llvm/lib")
    expected = run("review", "--format", "json")
    assert (expected.status, serious_rules(expected)) == (1, RULES)
    with_diff = expected._replace(err="")
    (function,) = json.loads(expected.out)["intrinsics"]
    assert (function["name"], function["settled"]) == ("firstbitlow", 11)

    assert run("review", "--base", "main", "--format", "json") == expected
    assert run("review", "--format", "json", diff) == with_diff
    checkout.git("switch", "--quiet", "main")
    assert run("review", "--format", "json", diff) == with_diff
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(diff.read_bytes())))
    assert run("review", "-", "--format", "json") == with_diff
    checkout.git("apply", diff)
    assert run("review", "--format", "json") == expected


@pytest.mark.parametrize("command", [("diff", "main"), ("format-patch", "--stdout", "main")])
def test_a_diff_that_takes_source_for_binary_is_refused(run, checkout, diff, command):
    checkout.write({".git/info/attributes": "*.td -diff\n"})
    diff.write_bytes(checkout.git(*command))
    status, _, err = run("review", diff, "--repo", checkout.root)
    assert (status, ".td" in err, "--text" in err) == (2, True, True)
    diff.write_bytes(checkout.git(*command, "--text"))
    assert serious_rules(run("review", diff, "--repo", checkout.root, "--format", "json")) == RULES


def test_without_a_checkout_the_rest_is_unknown(run, checkout, diff):
    diff.write_bytes(checkout.git("diff", "main", "--", "llvm/lib", "llvm/include"))
    result = run("review", diff, "--format", "json")
    data = json.loads(result.out)
    states = {step["id"]: step["state"] for step in data["intrinsics"][0]["steps"]}
    assert (result.status, serious_rules(result)) == (1, RULES)
    assert (states["dxil-op"], states["builtin"], states["spv-test"]) == (
        "wrong",
        "unknown",
        "unknown",
    )
    assert "no llvm-project checkout" in data["notes"][-1]


def test_a_line_is_fingerprinted_only_from_its_whole_file(run, checkout, diff):
    def fingerprints(*arguments):
        (log,) = json.loads(run("review", *arguments, "--format", "sarif").out)["runs"]
        return log["results"][0]["partialFingerprints"]

    assert fingerprints("--repo", checkout.root)["primaryLocationLineHash"].endswith(":1")
    diff.write_bytes(checkout.git("diff", "main", "--", DXIL))
    assert fingerprints(diff)["primaryLocationLineHash"] == fingerprints(diff)["identity/v1"]


def test_a_change_about_something_else(run, checkout):
    checkout.commit({"lldb/a.cpp": "int a;\n"})
    result = run("review", "--repo", checkout.root, "--base", "HEAD~")
    base = f"Compared with HEAD~ at {checkout.sha('HEAD~')[:12]}."
    assert result == (0, f"{base}\n\nNothing here concerns an HLSL function.\n", "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_issue_file_adds_its_manual_steps(run, checkout, tmp_path, encoding):
    (tmp_path / "issue.md").write_text(ISSUE, encoding=encoding, newline="\r\n")
    result = run("review", "--repo", checkout.root, "--issue", "issue.md")
    assert "check by hand: Tell the driver team" in result.out


def test_the_config_changes_findings_and_exit_status(run, checkout, tmp_path):
    config = '[rules]\ndxil-op-class = "off"\ndxil-op-result = "warning"\n'
    checkout.write({".github/hlsl-check.toml": config})
    result = run("review", "--repo", checkout.root, "--format", "json")
    assert (result.status, serious_rules(result)) == (0, RULES - {"dxil-op-class"})
    (tmp_path / "empty.toml").touch()
    assert run("review", "--repo", checkout.root, "--config", "empty.toml").status == 1


@pytest.mark.parametrize("with_diff", [False, True])
def test_fix_mends_a_windows_file_and_reports_what_is_left(run, checkout, diff, with_diff):
    def as_on_windows(text):
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    checkout.write({DXIL: as_on_windows(base_and_faulty_head()[1][DXIL])})
    source = [diff] if with_diff else []
    result = run("review", *source, "--repo", checkout.root, "--fix", "--format", "json")
    assert (result.status, serious_rules(result)) == (0, set())
    assert f"Fixed 2 errors, 1 warning in {DXIL}" in result.err
    assert (checkout.root / DXIL).read_bytes() == as_on_windows(small_llvm()[DXIL])


def test_fix_leaves_a_checkout_without_the_change_alone(run, checkout, diff):
    checkout.git("switch", "--quiet", "main")
    result = run("review", diff, "--repo", checkout.root, "--fix")
    assert (result.status, checkout.git("status", "--short")) == (2, b"")
    assert "apply the diff first" in result.err


def test_a_summary_is_appended_beside_the_annotations(run, checkout, tmp_path):
    summary = tmp_path / "summary.md"
    summary.write_text("Earlier.\n")
    result = run("review", "--repo", checkout.root, "--format", "github", "--summary", summary)
    assert result.out.startswith(f"::error file={DXIL},line=")
    assert summary.read_text().startswith("Earlier.\n### 2 errors, 1 warning\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "not in an llvm-project checkout"),
        (["absent.diff"], "absent.diff: No such file"),
        (["notes.txt"], "not a diff"),
        (["change.diff", "--repo", "absent"], "absent is not a folder"),
        (["change.diff", "--base", "main"], "--base is for a review without a diff"),
        (["change.diff", "--issue", "notes.txt"], "not the checklist of an HLSL function"),
        (["change.diff", "--config", "notes.txt"], "notes.txt: not valid TOML"),
        (["change.diff", "--fix"], "--fix needs a checkout"),
        (["change.diff", "--repo", "llvm-project"], "neither applied nor unapplied"),
        (["--repo", "llvm-project", "--base", "absent"], "no merge base with absent"),
    ],
)
def test_bad_input_gets_one_line(run, checkout, diff, tmp_path, arguments, cause):
    (tmp_path / "notes.txt").write_text("Some notes\n")
    checkout.write({DXIL: "// Rewritten.\n"})
    status, out, err = run("review", *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
