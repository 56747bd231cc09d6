import pytest

from hlsl_check.source.file import SourceFile


@pytest.mark.parametrize("text", ["", "\n" * 2048, "a line\n" * 500, "x" * 3000 + "\né"])
def test_every_offset_has_its_line(text):
    file = SourceFile("x.cpp", text)
    offsets = range(len(text) + 1)
    assert list(map(file.line_at, offsets)) == [text.count("\n", 0, at) + 1 for at in offsets]
