import pytest

from hlsl_check.change.git import working_change
from hlsl_check.errors import InputError
from hlsl_check.source.checkout import CheckoutTree
from tests.support.checkout import Checkout, numbered

BASE = {"llvm/a.td": numbered(3), "llvm/b.td": numbered(3), ".gitignore": "*.o\n"}


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "llvm-project", BASE)


def added(root, base=None):
    change = working_change(CheckoutTree(root), base, ["llvm", "absent"])
    return {path: file.added_lines for path, file in change.files.items()}


def test_takes_committed_staged_unstaged_and_untracked_work(checkout):
    checkout.branch().commit({"llvm/a.td": numbered(4)}, "Add sin\n\nFixes #1")
    checkout.commit({"lldb/other.cpp": "elsewhere\n"}, "Tidy")
    checkout.write({"llvm/staged.td": "one\n"})
    checkout.git("add", "llvm/staged.td")
    checkout.write({"llvm/b.td": numbered(5), "llvm/né w.ll": "a\nb", "llvm/built.o": "ignored"})
    assert added(checkout.root) == {
        "llvm/a.td": {4},
        "llvm/b.td": {4, 5},
        "llvm/staged.td": {1},
        "llvm/né w.ll": {1, 2},
    }
    change = working_change(CheckoutTree(checkout.root), None, ["llvm"])
    assert (change.title, change.body) == ("Add sin", "Fixes #1\n\nTidy")
    assert change.files["llvm/né w.ll"].lacks_final_newline


def test_leaves_out_what_main_gained_since(checkout):
    checkout.git("branch", "work")
    checkout.commit({"llvm/b.td": numbered(9)})
    checkout.git("switch", "--quiet", "work")
    checkout.commit({"llvm/a.td": numbered(4)})
    assert added(checkout.root) == added(checkout.root, "main") == {"llvm/a.td": {4}}


def test_the_default_base_is_the_nearest_main(checkout):
    checkout.git("update-ref", "refs/remotes/origin/main", "HEAD")
    checkout.branch().commit({"llvm/b.td": numbered(9)})
    checkout.git("update-ref", "refs/remotes/upstream/main", "HEAD")
    checkout.commit({"llvm/a.td": numbered(4)})
    assert added(checkout.root) == {"llvm/a.td": {4}}


def test_unpushed_commits_on_main_are_work(checkout):
    assert added(checkout.root) == {}
    checkout.git("update-ref", "refs/remotes/origin/main", "HEAD")
    checkout.commit({"llvm/a.td": numbered(4)})
    assert added(checkout.root) == {"llvm/a.td": {4}}


@pytest.mark.parametrize("autocrlf", ["true", "false"])
def test_line_endings_are_no_change(checkout, autocrlf):
    checkout.git("config", "core.autocrlf", autocrlf)
    files = {"llvm/a.td": numbered(4), "llvm/b.td": numbered(3)}
    checkout.write({path: text.replace("\n", "\r\n") for path, text in files.items()})
    assert added(checkout.root) == {"llvm/a.td": {4}}


def test_a_lost_final_newline_is_a_change(checkout):
    checkout.write({"llvm/a.td": numbered(3).rstrip()})
    assert added(checkout.root) == {"llvm/a.td": {3}}


def test_in_a_worktree_and_with_unusual_settings(checkout, tmp_path):
    for setting in ("diff.external=false", "diff.noprefix=true", "color.ui=always"):
        checkout.git("config", *setting.split("="))
    checkout.git("worktree", "add", "--quiet", "-b", "work", tmp_path / "second")
    (tmp_path / "second/llvm/a.td").write_text(numbered(4))
    assert added(tmp_path / "second") == {"llvm/a.td": {4}}


def test_llvm_as_a_folder_of_another_repository(tmp_path):
    checkout = Checkout(tmp_path, {"vendor/llvm/a.td": numbered(3)})
    checkout.write({"vendor/llvm/a.td": numbered(4), "vendor/llvm/new.td": "new\n"})
    assert added(tmp_path / "vendor") == {"llvm/a.td": {4}, "llvm/new.td": {1}}


@pytest.mark.parametrize("base", ["no-such-branch", "--all"])
def test_an_unknown_base(checkout, base):
    with pytest.raises(InputError, match=f"no merge base with {base}"):
        added(checkout.root, base)


def test_no_main_branch(checkout):
    checkout.git("branch", "--move", "trunk")
    with pytest.raises(InputError, match="name one with --base"):
        added(checkout.root)


@pytest.mark.parametrize("place", [".gitattributes", ".git/info/attributes", "../global"])
@pytest.mark.parametrize("attribute", ["-diff", "binary", "diff=opaque", "diff=converted"])
def test_attributes_hide_no_line(checkout, place, attribute):
    settings = {
        "core.attributesFile": checkout.root / "../global",
        "diff.opaque.binary": "true",
        "diff.converted.textconv": "true",
        "diff.converted.command": "true",
    }
    for name, value in settings.items():
        checkout.git("config", name, value)
    checkout.write({place: f"*.td {attribute}\n", "llvm/a.td": numbered(4), "llvm/b.td": None})
    files = working_change(CheckoutTree(checkout.root), None, ["llvm"]).files
    assert (files["llvm/a.td"].added_lines, files["llvm/b.td"].removed_lines) == ({4}, {1, 2, 3})


def test_a_binary_file_has_no_lines_and_counts_towards_no_limit(checkout, monkeypatch):
    monkeypatch.setattr("hlsl_check.change.diff.MAX_DIFF_LINES", 50)
    checkout.commit({"llvm/edited.bc": b"BC\0\n", "llvm/gone.bc": b"\0\r\n@@ -1\n"})
    checkout.branch().commit({"llvm/edited.bc": b"BC\0\xde\n" * 99, "llvm/gone.bc": None})
    checkout.commit({"llvm/a.td": numbered(4), "llvm/new.bc": b"new\0"})
    binary = {f"llvm/{name}.bc": set() for name in ("edited", "gone", "new")}
    assert added(checkout.root) == {"llvm/a.td": {4}, **binary}


def test_a_test_that_was_saved_as_utf_16_is_binary_and_no_error(checkout):
    path = "llvm/test/CodeGen/DirectX/sin.ll"
    checkout.branch().commit({path: numbered(3).encode("utf-16")})
    assert added(checkout.root) == {path: set()}
