from types import SimpleNamespace

import pytest

from hlsl_check.cli import main
from tests.dashboard.browsing import WIDE
from tests.dashboard.methods import fill
from tests.dashboard.stepped import stepped_app
from tests.dashboard.world import FORK, HTML_TITLE, PRIVATE, UPSTREAM, flawed_llvm, running_app
from tests.support.browser import new_visitor
from tests.support.checkout import Checkout
from tests.support.fake_github import FakeGitHub
from tests.support.llvm import small_llvm, without_function
from tests.support.pulls import difference, with_wrong_class


@pytest.fixture
def app(github, tmp_path):
    """At work, and installed nowhere."""
    with running_app(github, tmp_path) as running:
        yield running


@pytest.fixture
def stepped(github, tmp_path):
    with stepped_app(github, tmp_path) as running:
        yield running


@pytest.fixture(scope="session")
def past(tmp_path_factory):
    """Three repositories. Upstream has merged `countbits`, and has `firstbitlow` in review."""
    folder = tmp_path_factory.mktemp("dashboard")
    first, second = flawed_llvm("firstbitlow", "countbits"), flawed_llvm("firstbitlow")
    with FakeGitHub(folder / "github") as github, running_app(github, folder) as app:
        upstream = app.install(UPSTREAM, first)
        merged = upstream.open_pull(difference(first, second), "[HLSL] Implement countbits")
        app.settle()
        merged.merge()
        pull = upstream.open_pull(difference(second, with_wrong_class(flawed_llvm())), HTML_TITLE)
        app.install(FORK, small_llvm())
        base = without_function(small_llvm(), "sin")
        private = app.install(PRIVATE, base, private=True)
        private.open_pull(difference(base, small_llvm()), "[HLSL] A secret sin", author="secretary")
        app.settle()
    return SimpleNamespace(
        folder=folder, github=github, upstream=upstream, private=private, merged=merged, pull=pull
    )


@pytest.fixture(scope="module")
def shown(past):
    """The dashboard of `past`. Nothing changes."""
    with running_app(past.github, past.folder, jobs=0) as running:
        yield running


@pytest.fixture(scope="module")
def with_methods(tmp_path_factory):
    folder = tmp_path_factory.mktemp("methods")
    with FakeGitHub(folder / "github") as github, running_app(github, folder, jobs=0) as running:
        fill(running.store)
        yield running


@pytest.fixture
def visit(browser, shown):
    """Opens an address. No page may log an error or ask another host for anything."""
    pages, requested, origins = [], [], ["data:"]

    def visit(path="/", *, at=shown.url, viewport=WIDE, **options):
        pages.append(page := new_visitor(browser, viewport=viewport, **options))
        origins.append(f"{at}/")
        page.on("request", lambda request: requested.append(request.url))
        page.goto(at + path)
        return page

    yield visit
    for page in pages:
        page.context.close()
    assert [error for page in pages for error in page.errors] == []
    assert [url for url in requested if not url.startswith(tuple(origins))] == []


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "llvm-project", flawed_llvm("firstbitlow"))


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    root = Checkout(folder / "llvm-project", flawed_llvm("firstbitlow")).root
    assert main(["dashboard", "--repo", str(root), "--out", str(folder / "out")]) == 0
    return folder / "out"


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        """Gives the output, or the message about bad input."""
        ended = main(list(map(str, arguments)))
        output, errors = capsys.readouterr()
        assert ended == status, errors
        return errors if status == 2 else output

    return run
