"""Compares the overloads that we read in a checkout with those that a real clang has.

    python -m benchmarks.overloads LLVM_CHECKOUT CLANG

Clang compiles every call that DXC takes of every declared function, with the checkout's headers,
for both targets. Its syntax tree names the overload that each call resolves to, and its errors say
which calls it refuses. If clang ships the files that `HLSLIntrinsics.td` generates, their
declarations are compared with ours too.
"""

import argparse
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from hlsl_check.analysis import Analysis
from hlsl_check.coverage.model import worst
from hlsl_check.expected.overloads import calls_of
from hlsl_check.source.overloads import read_overloads
from hlsl_check.source.tree import MemoryTree
from hlsl_check.trace.subject import Subject
from tests.support.llvm import files_of

TRIPLES = ("dxil-pc-shadermodel6.9-library", "spirv-unknown-vulkan1.3-library")
OPTIONS = "-finclude-default-header -fnative-half-type -fnative-int16-type -ferror-limit 0 -w"
C_NAMES = {
    "unsigned short": "uint16_t",
    "unsigned int": "uint",
    "unsigned long": "uint64_t",
    "short": "int16_t",
    "long": "int64_t",
    "uint32_t": "uint",
    "int32_t": "int",
}


def plain(spelling):
    """`float2x3` or `float17`, from any way in which clang or we write that type."""
    text = re.sub(r"\b(?:const|in|out|__restrict)\b|\w+::|&", "", spelling)
    text = re.sub(r"enable_if_t<\(.*\), ([\w ]+)>", r"\1", text)
    text = re.sub("|".join(rf"\b{name}(?!\w\w)" for name in C_NAMES), lambda m: C_NAMES[m[0]], text)
    text = re.sub(r"\s", "", text).replace("HLSL_FIXED_VECTOR", "vector")
    text = re.sub(
        r"enable_if_t<.*?,(?=(?:vector<\w+,\d+>|matrix<[\w,]+>|\w+)>$)(.*)>$", r"\1", text
    )
    return re.sub(
        r"(?:vector|matrix)<(\w+),([\d,]+)>", lambda m: m[1] + m[2].replace(",", "x"), text
    )


def in_commas(text):
    return [each for each in re.findall(r"(?:[^,<]|<(?:[^<>]|<[^<>]*>)*>)+", text) if each.strip()]


def compiled(clang, checkout, calls, triple):
    """For each call: the parameters of the overload that it resolves to, and if it has an error."""
    lines = []
    for number, (name, call) in enumerate(calls):
        parameters = ", ".join(f"{each} P{n}" for n, each in enumerate(call.arguments))
        arguments = ", ".join(f"P{n}" for n in range(len(call.arguments)))
        lines.append(f"void Probe{number}({parameters}) {{ {name}({arguments}); }}")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "all.hlsl").write_text("\n".join(lines))
        command = [clang, "-cc1", *OPTIONS.split(), "-triple", triple, "all.hlsl"]
        for headers in (checkout / "clang/lib/Headers", generated_folder(clang)):
            command += ["-internal-isystem", headers]
        command += ["-ast-dump", "-ast-dump-filter", "Probe"]
        result = subprocess.run(command, capture_output=True, text=True, cwd=folder)
    # An error in a template's body has a note on the line that asked for it.
    failed = {int(line) - 1 for line in re.findall(r"^all\.hlsl:(\d+):\d+: ", result.stderr, re.M)}
    resolved = {}
    for number, tree in re.findall(r"Dumping Probe(\d+):\n(.*?)\n\n", result.stdout + "\n", re.S):
        name = calls[int(number)][0]
        if callee := re.search(
            rf"DeclRefExpr.* Function \w+ '{name}' '([^']*)\(([^'()]*)\)'", tree
        ):
            resolved[int(number)] = plain(callee[1]), [plain(p) for p in in_commas(callee[2])]
    return [(resolved.get(number), number in failed) for number in range(len(calls))]


def generated_folder(clang):
    found = subprocess.run([clang, "-print-resource-dir"], capture_output=True, text=True)
    return Path(found.stdout.strip(), "include")


def has_own_overload(call, resolved):
    if resolved is None:
        return False
    result, parameters = resolved
    wanted = [plain(str(each)) for each in call.arguments]
    is_exact = all(at in call.fixed or each == wanted[at] for at, each in enumerate(parameters))
    # `float asfloat(T)` is offered any type, and is no overload for matrices.
    return is_exact and not (call.result.sizes and not re.search(r"\d$", result))


def compare_calls(analysis, clang, checkout):
    """Returns the counts, and a line for each disagreement."""
    calls, ours = [], []
    for name in sorted(analysis.source.declared_functions):
        coverage = analysis.coverage(Subject(name))
        for cell in coverage.cells:
            passages = {each.found.call: each for each in coverage.passages(cell)}
            for call in () if coverage.declared[cell].doubt else calls_of(name, cell):
                calls.append((name, call))
                passage = passages.get(call)
                ours.append((cell, passage and worst([passage.header, passage.sema]).acceptance))
    theirs = zip(*(compiled(clang, checkout, calls, triple) for triple in TRIPLES), strict=True)
    counts, faults, cells = Counter(), [], {}
    for (name, call), (cell, answer), targets in zip(calls, ours, theirs, strict=True):
        is_refused = any(failed for _, failed in targets)
        is_declared = any(has_own_overload(call, resolved) for resolved, _ in targets)
        counts["calls"] += 1
        counts["declared"] += bool(answer)
        counts[f"Sema {answer}"] += bool(answer)
        cells.setdefault((name, cell), set()).add(answer)
        # Clang drops a refused call from the tree, and with it the overload.
        if bool(answer) != is_declared and not (answer and is_refused):
            faults.append(f"{call.text(name)}: clang resolves it to {targets[0][0]}")
        elif answer in ("accepts", "refuses") and (answer == "refuses") != is_refused:
            faults.append(f"{call.text(name)}: we say that Sema {answer} it")
    counts["cells"] = len(cells)
    counts["declared cells"] = sum(any(answers) for answers in cells.values())
    counts["cells unknown to Sema"] = sum("unknown" in answers for answers in cells.values())
    return +counts, faults


def compare_generated(analysis, clang):
    """Returns how many declarations clang's generated files have, and those on one side only."""
    text = "".join(path.read_text() for path in generated_folder(clang).glob("hlsl_*_gen.inc"))
    theirs = Counter()
    for alias, result, name, parameters in re.findall(
        r"^(?:_HLSL_BUILTIN_ALIAS\((\w+)\)\n)?(?:\S+ )*?(\w+) (\w+)\(([\w, ]*)\)[; ]", text, re.M
    ):
        theirs[alias, result, name, *(each.split()[0] for each in in_commas(parameters))] += 1
    ours = Counter(
        (each.builtin or "", str(overload.result), name, *map(str, overload.parameters))
        for name, declarations in analysis.source.declarations.items()
        for each in declarations
        if each.record
        for overload in read_overloads(analysis.source, each).overloads
    )
    return theirs.total(), [*(theirs - ours), *(ours - theirs)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("clang")
    arguments = parser.parse_args()
    checkout = arguments.checkout.resolve()
    analysis = Analysis(MemoryTree(files_of(checkout)))
    counts, faults = compare_calls(analysis, arguments.clang, checkout)
    if analysis.source.place("header-table").files:
        counts["generated"], differing = compare_generated(analysis, arguments.clang)
        faults += map(str, differing)
    print(*faults, f"{len(faults)} disagreements", sep="\n")
    print(*(f"{label}: {count:,}" for label, count in counts.items()), sep="\n")


if __name__ == "__main__":
    main()
