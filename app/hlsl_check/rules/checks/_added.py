"""The check lines that a change adds. Nits on how checks are written are for those alone."""

from collections.abc import Iterable

from hlsl_check.rules.checks._judged import judged_tests
from hlsl_check.rules.context import Context
from hlsl_check.source.filecheck import CheckLine
from hlsl_check.source.lit import LitTest


def edited_tests(context: Context) -> list[LitTest]:
    """Empty in an audit."""
    return judged_tests(context) if context.change else []


def added(context: Context, lines: Iterable[CheckLine]) -> list[CheckLine]:
    files = context.change.files if context.change else {}
    return [line for line in lines if line.site.line in files[line.test.path].added_lines]
