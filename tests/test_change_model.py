from hlsl_check.change.model import Change, FileChange, Hunk

HUNK = Hunk(10, 10, (" a", "+b", " c", "-d", " e"))
CHANGE = Change({"f": FileChange("f", (HUNK,), old_path="f")})


def test_added_lines_are_numbered_at_the_head():
    assert [line for line in range(20) if CHANGE.adds("f", line)] == [11]


def test_a_removal_touches_only_a_range_around_it():
    assert CHANGE.touches("f", 12, 13)
    assert not CHANGE.touches("f", 12, 12)
    assert not CHANGE.touches("f", 13, 20)
