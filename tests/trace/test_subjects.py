"""Changes that touch a function's links without being about it, or without adding them."""

import pytest

from hlsl_check.checklist.model import Checklist
from hlsl_check.review import review
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import change_between, edited, small_llvm, without_function

LLVM = small_llvm()
SELECTOR = "SPIRVInstructionSelector.cpp"
CODEGEN = "clang/lib/CodeGen"


def reviewed(base, head, title, **options):
    return review(change_between(base, head, title), MemoryTree(head), **options).intrinsics


def names(*arguments, **options):
    return [progress.name for progress in reviewed(*arguments, **options)]


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (SELECTOR, "CL::sin", "CL::native_sin"),
        (SELECTOR, "G_FSIN", "G_OTHER"),
        ("CGBuiltin.cpp", "Intrinsic::sin", "llvm::Intrinsic::sin"),
    ],
)
def test_work_on_generic_code_needs_a_sign_of_hlsl(file, old, new):
    base = edited(LLVM, file, old, new)
    assert names(base, LLVM, "Fix sin for OpenCL") == []
    assert names(base, LLVM, "[HLSL] Fix sin") == ["sin"]
    assert names(base, LLVM, "Fix it", checklists=[Checklist("sin", ())]) == ["sin"]
    untested = {path: text for path, text in base.items() if "hlsl-intrinsics/sin" not in path}
    assert names(untested, LLVM, "[SPIRV] Lower sin") == ["sin"]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("[HLSL] Relax any check of a label", []),
        ("[HLSL] Relax the checks of `any`", ["any"]),
        ("[HLSL] Relax the checks of the any intrinsic", ["any"]),
        ("[HLSL] Relax the checks of clip", ["clip"]),
    ],
)
def test_an_everyday_word_in_the_title_names_a_function_only_if_marked(title, expected):
    head = {path: text.replace("CHECK-LABEL", "CHECK") for path, text in LLVM.items()}
    assert names(LLVM, head, title) == expected


def test_a_declaration_that_moves_to_the_table_was_done_earlier():
    header = "hlsl_alias_intrinsics.h"
    written = "_HLSL_BUILTIN_ALIAS(__builtin_hlsl_elementwise_rcp)\nfloat rcp(float);\n"
    (table,) = (path for path in LLVM if path.endswith("HLSLIntrinsics.td"))
    base = {**LLVM, table: without_function(LLVM, "rcp")[table]}
    base = edited(base, header, "namespace hlsl {\n", f"namespace hlsl {{\n{written}")
    (progress,) = reviewed(base, LLVM, "Rewrite aliases in TableGen")
    assert (progress.name, progress.settled_count) == ("rcp", 12)
    assert not any(step.in_change for step in progress.steps)


def test_cases_that_move_to_another_file_were_done_earlier():
    base = {**LLVM}
    base[f"{CODEGEN}/CGBuiltin.cpp"] += base.pop(f"{CODEGEN}/CGHLSLBuiltins.cpp")
    found = reviewed(base, LLVM, "[clang] Split a file")
    assert len(found) > 10
    assert not any(step.in_change for progress in found for step in progress.steps)


def test_a_resource_method_is_about_no_function():
    label = "  case Builtin::BI__builtin_hlsl_any:"
    case = "  case Builtin::BI__builtin_hlsl_resource_sample:\n    return sample(E);\n"
    record = "def int_dx_resource_sample_clamp : DefaultAttrsIntrinsic<[], []>;\n"
    head = edited(LLVM, "CGHLSLBuiltins.cpp", label, case + label)
    head = edited(head, "IntrinsicsDirectX.td", "let ", f"{record}let ")
    assert names(LLVM, head, "[HLSL] Sample any texture and clamp its level") == []
