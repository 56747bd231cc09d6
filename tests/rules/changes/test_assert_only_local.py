"""Locals that a release build would warn of. Where Clang is installed, it has the last word."""

import shutil
import subprocess

import pytest

from tests.support.llvm import edited, small_llvm, without_function
from tests.support.rules import assert_suggestions_work, findings

TREE = small_llvm()
LABEL = "case Builtin::BI__builtin_hlsl_elementwise_rcp: {\n"
RULE = "assert-only-local"

UNUSED = [
    "QualType Ty = E->getType();\nassert(Ty.isNull());",
    "const unsigned int N =\n    E->size();\nassert(N == 1 &&\n  E);",
    "auto *Same = E->self();\nif (E) {\n  assert(Same);\n}",
    "auto Ty = E->self()->getType();\nassert(Ty.isNull());",
    "const Expr &Ref = *E;\nassert(Ref.size());\nE->Ref = 1; // Ref",
    "bool Ok = false;\nOk = E->size();\nassert(Ok);",
    "int N = E->size();\nLLVM_DEBUG(use(N));",
]
USED = [
    "int N = E->size();\nassert(N);\nuse(N);",
    "int N = E->size();\nassert(N);\nif (N)\n  use(1);",
    "[[maybe_unused]] int N = E->size();\nassert(N);",
    "[[maybe_unused]]\nint N = E->size();\nassert(N);",
    "int N [[maybe_unused]] = E->size();\nassert(N);",
    "int N = E->size();\n(void)N;\nassert(N);",
    "#ifndef NDEBUG\nint N = E->size();\nassert(N);\n#endif",
    "LLVM_DEBUG({\n  use(1);\n  int N = E->size();\n  assert(N);\n});",
    "int &Slot = E->Ref;\nassert(!Slot);\nSlot = 1;",
    "auto &&Slot = E->Ref;\nassert(!Slot);\nSlot = 1;",
    "int *Slot = &E->Ref;\nassert(Slot);\n*Slot = 1;",
    "Guard G = E->guard();\nassert(G.ok());",
    "auto G = E->guard();\nassert(G.ok());",
    "int N = E->size(), M = N;\nassert(N);\nuse(M);",
]
PRELUDE = """
#define assert(x) ((void)0)
#define LLVM_DEBUG(...) do {} while (false)
struct QualType { bool isNull(); };
struct Guard { ~Guard(); bool ok(); };
struct Expr { QualType getType(); int size() const; Expr *self(); Guard guard(); int Ref; };
void use(int);
"""


def with_code(code):
    lines = (line if line[0] == "#" else f"    {line}" for line in code.split("\n"))
    return edited(TREE, "CGHLSLBuiltins.cpp", LABEL, LABEL + "\n".join(lines) + "\n")


@pytest.mark.parametrize("code", UNUSED)
def test_a_local_that_only_an_assertion_reads(code):
    (found,) = findings(TREE, with_code(code), RULE)
    assert found.functions == ("rcp",)
    assert_suggestions_work(TREE, with_code(code), RULE)


@pytest.mark.parametrize("code", USED)
def test_a_local_that_draws_no_warning_is_left_alone(code):
    assert findings(TREE, with_code(code), RULE) == []


@pytest.mark.skipif(not shutil.which("clang-22"), reason="needs clang-22")
@pytest.mark.parametrize("code", UNUSED + USED)
def test_clang_agrees(code):
    command = ["clang-22", "-xc++", "-fsyntax-only", "-Wall", "-DNDEBUG", "-"]
    source = f"{PRELUDE}void f(Expr *E) {{\n{code}\n}}\n"
    result = subprocess.run(command, input=source, capture_output=True, text=True, check=True)
    assert ("-Wunused" in result.stderr) == (code in UNUSED)


def test_removing_the_last_other_use_is_blamed_and_an_old_one_is_not():
    head = with_code("int N = E->size();\nassert(N);")
    assert len(findings(with_code(USED[0]), head, RULE)) == 1
    assert findings(head, with_code("int N = E->size();\nassert(N);\nuse(1);"), RULE) == []


def test_a_diff_alone_must_show_the_whole_block():
    head = with_code(UNUSED[0])
    assert len(findings(without_function(TREE, "rcp"), head, RULE, diff_only=True)) == 1
    long = with_code("use(1);\n" * 9 + "use(N);")
    head = edited(long, "CGHLSLBuiltins.cpp", LABEL, f"{LABEL}    int N = 1;\n    assert(N);\n")
    assert findings(long, head, RULE, diff_only=True) == []
