import pytest

from hlsl_check.github.errors import RetryLater
from tests.github.scripted import source
from tests.support.bot import Bot, conclusion_of, progress_of
from tests.support.llvm import small_llvm
from tests.support.pulls import checklist_issue, function_as_change


@pytest.fixture
def fork(github, repo):
    return github.fork(repo, "team/llvm-project")


@pytest.fixture
def progress_with(github, store, fork, scripted):
    bot = Bot(github, store, fork)

    def look(body, command=None):
        pull = fork.open_pull(source({20: "right A"}), body=body)
        if command:
            pull.comment(command)
        bot.look(pull)
        return progress_of(pull)

    return look


@pytest.mark.parametrize(
    "reference",
    ["#99116", "LLVM/llvm-project#99116", "https://github.com/llvm/llvm-project/issues/99116"],
)
def test_a_fork_reads_upstreams_issue(repo, progress_with, reference):
    issue = checklist_issue(repo, "clip")
    assert issue.html_url in progress_with(f"Fixes {reference}")


def test_a_forks_own_checklist_comes_first(repo, fork, progress_with):
    fork.has_issues = True
    upstream, own = checklist_issue(repo, "clip"), checklist_issue(fork, "isnan")
    progress = progress_with("Fixes #99116")
    assert own.html_url in progress
    assert upstream.html_url not in progress


def test_no_other_repository_is_asked(github, fork, progress_with):
    secret = github.create_repository("team/secret", {"a": "a"}, private=True)
    fork.installation.repositories.append(secret)
    checklist_issue(secret, "clip", 5)
    progress = progress_with("Fixes team/secret#5", "/hlsl-check team/secret#5")
    assert "clip" not in progress
    assert "was not used" in progress
    assert not any(b"secret" in one.body or "secret" in one.path for one in github.requests)


@pytest.mark.parametrize("disabled_status", [404, 410])
def test_an_upstream_that_refuses_tokens_is_read_without_one(
    repo, fork, progress_with, disabled_status
):
    issue = checklist_issue(repo, "clip")
    repo.refuses_tokens, fork.disabled_issue_status = True, disabled_status
    assert issue.html_url in progress_with("Fixes #99116")


def test_an_issue_that_cannot_be_read_is_named(github, repo, progress_with):
    checklist_issue(repo, "clip")
    repo.refuses_tokens, github.anonymous_requests = True, 60
    assert "refused to show `llvm/llvm-project#99116`" in progress_with("Fixes #99116")


def test_an_issue_transferred_to_a_private_repository_stays_there(
    github, repo, fork, progress_with
):
    secret = github.create_repository("team/secret", {"a": "a"}, private=True)
    fork.installation.repositories.append(secret)
    fork.has_issues = repo.refuses_tokens = True
    checklist_issue(fork, "clip").transferred_to = checklist_issue(secret, "clip")
    assert "clip" not in progress_with("Fixes #99116")


def test_an_outage_delays_the_review_and_does_not_change_it(github, repo, progress_with):
    checklist_issue(repo, "clip")
    github.faults.run(lambda: github.faults.add("error-before"), path="files$")
    with pytest.raises(RetryLater):
        progress_with("Fixes #99116")
    assert github.writes == []


def test_a_command_names_the_issue(repo, progress_with):
    checklist_issue(repo, "clip")
    named = checklist_issue(repo, "isnan", 99132)
    progress = progress_with("Fixes #99116", "/hlsl-check #99132")
    assert named.html_url in progress
    assert "clip" not in progress


def test_a_transfer_is_not_followed_through_graphql_either(github, fork, progress_with):
    secret = github.create_repository("team/secret", {"a": "a"}, private=True)
    fork.installation.repositories.append(secret)
    fork.has_issues = True
    checklist_issue(fork, "clip").transferred_to = checklist_issue(secret, "clip")
    assert "clip" not in progress_with("Fixes #99116")


def test_a_forks_issue_about_something_else_hides_upstreams(repo, fork, progress_with):
    fork.has_issues = True
    checklist_issue(repo, "clip")
    fork.open_issue("A crash", "It crashes.", 99116)
    assert "clip" not in progress_with("Fixes #99116")


def test_an_address_on_an_enterprise_server_names_an_issue(repo, progress_with):
    url = checklist_issue(repo, "clip").html_url
    assert "`clip`" in progress_with(f"Fixes {url}")


def test_a_fork_of_a_fork_is_reviewed_though_upstream_refuses_tokens(
    github, store, repo, fork, scripted
):
    issue = checklist_issue(repo, "clip")
    repo.refuses_tokens = True
    bot = Bot(github, store, github.fork(fork, "alice/llvm-project"))
    pull = bot.repo.open_pull(source({20: "right A"}), body="Fixes #99116")
    bot.look(pull)
    assert issue.html_url in progress_of(pull)


class TestWithTheRealReview:
    ONE_ITEM = "- [ ] Implement `firstbitlow` clang builtin"

    @pytest.fixture
    def repo(self, github):
        return github.create_repository("llvm/llvm-project", small_llvm())

    @pytest.fixture
    def look(self, github, store, fork):
        """At a pull request on the fork that leaves out SPIR-V's test."""
        bot = Bot(github, store, fork)
        fork.has_issues = True
        files = function_as_change(fork, small_llvm(), "firstbitlow")
        del files["llvm/test/CodeGen/SPIRV/hlsl-intrinsics/firstbitlow.ll"]

        def at_pull(body=""):
            pull = fork.open_pull(files, body=body)
            bot.look(pull)
            return pull

        return at_pull

    def short_issue(self, repository, number, author):
        return repository.open_issue(
            "Implement the `firstbitlow` HLSL Function", self.ONE_ITEM, number, author
        )

    def test_no_comment_puts_a_backlink_on_upstreams_issue(self, github, look):
        pull = look()
        assert "(https://redirect.github.com/llvm/llvm-project/issues/99116)" in progress_of(pull)
        assert not any(b"//github.com/" in request.body for request in github.writes)

    @pytest.mark.parametrize("place", ["fork", "repo"])
    @pytest.mark.parametrize("author", ["alice", "friend"])
    def test_an_outsiders_issue_excuses_no_step(self, request, look, place, author):
        pull = look(
            f"Fixes {self.short_issue(request.getfixturevalue(place), 500, author).html_url}"
        )
        assert "11 of 12" in progress_of(pull)
        assert "excuses no step" in progress_of(pull)
        assert conclusion_of(pull) == "neutral"

    def test_membership_is_not_write_access(self, fork, look):
        self.short_issue(fork, 500, "alice").association = "MEMBER"
        assert "11 of 12" in progress_of(look("Fixes #500"))

    def test_an_issue_of_the_team_or_of_upstream_excuses_steps(self, repo, fork, look):
        fork.collaborators["bob"] = "write"
        self.short_issue(fork, 500, "bob")
        self.short_issue(repo, 600, "carol").association = "MEMBER"
        self.short_issue(repo, 99116, "dave")
        for number in (500, 600, 99116):
            assert "12 of 12" in progress_of(look(f"Fixes #{number}"))
