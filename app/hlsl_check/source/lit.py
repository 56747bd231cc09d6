"""Tests that lit runs: their RUN lines, their checks, and what they call."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from hlsl_check.source.file import SourceFile

TEST_SUFFIXES = (".hlsl", ".ll", ".c")

# In characters, from `declare` to the name.
_MAX_RESULT_TYPE = 500

_RUN = re.compile(r"RUN:([^\n]*)")
_C_COMMENT = re.compile(r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_IR_COMMENT = re.compile(r";[^\n]*")
_C_CALL = re.compile(r"\b(\w++)\s*+(?:<[^<>;(){}]*+>\s*+)?\(")
# Read backwards, a call starts with a bracket, which is far quicker to find than every word.
_C_CALL_BACKWARDS = re.compile(r"\(\s*+(?:>[^<>;(){}]*+<\s*+)?(\w++)")
_IR_CALLEE = re.compile(r"@(llvm\.[\w.]++|__hlsl_\w++)\(")
_DEFINED_MACRO = re.compile(r"-D\s*+(\w++)=(\w++)")
_EXPECTED_ERROR = re.compile(
    r"-error(?:-re)?(?:@(?:(?P<distance>[+-]\d{1,4})|(?P<marker>#\w{1,80})|[^\s{]{1,200}))?[\s\d+-]{0,20}\{\{"
)
_MARKER = re.compile(r"(?<!@)#\w+")
_DISABLED = re.compile(r"XFAIL:\s*\*|UNSUPPORTED:\s*true")


class RunLine(NamedTuple):
    line: int
    # With its continuation lines joined.
    command: str


class LitTest(SourceFile):
    @property
    def is_ir(self) -> bool:
        return self.path.endswith(".ll")

    @property
    def stem(self) -> str:
        return self.path.rpartition("/")[2].rpartition(".")[0]

    @cached_property
    def run_lines(self) -> list[RunLine]:
        runs: list[tuple[int, list[str]]] = []
        line, counted_to = 1, 0
        for run in _RUN.finditer(self.text):
            line, counted_to = line + self.text.count("\n", counted_to, run.start()), run.start()
            pieces = runs[-1][1] if runs else [""]
            if pieces[-1].endswith("\\"):
                pieces[-1:] = [pieces[-1][:-1], run[1].strip()]
            else:
                runs.append((line, [run[1].strip()]))
        return [RunLine(first, " ".join(pieces)) for first, pieces in runs]

    @cached_property
    def commands(self) -> str:
        return "\n".join(run.command for run in self.run_lines)

    @cached_property
    def uncommented(self) -> str:
        """The code on its own lines, but not at its own offsets."""
        if self.is_ir:
            return _IR_COMMENT.sub("", self.text)
        if "/*" in self.text or self.may_disable_code:
            return self.code
        return _C_COMMENT.sub("", self.text)

    @cached_property
    def callees(self) -> set[str]:
        """In IR, intrinsics with their type suffixes. In HLSL, also what `-DFUNC=name` calls."""
        if self.is_ir:
            return set(_IR_CALLEE.findall(self.text))
        backwards = set(_C_CALL_BACKWARDS.findall(self.uncommented[::-1]))
        return {name[::-1] for name in backwards}.union(self._macro_values)

    def call_lines(self, callee: str) -> Iterator[int]:
        """Where it is really called: not in a comment, and not merely declared."""
        code = self.uncommented
        for name in (callee, *self._macro_values.get(callee, ())):
            line, counted_to, offset = 1, 0, -1
            while (offset := code.find(name, offset + 1)) >= 0:
                if self._is_call(code, offset, name):
                    line, counted_to = line + code.count("\n", counted_to, offset), offset
                    yield line

    def line_naming(self, callee: str) -> int | None:
        """The first line that makes the test call it: the call, or a RUN line's `-D`."""
        line = next(self.call_lines(callee), None)
        if line is None or callee not in self._macro_values:
            return line
        definition = re.search(rf"-D\s*\w+={callee}\b", self.text)
        return self.line_at(definition.start()) if definition else line

    @cached_property
    def error_lines(self) -> set[int]:
        """The lines on which `-verify` expects an error."""
        lines = set()
        for error in _EXPECTED_ERROR.finditer(self.text):
            if error["marker"]:
                lines.add(self._marker_lines.get(error["marker"], 0))
            else:
                lines.add(self.line_at(error.start()) + int(error["distance"] or 0))
        return lines

    @cached_property
    def _marker_lines(self) -> dict[str, int]:
        markers = reversed(list(_MARKER.finditer(self.text)))
        return {marker[0]: self.line_at(marker.start()) for marker in markers}

    @property
    def expects_failure(self) -> bool:
        """Whether each run is one that must fail."""
        runs = [run.command for run in self.run_lines if "split-file" not in run.command]
        return all(command.startswith("not ") for command in runs)

    @property
    def is_enabled(self) -> bool:
        return bool(self.run_lines) and not _DISABLED.search(self.text)

    def _is_call(self, code: str, offset: int, name: str) -> bool:
        if self.is_ir:
            before = code[max(offset - _MAX_RESULT_TYPE, 0) : offset].rpartition("\n")[2]
            return code.startswith("(", offset + len(name)) and "declare " not in before
        call = _C_CALL.match(code, offset)
        return bool(call and call[1] == name and code[offset - 1] != ".")

    @cached_property
    def _macro_values(self) -> dict[str, set[str]]:
        """For each value given by `-D`, the macros that take it."""
        macros: dict[str, set[str]] = {}
        if not self.is_ir:
            for macro, value in _DEFINED_MACRO.findall(self.commands):
                macros.setdefault(value, set()).add(macro)
        return macros
