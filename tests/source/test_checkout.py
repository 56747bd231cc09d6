import os

import pytest

from hlsl_check.errors import InputError
from hlsl_check.source.checkout import MAX_FILE_BYTES, CheckoutTree, find_checkout


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "llvm-project"
    (root / "llvm/lib/Target").mkdir(parents=True)
    (root / "llvm/lib/Target/a.td").write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\n")
    (root / "llvm/b.td").write_text("b\n")
    return root


def test_reads_files_and_skips_the_rest(root):
    paths = ["llvm/lib/Target/a.td", "llvm/lib", "llvm/absent", "llvm/b.td/below"]
    assert CheckoutTree(root).read(paths) == {"llvm/lib/Target/a.td": "one\ntwo\n"}


def test_lists_each_file_once(root):
    folders = ["llvm/lib", "llvm", "clang", "llvm/b.td"]
    assert CheckoutTree(root).files_under(folders) == ["llvm/b.td", "llvm/lib/Target/a.td"]


def test_nothing_outside_is_read_or_listed(root, tmp_path):
    (tmp_path / "outside").write_text("private\n")
    (root / "llvm/file").symlink_to(tmp_path / "outside")
    (root / "llvm/folder").symlink_to(tmp_path)
    (root / "llvm/inside").symlink_to("b.td")
    tree = CheckoutTree(root)
    paths = ["../outside", str(tmp_path / "outside"), "llvm/file", "llvm/folder/outside"]
    assert tree.read([*paths, "llvm/inside"]) == {"llvm/inside": "b\n"}
    assert tree.files_under(["llvm", "llvm/folder", ".."]) == [
        "llvm/b.td",
        "llvm/inside",
        "llvm/lib/Target/a.td",
    ]


def test_a_file_past_the_limit(root):
    os.truncate(root / "llvm/b.td", MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match=r"llvm/b\.td is larger than the limit of 16 MiB"):
        CheckoutTree(root).read(["llvm/b.td"])


def test_the_checkout_is_found_from_a_folder_within(root, tmp_path):
    assert find_checkout(root / "llvm/lib/Target").root == root
    assert find_checkout(tmp_path) is None
