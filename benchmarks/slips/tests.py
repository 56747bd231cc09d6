"""Slips that make a lit test prove nothing, or the wrong thing."""

import re

from benchmarks.slips import checks
from benchmarks.slips.checks import instruction_checks, intrinsic_checks, op_checks, stem
from benchmarks.slips.instructions import WRONG_OPERANDS, instructions
from benchmarks.slips.model import Variant
from benchmarks.slips.region import replace_all
from hlsl_check.source.target import Target, is_target_intrinsic

ANYTHING = "{{.*}}"
UNNAMED_WORDS = (
    *("never", "no check", "no `CHECK", "none of", "nothing checks", "unchecked", "not checked"),
    *("does not check", "do not check", "does not name", "do not name", "does not look for"),
)
PASSES = ("dxil-op-lower", "dxil-intrinsic-expansion")


def intrinsic_unchecked(function):
    edits = [line.replace(match, ANYTHING) for line, match in intrinsic_checks(function)]
    yield Variant(edits, [*UNNAMED_WORDS, *_intrinsic_words(function.intrinsics)])


def one_target_unchecked(function):
    found = intrinsic_checks(function)
    if {match["target"] for _, match in found} >= set(Target):
        for target in Target:
            edits = [line.replace(m, ANYTHING) for line, m in found if m["target"] == target]
            names = [name for name in function.intrinsics if target.owns(name)]
            yield Variant(edits, [*UNNAMED_WORDS, *_intrinsic_words(names), target.label])


def op_unchecked(function):
    found = op_checks(function)
    edits = [line.replace(match, f"@{ANYTHING}(i32 {ANYTHING}") for line, match in found]
    yield Variant(edits, [*UNNAMED_WORDS, "dx.op", "opcode", *_op_words(function.ops)])


def instruction_unchecked(function):
    edits = [line.replace(match, ANYTHING) for line, match in instruction_checks(function)]
    yield Variant(edits, [*UNNAMED_WORDS, "instruction", *instructions(function)])


def checks_sibling_intrinsic(function):
    found = intrinsic_checks(function)
    has_target = any(match["target"] for _, match in found)
    found = [(line, match) for line, match in found if bool(match["target"]) == has_target]

    def alike(sibling):
        """Its intrinsics that exist on each of the function's targets."""
        names = [name for name in sibling.intrinsics if not name.startswith("__")]
        if not has_target:
            return [name for name in names if not is_target_intrinsic(name)]
        targets = [target for target in Target if any(map(target.owns, function.intrinsics))]
        return [
            name
            for name in filter(is_target_intrinsic, names)
            if all(f"{target}_{name.partition('_')[2]}" in names for target in targets)
        ]

    for sibling, wrong in function.from_siblings(alike):
        edits = [line.replace(match, stem(wrong), "stem") for line, match in found]
        yield Variant(edits, [sibling.name, *_intrinsic_words([wrong, *function.intrinsics])])


def checks_sibling_op(function):
    found = op_checks(function)
    own = {op.opcode for op in function.ops}
    for sibling, op in function.from_siblings(lambda f: [o for o in f.ops if o.opcode not in own]):
        edits = [line.replace(match, str(op.opcode), "opcode") for line, match in found]
        edits += [line.replace(match, op.op_class, "class") for line, match in found]
        yield Variant(edits, [sibling.name, *_op_words([op, *function.ops])])


def checks_sibling_instruction(function):
    found, own = instruction_checks(function), instructions(function)
    is_core = any(match[0].startswith("Op") for _, match in found)

    def alike(sibling):
        names = [name for name in instructions(sibling) if name not in own]
        return [name for name in names if name.startswith("Op") == is_core]

    for sibling, wrong in function.from_siblings(alike):
        edits = [line.replace(match, wrong) for line, match in found]
        yield Variant(edits, [sibling.name, wrong, *own])


def checks_wrong_constant(function):
    """The constants that tell apart the functions that share an op or an instruction."""
    if any(selector.constants for op in function.ops for selector in op.selectors):
        constants = [
            (line, match)
            for line, _ in op_checks(function)
            for match in line.in_text(r"(?<=, )(i8|i32) (\d+)")[:1]
        ]
        for _, first in constants[:1]:
            wrong = str(int(first[2]) ^ 1)
            edits = [line.replace(match, wrong, 2) for line, match in constants]
            yield Variant(edits, ["constant", first[2], wrong])
    operations = checks.in_checks(function, checks.SPIRV, r"(?<= )(Reduce|ExclusiveScan)\b")
    for _, first in operations[:1]:
        for wrong in WRONG_OPERANDS[first[0]]:
            edits = [line.replace(match, wrong) for line, match in operations]
            yield Variant(edits, ["group operation", first[0], wrong])
    uses = checks.in_checks(function, checks.SPIRV, r"OpGroupNonUniform\w+ \S+ %\[\[#(\w+)\]\]")
    for _, use in uses[:1]:
        pattern = rf"%\[\[#{use[1]}:\]\] = OpConstant \S+ (3)\b"
        scopes = checks.in_checks(function, checks.SPIRV, pattern)
        edits = [line.replace(match, "2", 1) for line, match in scopes]
        yield Variant(edits, ["scope", "Subgroup", "Workgroup"])


def check_without_colon(function):
    for find in (intrinsic_checks, op_checks, instruction_checks):
        lines = [line for line, _ in find(function)]
        # The first and the last are enough, and keep a long test from crowding out the others.
        for line in lines[:1] + lines[-1:]:
            (check,) = line.in_text(checks.CHECK)
            yield Variant([line.replace(check, "", "colon")], ["colon", "`:`"])


def no_lowering_pass(function):
    tests = checks.passing_tests(function, checks.DIRECTX)
    runs = [test.part(run) for test in tests for run in test.in_text(checks.RUN)]
    names = "|".join(PASSES)
    edits = replace_all(runs, rf" --?(?:{names})\b|,(?:{names})\b", "")
    yield Variant(edits, [*PASSES, "lowering pass", "no pass"])


def no_spirv_val(function):
    tests = checks.passing_tests(function, checks.SPIRV)
    runs = [(test, run) for test in tests for run in test.in_text(checks.RUN)]
    edits = [test.replace(run, "") for test, run in runs if "spirv-val" in run[0]]
    yield Variant(edits, ["spirv-val"])


def sema_test_calls_sibling(function):
    tests = function.tests_under(checks.SEMA)
    for sibling, builtin in function.from_siblings(lambda each: each.builtins):
        wrong = dict.fromkeys((each.spelling for each in function.builtins), builtin.spelling)
        wrong[function.name] = sibling.name
        pattern = rf"\b(?:{'|'.join(map(re.escape, wrong))})(?=\()"
        calls = [(test, match) for test in tests for match in test.in_code(pattern)]
        edits = [test.replace(match, wrong[match[0]]) for test, match in calls]
        words = [sibling.name, *wrong.values(), *(each.spelling for each in function.builtins)]
        yield Variant(edits, words)
        # One call is left over from the copy.
        yield Variant(edits[-1:], words)


def _intrinsic_words(names):
    words = [*names, *map(stem, names)]
    return [*words, *(f"{prefix}{name}" for name in names for prefix in ("llvm.", "int_"))]


def _op_words(ops):
    return [word for op in ops for word in (op.name, str(op.opcode))]


KINDS = (
    intrinsic_unchecked,
    one_target_unchecked,
    op_unchecked,
    instruction_unchecked,
    checks_sibling_intrinsic,
    checks_sibling_op,
    checks_sibling_instruction,
    checks_wrong_constant,
    check_without_colon,
    no_lowering_pass,
    no_spirv_val,
    sema_test_calls_sibling,
)
