"""Methods in real LLVM, with clang as the oracle."""

import re
import subprocess

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.model import State
from hlsl_check.reference.methods import methods
from hlsl_check.review import status
from hlsl_check.source.checkout import CheckoutTree
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import files_of, knocked_out
from tests.trace.test_real_trees import TRIPLES, clang, steps_of, tool


def syntax_tree(compiler, source):
    command = [compiler, "-cc1", "-x", "hlsl", "-triple", TRIPLES["dx"], "-ast-dump", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=False).stdout


def methods_that_clang_has(compiler):
    found = set()
    declared_type = r"\n\| [|`]-(ClassTemplate|CXXRecord)Decl .*?sloc> [a-z <>]*([A-Z]\w+)"
    for kind, name in re.findall(declared_type, syntax_tree(compiler, "")):
        is_template = kind == "ClassTemplate"
        tree = syntax_tree(compiler, f"{name}{'<float>' if is_template else ''} Object;")
        # A type within the type, such as that of `mips`, has its methods indented further.
        member = rf"\n[| ]{{{6 if is_template else 4}}}[|`]-(?:CXXMethod|FunctionTemplate)Decl"
        names = re.findall(rf"{member} .*?sloc> [a-z ]*?\b([A-Z]\w*|operator\[\])", tree)
        found.update(f"{name}::{method}" for method in names)
    return found


def declared_methods(root):
    progress = status(Analysis(CheckoutTree(root)), steps_only=True).methods
    assert not [each.name for each in progress if steps_of(each)["header"].state is State.UNKNOWN]
    return {each.name for each in progress if steps_of(each)["header"].state.is_begun}


def count_among_dxcs_197(names):
    """Those of buffers and textures, without subscripts and the rasterizer-ordered twins."""
    counted = {
        name
        for name, facts in methods().items()
        if facts.category in ("Buffers", "Textures")
        if not name.startswith("RasterizerOrdered") and not name.endswith("[]")
    }
    assert len(counted) == 197
    return len(counted & names)


def test_we_call_declared_what_clang_22_has(llvm_22):
    declared = declared_methods(llvm_22)
    assert declared == methods_that_clang_has(tool("clang-22"))
    assert count_among_dxcs_197(declared) == 16


def test_we_call_declared_what_clang_23_has(llvm_23, clang_23):
    declared = declared_methods(llvm_23)
    assert declared == methods_that_clang_has(clang_23)
    assert count_among_dxcs_197(declared) == 70


def use_of(type_name, overload):
    template = "" if "ByteAddress" in type_name else "<float>"
    arguments = ", ".join("N" for _ in overload.parameters)
    call = f"X[{arguments}]" if overload.name == "operator[]" else f"X.{overload.name}({arguments})"
    return f"export void use({type_name}{template} X, uint N) {{ {call}; }}"


@pytest.mark.parametrize("prefix", TRIPLES)
def test_every_intrinsic_that_clang_emits_is_in_our_evidence(llvm_22, prefix):
    analysis = Analysis(CheckoutTree(llvm_22))
    source, emitted = analysis.source, 0
    for progress in status(analysis, list(source.methods.overloads)).methods:
        cited = {evidence.symbol for step in progress.steps for evidence in step.evidence}
        for overload in source.methods.overloads[progress.name]:
            code = use_of(progress.name.partition("::")[0], overload)
            flags = ("-emit-llvm", "-disable-llvm-passes", "-o", "-")
            compiled = clang(llvm_22, TRIPLES[prefix], code, *flags)
            callees = set(re.findall(r"@llvm\.((?:dx|spv)\.[\w.]+)", compiled.stdout))
            assert callees, (code, compiled.stderr[-2000:])
            for name in (callee.replace(".", "_") for callee in callees):
                intrinsic = max(
                    (each for each in source.intrinsics if name.startswith(each)), key=len
                )
                assert f"int_{intrinsic}" in cited, progress.name
                emitted += 1
    assert emitted >= 40


def test_every_piece_of_evidence_is_on_its_line(real_llvm):
    files = files_of(real_llvm)
    steps = [step for each in status(Analysis(MemoryTree(files))).methods for step in each.steps]
    assert all(step.evidence for step in steps if step.state is State.DONE)
    for evidence in {evidence for step in steps for evidence in step.evidence}:
        assert evidence.symbol in files[evidence.path].split("\n")[evidence.line - 1], evidence


def test_a_step_is_not_settled_without_its_evidence(llvm_22):
    files = files_of(llvm_22)
    analysis = Analysis(MemoryTree(files))
    tried, survivors = 0, []
    for progress in status(analysis, list(analysis.source.methods.overloads)).methods:
        for step in (step for step in progress.steps if step.state is State.DONE):
            tree = MemoryTree(knocked_out(files, analysis, progress.name, step))
            after = steps_of(status(Analysis(tree), [progress.name]).methods[0])[step.id]
            tried += 1
            if after.state.is_settled:
                survivors.append((progress.name, step.id.value, after.reason))
    print(f"{tried - len(survivors)} of {tried}", *survivors, sep="\n")
    assert len(survivors) <= tried / 100
