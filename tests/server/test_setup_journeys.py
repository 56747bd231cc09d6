"""Set-up in Chromium, when it does not go straight through. The server has no public address."""

from functools import partial

import pytest

from tests.support.browser import new_visitor, serious_violations
from tests.support.llvm import small_llvm
from tests.support.server import running_server, wait_until

REPOSITORY = "team/llvm-project"
CONVERSION = "/conversions$"


@pytest.fixture
def start(github, tmp_path):
    github.create_repository(REPOSITORY, small_llvm())
    return partial(running_server, github, tmp_path, jobs=1, with_credentials=False)


@pytest.fixture
def server(start):
    with start() as running:
        yield running


@pytest.fixture
def page(browser):
    page = new_visitor(browser, viewport={"width": 390, "height": 740})
    yield page
    page.context.close()


def press(page, *names):
    for name in names:
        button, link = (page.get_by_role(role, name=name) for role in ("button", "link"))
        with page.expect_navigation():
            button.or_(link).click()


def go_to_github(page, server):
    page.goto(server.setup_link)
    page.get_by_label("Name").fill("team-bot")
    page.get_by_label("Organisation").fill("team")
    press(page, "Continue", "Continue on GitHub")


def create_app(page, server):
    go_to_github(page, server)
    press(page, "Create GitHub App")


def assert_says(page, heading):
    assert page.inner_text("h1") == heading
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert serious_violations(page) == []


def assert_dashboard_knows(page, server, repository=REPOSITORY):
    """Long before the next round of catch-up, which is five minutes off."""
    assert_says(page, "The bot is installed")
    known = server.store.repositories.installed
    wait_until(lambda: repository in [each.full_name for each in known()], seconds=60)
    press(page, "dashboard")
    assert "No repository" not in page.inner_text("main")


def test_with_no_public_address_the_dashboard_learns_of_each_repository_at_once(
    github, server, page
):
    create_app(page, server)
    server.settle()
    press(page, "Install")
    assert_dashboard_knows(page, server)
    github.create_repository("team/second", small_llvm())
    page.goto(f"{server.url}/setup/installed")
    press(page, "Choose other repositories", "Configure", "Save")
    assert_dashboard_knows(page, server, "team/second")
    assert (github.webhooks.log, page.errors) == ([], [])


@pytest.mark.parametrize("path", ["/setup", "/setup/installed?installation_id=1", "/", "/pulls"])
def test_each_page_leads_on_to_the_install_that_was_left_undone(start, page, path):
    with start() as server:
        create_app(page, server)
    with start(port=server.port) as server:
        page.context.clear_cookies()
        page.goto(server.url + path)
        if "setup" in path:
            assert_says(page, "The App is not installed yet")
        press(page, "install the GitHub App", "Install")
        assert_dashboard_knows(page, server)


def test_before_there_is_an_app_nothing_is_said_to_be_installed(server, page):
    returned = f"{server.url}/setup/installed?installation_id=1&setup_action=install"
    page.goto(returned)
    assert_says(page, "There is no App yet")
    assert "hlsl-check serve" in page.inner_text("main")
    page.goto(server.setup_link)
    page.goto(returned)
    press(page, "Go on with set-up")
    assert_says(page, "Create the GitHub App")


@pytest.mark.parametrize("opens_the_new_link", [False, True])
def test_set_up_goes_on_after_a_restart(start, page, opens_the_new_link):
    with start() as server:
        go_to_github(page, server)
    with start(port=server.port) as server:
        if opens_the_new_link:
            assert page.context.new_page().goto(server.setup_link).ok
        press(page, "Create GitHub App", "Install")
        assert_dashboard_knows(page, server)


def test_a_failed_hand_over_outlives_the_browser_and_the_server(browser, github, start, page):
    github.faults.add("error-before", path=CONVERSION)
    with start() as server:
        create_app(page, server)
        assert_says(page, "GitHub did not hand over the App")
    lasting = [cookie for cookie in page.context.cookies() if cookie["expires"] > 0]
    reopened = new_visitor(browser, storage_state={"cookies": lasting})
    with start(port=server.port) as server:
        reopened.goto(f"{server.url}/setup")
        press(reopened, "Install")
        assert_dashboard_knows(reopened, server)


def test_an_app_whose_key_was_lost_on_the_way_is_deleted_and_made_again(github, server, page):
    github.faults.add("hang-up-after", path=CONVERSION)
    create_app(page, server)
    press(page, "Try again")
    assert_says(page, "Create the GitHub App")
    assert "was used or has expired" in page.get_by_role("alert").inner_text()
    press(page, "Apps on GitHub")
    assert page.url == f"{github.url}/organizations/team/settings/apps"
    press(page, "Delete team-bot")
    page.goto(f"{server.url}/setup")
    press(page, "Continue", "Continue on GitHub", "Create GitHub App", "Install")
    assert_dashboard_knows(page, server)
    assert github.created_apps == ["team-bot"]


def test_an_expired_code_returns_to_the_form_as_it_was_filled_in(github, server, page):
    github.faults.run(github.manifest_codes.clear, path=CONVERSION)
    create_app(page, server)
    assert page.get_by_label("Organisation").input_value() == "team"
    press(page, "Continue", "Continue on GitHub", "Create GitHub App", "Install")
    assert_dashboard_knows(page, server)


def test_a_browser_that_lost_its_cookie_is_told_a_way_that_works(start, page):
    with start() as server:
        go_to_github(page, server)
        page.context.clear_cookies()
        press(page, "Create GitHub App")
        assert_says(page, "This link is not valid")
        assert "restart the server" in page.inner_text("main")
    with start() as server:
        page.goto(server.setup_link)
        assert "team-bot" in page.get_by_role("note").inner_text()
        press(page, "Continue", "Continue on GitHub", "Create GitHub App", "Install")
        assert_dashboard_knows(page, server)


def test_a_taken_name_is_changed_on_github_and_the_links_follow(github, server, page):
    github.created_apps.append("team-bot")
    create_app(page, server)
    assert page.get_by_role("alert").inner_text() == "Name is already taken"
    page.get_by_label("name").fill("Free name")
    press(page, "Create GitHub App")
    page.goto(server.url)
    press(page, "install the GitHub App")
    assert page.url == f"{github.url}/apps/free-name/installations/new"


def test_a_request_to_an_organisation_waits_for_its_approval(github, server, page):
    github.needs_approval = True
    create_app(page, server)
    press(page, "Request")
    assert_says(page, "The installation awaits approval")
    github.approve_installation()
    press(page, "Check again")
    assert_dashboard_knows(page, server)


def test_a_suspension_is_told_with_the_way_to_lift_it(github, server, page):
    create_app(page, server)
    server.settle()
    github.suspend(github.install(*github.repositories))
    page.goto(server.url)
    press(page, "state of its installation")
    assert_says(page, "The installation is suspended")
    press(page, "unsuspend it", "Configure", "Unsuspend")
    page.goto(f"{server.url}/setup/installed")
    assert_dashboard_knows(page, server)
