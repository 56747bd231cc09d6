import pytest

from hlsl_check.change.diff import parse_diff
from hlsl_check.change.overlay import lay_over
from hlsl_check.source.tree import MemoryTree
from tests.support.checkout import Checkout, numbered

A, B = numbered(20, "first"), numbered(20, "second")
BASE = {"d/a": A, "d/b": B, "d/kept": "kept\n"}
HISTORIES = {
    "rename, then delete": [{"d/a": None, "d/c": A}, {"d/c": None}],
    "rename, then reuse the name": [{"d/a": None, "d/c": A}, {"d/a": "other\n"}],
    "delete, then add again": [{"d/a": None}, {"d/a": A + "more\n"}],
    "delete, then rename onto it": [{"d/b": None}, {"d/a": None, "d/b": A}],
    "lose the final newline": [{"d/a": "top\n" + A}, {"d/a": A.rstrip()}],
    "lose it and get it back": [{"d/a": A.rstrip()}, {"d/a": "top\n" + A}],
}


@pytest.mark.parametrize("history", HISTORIES)
def test_a_series_leads_to_its_last_commit(tmp_path, history):
    checkout = Checkout(tmp_path, BASE).branch()
    files = dict(BASE)
    for commit in HISTORIES[history]:
        checkout.commit(commit)
        files = {path: text for path, text in (files | commit).items() if text}
    change = parse_diff(checkout.git("format-patch", "--stdout", "main"))
    for start in (BASE, files):
        _, head = lay_over(change, MemoryTree(start))
        assert head.read(head.files_under(["d"])) == files


def test_an_edit_that_is_reverted_is_no_change(tmp_path):
    checkout = Checkout(tmp_path, BASE).branch()
    checkout.commit({"d/a": A.replace("first 7", "seventh")})
    checkout.commit({"d/a": A})
    assert parse_diff(checkout.git("format-patch", "--stdout", "main")).files == {}
