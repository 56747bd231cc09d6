"""The types that we give to arguments, against those in clang's syntax tree."""

import json
import re
import shutil
import subprocess
from collections import Counter, defaultdict

import pytest

from hlsl_check.source.commands import calls_in
from hlsl_check.source.hlsl_types import calls_in_test
from hlsl_check.source.hlsl_types.expressions import STRUCT
from hlsl_check.source.lit import LitTest
from hlsl_check.source.overloads.types import read_type

pytestmark = pytest.mark.skipif(not shutil.which("clang-22"), reason="clang-22 is not installed")

SPELLINGS = {
    "unsigned short": "uint16_t",
    "unsigned long": "uint64_t",
    "unsigned int": "uint",
    "short": "int16_t",
    "long": "int64_t",
}
IMPLICIT = {"ImplicitCastExpr", "HLSLOutArgExpr", "OpaqueValueExpr", "MaterializeTemporaryExpr"}
OPTION = re.compile(r"(?:-triple[ =]|-std=|-D ?|-fnative-)\S+")
# Clang dumps only the declarations with this name, and not the 100 MB of its headers.
NAMESPACE = "the_test"


def options_of_runs(test):
    tools = [tool for run in test.run_lines for tool in calls_in(run.command)]
    commands = [" ".join(tool.arguments) for tool in tools if "clang" in tool.tool]
    return dict.fromkeys(" ".join(OPTION.findall(command)) for command in commands)


def syntax_tree(test, options, compiler):
    command = [*compiler, "-x", "hlsl", "-finclude-default-header", *options.split()]
    command += ["-ast-dump=json", "-ast-dump-filter", NAMESPACE, "-"]
    source = f"namespace {NAMESPACE} {{ {test.text}\n}}"
    dump = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    return json.JSONDecoder().raw_decode(dump.stdout or "{}")[0], source


def as_written(node):
    while node["kind"] in IMPLICIT:
        node = node["inner"][0]
    return node


def type_of(node):
    written = as_written(node)["type"]
    text = written.get("desugaredQualType", written["qualType"])
    text = re.sub(r"\b(?:const|volatile|groupshared|hlsl_\w+|row_major|column_major)\b", "", text)
    text = re.sub("|".join(SPELLINGS), lambda word: SPELLINGS[word[0]], text)
    return read_type(text) or text


def calls_under(node, source):
    if node.get("kind") == "CallExpr":
        function, *arguments = node["inner"]
        declaration = as_written(function).get("referencedDecl", {})
        start = node["range"]["begin"]
        place = start.get("expansionLoc", start)
        # Clang adds some calls, and a `using` brings in those of the headers.
        is_written = declaration.get("name", "?") in source and "includedFrom" not in place
        if declaration.get("kind") == "FunctionDecl" and is_written:
            passed = [each for each in arguments if each["kind"] != "CXXDefaultArgExpr"]
            line = source.encode().count(b"\n", 0, place["offset"]) + 1
            yield declaration["name"], line, tuple(map(type_of, passed))
    for child in node.get("inner", ()):
        yield from calls_under(child, source)


def verdicts(test, compiler):
    """For each argument that clang sees and that is a number. Also each call that we misread."""
    truths = defaultdict(set)
    for options in options_of_runs(test):
        for callee, line, types in calls_under(*syntax_tree(test, options, compiler)):
            if line not in test.error_lines:
                truths[callee, line].add(types)
    for (callee, line), true_calls in truths.items():
        place = f"{test.path}:{line} {callee}"
        calls = [call for call in calls_in_test(test, callee) if call.line == line]
        # Only numbers are compared, and clang's other types read as None.
        ours = [tuple(None if each == STRUCT else each for each in c.arguments) for c in calls]
        for types in ours:
            if not any(agree(types, truth) for truth in true_calls):
                yield "wrong", f"{place} {types}"
        for truth in true_calls:
            agreeing = [types for types in ours if agree(types, truth)]
            for index, true_type in enumerate(truth):
                if not isinstance(true_type, str):
                    is_known = any(types[index] for types in agreeing)
                    yield "right" if is_known else "unknown" if agreeing else "missed", place


def agree(ours, truth):
    return len(ours) == len(truth) and all(a in (None, b) for a, b in zip(ours, truth, strict=True))


def clang_22(root):
    return ["clang-22", "-cc1", "-internal-isystem", root / "clang/lib/Headers"]


def test_the_tests_of_builtins(llvm_22):
    paths = sorted((llvm_22 / "clang/test/CodeGenHLSL/builtins").glob("*.hlsl"))
    tests = [LitTest(path.name, path.read_text(encoding="utf-8")) for path in paths]
    found = [each for test in tests for each in verdicts(test, clang_22(llvm_22))]
    assert [each for each in found if each[0] in ("wrong", "missed")] == []
    counts = Counter(verdict for verdict, _ in found)
    assert counts["unknown"] < counts["right"] * 0.02


def test_each_operator_on_each_pair_of_types(llvm_22):
    types = [
        element + shape
        for element in ("bool", "int16_t", "uint", "int64_t", "half", "float")
        for shape in ("", "2", "3x2")
    ]
    expressions = [f"a {sign} b" for sign in ("+", "*", "&", "<<", "<", "&&")]
    expressions += ["-a", "!a", "~a", "a[0]", "a.xx", "a ? a : b", "a * 2", "1.5 - a"]
    lines = [
        "// RUN: %clang_cc1 -triple dxil-pc-shadermodel6.6-library \\",
        "// RUN:   -fnative-half-type -fnative-int16-type %s",
        "template <typename T> void take(T) {}",
        *(
            f"void f{number}({left} a, {right} b) {{ take({expression}); }}"
            for number, expression in enumerate(expressions)
            for left in types
            for right in (types if "b" in expression else types[:1])
            # Clang crashes on a vector with a matrix.
            if {len(read_type(left).sizes), len(read_type(right).sizes)} != {1, 2}
        ),
    ]
    test = LitTest("operators.hlsl", "\n".join(lines))
    found = list(verdicts(test, [*clang_22(llvm_22), "-ferror-limit", "0"]))
    assert [each for each in found if each[0] in ("wrong", "missed")] == []
    assert Counter(verdict for verdict, _ in found)["right"] > 500
