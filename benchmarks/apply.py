"""Holds what `guide --apply` writes against TableGen, clang, the review and upstream.

    python -m benchmarks.apply LLVM_CHECKOUT... [--unfinished] [--only NAME...]

Each finished function with an op of its own is taken out, its op record too, and written again.
Each unstarted or begun function is written. All this happens in memory.
It needs llvm-tblgen-22, llvm-as-22 and clang-22.
"""

import argparse
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from hlsl_check.analysis import Analysis
from hlsl_check.errors import InputError
from hlsl_check.expected.intrinsic import SCALARIZABLE
from hlsl_check.model import Severity, State
from hlsl_check.reference.functions import functions
from hlsl_check.review import audit
from hlsl_check.source.layout import layout
from hlsl_check.source.target import Target
from hlsl_check.source.tree import MemoryTree
from hlsl_check.trace.subject import Subject
from tests.support.apply import added_lines, applied
from tests.support.dxil import DXIL
from tests.support.llvm import files_of, without_function
from tests.support.rules import findings, tablegen_errors
from tests.support.surgery import without_sites

FIELDS = ("opcode", "op_class", "result", "arguments", "overloads", "stages", "attributes")
INTRINSICS = "llvm/include/llvm/IR/Intrinsics.td"
DX_INTRINSICS = "llvm/include/llvm/IR/IntrinsicsDirectX.td"
CLANG = "clang-22 -cc1 -x hlsl -triple dxil-pc-shadermodel6.9-library -fsyntax-only -w"


def complaint(command, text):
    result = subprocess.run(command.split(), input=text, capture_output=True, text=True)
    return result.stderr if result.returncode else ""


def common_intrinsics(root, head):
    """With what a tree that is pieced together from two versions of LLVM lacked before we came."""
    text = (root / INTRINSICS).read_text(encoding="utf-8")
    if SCALARIZABLE not in text:
        definition = f"def {SCALARIZABLE} : IntrinsicProperty;\ndef IntrConvergent "
        text = text.replace("def IntrConvergent ", definition)
    used = set(re.findall(r"IntrinSelect<\s*(int_dx_\w+)", files_of(root)[DXIL]))
    defined = re.findall(r"def (\w+)", files_of(root)[DX_INTRINSICS] + head[DX_INTRINSICS])
    return text + "".join(f"def {name} : Intrinsic<[]>;\n" for name in used.difference(defined))


def tool_faults(root, base, head):
    changed = {path: text for path, text in head.items() if base.get(path) != text}
    original = files_of(root)
    tables = {p: t for p, t in head.items() if p in (DXIL, *changed) or original.get(p) != t}
    tables[INTRINSICS] = common_intrinsics(root, head)
    # `DXIL.td` includes the intrinsics of both targets.
    for path in {p if p.startswith("clang/") else DXIL for p in changed if p.endswith(".td")}:
        options = ["-gen-dxil-operation"] * (path == DXIL)
        yield tablegen_errors(root, tables, path, *options)
    for path, text in changed.items():
        if path.endswith(".ll"):
            # LLVM 22 would take a new `llvm.dx.all.x` for an overload of its `llvm.dx.all`.
            yield complaint("llvm-as-22 -disable-output", text.replace("@llvm.dx.", "@dx."))
        elif path.startswith(layout().headers.folder):
            yield header_fault(head, path)


def header_fault(files, path):
    """Clang has none of the new builtins, so one that it has stands in for all."""
    folder = layout().headers.folder
    text = "".join(
        files[each] for each in (f"{folder}/hlsl_basic_types.h", f"{folder}/hlsl_detail.h", path)
    )
    text = re.sub(r"#include .*", "", text)
    text = re.sub(r"ALIAS\(\s*__builtin_\w+\)", "ALIAS(__builtin_hlsl_all)", text)
    return complaint(CLANG, text) or complaint(
        f"{CLANG} -fnative-half-type -fnative-int16-type", text
    )


def faults(root, defects, base, head, name):
    yield from filter(None, tool_faults(root, base, head))
    for finding in findings(base, head):
        if any(finding.message == each.message for each in defects):
            print(f"  {name}: upstream's defect: {finding.rule}: {finding.message}")
        elif finding.severity is Severity.ERROR:
            yield f"{finding.rule}: {finding.message}"
        elif finding.severity is Severity.WARNING:
            print(f"  {name}: {finding.severity} {finding.rule}: {finding.message}")
    if again := added_lines(head, applied(head, name)[0]):
        yield f"a second run changes {', '.join(again)}"


def records_of(analysis, name):
    """By DXC's opcode: the record, and the constants with which the function reaches it."""
    found = {}
    for use in analysis.chain(Subject.named(name)).routes[Target.DIRECTX].intrinsics:
        for record, selector in analysis.source.ops.mappings(use.name):
            if op := analysis.op_identifier.op_of(record):
                found.setdefault(op.opcode, (record, set()))[1].add(selector.constants)
    for opcode in functions()[name].own_opcodes:
        for record in analysis.source.ops.numbered(opcode):
            found.setdefault(opcode, (record, set()))
    return {key: each for key, each in found.items() if key in functions()[name].own_opcodes}


def meaning(record, field):
    """`OverloadTy` with one overload is that type, and the order of a list says nothing."""
    overloads = {name for each in record.overloads for name in each.names}
    sole = {"OverloadTy": min(overloads)} if len(overloads) == 1 else {}
    value = getattr(record, field)
    if field == "result":
        return sole.get(value, value)
    if field == "arguments":
        return [sole.get(each, each) for each in value]
    if field in ("overloads", "stages", "attributes"):
        is_void = field == "overloads" and sole
        return [] if is_void else [(v, sorted(names)) for v, names in value if names]
    return value


def differences(upstream, defects, head, name):
    """Those in a field on which the audit faults upstream's record are only printed."""
    ours = records_of(Analysis(MemoryTree(head)), name)
    for opcode, (theirs, constants) in records_of(upstream, name).items():
        rules = {f.rule for f in defects if f.path == DXIL and f.line in theirs.site.lines}
        if opcode not in ours:
            if "dxil-op-result" in rules:
                print(f"  {name}: no record, and upstream's has the wrong result")
            else:
                yield f"no record for {theirs.name}"
            continue
        record, our_constants = ours[opcode]
        pairs = {field: (meaning(record, field), meaning(theirs, field)) for field in FIELDS}
        if functions()[name].is_direct and constants:
            pairs["selector"] = (our_constants, constants)
        for field, (left, right) in pairs.items():
            text = f"{theirs.name} has {field} {left}, and upstream {right}"
            if left != right and f"dxil-op-{field.removeprefix('op_')}" in rules:
                print(f"  {name}: upstream's defect: {text}")
            elif (
                left != right
                and field == "overloads"
                and left[-1:]
                and right[-1:]
                and left[-1][1] == right[-1][1]
            ):
                print(f"  {name}: upstream allows an overload before DXC does: {text}")
            elif left != right:
                yield text


def taken_out(files, upstream, name):
    """An op's record stays only if it still maps something."""
    base = without_function(files, name)
    ops = Analysis(MemoryTree(base)).source.ops
    names = [record.name for record, _ in records_of(upstream, name).values()]
    unused = [op.site for each in names for op in ops.named(each) if not op.selectors]
    return without_sites(base, unused)


def measure(root, only, leaves_finished):
    files = files_of(root)
    upstream = Analysis(MemoryTree(files))
    review = audit(upstream, steps_only=True)
    outcomes, failed = defaultdict(list), []
    for progress in review.intrinsics:
        name, facts = progress.name, functions().get(progress.name)
        is_finished = all(s.state is not State.MISSING or s.id.is_test for s in progress.steps)
        kind = "unstarted" if not progress.is_started else "finished" if is_finished else "begun"
        is_rewritten = kind == "finished"
        if only and name not in only:
            continue
        if is_rewritten and (leaves_finished or not (facts and facts.own_opcodes)):
            continue
        base = taken_out(files, upstream, name) if is_rewritten else files
        try:
            head, application = applied(base, name)
        except InputError:
            outcomes[f"{kind}, refused: no op of its own"].append(name)
            continue
        extent = "partly written" if application.skipped else "written"
        if not application.edits:
            extent = "refused" if application.skipped else "nothing to write"
        outcomes[f"{kind}, {extent}"].append(name)
        found = list(faults(root, review.findings, base, head, name)) if application.edits else []
        found += differences(upstream, review.findings, head, name) if is_rewritten else []
        for fault in found:
            print(f"  {name}: FAULT {fault[:500]}", flush=True)
        failed += [name] * bool(found)
    for outcome, names in sorted({**outcomes, "with a fault": failed}.items()):
        print(f"{root}: {len(names)} {outcome}: {' '.join(names)}")
    return not failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="+", type=Path)
    parser.add_argument("--only", nargs="+", default=[], metavar="NAME")
    parser.add_argument("--unfinished", action="store_true", help="take no function out")
    arguments = parser.parse_args()
    results = [measure(root, arguments.only, arguments.unfinished) for root in arguments.checkouts]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
