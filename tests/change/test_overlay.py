import pytest

from hlsl_check.change.diff import parse_diff
from hlsl_check.change.overlay import lay_over
from hlsl_check.errors import InputError
from hlsl_check.source.tree import MemoryTree
from tests.support.checkout import Checkout, numbered, with_lines

OLD = numbered(30)
NEW = with_lines(OLD, {5: "line 5\na\nb\nc\n", 20: "twenty\n"})


@pytest.fixture
def change_of(tmp_path):
    def change_of(base, head, *options):
        checkout = Checkout(tmp_path, base)
        checkout.commit(head)
        return parse_diff(checkout.git("show", *options))

    return change_of


@pytest.mark.parametrize("text", [OLD, NEW], ids=["unapplied", "applied"])
@pytest.mark.parametrize("context", ["-U3", "-U0"])
def test_line_numbers_follow_shifted_lines(change_of, text, context):
    def shifted(text):
        return text.replace("line 12\n", "line 12\nlater\nwork\n")

    change = change_of({"d/f": OLD}, {"d/f": NEW}, context)
    change, head = lay_over(change, MemoryTree({"d/f": shifted(text)}))
    assert head.read(["d/f"]) == {"d/f": shifted(NEW)}
    assert change.files["d/f"].added_lines == {6, 7, 8, 25}


@pytest.mark.parametrize(
    ("new", "context"),
    [
        (OLD + "appended\n", "-U3"),
        (numbered(28), "-U3"),
        ("prepended\n" + OLD, "-U3"),
        (with_lines(OLD, {1: ""}), "-U3"),
        (with_lines(OLD, {9: "line 9\nline 20\n"}), "-U0"),
        (with_lines(OLD, {9: ""}), "-U0"),
    ],
    ids=["append", "shorten", "prepend", "behead", "repeat a line", "remove a line"],
)
def test_a_hunk_that_could_fit_both_ways_counts_once(change_of, new, context):
    change = change_of({"d/f": OLD}, {"d/f": new}, context)
    for text in (OLD, new):
        assert lay_over(change, MemoryTree({"d/f": text}))[1].read(["d/f"]) == {"d/f": new}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"d/f": OLD.replace("line 19", "other"), "d/g": OLD}, "d/f differs near line 17"),
        ({"d/f": NEW, "d/g": OLD}, "neither applied nor unapplied"),
        ({"d/f": OLD}, "d/g is not there"),
        ({"d/f": OLD, "d/g": OLD, "d/new": "other\n"}, "d/new exists already"),
        ({"llvm/other": ""}, "d/f is not there"),
    ],
)
def test_a_diff_that_fits_neither_way(change_of, files, cause):
    change = change_of({"d/f": OLD, "d/g": OLD}, {"d/f": NEW, "d/g": NEW, "d/new": "new\n"})
    with pytest.raises(InputError, match=cause):
        lay_over(change, MemoryTree(files))


def test_a_sparse_checkout_may_lack_whole_folders(change_of):
    base = {"llvm/lib/f": OLD, "llvm/docs/notes": OLD, "llvm/docs/gone": "gone\n"}
    change = change_of(base, {"llvm/lib/f": NEW, "llvm/docs/notes": NEW, "llvm/docs/gone": None})
    for text in (OLD, NEW):
        _, head = lay_over(change, MemoryTree({"llvm/lib/f": text}))
        assert head.read(head.files_under(["llvm"])) == {"llvm/lib/f": NEW}
