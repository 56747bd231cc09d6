import pytest

from hlsl_check.change.authorship import conflict_lines, shared_changes, without_lines
from hlsl_check.change.hunks import file_change_between
from hlsl_check.change.model import Change
from hlsl_check.change.overlay import tree_before
from hlsl_check.source.tree import MemoryTree
from tests.support.checkout import numbered, with_lines

BASE = numbered(60)
CONFLICT = "<<<<<<< HEAD\nmine\n||||||| old\nolder\n=======\nline 20\n>>>>>>> main\n"


def base_of(file, head):
    return tree_before(Change({"f": file}), MemoryTree({"f": head})).read(["f"]).get("f")


def test_the_base_of_shared_changes_is_the_merge_of_both_bases():
    ours, theirs = {5: "ours\nand more\n", 30: ""}, {10: "", 40: "theirs\nand more\n"}
    head = with_lines(BASE, ours | theirs | {20: "new\nnewer\n", 50: ""})
    first, second = (
        {"f": file_change_between("f", with_lines(BASE, side), head)} for side in (ours, theirs)
    )
    (file,) = shared_changes(first, second).values()
    assert base_of(file, head) == with_lines(BASE, ours | theirs)
    assert file.hunks == file_change_between("f", base_of(file, head), head).hunks


def test_a_file_that_only_the_second_base_has_is_compared_with_that():
    edited = {"f": file_change_between("f", BASE, numbered(61))}
    assert shared_changes({"f": file_change_between("f", None, numbered(61))}, edited) == edited


@pytest.mark.parametrize("base", [BASE, None])
def test_a_conflict_is_the_same_on_both_sides(base):
    head = with_lines(BASE, {20: CONFLICT, 50: "mine\n"})
    file = file_change_between("f", base, head)
    assert conflict_lines(file) == set(range(20, 27))
    rest = without_lines(file, conflict_lines(file))
    assert base_of(rest, head) == (with_lines(BASE, {20: CONFLICT}) if base else CONFLICT)


def test_a_lone_marker_is_no_conflict():
    head = with_lines(BASE, {5: ">>>>>>> a\n", 9: "<<<<<<< b\n"})
    assert conflict_lines(file_change_between("f", BASE, head)) == set()
