"""From a signed webhook to the posted review, with a `serve` process and the real review."""

import re
from urllib.parse import unquote

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.review import status
from hlsl_check.source.tree import MemoryTree
from tests.support.bot import Bot, progress_of, reactions_to, replies_on, serving
from tests.support.llvm import files_of, small_llvm
from tests.support.pulls import (
    checklist_issue,
    difference,
    faulty_change,
    function_as_change,
    with_wrong_class,
)

SPIRV_TEST = "llvm/test/CodeGen/SPIRV/hlsl-intrinsics/firstbitlow.ll"


@pytest.fixture(params=["small", "22"])
def llvm(request, github):
    """A fork with the App on it, whose issues are upstream's; and its files."""
    source = small_llvm() if request.param == "small" else request.getfixturevalue("llvm_22")
    upstream = github.create_repository("llvm/llvm-project", source)
    files = source if request.param == "small" else files_of(source)
    return github.fork(upstream, "team/llvm-project"), files


@pytest.fixture
def settled(github, tmp_path, llvm):
    """Waits for the server, and gives the requests that it has made since the last time."""
    with serving(github, tmp_path, llvm[0]) as wait:
        yield wait


def writes(requests):
    return [request for request in requests if request.is_write]


@pytest.mark.parametrize("name", ["firstbitlow", "WaveActiveSum", "clip", "isnan"])
def test_a_finished_function_gets_twelve_of_twelve_with_true_links(llvm, settled, name):
    repo, files = llvm
    pull = repo.open_pull(function_as_change(repo, files, name), from_fork=True)
    settled()
    progress = progress_of(pull)
    assert re.findall(r"### `(\w+)`: (\d+) of 12", progress) == [(name, "12")]
    assert "error" not in pull.check_runs[-1].output["title"]
    table = "\n".join(line for line in progress.split("\n") if line.startswith("|"))
    links = re.findall(rf"team/llvm-project/blob/{pull.head}/([^#]+)#L(\d+)", table)
    lines = [files[unquote(path)].split("\n")[int(number) - 1] for path, number in links]
    assert len(lines) >= 12
    (function,) = status(Analysis(MemoryTree(files)), [name]).intrinsics
    symbols = {(one.path, one.line): one.symbol for step in function.steps for one in step.evidence}
    for (path, number), line in zip(links, lines, strict=True):
        assert symbols[unquote(path), int(number)] in line


def test_a_conversation_over_several_pushes(llvm, settled):
    repo, files = llvm
    pull = repo.open_pull(function_as_change(repo, files, "firstbitlow"))
    settled()
    (comment,) = pull.bot_comments
    pull.push({SPIRV_TEST: None})
    settled()
    assert pull.bot_comments == [comment]
    assert "11 of 12" in comment.body
    assert "| SPIR-V test | **missing** |" in comment.body

    asked = pull.comment("/hlsl-check")
    assert (len(writes(settled())), reactions_to(asked)) == (1, ["+1"])

    pull.comment("/hlsl-check skip spv-test it comes in the next one")
    settled()
    assert "12 of 12" in comment.body

    repo.open_pull({"llvm/lib/Target/X86/X86.td": "// More.\n"}, title="[X86] Something else")
    assert writes(settled()) == []


def test_applying_the_suggestion_fixes_the_finding(llvm, settled):
    repo, files = llvm
    wrong = with_wrong_class(files)
    pull = repo.open_pull(function_as_change(repo, files, "firstbitlow") | difference(files, wrong))
    settled()
    (thread,) = (one for one in pull.threads if "dxil-op-class" in one.body)
    suggestion = re.search(r"```suggestion\n(.*?)\n```", thread.body, re.DOTALL)[1]
    lines = wrong[thread.path].split("\n")
    lines[thread.lines.start - 1 : thread.line] = [suggestion]
    pull.push({thread.path: "\n".join(lines)})
    settled()
    assert "**Fixed**" in thread.body
    assert len(pull.reviews) == 1


def test_a_cold_cache_costs_under_a_hundred_requests(github, store, llvm):
    repo, files = llvm
    checklist_issue(repo.parent, "firstbitlow")
    changes = function_as_change(repo, files, "firstbitlow")
    # The worst case: with no test in the usual places, all the others are read.
    untested = {path: text for path, text in changes.items() if "/test/" not in path}
    # Without the server, whose scan of the default branch would warm the cache.
    bot = Bot(github, store, repo)
    pull = repo.open_pull(faulty_change(files, untested, 1), body="Fixes #99116")
    bot.look(pull)
    print("cold:", len(github.requests))
    assert (len(pull.diff()), len(pull.reviews)) == (15, 1)
    assert len(github.requests) < 100


@pytest.mark.parametrize("has_tests", [True, False])
def test_a_warm_cache_keeps_requests_within_their_budget(llvm, settled, has_tests):
    repo, files = llvm
    checklist_issue(repo.parent, "firstbitlow")
    changes = function_as_change(repo, files, "firstbitlow")
    changes = {path: text for path, text in changes.items() if has_tests or "/test/" not in path}
    settled()

    pull = repo.open_pull(faulty_change(files, changes, 1), body="Fixes #99116")
    first = settled()
    assert (len(pull.diff()), len(pull.reviews)) == (15, 1)
    pull.edit(body="Fixes #99116.")
    unchanged = settled()
    repo.open_pull({f"llvm/lib/Target/X86/{number}.td": "\n" for number in range(15)})
    unrelated = settled()

    print("first, unchanged, unrelated:", *map(len, (first, unchanged, unrelated)))
    assert len(first) <= 14
    assert 0 < len(unchanged) <= 4
    assert 0 < len(unrelated) <= 2
    assert writes(unchanged + unrelated) == []


def test_a_command_on_an_issue_is_answered_with_its_functions_progress(llvm, settled):
    repo, _ = llvm
    repo.has_issues = True
    repo.push({SPIRV_TEST: None})
    issue = checklist_issue(repo, "firstbitlow")
    for text in ("", "clip", "skip sema because"):
        issue.comment(f"/hlsl-check {text}")
    other = repo.open_issue("A crash", "It crashes.")
    other.comment("/hlsl-check")
    settled()
    own, named, refused = replies_on(issue)
    assert "`firstbitlow`: 11 of 12" in own
    assert "`clip`: 12 of 12" in named
    assert "only on a pull request" in refused
    assert "not the checklist" in replies_on(other)[0]
