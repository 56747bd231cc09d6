"""What one call of FileCheck expects: the lines in force, with their variables filled in."""

import re
from collections.abc import Iterator
from functools import cached_property

from hlsl_check.source.file import SourceFile
from hlsl_check.source.filecheck import CheckLine, check_lines, prefixes_named
from hlsl_check.source.lit import LitTest, RunLine
from hlsl_check.source.target import Target

# Stands for a regular expression, or a variable whose value only a run would tell.
HOLE = "\0"
# `{{.*}}`, `[[NAME]]`, `[[NAME:.*]]` or `[[#NAME]]`. A regular expression may end in a bracket.
WILDCARD = re.compile(r"\{\{.{0,200}?\}\}++|\[\[.{0,200}?\]\]++")

_DEFINE_OPTION = re.compile(
    r"""
    (?<!\S) ["']? --?D \s*+ ["']? \#? (?: %\w++, )?
    (?P<name> \$?\w++ ) = (?P<value> "[^"]*+" | '[^']*+' | \S*+ )
    """,
    re.VERBOSE,
)
_LITERAL_CAPTURE = re.compile(r"\[\[(\w++):(\w++)\]\]")
_TRIPLE = re.compile(r"(?<![\w/.])(?:(?P<spirv>spirv)(?![\w-]*-(?:tools|val))|dxil-(?:pc|unknown))")
# Each is read against every line of the test.
_MOST_RUNS = 30


class CheckRun:
    def __init__(self, test: LitTest, run: RunLine, all_lines: list[CheckLine]) -> None:
        self.test = test
        self.line = run.line
        # What writes the output, and what FileCheck is given.
        self.tool, _, self.options = run.command.partition("FileCheck")
        self.prefixes = prefixes_named(self.options) or ["CHECK"]
        self.lines = [line for line in all_lines if line.prefix in self.prefixes]

    @cached_property
    def target(self) -> Target | None:
        if triple := _TRIPLE.search(self.tool):
            return Target.SPIRV if triple["spirv"] else Target.DIRECTX
        return None

    @property
    def must_fail(self) -> bool:
        return self.tool.startswith("not ")

    @cached_property
    def defines(self) -> dict[str, str]:
        """The variables that `-D` gives."""
        options = _DEFINE_OPTION.finditer(self.options)
        return {option["name"]: option["value"].strip("\"'") for option in options}

    @cached_property
    def positive_lines(self) -> list[CheckLine]:
        return [line for line in self.lines if line.suffix != "NOT"]

    @cached_property
    def patterns(self) -> str:
        """Those of the positive lines, one a line, as they are written."""
        return "\n".join([line.pattern for line in self.positive_lines])

    @cached_property
    def expected(self) -> str:
        """The patterns, with the value of each variable that has a fixed one, and else a `HOLE`."""
        text = self.patterns
        for name, value in self.defines.items():
            if f"[[{name}:" not in text:
                text = text.replace(f"[[{name}]]", value)
        for name, value in set(_LITERAL_CAPTURE.findall(text)):
            if text.count(f"[[{name}:") == text.count(f"[[{name}:{value}]]"):
                text = text.replace(f"[[{name}]]", value)
        return WILDCARD.sub(HOLE, _LITERAL_CAPTURE.sub(r"\2", text))

    def lines_expecting(self, text: str) -> Iterator[CheckLine]:
        """`text` is a part of `expected`."""
        pairs = zip(self.positive_lines, self.expected.split("\n"), strict=False)
        return (line for line, expected in pairs if text in expected)


def check_runs(test: LitTest) -> list[CheckRun]:
    """Empty if we cannot tell what one of them checks."""
    return test.read_with(_read_runs)


def _read_runs(test: SourceFile) -> list[CheckRun]:
    assert isinstance(test, LitTest)
    checking = [run for run in test.run_lines if "FileCheck" in run.command]
    # We join all the values of a substitution, so its prefixes on one RUN line are uncertain.
    if "DEFINE:" in test.text or len(checking) > _MOST_RUNS:
        return []
    lines = [line for line in check_lines(test) if line.is_in_use]
    runs = [CheckRun(test, run, lines) for run in checking]
    is_plain = all("%s" in run.options and "FileCheck" not in run.options for run in runs)
    return runs if is_plain else []
