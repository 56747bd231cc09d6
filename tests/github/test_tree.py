import pytest

from hlsl_check.change.diff import parse_diff
from hlsl_check.errors import InputError
from hlsl_check.github import limits
from hlsl_check.github.diff import PullRange, read_diff
from hlsl_check.github.errors import RetryLater
from hlsl_check.github.git_tree import GitTree
from hlsl_check.github.tree import GitHubTree, MemoryCache
from hlsl_check.source.tree import decode
from tests.github.scripted import PATH, source

TESTS = "llvm/test/CodeGen/DirectX"
AWKWARD = {
    "a/empty.h": b"",
    "a/attribute.hlsl": b"[numthreads(1,1,1)]\n",
    "a/windows.h": b"\xef\xbb\xbfone\r\ntwo\r\n",
    "a/latin-1.h": b"caf\xe9\n",
    "a/binary.bc": b"BC\0\xde",
    'a/b/na\u00efve "name".ll': b"quoted\n",
    "a/b/c/cut-by-graphql.cpp": b"0123456789\n" * 60_000,
}
MANY = {f"{TESTS}/{number % 7}/{number}.ll": f"; test {number}\n" for number in range(400)}


@pytest.fixture
def tree_at(client, repo):
    cache = MemoryCache()
    return lambda commit, *more: GitHubTree(client, repo.full_name, commit, cache, *more)


@pytest.mark.parametrize("through", ["api", "git"])
def test_a_tree_reads_as_a_checkout_does(github, repo, tree_at, tmp_path, through):
    commit = repo.push(AWKWARD)
    url = f"{github.url}/{repo.full_name}.git"
    tree = tree_at(commit) if through == "api" else GitTree(url, commit, tmp_path / "objects")
    absent = ["a/absent.h", "absent/deep/down.h", "a/b", "a/empty.h/below", "../a/empty.h"]
    assert tree.read([*AWKWARD, *absent]) == {path: decode(one) for path, one in AWKWARD.items()}
    assert tree.files_under(["a", "a/b", "absent", "README.md"]) == sorted(AWKWARD)
    assert tree.read([]) == {}


def test_a_known_commit_costs_nothing_and_a_new_one_two_requests(github, repo, tree_at):
    def read_all(tree):
        github.requests.clear()
        return tree.read([PATH, "absent/a.h"]) | tree.read(tree.files_under([TESTS, "absent"]))

    commit = repo.push(MANY)
    first = read_all(tree_at(commit))
    assert (read_all(tree_at(commit)), github.requests) == (first, [])
    changes = source({1: "new"}) | {f"{TESTS}/3/new.ll": "new\n", f"{TESTS}/4/4.ll": "four\n"}
    assert read_all(tree_at(repo.push(changes), changes)) == first | changes
    assert len(github.requests) == 2


def test_a_batch_that_times_out_is_halved(github, repo, tree_at):
    github.graphql_blob_limit = 30
    assert tree_at(repo.push(MANY)).read(MANY) == MANY
    assert [request.status for request in github.requests].count(502) == 2


def test_a_commit_that_github_lacks_is_not_an_empty_tree(tree_at):
    with pytest.raises(RetryLater):
        tree_at("f" * 40).read([PATH])


def test_a_file_past_the_limit_is_refused_unfetched(github, repo, tree_at, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    with pytest.raises(InputError, match=r"DXIL\.td is larger"):
        tree_at(repo.branches["main"]).read([PATH])
    assert len(github.requests) == 1


@pytest.mark.parametrize("through", ["api", "git"])
def test_files_that_add_up_past_the_limit_are_refused(
    github, repo, tree_at, tmp_path, monkeypatch, through
):
    monkeypatch.setattr(limits, "MAX_COMMIT_BYTES", 100)
    commit = repo.push({"a": "a" * 60, "b": "b" * 60})
    url = f"{github.url}/{repo.full_name}.git"
    tree = tree_at(commit) if through == "api" else GitTree(url, commit, tmp_path / "objects")
    assert tree.read(["a"]) == tree.read(["a"]) == {"a": "a" * 60}
    with pytest.raises(InputError, match="together larger"):
        tree.read(["b"])


@pytest.mark.parametrize("is_withheld", [False, True])
def test_the_diff_equals_gits_with_or_without_patches(client, repo, tree_at, is_withheld):
    moved = "".join(f"; line {number}\n" for number in range(30))
    repo.push({f"{TESTS}/old.ll": moved, f"{TESTS}/gone.ll": "gone\n"})
    renamed = {f"{TESTS}/old.ll": None, f"{TESTS}/renamed.ll": moved + "more\n"}
    others = {f"{TESTS}/gone.ll": None, f"{TESTS}/new.ll": "no newline"}
    pull = repo.open_pull(source({20: "edited"}) | renamed | others)
    base = repo.push(source({60: "meanwhile, on main"}))
    pull.withheld_patches = {file.path for file in pull.diff() if is_withheld}
    diff = read_diff(client, PullRange(repo.full_name, pull.number, base, pull.head, 4), tree_at)
    by_git = parse_diff(repo.git.run("diff-tree", "-M", "-p", pull.merge_base, pull.head))
    assert diff.files == by_git.files
    assert diff.shown_lines(PATH, range(20, 22)) == (None if is_withheld else ("edited", "line 21"))
