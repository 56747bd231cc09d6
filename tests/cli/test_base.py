"""What a review of a checkout compares with, and that it says so."""

import json

import pytest

from tests.support.mistake import RULES
from tests.support.reviews import DXIL

LLVM = "https://github.com/llvm/llvm-project.git"
NOTHING = "Nothing here concerns an HLSL function.\n"


@pytest.fixture
def on_main(checkout, monkeypatch):
    """The work is the last commit of main, and is pushed to the fork."""
    monkeypatch.chdir(checkout.root)
    checkout.git("branch", "--move", "--force", "main")
    checkout.fetched("origin", "HEAD")
    return checkout


def compared_with(checkout, name, commit):
    return f"Compared with {name} at {checkout.sha(commit)[:12]}"


def commit_by_another(checkout):
    checkout.git("commit", "--quiet", "--allow-empty", "-m", "Tidy", "--author", "B <b@b.invalid>")


@pytest.mark.parametrize(
    ("remote", "url"),
    [("upstream", None), ("llvm.org", LLVM), ("real", "git@github.com:LLVM/llvm-project")],
)
def test_work_pushed_to_the_forks_main_is_compared_with_upstream(run, on_main, remote, url):
    on_main.fetched(remote, "HEAD~", url)
    status, out, err = run("review")
    assert (status, err) == (1, "")
    assert out.startswith(compared_with(on_main, f"{remote}/main", "HEAD~") + ".\n")


@pytest.mark.parametrize("then", ["an edit", "a commit", "a new branch", "a second author"])
def test_pushed_work_stays_in_the_review(run, on_main, then):
    on_main.fetched("upstream", "HEAD~")
    if then == "an edit":
        on_main.write({"llvm/test/CodeGen/DirectX/more.ll": "; RUN: true\n"})
    elif then == "a commit":
        on_main.commit({"README.md": "More\n"})
    elif then == "a new branch":
        on_main.branch()
    else:
        on_main.git("config", "user.name", "B")
        commit_by_another(on_main)
        on_main.fetched("origin", "HEAD")
    findings = json.loads(run("review", "--format", "json").out)["findings"]
    assert {finding["rule"] for finding in findings} >= RULES


@pytest.mark.parametrize("is_on_main", [False, True])
def test_what_others_put_on_the_forks_main_is_not_part_of_new_work(run, on_main, is_on_main):
    on_main.fetched("upstream", "HEAD~")
    commit_by_another(on_main)
    on_main.fetched("origin", "HEAD")
    if not is_on_main:
        on_main.branch()
    on_main.write({DXIL: (on_main.root / DXIL).read_text() + "// More.\n"})
    out = run("review").out
    assert out.startswith(f"{compared_with(on_main, 'origin/main', 'HEAD')}, which is HEAD itself")
    assert out.endswith(NOTHING)


def test_upstreams_commits_on_a_synced_fork_are_not_blamed_or_fixed(run, on_main):
    on_main.fetched("upstream", "HEAD~")
    commit_by_another(on_main)
    on_main.fetched("origin", "HEAD")
    on_main.git("config", "user.name", "Neither of them")
    status, out, _ = run("review", "--fix")
    assert (status, out.endswith(NOTHING)) == (0, True)
    assert not on_main.git("status", "--short")


def test_a_stale_fork_is_not_taken_for_upstream(run, on_main):
    on_main.fetched("origin", "HEAD", LLVM)
    on_main.fetched("fork", "HEAD~")
    status, out, _ = run("review")
    assert (status, out.endswith(NOTHING)) == (0, True)
    assert out.startswith(compared_with(on_main, "origin/main", "HEAD"))


def test_with_no_upstream_it_says_that_the_base_is_head(run, on_main):
    assert run("review").out == (
        f"{compared_with(on_main, 'origin/main', 'HEAD')}, which is HEAD itself. "
        f"To review earlier commits, use --base.\n\n{NOTHING}"
    )


def test_the_main_that_is_named_holds_the_base(run, checkout):
    checkout.git("switch", "--quiet", "main")
    checkout.commit({"a": "a\n"})
    checkout.fetched("origin", "HEAD~")
    checkout.git("rebase", "--quiet", "main", "work")
    checkout.git("switch", "--quiet", "main")
    checkout.commit({"b": "b\n"})
    checkout.git("switch", "--quiet", "work")
    checkout.git("update-ref", "refs/remotes/origin/users/alice/main", "HEAD")
    out = run("review", "--repo", checkout.root).out
    assert out.startswith(compared_with(checkout, "main", "main~"))


@pytest.mark.parametrize("form", ["json", "sarif", "markdown", "github"])
def test_other_formats_name_the_base_on_standard_error(run, checkout, form):
    _, out, err = run("review", "--repo", checkout.root, "--base", "HEAD~", "--format", form)
    assert err == compared_with(checkout, "HEAD~", "main") + ".\n"
    assert "Compared with" not in out


def test_a_change_that_is_too_large_names_its_base(run, checkout, monkeypatch):
    monkeypatch.setattr("hlsl_check.change.diff.MAX_DIFF_LINES", 10)
    status, _, err = run("review", "--repo", checkout.root)
    assert status == 2
    assert f"with main at {checkout.sha('main')[:12]}: the diff is longer" in err
