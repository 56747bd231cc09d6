"""What the bot does with the methods of a review."""

from dataclasses import replace

import pytest

from hlsl_check.comparison import sync
from hlsl_check.errors import InputError
from hlsl_check.model import Review, State, StepId
from hlsl_check.reference.methods import methods
from hlsl_check.server import issue_job, pull_review
from hlsl_check.server.instructions import parse_command
from hlsl_check.store.pulls import PullState
from tests.github.scripted import scripted_review, source
from tests.support.bot import conclusion_of, progress_of, replies_on
from tests.support.reviews import method, progress

NAMES = ["Buffer::Load", "RWBuffer::Load"]


@pytest.fixture
def script(bot, monkeypatch):
    """Makes the review be about these methods. Findings and waivers are as scripted."""

    def use(names=NAMES, states=None, **fields):
        def review(*arguments):
            skipped = {StepId(one.target): State.WAIVED for one in arguments[-1].skipped_steps}
            some = tuple(method(name, (states or {}) | skipped, **fields) for name in names)
            return replace(scripted_review(*arguments), intrinsics=(), methods=some)

        monkeypatch.setattr(pull_review, "review", review)

    return use


@pytest.fixture
def pull(repo):
    return repo.open_pull(source({3: "edited"}))


@pytest.mark.parametrize(
    ("fields", "conclusion"),
    [
        ({}, "success"),
        ({"states": {StepId.SPV_TEST: State.MISSING}}, "neutral"),
        ({"states": {StepId.SPV_TEST: State.UNKNOWN}}, "neutral"),
        ({"overloads": [State.PARTIAL, State.MISSING], "in_change": [StepId.HEADER]}, "success"),
        ({"overloads": [State.WRONG], "in_change": [StepId.HEADER]}, "neutral"),
        ({"overloads": [State.WRONG], "in_change": [StepId.DX_TEST]}, "success"),
    ],
)
def test_the_conclusion(bot, pull, script, fields, conclusion):
    script(**fields)
    bot.look(pull)
    assert conclusion_of(pull) == conclusion
    assert pull.check_runs[-1].output["title"].startswith("Load on Buffer and RWBuffer: ")


def test_a_skipped_step_needs_write_access(bot, repo, pull, script):
    script(states={StepId.SPV_TEST: State.MISSING})
    bot.command(pull, "/hlsl-check skip spv-test later")
    assert conclusion_of(pull) == "neutral"
    repo.collaborators["bob"] = "write"
    bot.command(pull, "/hlsl-check skip spv-test agreed", "bob")
    assert conclusion_of(pull) == "success"


def test_a_finding_is_not_called_fixed_while_a_step_is_unknown(bot, repo, script):
    script(states={StepId.DXIL_OP: State.UNKNOWN})
    pull = repo.open_pull(source({3: "wrong A"}))
    bot.look(pull)
    pull.push(source({3: "hidden"}))
    bot.look(pull)
    assert "No longer found" in pull.threads[0].body


def test_a_pull_request_is_stored_under_its_methods(bot, repo, store, pull, script):
    script()
    bot.look(pull)
    store.pulls.save(replace(store.pulls.get(repo.id, pull.number), state=PullState.MERGED))
    (record,) = store.pulls.finished_for(repo.id, NAMES[0])
    assert record.review.methods == tuple(map(method, NAMES))


@pytest.mark.parametrize(
    ("prefixes", "is_sync"),
    [
        (("Texture",), False),
        (("RayQuery", "dx::HitObject"), False),
        (("Buffer", "Texture"), False),
        (("Buffer", "Texture", "RayQuery"), True),
    ],
)
def test_whole_types_are_no_sync(bot, pull, script, monkeypatch, prefixes, is_sync):
    monkeypatch.setattr(sync, "MIN_EDITED_FILES", 1)
    script([name for name in methods() if name.startswith(prefixes)], in_change=[StepId.HEADER])
    bot.look(pull)
    assert ("A sync with upstream" in progress_of(pull)) == is_sync


def test_upstreams_methods_are_left_out_of_a_merge():
    whole = Review((progress(),), methods=tuple(map(method, NAMES)))
    own = sync.own_part(whole, Review(methods=(method(NAMES[1]),)))
    assert [each.name for each in own.all_progress] == NAMES[1:]
    assert sync.own_part(whole, Review()).is_empty


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Texture2D::Sample", ["Texture2D::Sample"]),
        ("`texture2d::sample()`.", ["Texture2D::Sample"]),
        ("`Buffer::operator[]`, frac", ["Buffer::operator[]", "frac"]),
        ("buffer Buffer::Load", ["Buffer::GetDimensions", "Buffer::Load", "Buffer::operator[]"]),
        ("SAMPLE", [name for name in methods() if name.endswith("::Sample")]),
        ("RayQuery", [name for name in methods() if name.startswith("RayQuery::")]),
    ],
)
def test_a_command_names_methods(bot, pull, text, names):
    assert list(parse_command(f"/hlsl-check {text}").functions) == names
    bot.command(pull, f"/hlsl-check {text}")
    assert replies_on(pull) == []


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("Texture2D::Sampel", "Did you mean `Texture2D::Sample`"),
        ("GetDimension", "Did you mean `GetDimensions`"),
        ("RWBufer", "Did you mean `RWBuffer`"),
        ("Load " * 26, "at most 25"),
    ],
)
def test_a_near_miss_gets_a_hint(text, complaint):
    with pytest.raises(InputError, match=complaint):
        parse_command(f"/hlsl-check {text}")


def test_on_an_issue_the_command_to_run_is_short_and_fit_for_a_shell(bot, repo, monkeypatch):
    monkeypatch.setattr(
        issue_job, "status", lambda _, names, config: Review(methods=tuple(map(method, names)))
    )
    issue = repo.open_issue("Textures", "A question.", 5)
    bot.command(issue, "/hlsl-check Texture2D buffer::operator[]")
    (reply,) = replies_on(issue)
    assert "26 methods of `Texture2D` and `Buffer`" in reply
    assert "`hlsl-check status Texture2D 'Buffer::operator[]'`" in reply
