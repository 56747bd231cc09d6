"""The code of a test as each of its RUN lines has the preprocessor leave it."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from hlsl_check.source.commands import calls_in
from hlsl_check.source.conditions import CONSTANTS, Truth, decide
from hlsl_check.source.file import blank
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.lit import LitTest
from hlsl_check.source.macros import MAX_EXPANSION, expand_macros
from hlsl_check.source.preprocessor import DIRECTIVE, Stretch, has_conditions, stretches

_MAX_VARIANTS, _MAX_MACRO_DEPTH = 64, 3
_16_BIT_MACRO = "__HLSL_ENABLE_16_BIT"
_16_BIT_OPTION = re.compile(r"-fnative-(?:half|int16)-type|enable-16bit-types")
_OPTION = re.compile(r"""(?:^|\n)-D\n?(\w++)(?:=['"]?([^\n'"]*+))?""")
_OPTION_NAME = re.compile(r"-D\s*+(\w++)")
_DEFINITION = re.compile(r"\s*+(\w++)(.*)", re.DOTALL)
_IS_DEFINED = re.compile(r"defined\b\s*+\(?\s*+(\w++)\s*+\)?")
_WORD = re.compile(r"\w++")

type Macros = Mapping[str, str]


def variants_of(test: LitTest) -> Iterator[str]:
    """Each line keeps its number. Raises UnreadableError."""
    code = test.uncommented
    for macros in _macros_of_runs(test):
        yield _preprocessed(test, macros) if macros or "#" in code else code


def _macros_of_runs(test: LitTest) -> list[dict[str, str]]:
    """FileCheck has a `-D` of its own, which the code never sees."""
    code = test.uncommented
    if not any(name in code for name in set(_OPTION_NAME.findall(test.text))):
        return [{}]
    tools = [call for run in test.run_lines for call in calls_in(run.command)]
    compilers = [tool for tool in tools if "clang" in tool.tool or "dxc" in tool.tool]
    runs = {tuple(_OPTION.findall("\n".join(each.arguments))): None for each in compilers}
    return [{name: value or "1" for name, value in run} for run in runs][:_MAX_VARIANTS] or [{}]


def _preprocessed(test: LitTest, options: Macros) -> str:
    code = _compiled(test, options) if has_conditions(test.uncommented) else test.uncommented
    macros, values = dict(options), dict(options)
    for directive in DIRECTIVE.finditer(code):
        if directive["word"] == "define" and (found := _DEFINITION.match(directive["rest"])):
            name, value = found[1], " ".join(found[2].replace("\\\n", " ").split())
            if values.setdefault(name, value) != value:
                raise UnreadableError("a macro has two meanings")
            if not found[2].startswith("("):
                macros[name] = value
    return _substituted(expand_macros(code), macros)


def _compiled(test: LitTest, options: Macros) -> str:
    code = test.uncommented
    has_16_bit_run = _16_BIT_OPTION.search(test.text)
    defined_in_code = set(re.findall(r"#[ \t]*+define[ \t]++(\w++)", code))

    def decide_part(part: str) -> Truth:
        if not (tested := _IS_DEFINED.fullmatch(part)):
            return CONSTANTS.get(options.get(part, part), Truth.EITHER)
        name = tested[1]
        if name in options:
            return Truth.YES
        if name == _16_BIT_MACRO and not has_16_bit_run:
            return Truth.NO
        return Truth.EITHER if name[0] == "_" or name in defined_in_code else Truth.NO

    pieces = []
    # A stretch goes with the directive after it, which may be a `#define`.
    for stretch, following in pairwise([*stretches(code), Stretch(len(code), len(code), ())]):
        is_off = any(decide(each, decide_part) is Truth.NO for each in stretch.conditions)
        text = code[stretch.start : following.start]
        pieces.append(blank(text) if is_off else text)
    return "".join(pieces)


def _substituted(code: str, macros: Macros) -> str:
    room = MAX_EXPANSION

    def value_of(word: re.Match[str]) -> str:
        nonlocal room
        value = macros.get(word[0], word[0])
        room -= len(value) - len(word[0])
        if room < 0:
            raise UnreadableError("the macros expand to too much")
        return value

    for _ in range(_MAX_MACRO_DEPTH):
        if macros and not macros.keys().isdisjoint(_WORD.findall(code)):
            code = _WORD.sub(value_of, code)
    return code
