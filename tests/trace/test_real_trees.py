"""The tracer against real LLVM, with LLVM's own tools as oracles."""

import json
import re
import shutil
import subprocess

import pytest

from hlsl_check.analysis import Analysis
from hlsl_check.model import State
from hlsl_check.review import review, status
from hlsl_check.source.checkout import CheckoutTree
from hlsl_check.source.tree import MemoryTree
from tests.support.llvm import change_between, files_of, knocked_out, without_function

TRIPLES = {"dx": "dxil-pc-shadermodel6.8-library", "spv": "spirv-unknown-vulkan1.3-library"}


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def clang(root, triple, source, *flags):
    command = [
        *(tool("clang-22"), "-cc1", "-internal-isystem", root / "clang/lib/Headers", "-x", "hlsl"),
        *("-finclude-default-header", "-fnative-half-type", "-fnative-int16-type"),
        *("-triple", triple, "-ferror-limit", "0", *flags, "-"),
    ]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=False)


def steps_of(progress):
    return {step.id: step for step in progress.steps}


def test_we_call_declared_what_clang_knows(llvm_22):
    progress = status(Analysis(CheckoutTree(llvm_22))).intrinsics
    uses = "".join(f"void use_{each.name}() {{ {each.name}(); }}\n" for each in progress)
    errors = clang(llvm_22, TRIPLES["dx"], uses, "-fsyntax-only").stderr
    unknown = set(re.findall(r"undeclared identifier '(\w+)'", errors))
    declared = {each.name for each in progress if steps_of(each)["header"].state is State.DONE}
    assert declared == {each.name for each in progress} - unknown
    assert len(declared) == 93


def calls_of(name):
    """Calls of each arity with each type, one a line. Clang rejects most of them."""
    scalars = ["float", "half", "double", "int", "uint", "bool", "int16_t", "uint64_t"]
    types = [f"{scalar}{size}" for scalar in scalars for size in ("", 2, 3, 4)]
    lists = ["", "a", "a, a", "a, a, a", "a, u", "a, u, u", "a, a, f", "b, a, a"]
    return [
        f"export void f{number}_{index}({type_} a, uint u, float f, bool b) {{ {name}({each}); }}"
        for number, type_ in enumerate(types)
        for index, each in enumerate(lists)
    ]


@pytest.mark.parametrize("prefix", TRIPLES)
def test_every_intrinsic_that_clang_emits_is_in_our_evidence(llvm_22, prefix):
    tree = CheckoutTree(llvm_22)
    source = Analysis(tree).source
    emitted_in_all = 0
    for progress in status(Analysis(tree), sorted(source.declared_functions)).intrinsics:
        calls = calls_of(progress.name)
        errors = clang(llvm_22, TRIPLES[prefix], "\n".join(calls), "-fsyntax-only").stderr
        rejected = {
            int(line) for line in re.findall(r"<stdin>:(\d+):\d+: (?:error|note: in inst)", errors)
        }
        accepted = "\n".join(call for at, call in enumerate(calls, 1) if at not in rejected)
        compiled = clang(
            llvm_22, TRIPLES[prefix], accepted, "-emit-llvm", "-disable-llvm-passes", "-o", "-"
        )
        assert "define" in compiled.stdout, (progress.name, compiled.stderr[-2000:])
        cited = {evidence.symbol for step in progress.steps for evidence in step.evidence}
        for callee in set(re.findall(rf"@llvm\.({prefix}\.[\w.]+)", compiled.stdout)):
            name = callee.replace(".", "_")
            intrinsic = max((each for each in source.intrinsics if name.startswith(each)), key=len)
            assert f"int_{intrinsic}" in cited, progress.name
            emitted_in_all += 1
    assert emitted_in_all > 200


def test_our_reading_of_the_ops_equals_tblgens(real_llvm):
    command = [tool("llvm-tblgen-22"), "--dump-json", "-I", real_llvm / "llvm/include"]
    dump = json.loads(
        subprocess.check_output([*command, real_llvm / "llvm/lib/Target/DirectX/DXIL.td"])
    )

    def names(values):
        return tuple(value["def"] for value in values)

    def versioned(entry):
        version = dump[entry["dxil_version"]["def"]]
        (values,) = (entry[key] for key in entry if key.endswith(("_types", "_stages", "_attrs")))
        return (version["Major"], version["Minor"]), names(values)

    def selector(select):
        arguments = (dump[name] for name in names(select["arg_selects"]))
        kinds = (
            (each["type"]["def"].rpartition("_")[2].lower(), each["value"]) for each in arguments
        )
        return select["intrinsic"]["def"], tuple(kinds)

    ours = {op.name: op for op in Analysis(CheckoutTree(real_llvm)).source.ops.all}
    instances = dump["!instanceof"]
    assert set(ours) == set(instances.get("DXILOp") or instances["DXILOpMapping"])
    for name, op in ours.items():
        theirs = dump[name]
        assert (op.opcode, op.op_class) == (theirs["OpCode"], theirs["OpClass"]["def"])
        selectors = [selector(dump[each]) for each in names(theirs.get("intrinsics", []))]
        selectors += [(theirs["LLVMIntrinsic"]["def"], ())] if theirs.get("LLVMIntrinsic") else []
        assert [(f"int_{each.intrinsic}", each.arguments) for each in op.selectors] == selectors
        if op.has_signature:
            assert (op.result, op.arguments) == (
                theirs["result"]["def"],
                names(theirs["arguments"]),
            )
            for field in ("overloads", "stages", "attributes"):
                read = [(each.version, each.names) for each in getattr(op, field)]
                assert read == [versioned(dump[each]) for each in names(theirs[field])]


def test_every_piece_of_evidence_is_on_its_line(real_llvm):
    files = files_of(real_llvm)
    steps = [step for each in status(Analysis(MemoryTree(files))).intrinsics for step in each.steps]
    assert all(step.evidence for step in steps if step.state is State.DONE)
    for evidence in {evidence for step in steps for evidence in step.evidence}:
        assert evidence.symbol in files[evidence.path].split("\n")[evidence.line - 1], evidence


def test_a_step_is_not_settled_without_its_evidence(real_llvm):
    files = files_of(real_llvm)
    analysis = Analysis(MemoryTree(files))
    tried, survivors = 0, []
    for progress in status(
        Analysis(MemoryTree(files)), sorted(analysis.source.declared_functions)
    ).intrinsics:
        for step in progress.steps:
            if step.state is State.DONE:
                tree = MemoryTree(knocked_out(files, analysis, progress.name, step))
                after = steps_of(status(Analysis(tree), [progress.name]).intrinsics[0])[step.id]
                tried += 1
                if after.state.is_settled:
                    survivors.append((progress.name, step.id.value, after.reason))
    print(f"{tried - len(survivors)} of {tried}", *survivors, sep="\n")
    assert len(survivors) <= tried / 100


def test_a_change_that_adds_a_function_is_about_that_function_alone(real_llvm):
    head = files_of(real_llvm)
    for name in sorted(Analysis(MemoryTree(head)).source.declared_functions):
        change = change_between(without_function(head, name), head)
        (progress,) = review(change, MemoryTree(head)).intrinsics
        assert progress.name == name
        assert steps_of(progress)["header"].in_change


def test_what_is_unfinished_in_llvm_22(llvm_22):
    unfinished = {
        each.name: [step.id for step in each.steps if not step.state.is_settled]
        for each in status(Analysis(CheckoutTree(llvm_22))).intrinsics
        if each.is_started and each.settled_count < 12
    }
    assert unfinished == {
        **{name: ["sema-test"] for name in ("abs", "dst", "lit", "WaveIsFirstLane")},
        "CheckAccessFullyMapped": ["codegen-test", "sema-test"],
        "NonUniformResourceIndex": ["sema-test"],
        **{name: ["codegen"] for name in ("WaveActiveMax", "WaveActiveMin")},
        **{name: ["spv-lowering"] for name in ("countbits", "reversebits")},
        **{name: ["spv-lowering"] for name in ("dot4add_i8packed", "dot4add_u8packed")},
        "GroupMemoryBarrierWithGroupSync": ["spv-lowering"],
        "WaveActiveBallot": ["dxil-op", "dx-test"],
        "WaveGetLaneCount": ["sema-test", "dxil-op", "dx-test", "spv-lowering", "spv-test"],
    }
