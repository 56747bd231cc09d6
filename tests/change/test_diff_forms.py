"""One change, in each form that people have it, reads the same."""

import re
import subprocess

import pytest

from hlsl_check.change.diff import parse_diff
from hlsl_check.change.overlay import lay_over, tree_of_diff
from hlsl_check.source.checkout import CheckoutTree
from hlsl_check.source.tree import MemoryTree, Sight, decode
from tests.support.checkout import Checkout, numbered, with_lines

LONG = with_lines(numbered(40), {9: "\n", 12: "form\ffeed and lone\rreturn\n", 29: "blank  \n"})
MOVED = numbered(20, "moved")
BASE = {
    "llvm/long.td": LONG,
    "llvm/emptied.td": "only\n",
    "llvm/was empty.td": "",
    "llvm/gone.td": "gone\n-- dashes\n",
    "llvm/old name.td": MOVED,
    "llvm/same.td": numbered(5, "same"),
    "llvm/latin.td": b"caf\xe9\nplain\n",
    "llvm/crlf.td": "one\r\ntwo\r\n",
    "llvm/bom.td": "\ufeffone\ntwo\n",
    "llvm/picture.png": b"\0\1",
    "llvm/zlast.td": "one\ntwo\n\n\n",
    "c/inside.td": "one\n",
}
FIRST = {
    "llvm/long.td": with_lines(LONG, {10: "line 10\ndraft\n", 30: ""}),
    "llvm/new.td": "draft\n",
    "llvm/scratch.td": "dropped again\n",
    "llvm/old name.td": None,
    "llvm/new name.td": MOVED,
}
SECOND = {
    "llvm/long.td": with_lines(LONG, {1: "top\n", 10: "line 10\nadded\n++ plus\n", 30: ""}),
    "llvm/new.td": "new\n\nno newline",
    "llvm/scratch.td": None,
    "llvm/new name.td": with_lines(MOVED, {3: "edited\n"}),
    "llvm/emptied.td": "",
    "llvm/was empty.td": "filled\n",
    "llvm/gone.td": None,
    "llvm/same.td": None,
    "llvm/renamed.td": BASE["llvm/same.td"],
    "llvm/latin.td": b"caf\xe9\nna\xefve\n",
    "llvm/crlf.td": "one\r\nbetween\r\ntwo\r\n",
    "llvm/bom.td": "\ufefffirst\ntwo\n",
    "llvm/picture.png": b"\0\2",
    "llvm/größe neu.td": "umlaut\n",
    'llvm/say "hi".td': "quoted\n",
    "llvm/a b/c.td": "tricky\n",
    "llvm/zlast.td": "one\nbetween\ntwo\n\n\n",
    "c/inside.td": "one\ntwo\n",
}
# Path: the path before, the added lines, and whether it is deleted.
EXPECTED = {
    "llvm/long.td": ("llvm/long.td", {1, 11, 12}, False),
    "llvm/new.td": (None, {1, 2, 3}, False),
    "llvm/new name.td": ("llvm/old name.td", {3}, False),
    "llvm/emptied.td": ("llvm/emptied.td", set(), False),
    "llvm/was empty.td": ("llvm/was empty.td", {1}, False),
    "llvm/gone.td": ("llvm/gone.td", set(), True),
    "llvm/renamed.td": ("llvm/same.td", set(), False),
    "llvm/latin.td": ("llvm/latin.td", {2}, False),
    "llvm/crlf.td": ("llvm/crlf.td", {2}, False),
    "llvm/bom.td": ("llvm/bom.td", {1}, False),
    "llvm/picture.png": ("llvm/picture.png", set(), False),
    "llvm/größe neu.td": (None, {1}, False),
    'llvm/say "hi".td': (None, {1}, False),
    "llvm/a b/c.td": (None, {1}, False),
    "llvm/zlast.td": ("llvm/zlast.td", {2}, False),
    "c/inside.td": ("c/inside.td", {2}, False),
}
TITLE = "[HLSL] Implement the größe function, under a subject long enough to be folded"
QUOTING_BODY = "Fixes #1\n\nIt was:\ndiff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1,5 +1,5 @@\n-old"

FROM_GIT = {
    "plain": ("diff", "main"),
    "coloured": ("diff", "--color=always", "--color-moved", "main"),
    "no prefix": ("diff", "--no-prefix", "main"),
    "mnemonic prefixes": ("-c", "diff.mnemonicPrefix=true", "diff", "main"),
    "own prefixes": ("diff", "--src-prefix=before/", "--dst-prefix=after/", "main"),
    "unquoted paths": ("-c", "core.quotePath=false", "diff", "main"),
    "no context": ("diff", "-U0", "main"),
    "all context": ("diff", "-U999999", "main"),
    "binary": ("diff", "--binary", "main"),
    "with a summary": ("diff", "--patch-with-stat", "main"),
    "show": ("show", "squashed"),
    "show in colour": ("show", "--color=always", "--stat", "--patch", "squashed"),
    "series": ("format-patch", "--stdout", "main"),
    "series without context": ("format-patch", "--stdout", "-U0", "main"),
    "series with a cover letter": ("format-patch", "--stdout", "--cover-letter", "main"),
    "log": ("log", "--patch", "main.."),
    "log, oldest first": ("log", "--patch", "--reverse", "main.."),
}
AS_SAVED = {
    "CRLF": lambda diff: diff.replace(b"\n", b"\r\n"),
    "BOM": lambda diff: b"\xef\xbb\xbf" + diff,
    "UTF-16": lambda diff: diff.decode(errors="replace").replace("\n", "\r\n").encode("utf-16"),
    "trailing blanks trimmed": lambda diff: re.sub(rb"[ \t]+\n", b"\n", diff),
    "stripped": bytes.strip,
    "blank lines around": lambda diff: b"\n\n" + diff + b"\n\n",
    "pasted in a fence": lambda diff: b"```diff\n" + diff + b"```\n",
}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    checkout = Checkout(tmp_path_factory.mktemp("forms"), BASE).branch()
    checkout.commit(FIRST, f"{TITLE}\n\n{QUOTING_BODY}")
    checkout.commit(SECOND, "Address the review")
    squashed = checkout.git("commit-tree", "-p", "main", "-m", TITLE, "-m", QUOTING_BODY, "HEAD:")
    checkout.git("branch", "squashed", squashed.strip())
    return checkout


def texts_of(tree):
    texts = tree.read(tree.files_under(["llvm", "c"]))
    del texts["llvm/picture.png"]
    return texts


def assert_is_the_change(diff, checkout):
    head = CheckoutTree(checkout.root)
    base = {
        path: decode(text.encode() if isinstance(text, str) else text)
        for path, text in BASE.items()
    }
    for tree in (head, MemoryTree(base)):
        change, laid = lay_over(parse_diff(diff), tree)
        assert {
            path: (file.old_path, file.added_lines, file.is_deleted)
            for path, file in change.files.items()
        } == EXPECTED
        assert change.files["llvm/long.td"].removal_points == {1, 32}
        assert [path for path, file in change.files.items() if file.lacks_final_newline] == [
            "llvm/new.td"
        ]
        assert texts_of(laid) == texts_of(head)


@pytest.mark.parametrize("form", FROM_GIT)
def test_as_git_writes_it(checkout, form):
    assert_is_the_change(checkout.git(*FROM_GIT[form]), checkout)


@pytest.mark.parametrize("origin", ["plain", "coloured", "show", "series"])
@pytest.mark.parametrize("form", AS_SAVED)
def test_as_it_is_saved(checkout, origin, form):
    assert_is_the_change(AS_SAVED[form](checkout.git(*FROM_GIT[origin])), checkout)


@pytest.mark.parametrize("ending", [b"  \n", b"\r"], ids=["padded by a terminal", "CR"])
def test_a_series_with_other_line_ends(checkout, ending):
    series = checkout.git("format-patch", "--stdout", "main", "--", "llvm/*name.td", "llvm/new.td")
    change = parse_diff(series.replace(b"\n", ending))
    assert {path: file.added_lines for path, file in change.files.items()} == {
        path: EXPECTED[path][1] for path in ("llvm/new name.td", "llvm/new.td")
    }


def test_two_diffs_joined(checkout):
    diff = checkout.git("diff", "main", "HEAD~") + checkout.git("diff", "HEAD~", "HEAD")
    assert_is_the_change(diff, checkout)


@pytest.mark.parametrize("form", ["series", "log", "log, oldest first"])
def test_messages_stand_in_for_title_and_body(checkout, form):
    change = parse_diff(checkout.git(*FROM_GIT[form]))
    assert (change.title, change.body) == (TITLE, f"{QUOTING_BODY}\n\nAddress the review")


def test_a_diff_alone_shows_lines_at_their_numbers(checkout):
    tree = tree_of_diff(parse_diff(checkout.git("diff", "-U0", "main")))
    assert not Sight(tree).can_see("llvm/unchanged.td")
    assert "llvm/gone.td" not in tree.files_under(["llvm"])
    assert tree.read(["llvm/new name.td", "llvm/new.td", "llvm/unseen.td"]) == {
        "llvm/new name.td": "\n\nedited\n",
        "llvm/new.td": "new\n\nno newline",
    }


def test_a_copy_keeps_its_source(tmp_path):
    checkout = Checkout(tmp_path, {"llvm/sin.ll": numbered(20)})
    checkout.commit({"llvm/cos.ll": numbered(21)})
    diff = checkout.git("show", "--find-copies-harder")
    assert b"copy from" in diff
    _, head = lay_over(parse_diff(diff), MemoryTree({"llvm/sin.ll": numbered(20)}))
    assert head.read(head.files_under(["llvm"])) == {
        "llvm/cos.ll": numbered(21),
        "llvm/sin.ll": numbered(20),
    }


def test_changes_without_lines(tmp_path):
    checkout = Checkout(tmp_path, {"run": "run\n", "link": "text\n"})
    (tmp_path / "run").chmod(0o755)
    (tmp_path / "link").unlink()
    (tmp_path / "link").symlink_to("run")
    checkout.commit({"empty": ""})
    change, _ = lay_over(parse_diff(checkout.git("show")), CheckoutTree(tmp_path))
    assert {path: (file.old_path, file.added_lines) for path, file in change.files.items()} == {
        "empty": (None, set()),
        "link": ("link", set()),
        "run": ("run", set()),
    }


def test_diff_of_two_folders(tmp_path):
    Checkout(tmp_path, {"old/d/f": "one\n", "old/gone": "x\n", "new/d/f": "two\n", "new/g": "y\n"})
    diff = subprocess.run(["diff", "-ruN", "old", "new"], cwd=tmp_path, capture_output=True).stdout
    files = parse_diff(diff).files
    assert {path: (file.old_path, file.is_deleted) for path, file in files.items()} == {
        "d/f": ("d/f", False),
        "g": (None, False),
        "gone": ("gone", True),
    }
