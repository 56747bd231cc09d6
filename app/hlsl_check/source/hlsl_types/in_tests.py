"""The calls that a lit test makes."""

import re
from functools import lru_cache

from hlsl_check.source.file import SourceFile
from hlsl_check.source.hlsl_types.reader import Reader, TypedCall
from hlsl_check.source.hlsl_types.templates import with_instances
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.lit import LitTest
from hlsl_check.source.lit_variants import variants_of
from hlsl_check.source.overloads.types import Type

# In characters, for all the runs of a test together.
_MAX_CODE = 500_000
_ONE_CALL_FUNCTION = re.compile(
    r"""
    \n (?: export \s )? \w++ [ ] \w++ \s*+
    \( (?P<parameters> [^(){};]{0,200}+ ) \) \s*+ \{
    \s*+ return \s++ (?P<callee> \w++ ) \s*+ \( (?P<arguments> [^(){};]{1,200}+ ) \) \s*+ ; \s*+ \}
    """,
    re.VERBOSE,
)


def calls_in_test(test: LitTest, callee: str) -> list[TypedCall]:
    """Once for each set of types that a line passes. Not those where an error is expected.

    If the test cannot be read, each call has one argument of unknown type.
    """
    if not test.path.endswith(".hlsl") or callee not in test.text:
        return []
    lines = (line for line in test.call_lines(callee) if line not in test.error_lines)
    first_line = next(lines, None)
    # Only a macro can make a call that `call_lines` does not see.
    if first_line is None and "#" not in test.uncommented:
        return []
    if (calls := test.read_with(_calls)) is None:
        return [TypedCall(callee, line, (None,)) for line in (first_line or 1, *lines)]
    return [call for call in calls if call.callee == callee]


def _calls(test: SourceFile) -> list[TypedCall] | None:
    assert isinstance(test, LitTest)
    calls: list[TypedCall] = []
    room = _MAX_CODE
    try:
        for code in variants_of(test):
            if (room := room - len(code)) < 0:
                return None
            calls += with_instances(code, _calls_in(code))
    except UnreadableError:
        return None
    kept = (call for call in dict.fromkeys(calls) if call.line not in test.error_lines)
    return sorted(kept, key=lambda call: call.line)


def _calls_in(code: str) -> list[TypedCall]:
    """Most functions only return one call, and many tests have the same but for its name."""
    calls: list[TypedCall] = []
    line_at = SourceFile("", code).line_at

    def without_call(function: re.Match[str]) -> str:
        arguments = _types_passed(function["parameters"], function["arguments"])
        if not arguments or not all(arguments):
            return function[0]
        calls.append(TypedCall(function["callee"], line_at(function.start("callee")), arguments))
        return "\n" * function[0].count("\n") + ";"

    rest = _ONE_CALL_FUNCTION.sub(without_call, code)
    Reader(rest, {}, calls.append, in_test=True).read()
    return calls


@lru_cache(maxsize=4096)
def _types_passed(parameters: str, arguments: str) -> tuple[Type | None, ...]:
    calls: list[TypedCall] = []
    Reader(f"({parameters}) {{ f({arguments}); }}", {}, calls.append, in_test=True).read()
    return calls[-1].arguments if calls else ()
