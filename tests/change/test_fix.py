import pytest

from hlsl_check.change.fix import apply_suggestions, with_suggestions
from hlsl_check.model import Finding, Severity, Suggestion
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


def finding_in(path):
    return Finding("rule", Severity.ERROR, path, 1, "Wrong.", "subject", Suggestion(1, 1, "right"))


def test_a_fixed_file_keeps_its_mode(tmp_path):
    file = tmp_path / "run"
    file.write_text("wrong\n")
    file.chmod(0o755)
    edits = apply_suggestions(CheckoutTree(tmp_path), [finding_in("run")])
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("right\n", 0o755)
    assert edits["run"].added_lines == {1}
    assert list(tmp_path.iterdir()) == [file]


def test_nothing_outside_the_checkout_is_written(tmp_path):
    outside, root = tmp_path / "outside", tmp_path / "root"
    outside.write_text("wrong\n")
    root.mkdir()
    (root / "link").symlink_to(outside)
    findings = [finding_in(path) for path in ("link", "../outside", str(outside))]
    assert apply_suggestions(CheckoutTree(root), findings) == {}
    assert outside.read_text() == "wrong\n"
