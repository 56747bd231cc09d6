"""Slips in the SPIR-V instruction selector."""

import re

from benchmarks.slips.function import body_of
from benchmarks.slips.instructions import (
    CONFUSED,
    CONFUSED_IN_GLSL,
    WRONG_OPERANDS,
    confused_with,
    glsl_names,
    instructions,
)
from benchmarks.slips.model import Variant
from benchmarks.slips.region import BRACKETED, matches_in_code
from benchmarks.slips.sema import FALL_WORDS
from hlsl_check.model import Edit

HELPER_CALL = rf"\breturn (?P<call>(?P<helper>select\w+)(?:<\w+>)?\((?P<arguments>{BRACKETED})\));"
OPERAND = rf"\s*\.add(?:Use|Imm)\((?P<value>{BRACKETED})\)"
WIDTH_WORDS = ("16", "64", "32", "half", "width")


def wrong_instruction(function):
    for region, match in matches_in_code(function.own_selector_code, r"SPIRV::(Op\w+)"):
        for wrong in confused_with(match[1], CONFUSED):
            yield Variant([region.replace(match, wrong, 1)], [match[1], wrong])


def wrong_glsl_instruction(function):
    own = {_but_for_nans(name) for name in glsl_names(function)}

    def different(sibling):
        return [name for name in glsl_names(sibling) if _but_for_nans(name) not in own]

    for region, match in matches_in_code(function.own_selector_code, r"\bGL::(\w+)"):
        choices = confused_with(match[1], CONFUSED_IN_GLSL)
        for wrong in choices or [name for _, name in function.from_siblings(different)]:
            yield Variant([region.replace(match, wrong, 1)], [match[1], wrong])


def logical_for_bitwise(function):
    pattern = r"SPIRV::(OpGroupNonUniformBitwise\w+)"
    for region, match in matches_in_code(function.own_selector_code, pattern):
        wrong = match[1].replace("Bitwise", "Logical")
        yield Variant([region.replace(match, wrong, 1)], [match[1], wrong, "logical", "bitwise"])


def wrong_scope(function):
    return _wrong_operands(function, "Scope", "scope")


def wrong_group_operation(function):
    return _wrong_operands(function, "GroupOperation", "group operation")


def sibling_helper(function):
    calls = _dedicated_calls(function)
    own = {"".join(match["call"].split()) for _, match in calls}

    def different(sibling):
        found = _dedicated_calls(sibling)
        return [(r, match) for r, match in found if "".join(match["call"].split()) not in own]

    for region, match in calls:
        for sibling, (home, other) in function.from_siblings(different):
            words = [match["helper"], other["helper"], sibling.name]
            words += [*instructions(function), *instructions(sibling)]
            if other["helper"] == match["helper"]:
                words += ["signed", "unsigned", "direction"]
            yield Variant([region.replace(match, home.part(other, "call").text, "call")], words)


def fall_through(function):
    for case in function.selector_cases:
        body = body_of(case)
        following = re.compile(r"\s*case [\w:]*::(\w+):").match(body.file.code, body.end)
        if not following:
            continue
        words = [*FALL_WORDS, "`return`", following[1]]
        for match in body.in_code(r"\b(return )select[^;]*;[\s}]*\Z"):
            yield Variant([body.replace(match, "", 1)], words)
            if body.code.startswith("return"):
                # The label is put in above a neighbour's, and gets no body of its own.
                neighbours = [
                    each
                    for each in function.tree.functions
                    if any(other.value == following[1] for other in each.selector_cases)
                ]
                names = [name for each in (function, *neighbours) for name in instructions(each)]
                lines = body.lines
                yield Variant([Edit(body.path, lines.start, lines.end, "")], [*words, *names])


def missing_operand(function):
    for region, builder in matches_in_code(_all_code(function), r"\bBuildMI\([^;]*;"):
        if re.search(r"addDef\(ResVReg\)|Barrier", builder[0]):
            for match in region.part(builder).in_code(OPERAND):
                if not re.search("getSPIRVTypeID|InstructionSet", match["value"]):
                    words = ["operand", "operands", "addUse", "addImm", "scope", "group operation"]
                    yield Variant([region.replace(match, "")], words)


def width_not_converted(function):
    for region in _all_code(function):
        arms = {m[1]: m for m in region.in_code(r"case (16|32|64):\s*(return [^;]*;)")}
        if "32" in arms:
            for width in sorted(arms.keys() - {"32"}):
                edits = [region.remove(arms[width])]
                edits.append(region.insert(arms["32"].start(), f"case {width}:\n  "))
                yield Variant(edits, WIDTH_WORDS)
        for match in region.in_code(r"if \(\w*Width (==) 32\)\s*\{?\s*(?:return )?BuildMI"):
            yield Variant([region.replace(match, "<=", 1)], WIDTH_WORDS)
    for region, match in _dedicated_calls(function):
        names = glsl_names(function)
        if len(names) == 1 and names[0].startswith("Find"):
            call = f"selectExtInst(ResVReg, ResType, I, GL::{names[0]})"
            yield Variant([region.replace(match, call, "call")], WIDTH_WORDS)


def _but_for_nans(name):
    return re.sub("^N(?=[A-Z])", "F", name)


def _all_code(function):
    return [*map(body_of, function.selector_cases), *function.selector_helpers]


def _wrong_operands(function, enum, word):
    pattern = rf"SPIRV::{enum}::(\w+)"
    found = matches_in_code(function.own_selector_code, pattern)
    for region, match in found or matches_in_code(function.selector_helpers, pattern):
        for wrong in WRONG_OPERANDS.get(match[1], ()):
            yield Variant([region.replace(match, wrong, 1)], [match[1], wrong, word])


def _dedicated_calls(function):
    """Its cases' calls of helpers that are not told which instruction to build."""
    calls = matches_in_code(map(body_of, function.selector_cases), HELPER_CALL)
    return [
        (region, match) for region, match in calls if not re.search("::|IID", match["arguments"])
    ]


KINDS = (
    wrong_instruction,
    wrong_glsl_instruction,
    logical_for_bitwise,
    wrong_scope,
    wrong_group_operation,
    sibling_helper,
    fall_through,
    missing_operand,
    width_not_converted,
)
