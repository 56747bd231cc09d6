"""The files that the RUN lines of a test read and write."""

import re
from collections.abc import Container
from itertools import pairwise

from hlsl_check.source.commands import Call, calls_in
from hlsl_check.source.lit import LitTest

_PART = re.compile(r"^(?:;|//)--- (\S++)", re.MULTILINE)
_OUTPUT = re.compile(r"(?<!\S)(?:-o[ =]|> ?)(%\S++)")


def inputs_of(test: LitTest) -> dict[str, range]:
    """The lines of the test and of each part for `split-file`, by how a RUN line names it."""
    end = len(test.lines) + 1
    inputs = {"%s": range(1, end)}
    for call in (call for run in test.run_lines for call in calls_in(run.command)):
        if call.tool == "split-file" and call.arguments:
            folder = call.arguments[-1].rstrip("/")
            starts = [(part[1], test.line_at(part.start())) for part in _PART.finditer(test.text)]
            for (name, start), (_, stop) in pairwise([*starts, ("", end)]):
                # The test may change into the folder.
                inputs[f"{folder}/{name}"] = inputs[name] = range(start, stop)
            break
    return inputs


def file_read(call: Call, known: Container[str]) -> str | None:
    names = (argument.removeprefix("<") for argument in call.arguments)
    return next((name for name in names if name in known), None)


def file_written(call: Call) -> str | None:
    output = _OUTPUT.search(" ".join(call.arguments))
    return output[1] if output else None
