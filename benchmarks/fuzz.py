"""Fuzzes one reader with Atheris, for crashes and for slow inputs.

    python -m benchmarks.fuzz READER [--minutes 10]

An input that crashes, and the slowest, are saved in the current folder. The minutes are of
processor time, and Atheris makes the code many times slower.
"""

import argparse
import os
import sys
import tempfile
import time
import zlib
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["hlsl_check"]):
    from hlsl_check.analysis import Analysis
    from hlsl_check.change.diff import parse_diff
    from hlsl_check.change.overlay import tree_of_diff
    from hlsl_check.change.references import issue_references
    from hlsl_check.checklist.issue import parse_issue
    from hlsl_check.config import parse_config
    from hlsl_check.errors import InputError
    from hlsl_check.review import review
    from hlsl_check.rules import all_rules
    from hlsl_check.server.commands import command_lines
    from hlsl_check.server.instructions import parse_command
    from hlsl_check.source.cpp import CppFile
    from hlsl_check.source.execution import reachable_code
    from hlsl_check.source.filecheck import check_lines, prefixes_in_use
    from hlsl_check.source.header import read_header
    from hlsl_check.source.hlsl_types import calls_in_test
    from hlsl_check.source.limits import UnreadableError
    from hlsl_check.source.lit import LitTest
    from hlsl_check.source.method_calls import method_calls
    from hlsl_check.source.methods import builders  # noqa: F401 - it is imported on demand
    from hlsl_check.source.tablegen.reader import TableGen
    from hlsl_check.source.target import Target
    from hlsl_check.source.tree import MemoryTree, decode
    from hlsl_check.trace.subject import Subject
    from tests.coverage.test_declared import MACROS
    from tests.support.llvm import small_llvm
    from tests.support.overloads import codegen_test

    RULES = [rule.module for rule in all_rules().values()]

ROOT = Path(__file__).parent.parent
# Slowness shows only on long input, so some inputs have a piece repeated up to this size.
STRETCHED_BYTES = 60_000
STRETCH_ONE_IN = 64

COMMENT = (
    "Fixes #99116, part of llvm/llvm-project#1 and https://github.com/llvm/llvm-project/issues/2\n"
    "/hlsl-check skip sema no need\n> /hlsl-check\n```\n#3\n```\n<!-- #4 --> `#5` <pre>#6</pre>\n"
)
METHOD_CALLS = (
    "// RUN: %clang_cc1 -DT=Texture2D %s\ntypedef RWBuffer<int> Ints;\nusing Image = T<float4>;\n"
    "Ints A[2];\nvoid f(Image B) { auto C = B; A[0][1] = C.template Load<int>(g(1, 2)); }\n"
)
CONFIG = 'on-request = true\n[rules]\ndxil-op-name = "nit"\n'


def read_comment(content):
    issue_references(decode(content[:80]), decode(content))
    for line in command_lines(decode(content)):
        parse_command(line)


def read_tablegen(content):
    tablegen = TableGen([CppFile("a.td", decode(content))])
    tablegen.read_each(lambda record: list(map(record.get, record.fields)), tablegen.records)


def read_cpp(content):
    for cases in CppFile("a.cpp", decode(content)).cases_by_value.values():
        list(reachable_code(cases[0]))


def read_declarations(content):
    for declaration in read_header(CppFile("a.h", decode(content))):
        declaration.callees(Target.DIRECTX)


def read_lit(content):
    for name in ("a.hlsl", "a.ll"):
        test = LitTest(name, decode(content))
        lines = map(test.line_naming, test.callees)
        _ = [*lines, *check_lines(test), *prefixes_in_use(test), *test.error_lines]


def read_overloads(content):
    path = "clang/lib/Headers/hlsl/hlsl_compat_overloads.h"
    analysis = Analysis(MemoryTree({path: decode(content)}))
    coverage = analysis.coverage(Subject("cos"))
    _ = [*coverage.converted, *map(coverage.passages, coverage.cells)]


def read_calls(content):
    calls_in_test(LitTest("a.hlsl", decode(content)), "and")


def read_methods(content):
    """Either file may hold all of the set-up code."""
    path = "clang/lib/Sema/HLSLExternalSemaSource.cpp"
    _ = Analysis(MemoryTree({path: decode(content)})).source.methods.overloads


def read_method_calls(content):
    method_calls(LitTest("a.hlsl", decode(content)))


def review_diff(content):
    change = parse_diff(content)
    review(change, tree_of_diff(change))


def sources(*suffixes):
    return [text.encode() for path, text in small_llvm().items() if path.endswith(suffixes)]


def files(pattern):
    return [path.read_bytes() for path in ROOT.glob(pattern)]


# Each with its first inputs.
READERS = {
    "diff": (parse_diff, files("examples/*.diff")),
    "issue": (lambda content: parse_issue(decode(content)), files("tests/fixtures/issues/*")),
    "comment": (read_comment, [COMMENT.encode()]),
    "config": (lambda content: parse_config(decode(content)), [CONFIG.encode()]),
    "tablegen": (read_tablegen, sources(".td")),
    "cpp": (read_cpp, sources(".cpp")),
    "header": (read_declarations, sources(".h")),
    "lit": (read_lit, sources(".hlsl", ".ll")),
    "overloads": (read_overloads, [MACROS.encode(), *sources(".h")]),
    "calls": (read_calls, [codegen_test("and", "bool2", "bool2x3", count=2).encode()]),
    "methods": (read_methods, [b"\n".join(files("tests/fixtures/llvm_methods/clang/lib/Sema/*"))]),
    "method-calls": (read_method_calls, [METHOD_CALLS.encode()]),
    "review": (review_diff, files("examples/*.diff")),
}


def stretched(content):
    choice = zlib.crc32(content)
    if not content or choice % STRETCH_ONE_IN:
        return content
    start = (choice >> 12) % len(content)
    piece = content[start : start + 1 + (choice >> 6) % 24]
    return content[:start] + piece * (STRETCHED_BYTES // len(piece)) + content[start:]


def fuzz(read, seeds, minutes):
    runs, slowest = 0, 0

    def try_one(content):
        nonlocal runs, slowest
        content, started = stretched(content), time.process_time()
        with suppress(InputError, UnreadableError):
            read(content)
        runs += 1
        if (seconds := time.process_time() - started) > slowest:
            slowest = seconds
            Path("slowest-input").write_bytes(content)
        if started > 60 * minutes:
            print(f"{runs:,} inputs, no crash, the slowest took {slowest:.2f} s", flush=True)
            # Atheris would report `sys.exit` as a crash.
            os._exit(0)

    corpus = tempfile.mkdtemp()
    for number, seed in enumerate(seeds):
        Path(corpus, str(number)).write_bytes(seed)
    atheris.Setup([sys.argv[0], corpus, "-verbosity=0", "-report_slow_units=600"], try_one)
    atheris.Fuzz()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("reader", choices=READERS)
    parser.add_argument("--minutes", type=float, default=10)
    arguments = parser.parse_args()
    fuzz(*READERS[arguments.reader], arguments.minutes)
