import pytest

from hlsl_check.change.fix import with_suggestions, write_edits
from hlsl_check.model import Edit, Suggestion
from hlsl_check.source.checkout import CheckoutTree


@pytest.mark.parametrize(
    ("before", "suggestions", "after"),
    [
        (b"a\nb\nc\n", [(1, 1, "x\ny"), (3, 3, "z")], b"x\ny\nb\nz\n"),
        (b"a\nb\nc\n", [(2, 2, "")], b"a\nc\n"),
        (b"a\nb\n", [(1, 1, "x\ny"), (1, 1, "x\ny")], b"x\ny\nb\n"),
        (b"a\nb\nc\n", [(1, 2, "x"), (2, 3, "y")], b"a\ny\n"),
        (b"\xef\xbb\xbfa\r\nb\r\n", [(1, 1, "x\ny")], b"\xef\xbb\xbfx\r\ny\r\nb\r\n"),
        (b"a\r\nb\nc\r\n", [(3, 3, "x")], b"a\r\nb\nx\r\n"),
        (b"a\r\nb", [(2, 2, "b")], b"a\r\nb\r\n"),
        (b"a\nb", [(2, 2, "b\n")], b"a\nb\n"),
        (b"a\fb\rc\nd\n", [(2, 2, "x")], b"a\fb\rc\nx\n"),
        (b"a\n// caf\xe9\nb\n", [(1, 3, "x\n// caf\ufffd\ny")], b"x\n// caf\xe9\ny\n"),
        (b"a // caf\xe9\n", [(1, 1, "x // caf\ufffd")], b"x // caf\xe9\n"),
    ],
)
def test_only_the_suggested_text_changes(before, suggestions, after):
    assert with_suggestions(before, [Suggestion(*fields) for fields in suggestions]) == after


def edit_of(path):
    return Edit(path, 0, len("wrong"), "right")


def test_a_fixed_file_keeps_its_mode(tmp_path):
    file = tmp_path / "run"
    file.write_text("wrong\n")
    file.chmod(0o755)
    edits = write_edits(CheckoutTree(tmp_path), [edit_of("run")])
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("right\n", 0o755)
    assert edits["run"].added_lines == {1}
    assert list(tmp_path.iterdir()) == [file]


def test_nothing_outside_the_checkout_is_written(tmp_path):
    outside, root = tmp_path / "outside", tmp_path / "root"
    outside.write_text("wrong\n")
    root.mkdir()
    (root / "link").symlink_to(outside)
    edits = [edit_of(path) for path in ("link", "../outside", str(outside), "up/new")]
    (root / "up").symlink_to(tmp_path)
    assert write_edits(CheckoutTree(root), edits) == {}
    assert outside.read_text() == "wrong\n"
    assert not (tmp_path / "new").exists()


def test_one_fix_may_span_files_and_create_one(tmp_path):
    (tmp_path / "a").write_bytes(b"\xef\xbb\xbfwrong\r\nkept\r\n")
    (tmp_path / "b").write_bytes(b"first\r\n")
    edits = [edit_of("a"), Edit("b", 6, 6, "last\n"), Edit("new/c", 0, 0, "made\n")]
    changes = write_edits(CheckoutTree(tmp_path), edits)
    assert [(tmp_path / path).read_bytes() for path in changes] == [
        b"\xef\xbb\xbfright\r\nkept\r\n",
        b"first\r\nlast\r\n",
        b"made\n",
    ]
    assert changes["new/c"].old_path is None
