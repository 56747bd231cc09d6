"""Slips that pass on the author's machine, and break a buildbot after merging."""

import re

from benchmarks.slips import checks
from benchmarks.slips.function import body_of
from benchmarks.slips.model import Variant
from benchmarks.slips.region import BRACKETED, Region

OUTPUT_WORDS = ("-o", "emit-llvm")


def emit_llvm_without_output(function):
    """Clang then writes beside the test, and some bots' sources are read-only."""
    for test in function.tests_under("clang/test"):
        for run in map(test.part, test.in_text(checks.RUN)):
            outputs = run.in_text(r" -o ?-(?=\s)")
            if run.in_text(r"< ?%s"):
                continue
            if outputs and run.in_text(r"-emit-llvm\s"):
                yield Variant([run.replace(outputs[0], "")], OUTPUT_WORDS)
            elif not run.in_text(r" -o\b"):
                for match in run.in_text("-emit-llvm-only"):
                    yield Variant([run.replace(match, "-emit-llvm")], OUTPUT_WORDS)


def not_outside_if(function):
    """Without the tools, lit is left with a bare `not`."""
    words = ["`not`", "%if", "spirv-tools"]
    errors = f"{checks.SPIRV}/opencl/{function.name}-error.ll"
    if errors in function.tree.files:
        test = Region.whole(function.tree.file(errors))
        for match in test.in_text(r"RUN: (?:%if spirv-tools %\{ )?not (llc .*?)(?: %\})?$"):
            edit = test.replace(match, f"RUN: not %if spirv-tools %{{ {match[1]} %}}")
            yield Variant([edit], words)
        return
    for test in checks.passing_tests(function, checks.SPIRV):
        for match in test.in_text(r"^; RUN: %if spirv-tools .*[^\\]\n")[-1:]:
            command = "llc -O0 -mtriple=spirv64-unknown-unknown %s -o /dev/null -filetype=obj"
            line = f"; RUN: not %if spirv-tools %{{ {command} %}}\n"
            yield Variant([test.insert(match.end(), line)], words)


def local_only_for_assert(function):
    """A release build warns that it is unused, and some bots make that an error."""
    for region in function.codegen:
        for check in region.in_code(rf"^( +)assert\({BRACKETED}\);"):
            uses = region.part(check).in_code(r"E->getArg\(0\)->getType\(\)")
            if uses:
                local = f"{check[1]}QualType FirstTy = E->getArg(0)->getType();\n"
                edits = [region.replace(use, "FirstTy") for use in uses]
                yield Variant([region.insert(check.start(), local), *edits], _words("FirstTy"))
    for body in map(body_of, function.codegen_cases):
        yield from _added_count(body, "E->getNumArgs()", f"< {function.arity + 1}")
    for helper in function.own_selector_code[len(function.selector_cases) :]:
        if re.search(r"\bI\.get", helper.code):
            yield from _added_count(helper, "I.getNumOperands()", "> 0")


def _added_count(block, value, condition):
    for match in block.in_text(r"\{\n( +)")[:1] if block.code.startswith("{") else ():
        indent = match[1]
        lines = f"unsigned OperandCount = {value};\n{indent}assert(OperandCount {condition});"
        yield Variant([block.insert(match.end(), f"{lines}\n{indent}")], _words("OperandCount"))


def _words(local):
    return [local, "assert", "maybe_unused"]


KINDS = (emit_llvm_without_output, not_outside_if, local_only_for_assert)
