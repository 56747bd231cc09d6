"""The hash by which GitHub's code scanning recognises a line from one run to the next.

It has to be the one that the `upload-sarif` action computes, which warns of any other.
"""

import struct

# How many UTF-16 units count, from the line's start and across later lines.
_LENGTH = 100
_FACTOR = 37
_END_OF_FILE = "\uffff"
_NO_BLANKS = str.maketrans({" ": None, "\t": None, "\r": "\n"})


def line_hash(text: str, line: int) -> str | None:
    """None if the text has no such line."""
    packed = text.translate(_NO_BLANKS) + _END_OF_FILE
    windows, start = [], 0
    for each in packed.split("\n")[:line]:
        windows.append(packed[start : start + _LENGTH])
        start += len(each) + 1
    if len(windows) < line:
        return None
    units = windows[-1].ljust(_LENGTH, "\0").encode("utf-16-le")
    value = 0
    for unit in struct.unpack_from(f"<{_LENGTH}H", units):
        value = (value * _FACTOR + unit) % 2**64
    # Lines that look the same are told apart by their order.
    return f"{value:x}:{windows.count(windows[-1])}"
