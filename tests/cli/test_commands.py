import json
import os
import re
import subprocess
import sys

import pytest

from hlsl_check.cli import COMMANDS, main, terminal
from hlsl_check.rules import all_rules
from tests.support.mistake import RULES

PROGRAM = [sys.executable, "-m", "hlsl_check"]


@pytest.mark.parametrize("command", [None, *COMMANDS])
def test_help_has_examples(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"] if command else ["--help"])
    assert f"hlsl-check {command or ''}" in capsys.readouterr().out.partition("examples:")[2]


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["revue"],
        ["status", "--format", "sarif"],
        ["status", "--up-to-sm", "66"],
        ["status", "--stage", "fragment"],
    ],
)
def test_bad_usage(arguments):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)


def test_status_is_a_grid_unless_functions_are_named(run, checkout):
    assert "\nNot started: " in run("status", "--repo", checkout.root).out
    names = ["sin", "clip", "isnan", "rcp", "any"]
    for form, step in (("text", " sema-test "), ("markdown", "| Sema test |")):
        result = run("status", *names, "--repo", checkout.root, "--format", form)
        assert (result.status, result.out.count(step)) == (0, len(names))
        assert "the generic builtin `__builtin_elementwise_sin`" in result.out


@pytest.mark.parametrize(
    ("filters", "kept", "left_out"),
    [
        (["--unfinished"], "cos", "sin"),
        (["--up-to-sm", "6.6"], "unpack_u8u32", "Barrier"),
        (["--up-to-sm", "6.5"], "sin", "unpack_u8u32"),
        (["--up-to-sm", "6.10", "--unfinished"], "dx::HitObject::IsHit", "sin"),
        (["--stage", "Compute"], "ddx", "clip"),
        (["--stage", "vertex", "--unfinished"], "Texture2D::Load", "Texture2D::Sample"),
    ],
)
def test_status_filters(run, checkout, filters, kept, left_out):
    data = json.loads(run("status", *filters, "--repo", checkout.root, "--format", "json").out)
    names = {each["name"] for each in (*data["intrinsics"], *data["methods"])}
    assert (kept in names, left_out in names) == (True, False)


def test_status_says_so_if_the_filters_leave_nothing(run, checkout):
    assert "passes these" in run("status", "sin", "--unfinished", "--repo", checkout.root).out


def test_status_of_an_unknown_function(run, checkout):
    status, out, err = run("status", "firstbitlwo", "--repo", checkout.root)
    assert (status, out) == (2, "")
    assert "firstbitlwo" in err


def test_audit_finds_what_no_diff_shows(run, checkout):
    result = run("audit", "--repo", checkout.root, "--format", "sarif")
    (log,) = json.loads(result.out)["runs"]
    found = {item["ruleId"] for item in log["results"]}
    assert result.status == 1
    assert found >= RULES - {"dxil-op-name"}
    assert found == {rule["id"] for rule in log["tool"]["driver"]["rules"]}


@pytest.mark.parametrize("form", ["text", "markdown", "github", "json", "sarif"])
def test_audit_counts_nits_for_people_and_lists_them_for_programs(form, run, checkout):
    test = checkout.root / "llvm/test/CodeGen/DirectX/sin.ll"
    test.write_bytes(test.read_bytes().rstrip())
    config = checkout.root / "config.toml"
    config.write_text('[rules]\nfinal-newline = "nit"\n')
    command = ("audit", "--repo", checkout.root, "--config", config, "--format", form)
    plain, whole = run(*command).out, run(*command, "--nits").out
    assert "final-newline" in whole
    if form in ("json", "sarif"):
        assert plain == whole
    else:
        assert "final-newline" not in plain
        assert re.search(r"\d+ nits?\b", plain)


def test_rules_are_listed_and_explained(run):
    assert [line.split()[0] for line in run("rules").out.splitlines()] == list(all_rules())
    assert all_rules()["dxil-op-class"].explanation in run("rules", "dxil-op-class").out
    assert run("rules", "dxil-op-clas") == (
        2,
        "",
        "hlsl-check: there is no rule dxil-op-clas; did you mean dxil-op-class?\n",
    )


def test_a_fault_is_not_taken_for_a_finding(run, monkeypatch):
    monkeypatch.setattr("hlsl_check.cli.rules.all_rules", None)
    status, _, err = run("rules")
    assert status == 70
    assert "Traceback" in err


def test_a_closed_pipe_is_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*PROGRAM, "rules"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_redirected_output_is_utf_8_in_any_locale(checkout):
    checkout.git("mv", *(f"llvm/test/CodeGen/DirectX/firstbitlow{end}.ll" for end in ("", "-試")))
    result = subprocess.run(
        [*PROGRAM, "review", "--repo", checkout.root],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert "firstbitlow-試.ll".encode() in result.stdout


def test_a_local_review_loads_no_server_library(checkout):
    command = [sys.executable, "-X", "importtime", "-m", "hlsl_check", "review"]
    imports = subprocess.run(command, cwd=checkout.root, capture_output=True, text=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "unidiff" in loaded
    assert loaded.isdisjoint({"fastapi", "github", "jinja2", "requests", "sqlalchemy"})


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_gets_colour_and_progress(monkeypatch):
    screen, device = os.openpty()
    with open(device, "w") as stream, open(screen, "rb", buffering=0) as shown:
        monkeypatch.setattr(os, "environ", {"TERM": "xterm"})
        monkeypatch.setattr(terminal, "SECONDS_BEFORE_PROGRESS", 0.01)
        monkeypatch.setattr(sys, "stdout", stream)
        monkeypatch.setattr(sys, "stderr", stream)
        with terminal.working("Auditing"):
            assert shown.read(100).startswith(b"\rAuditing... ")
        assert terminal.wants_colour()
        os.environ["NO_COLOR"] = "1"
        assert not terminal.wants_colour()
        monkeypatch.undo()
