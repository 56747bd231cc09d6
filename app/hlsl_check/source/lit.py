"""Tests that lit runs: their RUN lines, their checks, and what they call."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from hlsl_check.source.file import Site, SourceFile, Span
from hlsl_check.source.lit_features import is_turned_off
from hlsl_check.source.preprocessor import has_conditions

TEST_SUFFIXES = (".hlsl", ".ll", ".c")

# In characters, from `declare` to the name.
_MAX_RESULT_TYPE = 500
_MAX_DEFINES, _MAX_DEFINE_LENGTH, _MAX_COMMAND_LENGTH = 50, 500, 5000

_RUN = re.compile(r"RUN:([^\n]*)")
_WHOLE_RUN = re.compile(r"RUN:(?:[^\n\\]++|\\[ \t]*+\n?)*+")
_DEFINE = re.compile(r"DEFINE:[ \t]*+(%\{[\w:-]++\})[ \t]*+=(.*)")
_CONTINUED_DEFINE = re.compile(r"\\\n.{0,20}?DEFINE:")
_C_COMMENT = re.compile(r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_IR_COMMENT = re.compile(r";[^\n]*")
_C_CALL = re.compile(
    r"""
    \b (\w++) \s*+
    (?: <[^<>;(){}]*+> \s*+ )?    # template arguments
    \(
    """,
    re.VERBOSE,
)
_IR_CALLEE = re.compile(r"@(llvm\.[\w.]++|__hlsl_\w++)\(")
_DEFINED_MACRO = re.compile(r"-D\s*+(\w++)=(\w++)")
_EXPECTED_ERROR = re.compile(
    r"""
    -error (?:-re)?
    (?: @ (?: (?P<distance> [+-]\d{1,4} )    # @-1
            | (?P<marker> \#\w{1,80} )       # @#call
            | [^\s{]{1,200} ) )?             # @file.h:*
    [\s\d+-]{0,20}                           # how many times
    \{\{
    """,
    re.VERBOSE,
)
_MARKER = re.compile(r"(?<!@)#\w+")


def is_test_path(path: str) -> bool:
    """Lit does not run what is in `Inputs`."""
    return path.endswith(TEST_SUFFIXES) and "/Inputs/" not in path


class RunLine(NamedTuple):
    line: int
    # With its continuation lines joined.
    command: str


class LitTest(SourceFile):
    @property
    def is_ir(self) -> bool:
        return self.path.endswith(".ll")

    @cached_property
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
        return [RunLine(first, self._substituted(" ".join(pieces))) for first, pieces in runs]

    def site_of_run(self, run: RunLine, word: str = "") -> Site:
        """At the word, if the run has it. It spans the continuation lines."""
        extent = self._extent_of(run)
        span = self.span_in_run(run, word) if word else None
        return self.site(self.stem, (span or extent)[0], extent)

    def span_in_run(self, run: RunLine, word: str) -> Span | None:
        """Where a whole argument is. None if the run only gets it from a `DEFINE` line."""
        found = re.compile(rf"(?<![^\s:]){re.escape(word)}(?![^\s\\])").search(
            self.text, *self._extent_of(run)
        )
        return found.span() if found else None

    def _extent_of(self, run: RunLine) -> Span:
        start = self.offset_of(run.line)
        whole = _WHOLE_RUN.search(self.text, start)
        return start, whole.end() if whole else start + 1

    def _substituted(self, command: str) -> str:
        """With what `DEFINE` lines give for `%{name}`. A later one may use an earlier one."""
        for name, value in reversed(self._substitutions) if "%{" in command else ():
            if len(command) < _MAX_COMMAND_LENGTH:
                command = command.replace(name, value)
        return command

    @cached_property
    def _substitutions(self) -> list[tuple[str, str]]:
        """A name that is defined again stands for all its values together."""
        values: dict[str, str] = {}
        for name, value in _DEFINE.findall(_CONTINUED_DEFINE.sub(" ", self.text))[:_MAX_DEFINES]:
            values[name] = f"{values.get(name, '')} {value[:_MAX_DEFINE_LENGTH]}".strip()
        return list(values.items())

    @cached_property
    def commands(self) -> str:
        return "\n".join(run.command for run in self.run_lines)

    @cached_property
    def uncommented(self) -> str:
        """The code on its own lines, but not at its own offsets."""
        if self.is_ir:
            return _IR_COMMENT.sub("", self.text)
        if "/*" in self.text or has_conditions(self.text):
            return self.code
        return _C_COMMENT.sub("", self.text)

    @cached_property
    def callees(self) -> set[str]:
        """In IR, intrinsics with their type suffixes. In HLSL, also what `-DFUNC=name` calls."""
        if self.is_ir:
            return set(_IR_CALLEE.findall(self.text))
        return set(_C_CALL.findall(self.uncommented)).union(self._macro_values)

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

    @cached_property
    def expects_failure(self) -> bool:
        """Whether each run is one that must fail."""
        runs = [run.command for run in self.run_lines if "split-file" not in run.command]
        return all(command.startswith("not ") for command in runs)

    @cached_property
    def is_enabled(self) -> bool:
        return bool(self.run_lines) and not is_turned_off(self.text)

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
