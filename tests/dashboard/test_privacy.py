import re
from urllib.parse import unquote

from hlsl_check.store.queue import JobKey
from tests.dashboard.reading import Visitor, filled
from tests.dashboard.world import PRIVATE, TOKEN, UPSTREAM, flawed_llvm
from tests.support.pulls import difference, with_wrong_class

PAGES = ["/", "/functions/sin", "/pulls", "/audit", "/rules", "/rules/dxil-op-class", "/health"]


def every_path(visitor):
    documented = [filled(path, "sin") for path in visitor.json("openapi.json")["paths"]]
    return [
        *PAGES,
        "/methods",
        "/methods/Buffer::Load",
        *documented,
        "/api/docs",
        "/sign-in",
        "/metrics",
    ]


def test_nothing_names_a_private_repository(shown, past):
    sign = re.compile(f"secret|acme|{past.private.branches['main'][:10]}", re.IGNORECASE)
    member = Visitor(shown.url, TOKEN)
    assert "A secret sin" in member.page("/pulls", repo=PRIVATE).text
    assert PRIVATE in member.json("repositories")
    for path in every_path(shown):
        assert not sign.search(shown.get(path).text), path


def test_a_private_repository_answers_as_one_that_does_not_exist(shown):
    for path in set(every_path(shown)) - {"/api/repositories", "/sign-in", "/metrics"}:
        assert (
            Visitor(shown.url, TOKEN).get(path, repo=PRIVATE).headers["cache-control"] == "no-store"
        )
        # The link that signs in repeats the address that the visitor gave.
        private, absent = (
            unquote(unquote(shown.get(path, 404, repo=name).text)).replace(name, "NAME")
            for name in (PRIVATE, "no/such")
        )
        assert private == absent


def test_work_on_a_private_repository_changes_nothing_that_a_visitor_sees(app, github):
    def seen():
        texts = {path: app.get(path).text for path in every_path(app)}
        texts["/health"] = re.sub(r"as of .* UTC", "", texts["/health"])
        # The App's own rounds run whether or not it has a repository.
        own = r'kind="(installations|deliveries|dashboard|prune)"|process_|_created|^#'
        lines = texts["/metrics"].splitlines()
        return texts | {"/metrics": [line for line in lines if not re.search(own, line)]}

    app.settle()
    before = seen()
    base = flawed_llvm("firstbitlow")
    repo = app.install(PRIVATE, base, private=True)
    repo.open_pull(difference(base, with_wrong_class(flawed_llvm())), "[HLSL] firstbitlow")
    app.settle()
    app.store.queue.add(JobKey("doomed", repo.id))
    app.store.queue.fail(app.store.queue.claim(["doomed"]), "It failed.")
    assert seen() == before
    member = Visitor(app.url, TOKEN)
    assert "It failed." in member.page("/health").text
    assert 'kind="pull"' in member.get("/metrics").text


def test_a_repository_goes_when_it_turns_private_or_the_app_is_removed(app, github):
    repo = app.install(UPSTREAM, flawed_llvm())
    app.get("/badge.svg", repo=UPSTREAM)
    repo.set_private(True)
    app.settle()
    app.get("/badge.svg", 404, repo=UPSTREAM)
    assert "no data" in app.get("/badge.svg").text
    repo.set_private(False)
    app.settle()
    app.get("/badge.svg", repo=UPSTREAM)
    github.uninstall(repo.installation)
    app.settle()
    Visitor(app.url, TOKEN).get("/badge.svg", 404, repo=UPSTREAM)
