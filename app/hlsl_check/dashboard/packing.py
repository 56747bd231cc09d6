"""How a snapshot holds its methods. There are hundreds, and most pages need only their states.

The rest is a line of JSON for each, compressed: what is said of one that nobody has begun is much
what is said of the next. A line is read only for the page that shows it.
"""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from pydantic import TypeAdapter

from hlsl_check.guide.model import Guide
from hlsl_check.history.letters import step_letters
from hlsl_check.history.snapshot import Snapshot
from hlsl_check.model import Progress


class Details(NamedTuple):
    progress: Progress
    guide: Guide


_DETAILS = TypeAdapter(Details)


def with_methods(
    snapshot: Snapshot, methods: Sequence[Progress], guides: Mapping[str, Guide]
) -> Snapshot:
    states = {each.name: step_letters(each) for each in methods}
    lines = (_DETAILS.dump_json(Details(each, guides[each.name])) for each in methods)
    packed = b64encode(zlib.compress(b"\n".join(lines))).decode()
    return replace(snapshot, method_states=states, packed_methods=packed)


class PackedMethods:
    def __init__(self, snapshot: Snapshot | None) -> None:
        self._lines: dict[str, bytes] = {}
        if snapshot and snapshot.method_states:
            lines = zlib.decompress(b64decode(snapshot.packed_methods)).split(b"\n")
            self._lines = dict(zip(snapshot.method_states, lines, strict=True))

    def get(self, name: str) -> Details | None:
        return _DETAILS.validate_json(self._lines[name]) if name in self._lines else None
