"""The DirectX passes that a RUN line runs, and those that an intrinsic needs."""

import re
from typing import NamedTuple

from hlsl_check.model import Edit
from hlsl_check.rules.tests._run_files import file_read, file_written, inputs_of
from hlsl_check.source.commands import calls_in
from hlsl_check.source.layout import layout
from hlsl_check.source.lit import LitTest, RunLine
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.trace.chain import Lowering, Way

EXPANSION, SCALARIZER, OP_LOWERING = "dxil-intrinsic-expansion", "scalarizer", "dxil-op-lower"
# In the order in which `llc` runs them.
PIPELINE = (EXPANSION, SCALARIZER, OP_LOWERING)

# Each is held against all the checks of its test.
_MAX_RUNS = 50

RESOURCE_ACCESS = "dxil-resource-access"
_NEEDS_EXPANSION = re.compile(r"addRequired\s*+<\s*+DXILIntrinsicExpansion")
_PASS_OPTION = re.compile(r"--?(dxil-[\w-]++|print-[\w-]++|scalarizer)")
_PASS_LIST = re.compile(r"--?p(?:asses)?[= ]\s*+(\S++)")
_LISTED_PASS = re.compile(r"(?<![\w<-])([\w-]++)(?!\()")


class PassRun(NamedTuple):
    """A RUN line that starts `opt` or `llc`. `passes` has those that made its input, too."""

    line: RunLine
    passes: tuple[str, ...]
    must_fail: bool
    # The lines of the test that it is given: all, or one part under `split-file`.
    input_lines: range

    def has_before_op_lowering(self, name: str) -> bool:
        end = self.passes.index(OP_LOWERING) if OP_LOWERING in self.passes else None
        return name in self.passes[:end]


def lowering_brings_expansion(source: LlvmSource) -> bool:
    """Whether `-dxil-op-lower` may run the expansion too, as it did until late in 2024."""
    place = source.place("dx-lowering")
    return not place.is_in_sight or any(_NEEDS_EXPANSION.search(f.text) for f in place.files)


def pass_runs(test: LitTest, brings_expansion: bool) -> list[PassRun]:
    """Not those whose input we do not know, or that only make the input of a later one."""
    runs: list[PassRun] = []
    inputs = inputs_of(test)
    # By the file that each writes.
    writers: dict[str, PassRun] = {}
    for line in test.run_lines[:_MAX_RUNS]:
        calls = [call for call in calls_in(line.command) if call.tool in ("opt", "llc")]
        source = file_read(calls[0], inputs) if calls else None
        if source is None:
            continue
        earlier = writers.get(source)
        passes: list[str] = []
        for call in calls:
            # A substitution that we do not know may hold any pass.
            runs_all = call.tool == "llc" or any("%{" in each for each in call.arguments)
            passes += (RESOURCE_ACCESS, *PIPELINE) if runs_all else _passes_in(call.arguments)
        # The new pass manager runs no pass on behalf of another.
        if brings_expansion and OP_LOWERING in passes and not _PASS_LIST.search(line.command):
            passes.insert(passes.index(OP_LOWERING), EXPANSION)
        if earlier and earlier in runs and "FileCheck" not in earlier.line.command:
            runs.remove(earlier)
        passes[:0] = earlier.passes if earlier else ()
        must_fail = any(call.must_fail for call in calls)
        runs.append(PassRun(line, tuple(passes), must_fail, inputs[source]))
        if output := file_written(calls[-1]):
            writers[output], inputs[output] = runs[-1], inputs[source]
    return runs


def lowering_passes(lowering: Lowering) -> list[str]:
    """Each of them lowers the intrinsic, at least for some types."""
    if lowering.way is Way.EXPANSION:
        return [EXPANSION]
    if lowering.way is Way.ACCESS:
        return [RESOURCE_ACCESS]
    paths = {site.path for site in lowering.sites}
    passes = [OP_LOWERING]
    if any("ResourceAccess" in path for path in paths):
        passes.insert(0, RESOURCE_ACCESS)
    if not paths.isdisjoint(layout().places["dx-expansion"].paths):
        passes.append(EXPANSION)
    return passes


def adding_pass(test: LitTest, run: PassRun, name: str) -> tuple[Edit, ...]:
    """Puts it in its place among the options. A `-passes` list has no one right form."""
    if name not in PIPELINE or name in run.passes or _PASS_LIST.search(run.line.command):
        return ()
    earlier = reversed(PIPELINE[: PIPELINE.index(name)])
    for word in (*(f"-{each}" for each in earlier), "-S", "opt"):
        if span := test.span_in_run(run.line, word):
            return (test.edit(span[1], span[1], f" -{name}"),)
    return ()


def _passes_in(arguments: tuple[str, ...]) -> list[str]:
    if listed := _PASS_LIST.search(" ".join(arguments)):
        return _LISTED_PASS.findall(listed[1])
    return [option[1] for each in arguments if (option := _PASS_OPTION.fullmatch(each))]
