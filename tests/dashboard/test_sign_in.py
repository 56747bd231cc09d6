from datetime import timedelta
from urllib.parse import quote, urljoin

import pytest
import requests
from sqlalchemy import select, update

from hlsl_check.server.dashboard.access import COOKIE
from hlsl_check.store.tables import SessionRow
from tests.dashboard.reading import Visitor
from tests.dashboard.world import PRIVATE, TOKEN, running_app
from tests.support.server import running_server


def sign_in(server, cookie=""):
    """Gives the new session's cookie."""
    url, cookies = f"{server.url}/sign-in", {COOKIE: cookie}
    reply = requests.post(url, {"token": TOKEN}, cookies=cookies, allow_redirects=False)
    return reply.cookies[COOKIE]


def is_admitted(server, cookie):
    return "Sign out" in requests.get(f"{server.url}/rules", cookies={COOKIE: cookie}).text


def stored_sessions(server):
    with server.store.database.read() as connection:
        return connection.scalars(select(SessionRow.digest)).all()


def test_signing_in_and_out(shown):
    visitor = Visitor(shown.url)
    assert visitor.session.post(f"{shown.url}/sign-in", {"token": "wröng"}).status_code == 403
    assert PRIVATE not in visitor.json("repositories")
    reply = visitor.session.post(f"{shown.url}/sign-in", {"token": TOKEN}, allow_redirects=False)
    assert "HttpOnly" in reply.headers["set-cookie"]
    assert TOKEN not in reply.headers["set-cookie"]
    assert PRIVATE in visitor.json("repositories")
    visitor.session.post(f"{shown.url}/sign-out")
    assert PRIVATE not in visitor.json("repositories")


def test_signing_out_ends_that_session_everywhere_and_no_other(github, tmp_path, database_url):
    def server():
        return running_app(github, tmp_path, jobs=0, DATABASE_URL=database_url)

    with server() as first, server() as second:
        mine, theirs = sign_in(first), sign_in(first)
        assert is_admitted(second, mine)
        requests.post(f"{first.url}/sign-out", cookies={COOKIE: mine})
        assert [is_admitted(each, mine) for each in (first, second)] == [False, False]
    with server() as restarted:
        assert [is_admitted(restarted, cookie) for cookie in (mine, theirs)] == [False, True]


def test_signing_in_again_ends_the_session_that_it_replaces(app):
    old = sign_in(app)
    new = sign_in(app, old)
    assert [is_admitted(app, cookie) for cookie in (old, new)] == [False, True]


@pytest.mark.parametrize("token", ["another-token-of-twenty-characters", ""])
def test_a_new_token_or_none_ends_every_session(app, github, tmp_path, token):
    cookie = sign_in(app)
    with running_server(github, tmp_path, jobs=0, DASHBOARD_TOKEN=token) as changed:
        assert not is_admitted(changed, cookie)


def test_neither_a_guess_nor_a_copy_of_the_database_signs_in(app):
    cookie = sign_in(app)
    (digest,) = stored_sessions(app)
    assert not any(is_admitted(app, guess) for guess in (digest, cookie[:-1], "", "é"))


def test_an_expired_session_is_refused_and_pruned(github, tmp_path, database_url):
    with running_app(github, tmp_path, jobs=0, DATABASE_URL=database_url) as app:
        expired, database = sign_in(app), app.store.database
        with database.write() as connection:
            past = database.now() - timedelta(seconds=1)
            connection.execute(update(SessionRow).values(expires_at=past))
        fresh = sign_in(app)
        assert not is_admitted(app, expired)
        app.store.prune()
        assert len(stored_sessions(app)) == 1
        assert is_admitted(app, fresh)


@pytest.mark.parametrize("token", ["", "None", TOKEN])
def test_with_no_token_set_nobody_signs_in(past, token):
    with running_server(past.github, past.folder, jobs=0) as server:
        assert PRIVATE not in Visitor(server.url, token).json("repositories")
        assert requests.post(f"{server.url}/sign-in", {"token": token}).status_code == 403


def test_a_large_form_is_refused(shown):
    assert requests.post(f"{shown.url}/sign-in", {"token": "x" * 5000}).status_code == 413


def destination(server, wanted):
    reply = requests.post(
        f"{server.url}/sign-in", {"token": TOKEN}, params={"next": wanted}, allow_redirects=False
    )
    return urljoin("https://example.test/hlsl/sign-in", reply.headers["location"])


@pytest.mark.parametrize(
    "page", ["", "?q=a+b%26c&sort=-sm", "api/", f"functions/A%3A%3AB?repo={PRIVATE}"]
)
def test_signing_in_leads_to_the_page_that_was_asked_for(shown, page):
    assert destination(shown, page) == f"https://example.test/hlsl/{page}"


@pytest.mark.parametrize(
    "elsewhere",
    ["https://other.test", "//other.test", "/other", "../other", "a/%2e%2e/%2E./other", "./"],
)
def test_an_address_outside_the_dashboard_leads_to_its_front_page(shown, elsewhere):
    assert destination(shown, elsewhere) == "https://example.test/hlsl/"


@pytest.mark.parametrize(
    "odd", ["\\\\other.test", "..\\other", ".\t./other", "data:,", "a\r\nb: é"]
)
def test_what_a_browser_would_read_as_a_way_out_is_only_a_name(shown, odd):
    assert destination(shown, odd) == f"https://example.test/hlsl/{quote(odd)}"
