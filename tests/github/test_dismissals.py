"""What resolving a thread and `ignore` set aside, and whose word it takes."""

import pytest

from hlsl_check.config import CONFIG_PATH
from hlsl_check.github import diff
from hlsl_check.store.pulls import Outcome
from tests.github.scripted import PATH, source
from tests.support.bot import Bot, conclusion_of, progress_of, reactions_to, replies_on
from tests.support.llvm import edited, small_llvm
from tests.support.pulls import difference, function_as_change, with_wrong_class

IGNORE = "/hlsl-check ignore dxil-op-class agreed with DXC"


@pytest.fixture
def block_merge(repo):
    repo.push({CONFIG_PATH: "block-merge = true"})


@pytest.fixture
def pull(bot, repo):
    """By `alice`, who has no write access. `bob` has."""
    repo.collaborators["bob"] = "write"
    opened = repo.open_pull(source({20: "wrong A", 50: "vague B"}))
    bot.look(opened)
    return opened


def push(bot, pull, lines):
    pull.push(source(lines))
    bot.look(pull)


@pytest.mark.usefixtures("block_merge")
class TestOnlyAnOpenFindingIsDismissed:
    @pytest.mark.parametrize("resolves_first", [False, True])
    def test_an_error_that_returns_after_its_fix_is_raised_anew(self, bot, pull, resolves_first):
        old = pull.threads[0]
        pull.push(source({20: "right A"}))
        if not resolves_first:
            bot.look(pull)
        old.resolve(by="bob")
        bot.look(pull)
        push(bot, pull, {20: "wrong A"})
        assert "A is wrong" in pull.reviews[1].threads[0].body
        assert "**Fixed**" in old.body
        assert conclusion_of(pull) == "failure"
        assert bot.look(pull) == []
        old.unresolve()
        assert bot.look(pull) == []

    def test_another_mistake_in_the_same_place_is_raised(self, bot, pull):
        pull.threads[0].resolve(by="bob")
        push(bot, pull, {20: "false A"})
        assert "A is false" in pull.reviews[1].threads[0].body
        assert "Fixed" not in pull.threads[0].body
        assert conclusion_of(pull) == "failure"

    def test_of_two_findings_in_a_thread_the_fixed_one_can_return(self, bot, repo):
        repo.collaborators["bob"] = "write"
        pull = repo.open_pull(source({20: "wrong A vague B"}))
        bot.look(pull)
        pull.threads[0].resolve(by="bob")
        push(bot, pull, {20: "vague B"})
        assert conclusion_of(pull) == "success"
        push(bot, pull, {20: "wrong A vague B"})
        assert "A is wrong" in pull.threads[1].body
        assert "B is vague" not in pull.threads[1].body + progress_of(pull)

    def test_a_dismissal_outlasts_a_milder_severity_and_an_ignore(self, bot, repo, pull):
        pull.threads[0].resolve(by="bob")
        bot.command(pull, IGNORE, "bob")
        bot.command(pull, "/hlsl-check unignore dxil-op-class", "bob")
        repo.push({CONFIG_PATH: 'rules.dxil-op-class = "warning"'})
        push(bot, pull, {20: "wrong A"})
        assert (len(pull.reviews), conclusion_of(pull)) == (1, "success")

    def test_a_warning_that_the_config_makes_an_error_is_raised(self, bot, repo, pull):
        pull.threads[1].resolve()
        repo.push({CONFIG_PATH: 'block-merge = true\nrules.dxil-op-name = "error"'})
        push(bot, pull, {50: "vague B"})
        assert "**Error:** B is vague" in pull.threads[2].body


@pytest.mark.usefixtures("block_merge")
class TestWithBlockMerge:
    @pytest.mark.parametrize("resolver", ["alice", None])
    def test_resolving_without_write_access_lifts_no_error(self, bot, pull, resolver):
        pull.threads[0].resolve()
        pull.threads[0].resolved_by = resolver
        push(bot, pull, {20: "wrong A"})
        assert (conclusion_of(pull), len(pull.reviews)) == ("failure", 1)
        assert "A is wrong" in progress_of(pull)
        assert "Set aside without write access: 1 error" in progress_of(pull)

    def test_the_author_may_still_dismiss_a_warning(self, bot, pull):
        pull.threads[1].resolve()
        push(bot, pull, {50: "vague B"})
        assert conclusion_of(pull) == "success"

    @pytest.mark.parametrize("person", ["alice", "bob"])
    @pytest.mark.parametrize("way", ["resolve", "ignore"])
    def test_write_access_lifts_an_error(self, bot, repo, pull, person, way):
        repo.collaborators[person] = "write"
        pull.threads[0].resolve(person) if way == "resolve" else pull.comment(IGNORE, person)
        push(bot, pull, {20: "wrong A"})
        assert conclusion_of(pull) == "success"

    def test_the_author_is_told_that_ignore_needs_write_access(self, bot, pull):
        comment = bot.command(pull, IGNORE)
        assert (conclusion_of(pull), reactions_to(comment)) == ("failure", ["+1"])
        assert "lifting an error needs write access" in replies_on(pull)[0]

    def test_an_error_outlasts_a_review_that_cannot_run(self, bot, pull, monkeypatch):
        monkeypatch.setattr(diff, "MAX_FILES", 2)
        pull.push({"a": "a\n", "b": "b\n"})
        bot.look(pull)
        assert "Not reviewed" in pull.check_runs[-1].output["title"]
        assert conclusion_of(pull) == "failure"


def test_an_authors_ignore_from_before_block_merge_lifts_no_error(bot, repo, pull):
    bot.command(pull, IGNORE)
    repo.push({CONFIG_PATH: "block-merge = true"})
    bot.look(pull)
    assert conclusion_of(pull) == "failure"
    assert "```suggestion" in pull.threads[0].body


@pytest.mark.parametrize("way", ["resolve", "ignore"])
def test_without_block_merge_the_author_silences_an_error_but_gets_no_green(bot, pull, way):
    pull.threads[0].resolve() if way == "resolve" else pull.comment(IGNORE)
    push(bot, pull, {20: "wrong A"})
    assert "A is wrong" not in progress_of(pull)
    assert conclusion_of(pull) == "neutral"
    bot.command(pull, IGNORE, "bob")
    assert conclusion_of(pull) == "success"
    bot.command(pull, IGNORE)
    assert conclusion_of(pull) == "success"


def test_a_step_that_the_author_skips_is_waived_but_gets_no_green(bot, pull):
    pull.comment("/hlsl-check skip spv-test later")
    push(bot, pull, {20: "right A"})
    assert ("12 of 12" in progress_of(pull), conclusion_of(pull)) == (True, "neutral")
    bot.command(pull, "/hlsl-check skip spv-test agreed", "bob")
    assert conclusion_of(pull) == "success"


class TestARenamedFile:
    FIRST, SECOND, THIRD = (f"llvm/test/CodeGen/DirectX/{name}.ll" for name in "abc")
    TEXT = source({20: "wrong A"})[PATH]

    @pytest.mark.parametrize("is_in_base", [False, True])
    def test_its_findings_are_not_fixed_until_they_are(self, bot, repo, is_in_base):
        if is_in_base:
            repo.push({self.FIRST: source({})[PATH]})
        pull = repo.open_pull({self.FIRST: self.TEXT})
        bot.look(pull)
        for old, new in ((self.FIRST, self.SECOND), (self.SECOND, self.THIRD)):
            pull.push({old: None, new: self.TEXT})
            bot.look(pull)
            (thread,) = pull.threads
            assert "Fixed" not in thread.body
            assert f"{new}#L20" in progress_of(pull)
        assert [one.outcome for one in bot.store.pulls.outcomes(repo.id, 1)] == [Outcome.OPEN]
        pull.push({self.THIRD: "right A\n"})
        bot.look(pull)
        assert "**Fixed**" in thread.body

    def test_two_files_with_the_same_finding_keep_a_thread_each(self, bot, repo):
        pull = repo.open_pull({self.FIRST: self.TEXT, self.SECOND: self.TEXT})
        bot.look(pull)
        first, second = (path.replace(".ll", "-errors.ll") for path in (self.FIRST, self.SECOND))
        pull.push({self.FIRST: None, self.SECOND: None, first: self.TEXT, second: self.TEXT})
        bot.look(pull)
        pull.push({first: "right A\n"})
        bot.look(pull)
        assert ["Fixed" in thread.body for thread in pull.threads] == [True, False]

    def test_a_file_that_is_put_back_hands_its_thread_to_no_other(self, bot, repo):
        clean = {self.FIRST: "a\n", self.SECOND: "b\n"}
        repo.push(clean)
        pull = repo.open_pull({self.FIRST: self.TEXT})
        bot.look(pull)
        pull.push(clean | {self.SECOND: self.TEXT})
        bot.look(pull)
        assert ["Fixed" in thread.body for thread in pull.threads] == [True, False]

    def test_its_dismissals_hold_but_not_in_a_copy(self, bot, repo):
        pull = repo.open_pull({self.FIRST: self.TEXT})
        bot.look(pull)
        pull.threads[0].resolve(by=repo.owner)
        pull.push({self.FIRST: None, self.SECOND: self.TEXT})
        bot.look(pull)
        assert (len(pull.threads), conclusion_of(pull)) == (1, "success")
        pull.push({self.FIRST: self.TEXT})
        bot.look(pull)
        assert [thread.path for thread in pull.threads] == [self.FIRST, self.SECOND]


class TestWithTheRealReview:
    FILES = small_llvm()

    @pytest.fixture
    def bot(self, github, store):
        repo = github.create_repository("team/llvm", self.FILES)
        repo.push({CONFIG_PATH: "block-merge = true"})
        return Bot(github, store, repo)

    @pytest.fixture
    def pull(self, bot):
        files = function_as_change(bot.repo, self.FILES, "firstbitlow")
        opened = bot.repo.open_pull(files | difference(self.FILES, with_wrong_class(self.FILES)))
        bot.look(opened)
        return opened

    def test_a_dismissed_class_does_not_dismiss_another(self, bot, pull):
        pull.threads[0].resolve(by="team")
        bot.look(pull)
        assert conclusion_of(pull) == "neutral"
        other = edited(self.FILES, "DXIL.td", "DXILOp<32, unaryBits>", "DXILOp<32, binary>")
        pull.push(difference(self.FILES, other))
        bot.look(pull)
        assert conclusion_of(pull) == "failure"
        assert "`binary`" in pull.reviews[1].threads[0].body

    def test_a_dismissal_outlasts_a_push_that_cannot_be_read(self, bot, pull):
        pull.threads[0].resolve(by="team")
        faulty = with_wrong_class(self.FILES)
        unreadable = edited(faulty, "DXIL.td", "DXILOp<32, unary>", "DXILOp<32, unary")
        for files in (unreadable, faulty):
            pull.push(difference(self.FILES, files))
            bot.look(pull)
        assert conclusion_of(pull) == "neutral"

    def test_a_dismissal_whose_words_name_the_file_outlasts_its_renaming(self, bot):
        old = next(path for path in self.FILES if path.endswith("builtins/firstbitlow.hlsl"))
        lines = self.FILES[old].replace("\\\n// RUN:", "").split("\n")
        text = "\n".join(line for line in lines if not ("RUN" in line and "spirv" in line))
        pull = bot.repo.open_pull(
            function_as_change(bot.repo, self.FILES, "firstbitlow") | {old: text}
        )
        bot.look(pull)
        (thread,) = (one for one in pull.threads if "`firstbitlow.hlsl`" in one.body)
        thread.resolve()
        before = [one.body for one in pull.threads]
        pull.push({old: None, old.replace(".hlsl", "-overloads.hlsl"): text})
        bot.look(pull)
        assert bot.look(pull) == []
        assert (len(pull.threads), thread.body in before) == (len(before), True)

    def test_an_error_that_has_landed_in_the_base_is_not_called_fixed(self, bot):
        first = with_wrong_class(self.FILES)
        both = edited(first, "DXIL.td", "DXILOp<8, isSpecialFloat>", "DXILOp<8, unary>")
        pull = bot.repo.open_pull(difference(self.FILES, both), title="[HLSL] Tidy")
        bot.command(pull, "/hlsl-check firstbitlow")
        bot.repo.push(difference(self.FILES, first))
        pull.rebase()
        bot.look(pull)
        assert any("No longer found" in thread.body for thread in pull.threads)

    def test_naming_a_finished_function_hides_no_function_that_gains_a_test(self, bot):
        test, other = (p for p in self.FILES if p.endswith("/firstbitlow.ll"))
        bot.repo.push({test: None, other: None})
        pull = bot.repo.open_pull({test: self.FILES[test]}, title="[HLSL] Test firstbitlow")
        bot.command(pull, "/hlsl-check isnan")
        assert conclusion_of(pull) == "neutral"
        assert "`firstbitlow`: 11 of 12" in progress_of(pull)

    def test_naming_a_finished_function_hides_nothing(self, bot, pull):
        bot.command(pull, "/hlsl-check isnan")
        assert conclusion_of(pull) == "failure"
        assert "`firstbitlow`: 11 of 12 steps (wrong: dxil-op)" in progress_of(pull)
