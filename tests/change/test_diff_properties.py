"""Seeded, so that a failure comes back on every machine."""

import difflib
from contextlib import suppress
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from hlsl_check.change.diff import parse_diff
from hlsl_check.change.hunks import file_change_between, file_change_from_patch
from hlsl_check.change.model import Change
from hlsl_check.change.overlay import lay_over, tree_of_diff
from hlsl_check.errors import InputError
from hlsl_check.source.tree import MemoryTree

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)

# Lines that look like parts of a diff, among ordinary ones.
LINES = st.sampled_from([*"abcdefgh", "", "-- x", "++ y", "@@ -1 +1 @@", "\\ z", "\f"])
TEXTS = st.lists(LINES, max_size=25).map(lambda lines: "".join(f"{line}\n" for line in lines))


@st.composite
def histories(draw):
    """Versions of a file whose lines are all different, so that each hunk has one place."""
    versions = [[f"line {number}\n" for number in range(draw(st.integers(0, 40)))]]
    for step in range(draw(st.integers(1, 4))):
        lines = list(versions[-1])
        for edit in range(draw(st.integers(1, 3))):
            start = draw(st.integers(0, len(lines)))
            added = [f"new {step}.{edit}.{n}\n" for n in range(draw(st.integers(0, 3)))]
            lines[start : start + draw(st.integers(0, 3))] = added
        versions.append(lines)
    return versions


def unified(old, new, context=3):
    return "".join(difflib.unified_diff(old, new, "a/f", "b/f", n=context))


def apply(file, old_text):
    old, new = old_text.split("\n"), []
    used = 0
    for hunk in file.hunks:
        new += old[used : hunk.old_start - 1]
        assert len(new) + 1 == hunk.new_start
        used = hunk.old_start - 1 + len(hunk.old_lines)
        assert old[hunk.old_start - 1 : used] == hunk.old_lines
        new += hunk.new_lines
    return "\n".join(new + old[used:])


@seeded
@given(TEXTS, TEXTS)
def test_the_change_between_two_texts_leads_from_one_to_the_other(old, new):
    assert apply(file_change_between("f", old, new), old) == new


@seeded
@given(TEXTS, TEXTS, st.integers(0, 3))
def test_a_headerless_patch_leads_from_one_text_to_the_other(old, new, context):
    sides = ([f"{line}\n" for line in text.split("\n")[:-1]] for text in (old, new))
    patch = unified(*sides, context).partition("+++ b/f\n")[2].removesuffix("\n")
    assert apply(file_change_from_patch("f", patch, old_path="f"), old) == new


@seeded
@given(histories(), st.integers(0, 3))
def test_a_series_adds_exactly_the_lines_that_are_new_at_its_end(versions, context):
    series = "".join(unified(old, new, context) for old, new in pairwise(versions))
    first, last = versions[0], versions[-1]
    files = parse_diff(series.encode()).files if series else {}
    assert bool(files) == (first != last)
    for file in files.values():
        assert apply(file, "".join(first)) == "".join(last)
        assert file.added_lines == {n for n, line in enumerate(last, 1) if line not in first}


@seeded
@given(histories(), st.integers(0, 5), st.booleans())
def test_a_change_finds_its_place_applied_or_not(versions, shift, is_applied):
    start = [f"start {number}\n" for number in range(3)]
    old, new = ("".join(start + lines) for lines in (versions[0], versions[-1]))
    above = "above\n" * shift
    tree = MemoryTree({"f": above + (new if is_applied else old)})
    change, head = lay_over(Change({"f": file_change_between("f", old, new)}), tree)
    assert head.read(["f"]) == {"f": above + new}
    assert apply(change.files["f"], above + old) == above + new


def test_a_long_file_with_many_edits_and_a_moved_line():
    old = [f"line {number}\n" for number in range(20_000)]
    new = [line if index % 2 else "edited\n" for index, line in enumerate(old)]
    new.insert(0, new.pop(10_001))
    file = file_change_between("f", "".join(old), "".join(new))
    assert apply(file, "".join(old)) == "".join(new)
    assert len(file.added_lines) == 10_001


FRAGMENTS = st.sampled_from(
    [
        *("diff --git a/f b/f", "diff --git a/f b/g", 'diff --git "a/\\303" "b/\\777"'),
        *("--- a/f", "+++ b/f", "--- /dev/null", "+++ /dev/null", "---", "-- ", ""),
        *("@@ -1 +1 @@", "@@ -0,0 +1 @@", "@@ -1 +0,0 @@", "@@ -2,2 +2,2 @@", "@@ -0 +0 @@", "@@"),
        *("-a", "+b", " c", "\\ No newline at end of file", "\r", "Binary files x and y differ"),
        *("new file mode 100644", "deleted file mode 100644", "rename from f", "rename to g"),
        *(f"From {'0' * 40} Mon Sep 17 00:00:00 2001", "Subject: =?x?q?=ff?=", " 1 file changed"),
    ]
)
WHOLE = ["diff --git a/f b/f", "--- a/f", "+++ b/f", "@@ -1,2 +1,2 @@", "-a", "+b", " c"]


@seeded
@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 1), FRAGMENTS), max_size=5))
def test_a_damaged_diff_is_read_or_refused(edits):
    lines = WHOLE + [line.replace("/f", "/g") for line in WHOLE]
    for start, length, fragment in edits:
        lines[start : start + length] = [fragment]
    base = MemoryTree({"f": "a\nc\n", "g": "a\nc\n"})
    with suppress(InputError):
        change = parse_diff("\n".join(lines).encode())
        kept = {path for path, file in change.files.items() if not file.is_deleted}
        assert tree_of_diff(change).read(kept).keys() == kept
        assert lay_over(change, base)[1].read(["unchanged"]) == {}
