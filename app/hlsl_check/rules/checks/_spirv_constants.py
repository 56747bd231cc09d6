"""The scopes and group operations that a SPIR-V test expects, held against DXC's."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hlsl_check.expected.spirv import SpirvVariant, spirv_variants
from hlsl_check.reference.spirv import OPERAND_ENUMS, spirv_grammar
from hlsl_check.rules.context import Problem
from hlsl_check.source.check_runs import CheckRun
from hlsl_check.source.filecheck import CheckLine
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.wording import listed

# Several sets of memory semantics may be right, so those are left to the selector's rules.
_IDS = {"Execution": "execution scope", "Memory": "memory scope", "Direction": "direction"}
_OPERAND = re.compile(r"(?:\[\[.{0,200}?\]\]|\{\{.{0,200}?\}\}|\S)++")
_VARIABLE = re.compile(r"%?\[\[#?(\w++)\]\]")
_ANY_TEXT = re.compile(r"\.[*+]")


class _Expectation(NamedTuple):
    """A check line that names one of the function's instructions."""

    variant: SpirvVariant
    run: CheckRun
    line: CheckLine
    # What follows the name.
    operands: list[re.Match[str]]


def wrong_constants(chain: Chain, runs: Sequence[CheckRun]) -> Iterator[Problem]:
    """`runs` are those of one test."""
    expectations = [each for run in runs for each in _expectations(chain, run)]
    yield from _wrong_operations(chain, expectations)
    for variant, run, line, operands in expectations:
        yield from _wrong_ids(chain, variant, run, line, [each[0] for each in operands])


def _expectations(chain: Chain, run: CheckRun) -> Iterator[_Expectation]:
    for variant in spirv_variants(chain.name):
        for line in run.lines_expecting(f"{variant.name} ") if variant.constants else ():
            operands = list(_OPERAND.finditer(run.test.text, line.pattern_start, line.span[1]))
            words = [each[0] for each in operands]
            if variant.name in words:
                yield _Expectation(variant, run, line, operands[words.index(variant.name) + 1 :])


def _wrong_operations(chain: Chain, expectations: Sequence[_Expectation]) -> Iterator[Problem]:
    """One for each wrong word, however many lines and instructions repeat it."""
    by_words: dict[tuple[str, str], list[tuple[_Expectation, re.Match[str]]]] = {}
    for expectation in sorted(expectations, key=lambda each: each.line.span):
        right = expectation.variant.constants.get("Operation")
        operations = spirv_grammar().enums["GroupOperation"]
        for operand in expectation.operands:
            if right and operations.get(operand[0], right.value) != right.value:
                by_words.setdefault((operand[0], right.name), []).append((expectation, operand))
    for (written, meant), places in by_words.items():
        line = places[0][0].line
        instructions = listed((each.variant.name for each, _ in places), "or")
        edits = dict.fromkeys(line.test.edit(*operand.span(), meant) for _, operand in places)
        yield Problem(
            line.site,
            f"DXC lowers `{chain.name}` to {instructions} with the group operation `{meant}`. "
            f"The test expects `{written}`{f' on {len(edits)} lines' if len(edits) > 1 else ''}.",
            f"{chain.name} {written}",
            tuple(edits),
        )


def _wrong_ids(
    chain: Chain, variant: SpirvVariant, run: CheckRun, line: CheckLine, operands: list[str]
) -> Iterator[Problem]:
    names = [name for name in variant.entry.operands if name != "Result"]
    for name, operand in zip(names, operands, strict=False):
        # It may stand for several operands.
        if operand.startswith("{{") and _ANY_TEXT.search(operand):
            return
        right, variable = variant.constants.get(name), _VARIABLE.fullmatch(operand)
        if not (right and variable and name in _IDS):
            continue
        capture = _last_capture(run, variable[1], line)
        value = _constant_of(capture) if capture else None
        if capture and value is not None and value != right.value:
            yield Problem(
                capture.site,
                f"DXC lowers `{chain.name}` with the {_IDS[name]} {_described(name, right.value)}. "
                f"The test expects {_described(name, value)}: it captures `{variable[1]}` here, "
                f"and passes it to `{variant.name}`.",
                f"{chain.name} {variable[1]}",
            )


def _last_capture(run: CheckRun, variable: str, use: CheckLine) -> CheckLine | None:
    capture = re.compile(rf"\[\[#?{variable}:")
    earlier = (line for line in reversed(run.positive_lines) if line.span < use.span)
    return next((line for line in earlier if capture.search(line.pattern)), None)


def _constant_of(capture: CheckLine) -> int | None:
    if "OpConstantNull" in capture.pattern:
        return 0
    constant = re.search(r"= OpConstant \S++ (\d{1,10})(?:\{\{\$\}\})?\s*+$", capture.pattern)
    return int(constant[1]) if constant else None


def _described(operand: str, value: int) -> str:
    enum = spirv_grammar().enums[OPERAND_ENUMS[operand]] if operand in OPERAND_ENUMS else {}
    name = next((name for name in enum if enum[name] == value), None)
    return f"`{name}` ({value})" if name else str(value)
