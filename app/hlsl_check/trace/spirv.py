"""How the SPIR-V back end selects an intrinsic, a generic opcode or a runtime function."""

import re
from functools import cached_property

from hlsl_check.model import State
from hlsl_check.source.cpp import Case, reachable_code, working_cases
from hlsl_check.source.file import Site, UnreadableError
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Link, Lowering
from hlsl_check.trace.emission import RUNTIME_PREFIX
from hlsl_check.trace.wording import file_name, spelt

_GENERIC_OPCODE = re.compile(r"TargetOpcode\s*::\s*(G_\w+)|\.build([A-Z]\w*)\(")
_INTRINSIC = re.compile(r"Intrinsic\s*::\s*(\w+)")
_LEGALIZER_RULE = re.compile(r"getActionDefinitionsBuilder\(([^()]*+)\)([^;]{0,2000}+)")
_OPCODE_NAME = re.compile(r"\bG_\w+")


class SpirvTracer:
    def __init__(self, source: LlvmSource) -> None:
        self._source = source
        self._selector = source.place("spv-selector")
        self._traced: dict[str, Lowering] = {}

    def lowering(self, intrinsic: str) -> Lowering:
        if intrinsic not in self._traced:
            try:
                self._traced[intrinsic] = self._trace(intrinsic)
            except UnreadableError as error:
                doubt = self._selector.explain(error)
                self._traced[intrinsic] = Lowering(Link(State.UNKNOWN, doubt))
        return self._traced[intrinsic]

    def _trace(self, intrinsic: str) -> Lowering:
        if intrinsic.startswith(RUNTIME_PREFIX):
            return Lowering(self._runtime_function(intrinsic))
        subject, rewrites = f"`{spelt(intrinsic)}`", self._rewrites.get(intrinsic, ())
        if cases := self._selections(intrinsic):
            return _selected(cases, f"The selector has a case for {subject}.", rewrites)
        if Target.SPIRV.owns(intrinsic):
            return self._absent(f"Add `case Intrinsic::{intrinsic}` to `selectIntrinsic`")
        if rewrites:
            reason = f"`{file_name(rewrites[0].path)}` rewrites {subject}."
            return Lowering(Link(State.DONE, reason, rewrites))
        return self._generic(intrinsic)

    def _generic(self, intrinsic: str) -> Lowering:
        translator = self._source.place("ir-translator")
        opcodes = [
            opcode or f"G_{built.upper()}"
            for case in translator.cases(intrinsic)
            for fragment in reachable_code(case, {})
            for opcode, built in _GENERIC_OPCODE.findall(fragment.code)
        ]
        if not opcodes:
            doubt = (
                translator.doubt
                or f"We cannot tell what `{spelt(intrinsic)}` becomes in GlobalISel."
            )
            return Lowering(Link(State.UNKNOWN, doubt))
        for opcode in opcodes:
            becomes = f"`{spelt(intrinsic)}` becomes `{opcode}`"
            if cases := self._selections(opcode):
                return _selected(cases, f"{becomes}, which the selector handles.", ())
            if site := self._legalized.get(opcode):
                return Lowering(
                    Link(State.DONE, f"{becomes}, which the legalizer lowers.", (site,))
                )
        return self._absent(f"Add `case TargetOpcode::{opcodes[0]}` to `spvSelect`")

    def _runtime_function(self, name: str) -> Link:
        place = self._source.place("spv-runtime-functions")
        for file in place.files:
            if (offset := file.find_string(name)) is not None:
                reason = f"`{file_name(file.path)}` resolves the call to `{name}`."
                return Link(State.DONE, reason, (file.site(name, offset),))
        if not place.files or not place.is_complete:
            return Link(State.UNKNOWN, place.doubt or "")
        return Link(State.MISSING, f"Resolve `{name}` in `{place.home}`.")

    def _selections(self, label: str) -> list[Case]:
        return working_cases(self._selector.cases(label))

    def _absent(self, task: str) -> Lowering:
        if doubt := self._selector.doubt:
            return Lowering(Link(State.UNKNOWN, doubt))
        return Lowering(Link(State.MISSING, f"{task} in `{self._selector.home}`."))

    @cached_property
    def _rewrites(self) -> dict[str, tuple[Site, ...]]:
        """Where a combiner makes a target intrinsic, or matches a generic one."""
        sites: dict[str, tuple[Site, ...]] = {}
        for file in self._source.place("spv-rewrites").files:
            for mention in _INTRINSIC.finditer(file.code):
                is_made = file.code.endswith("buildIntrinsic(", 0, mention.start())
                if is_made == Target.SPIRV.owns(mention[1]):
                    sites.setdefault(mention[1], (file.site(mention[1], mention.start(1)),))
        return sites

    @cached_property
    def _legalized(self) -> dict[str, Site]:
        return {
            opcode[0]: file.site(opcode[0], opcode.start())
            for file in self._source.place("spv-legalizer").files
            for rule in _LEGALIZER_RULE.finditer(file.code)
            if ".lower()" in rule[2] or ".custom()" in rule[2]
            for opcode in _OPCODE_NAME.finditer(file.code, *rule.span(1))
        }


def _selected(cases: list[Case], reason: str, patterns: tuple[Site, ...]) -> Lowering:
    sites = (*(case.site for case in cases), *patterns)
    return Lowering(Link(State.DONE, reason, sites), cases=tuple(cases))
