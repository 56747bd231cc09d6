"""Finds a function's lit tests, and the checks in them that name its own links."""

import re

from benchmarks.slips.instructions import instructions
from hlsl_check.source.target import is_target_intrinsic

CODEGEN = "clang/test/CodeGen"
SEMA = "clang/test/Sema"
DIRECTX = "llvm/test/CodeGen/DirectX"
SPIRV = "llvm/test/CodeGen/SPIRV"

CHECK = r"^[ \t]*(?://|;)+[ \t]*(?!RUN|NOTE|TODO|FIXME|COM)(?P<prefix>[A-Z][\w-]*)(?P<colon>:).*"
# With the lines that continue it.
RUN = r"^[ \t]*(?://|;)[ \t]*RUN:(?:.*\\[ \t]*\n)*.*\n"
# How a check may spell the target of an intrinsic.
ANY_TARGET = r"(?:dx|spv|\[\[\w+\]\]|\{\{[^}]*\}\})"
# What may follow an intrinsic's name, as in `.v4f32`. `ddx.coarse` is not `ddx`.
TYPE_SUFFIXES = r"(?:\.[a-z]+\d\w*+)*+(?!\.?\w)"


def passing_tests(function, folder):
    """Those that expect no error."""
    tests = function.tests_under(folder)
    return [test for test in tests if not test.in_text(r"RUN:.*(\bnot |-verify(?![-\w]))")]


def in_checks(function, folder, pattern):
    """Each match in a check that looks for something, with its line."""
    return [
        (test.part(check), match)
        for test in passing_tests(function, folder)
        for check in test.in_text(CHECK)
        if not check["prefix"].endswith("-NOT")
        for match in test.part(check).in_text(pattern)
    ]


def intrinsic_checks(function):
    names = {stem(name) for name in function.intrinsics}
    choice = "|".join(re.sub(r"\.", "[._]", name) for name in sorted(names, key=len, reverse=True))
    pattern = rf"llvm\.(?:(?P<target>{ANY_TARGET})\.)?(?P<stem>{choice}){TYPE_SUFFIXES}"
    return in_checks(function, CODEGEN, pattern) if names else []


def op_checks(function):
    opcodes = {str(op.opcode) for op in function.ops}
    pattern = r"@(?P<callee>dx\.op\.(?P<class>\w+)[\w.]*)\(i32 (?P<opcode>\d+)"
    found = in_checks(function, DIRECTX, pattern)
    return [(line, match) for line, match in found if match["opcode"] in opcodes]


def instruction_checks(function):
    names = instructions(function)
    return in_checks(function, SPIRV, rf"(?<= )(?:{'|'.join(names)})\b") if names else []


def stem(intrinsic):
    """As IR spells it, without the target: `wave.reduce.sum`."""
    name = intrinsic.partition("_")[2] if is_target_intrinsic(intrinsic) else intrinsic
    return name.replace("_", ".")
