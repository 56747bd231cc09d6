"""Headless Chromium, where it and Playwright are installed."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

AXE_VARIABLE = "HLSL_CHECK_TEST_AXE"
# Generous, as the machine may be busy. Only a failure waits this long.
_PATIENCE_MS = 60_000

_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


@contextmanager
def chromium():
    sync_api = pytest.importorskip("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("no chromium on PATH")
    sync_api.expect.set_options(timeout=_PATIENCE_MS)
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_OFFLINE)


def new_visitor(browser, **options):
    """A page with cookies of its own. `page.errors` collects what its console reports."""
    page = browser.new_context(**options).new_page()
    page.set_default_timeout(_PATIENCE_MS)
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
    return page


def serious_violations(page):
    """What axe-core finds on the page as it is now."""
    script = os.environ.get(AXE_VARIABLE)
    if not script:
        pytest.skip(f"{AXE_VARIABLE} names no axe.min.js")
    # Not as a script element, which the page's policy would refuse.
    page.evaluate(Path(script).read_text(encoding="utf-8"))
    result = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
    return [
        (violation["id"], [node["html"] for node in violation["nodes"][:3]])
        for violation in result["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
