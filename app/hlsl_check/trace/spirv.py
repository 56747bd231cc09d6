"""How the SPIR-V back end selects an intrinsic, a generic opcode or a runtime function."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from hlsl_check.source.cpp import Case, CppFile, Definition, Fragment
from hlsl_check.source.execution import reachable_code
from hlsl_check.source.file import Site
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Gap, Lowering, Way
from hlsl_check.trace.emission import RUNTIME_PREFIX
from hlsl_check.trace.wording import spelt
from hlsl_check.trace.work import (
    cannot_follow,
    hand_over_doubt,
    makes_call,
    unfollowed_calls,
    working_cases,
)

_GENERIC_OPCODE = re.compile(
    r"""
      TargetOpcode \s* :: \s* (?P<named> G_\w+ )
    | \. \s* build (?P<built> [A-Z]\w* ) \s* \(    # `buildFMul` makes `G_FMUL`
    """,
    re.VERBOSE,
)
_INTRINSIC = re.compile(r"(?P<building>buildIntrinsic\s*\(\s*)?Intrinsic\s*::\s*(?P<name>\w+)")
_LEGALIZER_RULE = re.compile(
    r"""
    getActionDefinitionsBuilder \s* \( (?P<opcodes> [^()]*+ ) \)
    (?P<actions> [^;]{0,2000}+ )
    """,
    re.VERBOSE,
)
_LOWERS = re.compile(r"\.\s*(?:lower|custom)\s*\(\s*\)")
_RESIZES = re.compile(r"\.\s*+(?:lower|custom|widen|narrow|clampScalar|m(?:in|ax)Scalar)")
_OPCODE_NAME = re.compile(r"\bG_\w+")
_BUILDS_INSTRUCTION = re.compile(r"[bB]uild[A-Z]|replaceRegWith")
# The selector's own methods, all of which its file defines.
_HELPER = re.compile(r"select[A-Z]")
_RETURNS_SUCCESS = re.compile(r"return\b(?!\s*+(?:false|diagnoseUnsupported)\b)")
_SPIRV_NAME = re.compile(r"\b(?:SPIRV|BuiltIn|GL)\s*::\s*(\w++)(?!\s*::)")


def names_selected(lowering: Lowering) -> Iterator[Site]:
    """The instructions and built-ins that the selector's case, or a helper of it, names."""
    for fragment in lowering.code:
        for name in _SPIRV_NAME.finditer(fragment.file.code, fragment.start, fragment.end):
            yield fragment.file.site(name[1], name.start(1))


def may_be_resized(source: LlvmSource, opcode: str) -> bool:
    """Whether the legalizer may change the width of a generic opcode's operands."""
    place = source.place("spv-legalizer")
    rules = (rule for file in place.files for rule in _LEGALIZER_RULE.finditer(file.code))
    own = (rule for rule in rules if opcode in _OPCODE_NAME.findall(rule["opcodes"]))
    return not place.is_in_sight or any(_RESIZES.search(rule["actions"]) for rule in own)


def _failing_helpers(case: Case, code: Iterable[Fragment]) -> list[str]:
    """The selector's methods that can return nothing but failure, whatever they build first."""
    dispatcher = case.file.definition_above(case.offset)
    can_succeed: dict[str, bool] = {}
    for fragment in code:
        helper = fragment.file.definition_above(fragment.start)
        if helper and helper != dispatcher and _returns_bool(fragment.file, helper):
            succeeds = bool(_RETURNS_SUCCESS.match(fragment.code))
            can_succeed[helper.name] = can_succeed.get(helper.name, False) or succeeds
    return [name for name, succeeds in can_succeed.items() if not succeeds]


def _returns_bool(file: CppFile, helper: Definition) -> bool:
    return (
        bool(_HELPER.match(helper.name))
        and "void " not in file.code[helper.start : helper.body_start]
    )


class SpirvTracer:
    def __init__(self, source: LlvmSource) -> None:
        self._source = source
        self._traced: dict[str, Lowering] = {}

    def lowering(self, intrinsic: str) -> Lowering:
        if intrinsic not in self._traced:
            try:
                self._traced[intrinsic] = self._trace(intrinsic)
            except UnreadableError as error:
                doubt = self._source.place("spv-selector").explain(error)
                self._traced[intrinsic] = Lowering(intrinsic, doubt=doubt)
        return self._traced[intrinsic]

    def _trace(self, intrinsic: str) -> Lowering:
        if intrinsic.startswith(RUNTIME_PREFIX):
            return self._runtime_function(intrinsic)
        rewrites = self._rewrites.get(intrinsic, ())
        selected = self._selected(intrinsic, label=intrinsic)
        if selected.way is Way.SELECTOR_CASE:
            return selected._replace(sites=selected.sites + rewrites)
        if Target.SPIRV.owns(intrinsic):
            return selected
        return Lowering(intrinsic, Way.REWRITE, rewrites) if rewrites else self._generic(intrinsic)

    def _generic(self, intrinsic: str) -> Lowering:
        translator = self._source.place("ir-translator")
        opcodes = [
            named or f"G_{built.upper()}"
            for case in translator.cases(intrinsic)
            for fragment in reachable_code(case)
            for named, built in _GENERIC_OPCODE.findall(fragment.code)
        ]
        if not opcodes:
            doubt = f"We cannot tell what `{spelt(intrinsic)}` becomes in GlobalISel."
            return Lowering(intrinsic, doubt=translator.doubt or doubt)
        for opcode in opcodes:
            selected = self._selected(intrinsic, label=opcode)
            if selected.way is Way.SELECTOR_CASE:
                return selected._replace(generic_opcode=opcode)
            if site := self._legalized.get(opcode):
                return Lowering(intrinsic, Way.LEGALIZER, (site,), generic_opcode=opcode)
        return self._selected(intrinsic, label=opcodes[0])._replace(generic_opcode=opcodes[0])

    def _selected(self, intrinsic: str, label: str) -> Lowering:
        selector = self._source.place("spv-selector")
        cases = tuple(working_cases(selector.cases(label)))
        if not cases:
            return Lowering(intrinsic, doubt=selector.doubt_about_case(label))
        code = tuple(fragment for case in cases for fragment in reachable_code(case))
        sites = tuple(case.site for case in cases)
        lowering = Lowering(intrinsic, Way.SELECTOR_CASE, sites, cases=cases, code=code)
        unfollowed = unfollowed_calls(code)
        # A diff often shows a call of a helper that is not new.
        if unfollowed and not selector.is_in_sight:
            return lowering
        helpers = [call.name for call in unfollowed if not call.is_member]
        if undefined := tuple(dict.fromkeys(filter(_HELPER.match, helpers))):
            gap = Gap.UNDEFINED_HELPER
            return lowering._replace(gap=gap, names=undefined, doubt=selector.doubt)
        if failing := tuple(_failing_helpers(cases[-1], code)):
            return lowering._replace(gap=Gap.FAILING_HELPER, names=failing)
        if makes_call(code, _BUILDS_INSTRUCTION):
            return lowering
        if unfollowed:
            return lowering._replace(doubt=cannot_follow(unfollowed))
        return lowering._replace(gap=Gap.EMPTY_CASE, doubt=hand_over_doubt(code))

    def _runtime_function(self, name: str) -> Lowering:
        place = self._source.place("spv-runtime-functions")
        for file in place.files:
            if (offset := file.find_string(name)) is not None:
                return Lowering(name, Way.RUNTIME_TABLE, (file.site(name, offset),))
        # It is searched as text, so TableGen that we could not evaluate leaves no doubt.
        return Lowering(name, doubt=None if place.files and place.is_in_sight else place.doubt)

    @cached_property
    def _rewrites(self) -> dict[str, tuple[Site, ...]]:
        """Where a combiner makes a target intrinsic, or matches a generic one."""
        sites: dict[str, tuple[Site, ...]] = {}
        for file in self._source.place("spv-rewrites").files:
            for mention in _INTRINSIC.finditer(file.code):
                name = mention["name"]
                if bool(mention["building"]) == Target.SPIRV.owns(name):
                    sites.setdefault(name, (file.site(name, mention.start("name")),))
        return sites

    @cached_property
    def _legalized(self) -> dict[str, Site]:
        return {
            opcode[0]: file.site(opcode[0], opcode.start(), rule.span())
            for file in self._source.place("spv-legalizer").files
            for rule in _LEGALIZER_RULE.finditer(file.code)
            if _LOWERS.search(rule["actions"])
            for opcode in _OPCODE_NAME.finditer(file.code, *rule.span("opcodes"))
        }
