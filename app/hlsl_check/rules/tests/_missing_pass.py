"""Finds the pass that a DirectX test needs for one intrinsic, and does not run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from hlsl_check.expected.intrinsic import is_scalarizable
from hlsl_check.reference.signatures import signatures_of
from hlsl_check.rules.tests._passes import (
    EXPANSION,
    OP_LOWERING,
    PIPELINE,
    RESOURCE_ACCESS,
    SCALARIZER,
    PassRun,
    lowering_passes,
    pass_runs,
)
from hlsl_check.source.filecheck import check_lines, prefixes_named
from hlsl_check.source.lit import LitTest
from hlsl_check.trace.chain import Chain, IntrinsicUse, Way
from hlsl_check.trace.names import test_key
from hlsl_check.trace.tests import own_keys
from hlsl_check.trace.wording import spelt

_OUTPUT_OF_OP_LOWERING = re.compile(r"@dx\.op\.|Cannot create \w++ operation")
# From a vector to a vector. An op such as `Dot2` or `WaveActiveBallot` has one on one side only.
_VECTOR_CALL = re.compile(r"\bcall\b[^@<\n]{0,200}+<\d++ x [^@\n]{0,200}+@([\w.]++)\(\s*+<")
# Unlike an attribute, or what the scalarizer makes.
_COMPUTATION = re.compile(r"\bcall\b|= (?!extractelement|insertelement)[a-z]")
_HAS_VECTOR_OPS = re.compile(r"shadermodel6\.(?:9|\d\d)")


class Lack(NamedTuple):
    run: PassRun
    # Of the pass.
    name: str
    reason: str
    is_certain: bool = True


@dataclass
class LoweringTest:
    chain: Chain
    use: IntrinsicUse
    test: LitTest
    # All tests that name the intrinsic, each with its spelling.
    calling: Sequence[tuple[LitTest, str]]
    # Whether op lowering runs the expansion by itself.
    brings_expansion: bool

    @cached_property
    def is_named(self) -> bool:
        return test_key(self.test.stem) in own_keys(self.chain)

    def first_lack(self) -> Lack | None:
        for run in pass_runs(self.test, self.brings_expansion):
            # A test may name the intrinsic only in its checks, or in another of its parts.
            if not any(f"@{each}(" in self._code(run) for each in self._spellings):
                continue
            lack = self._lowering(run) or self._op_lowering(run) or self._scalarizer(run)
            if lack := lack or self._second_lowering(run):
                calls = (self.test.line_naming(spelling) for spelling in self._spellings)
                return lack if any(calls) else None
        return None

    def _lowering(self, run: PassRun) -> Lack | None:
        """No pass of the run does anything with the intrinsic."""
        passes = lowering_passes(self.use.lowering)
        if passes in ([EXPANSION], [RESOURCE_ACCESS]) and OP_LOWERING in run.passes:
            is_lacking = not (run.must_fail or run.has_before_op_lowering(passes[0]))
        elif run.must_fail or any(name in run.passes for name in passes) or not self.is_named:
            is_lacking = False
        else:
            # A run may be there for another pass, or to show the intrinsic at an earlier stage.
            is_for_lowering = set(run.passes) <= set(PIPELINE) and "FileCheck" in run.line.command
            is_lacking = is_for_lowering and self._expects_lowered_code(run)
            is_lacking = is_lacking or not self._is_run_anywhere(passes)
        if not is_lacking:
            return None
        verb = "expands" if passes == [EXPANSION] else "lowers"
        return Lack(run, passes[0], f"That is the pass that {verb} `{spelt(self.use.name)}`.")

    def _expects_lowered_code(self, run: PassRun) -> bool:
        expected = self._expected(run)
        is_kept = self.use.name.replace("_", ".") in expected.replace("_", ".")
        is_only_run = len(pass_runs(self.test, self.brings_expansion)) == 1
        if is_only_run and not run.passes:
            return True
        return not is_kept and (is_only_run or bool(_COMPUTATION.search(expected)))

    def _op_lowering(self, run: PassRun) -> Lack | None:
        if OP_LOWERING in run.passes or not self.use.lowering.all_ops:
            return None
        expects_op = _OUTPUT_OF_OP_LOWERING.search(self._expected(run))
        if not expects_op or "@dx.op." in self._code(run):
            return None
        return Lack(run, OP_LOWERING, "Its checks expect what only that pass prints.")

    def _scalarizer(self, run: PassRun) -> Lack | None:
        if run.must_fail or OP_LOWERING not in run.passes or run.has_before_op_lowering(SCALARIZER):
            return None
        code = self._code(run)
        if self._spellings.isdisjoint(_VECTOR_CALL.findall(code)) or not self._is_elementwise():
            return None
        if _HAS_VECTOR_OPS.search(run.line.command) or _HAS_VECTOR_OPS.search(code):
            return None
        reason = f"It calls `{spelt(self.use.name)}` on a vector, and DXIL ops take scalars."
        # An expansion may take the vector apart by itself.
        return Lack(run, SCALARIZER, reason, EXPANSION not in lowering_passes(self.use.lowering))

    def _second_lowering(self, run: PassRun) -> Lack | None:
        """An intrinsic with an op may be expanded too, for the types that the op lacks."""
        if run.must_fail or EXPANSION not in lowering_passes(self.use.lowering):
            return None
        if not self.is_named or self._is_run_anywhere([EXPANSION]):
            return None
        reason = f"That pass handles some calls of `{spelt(self.use.name)}`, and no test runs it."
        return Lack(run, EXPANSION, reason, is_certain=False)

    def _is_elementwise(self) -> bool:
        """Whether a vector call becomes an op for each element."""
        lowering, facts = self.use.lowering, self.chain.facts
        if lowering.way is Way.OP_RECORD or (lowering.ops and facts and is_scalarizable(facts)):
            return True
        shapes = {signature.result.shape for signature in signatures_of(self.chain.name)}
        return lowering.way is Way.EXPANSION and bool(lowering.all_ops) and shapes == {"any"}

    def _is_run_anywhere(self, passes: Sequence[str]) -> bool:
        runs = (run for test, _ in self.calling for run in pass_runs(test, self.brings_expansion))
        return any(name in run.passes for run in runs if not run.must_fail for name in passes)

    def _code(self, run: PassRun) -> str:
        first, stop = run.input_lines.start, run.input_lines.stop
        return "\n".join(self.test.uncommented.split("\n")[first - 1 : stop - 1])

    def _expected(self, run: PassRun) -> str:
        """What the run's checks look for."""
        if "FileCheck" not in run.line.command:
            return ""
        prefixes = prefixes_named(run.line.command) or ["CHECK"]
        lines = [line for line in check_lines(self.test) if line.prefix in prefixes]
        if "%s" not in run.line.command.partition("FileCheck")[2]:
            lines = [line for line in lines if line.site.line in run.input_lines]
        return "\n".join(line.pattern for line in lines if line.suffix not in ("NOT", "LABEL"))

    @property
    def _spellings(self) -> set[str]:
        return {spelling for test, spelling in self.calling if test is self.test}
