"""The bundled example's real output. HLSL_CHECK_UPDATE_SNAPSHOTS=1 rewrites the snapshots."""

import os
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/firstbitlow.diff"
SNAPSHOTS = Path(__file__).with_name("snapshots")


@pytest.mark.parametrize("form", ["text", "markdown", "github", "json"])
def test_output_matches_its_snapshot(run, form):
    status, out, err = run("review", EXAMPLE, "--format", form)
    snapshot = SNAPSHOTS / f"{form}.txt"
    if os.environ.get("HLSL_CHECK_UPDATE_SNAPSHOTS"):
        snapshot.write_text(out, encoding="utf-8")
    assert (status, err) == (1, "")
    assert out == snapshot.read_text(encoding="utf-8")
