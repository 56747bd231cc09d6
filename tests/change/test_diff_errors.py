import pytest

from hlsl_check.change.diff import MAX_DIFF_BYTES, MAX_DIFF_LINES, parse_diff
from hlsl_check.change.overlay import lay_over, tree_of_diff
from hlsl_check.errors import InputError
from hlsl_check.source.tree import MemoryTree
from tests.support.checkout import Checkout, numbered, with_lines

BASE = {"llvm/a.td": numbered(30), "llvm/b.td": numbered(30)}
HEAD = {path: with_lines(text, {5: "five\n", 20: "twenty\n"}) for path, text in BASE.items()}


def patch_of(path, hunk="@@ -1 +1 @@\n-a\n+b\n"):
    return f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n{hunk}".encode()


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    checkout = Checkout(tmp_path_factory.mktemp("errors"), BASE).branch()
    checkout.commit(HEAD)
    checkout.commit({"llvm/c.td": "c\n"})
    checkout.commit({"llvm/d.td": "d\n"})
    return checkout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b"Implement the `sin` HLSL Function\n--- \n- [ ] a step\n", "not a diff"),
        (b"\x89PNG\r\n\x1a\n\0\0\xff", "not a diff"),
        (b"<!DOCTYPE html>\n<html><body>Sign in</body></html>", "HTML page"),
        (b"<html><pre>\n" + patch_of("f") + b"</pre></html>", "HTML page"),
        (b"diff --cc f\nindex 1,2..3\n--- a/f\n+++ b/f\n@@@ -1 -1 +1 @@@\n", "merge"),
        (b" line\n+more\n@@ -9 +9 @@\n-a\n+b\n" + patch_of("f"), "starts in the middle"),
        (patch_of("f", "@@ -1 +1 @@\n-a\n+b\n+typed in later\n"), "outside its hunk"),
        (patch_of("f", "@@ -1 +1 @@\n[-a-]{+b+}\n"), "damaged in f"),
        (patch_of("f", "@@ -5 +5 @@\n-a\n+b\n@@ -2 +2 @@\n-a\n+b\n"), "hunks overlap"),
        (patch_of("f", "@@ -1,0 +1,0 @@\n"), "damaged in f"),
        (patch_of("f", "@@ -999999999 +999999999 @@\n-a\n+b\n"), "limit of 2,000,000 lines"),
        (patch_of("f", f"@@ -{'9' * 5000} +1 @@\n-a\n+b\n"), "damaged in f"),
        (patch_of("f", "@@ -1 +1,2 @@\n a\n+b\n").replace(b"- a/f", b"- /dev/null"), "old lines"),
        (patch_of("f").replace(b"+ b/f", b"+ /dev/null"), "deleted file keeps lines"),
        (patch_of("f" * 9000), "longer than the limit"),
        (patch_of("../outside"), "not a path within a checkout"),
        (patch_of("llvm/../../outside"), "not a path within a checkout"),
        (patch_of("/outside"), "not a path within a checkout"),
        (patch_of("f") + patch_of("f"), "do not follow one another"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        parse_diff(content)


def test_a_diff_past_the_limits():
    with pytest.raises(InputError, match="limit of 32 MiB"):
        parse_diff(b"x" * (MAX_DIFF_BYTES + 1))
    with pytest.raises(InputError, match="limit of 500,000 lines"):
        parse_diff(b"+\n" * (MAX_DIFF_LINES + 1))


def accepted_prefixes(diff, open_tree):
    for length in range(len(diff)):
        try:
            open_tree(parse_diff(diff[:length]))
        except InputError:
            continue
        yield diff[:length]


def test_a_cut_is_refused_wherever_it_leaves_a_trace(checkout):
    diff = checkout.git("diff", "main", "HEAD~2")
    prefixes = accepted_prefixes(diff, lambda change: lay_over(change, MemoryTree(BASE)))
    # What ends with a whole hunk is a smaller diff.
    assert {prefix.rstrip().rpartition(b"\n")[2] for prefix in prefixes} == {
        b" line 8",
        b" line 23",
    }


def test_without_a_checkout_a_short_hunk_counts_as_cut_off(checkout):
    diff = checkout.git("diff", "main", "HEAD~2").removesuffix(b" line 23\n")
    with pytest.raises(InputError, match=r"cut off in llvm/b\.td"):
        tree_of_diff(parse_diff(diff))


def test_a_patch_cut_between_files(checkout):
    patch = checkout.git("format-patch", "--stdout", "main..HEAD~2")
    with pytest.raises(InputError, match="it has 1 of 2 files"):
        parse_diff(patch[: patch.rindex(b"diff --git")])


def test_a_series_cut_between_patches(checkout):
    series = checkout.git("format-patch", "--stdout", "main")
    with pytest.raises(InputError, match="ends at patch 2 of 3"):
        parse_diff(series[: series.rindex(b"\nFrom ")])
