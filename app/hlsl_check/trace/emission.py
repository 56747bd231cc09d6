"""What a builtin's codegen case emits on each target."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from hlsl_check.source.builtins import Intrinsic
from hlsl_check.source.cpp import Case, CppFile, Fragment
from hlsl_check.source.execution import calls_in, reachable_code
from hlsl_check.source.file import join_strings
from hlsl_check.source.layout import layout
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.place import OUT_OF_SIGHT
from hlsl_check.source.target import Target
from hlsl_check.trace.call_sites import ANY_CALL, CallSites
from hlsl_check.trace.chain import BuiltinLinks, Emission
from hlsl_check.trace.names import name_key
from hlsl_check.trace.work import cannot_follow, hand_over_doubt, makes_call, unfollowed_calls

RUNTIME_PREFIX = "__hlsl_"

_INTRINSIC = re.compile(
    r"""
    (?P<comparison> [=!]= \s*+ (?: \w++ \s*+ :: \s*+ )?? )?
    Intrinsic \s* :: \s* (?P<name> [a-z]\w*+ )
    (?! \s* \( )    # not a function, such as `Intrinsic::getDeclaration()`
    """,
    re.VERBOSE,
)
_RUNTIME_FUNCTION = re.compile(rf'"({RUNTIME_PREFIX}\w+)"')
_GETTER_NAME = re.compile(r"get\w+Intrinsic")
_BUILDS_INSTRUCTION = re.compile(r"Create[A-Z]")
_BUILDS_CALL = re.compile(r"Create\w*Intrinsic|CreateCall|Emit\w*(?:Intrinsic|Runtime)Call")
# How clang names a function that makes IR. Those that only move an argument make none that matters.
_MAY_EMIT = re.compile(r"(?i:emit|handle|lower|build|generate)(?!HLSLOutArg|Writeback|Store|Load)")


def intrinsics_named(code: Iterable[Fragment]) -> list[str]:
    """Those that the code emits, as opposed to compares with."""
    shortcuts = layout().builder_intrinsics
    names = []
    for text in (fragment.code for fragment in code):
        if "Intrinsic" in text:
            names += [name for comparison, name in _INTRINSIC.findall(text) if not comparison]
        names += [shortcuts[call.name] for call in calls_in(text) if call.name in shortcuts]
    # The constrained twins are for strict floating point, which HLSL does not have.
    return [name for name in names if not name.startswith(("experimental_", "not_intrinsic"))]


def is_foreign(intrinsic: str, target: Target) -> bool:
    is_runtime_function = intrinsic.startswith(RUNTIME_PREFIX)
    return target.other.owns(intrinsic) or (is_runtime_function and target is Target.DIRECTX)


class BuiltinTracer:
    def __init__(self, source: LlvmSource) -> None:
        self._source = source
        self._traced: dict[tuple[str, CallSites], BuiltinLinks] = {}

    def trace(self, spelling: str, calls: CallSites = ANY_CALL) -> BuiltinLinks:
        if (spelling, calls) not in self._traced:
            source, family = self._source, layout().family_of(spelling)
            label = f"BI{spelling}"
            sema = [case for place in family.sema for case in source.place(place).cases(label)]
            cases = source.place(family.codegen).cases(label)
            linked = self._linked_intrinsics.get(spelling, [])
            self._traced[spelling, calls] = BuiltinLinks(
                spelling,
                source.builtin(spelling),
                tuple(sema),
                tuple(cases),
                tuple(linked),
                self._emissions(spelling, cases, linked, calls),
            )
        return self._traced[spelling, calls]

    def _emissions(
        self, spelling: str, cases: Sequence[Case], linked: Sequence[Intrinsic], calls: CallSites
    ) -> dict[Target, Emission]:
        place = self._source.place(layout().family_of(spelling).codegen)
        if not cases and spelling in layout().linked_builtins:
            return dict.fromkeys(Target, Emission((layout().linked_builtins[spelling],)))
        if not cases:
            doubt = None if linked else place.doubt_about_case(f"BI{spelling}")
            return {
                target: Emission(tuple(i.name for i in linked if target.owns(i.name)), doubt=doubt)
                for target in Target
            }
        try:
            named = {target: self._named_by(cases, target, calls) for target in Target}
        except UnreadableError as error:
            return dict.fromkeys(Target, Emission(doubt=place.explain(error)))
        return {
            target: self._emitted(named[target], named[target.other], target) for target in Target
        }

    def _named_by(self, cases: Sequence[Case], target: Target, calls: CallSites) -> Emission:
        """The code that runs for the target, and every intrinsic that this names."""
        known = {"Triple": target.architecture}
        code = [
            each
            for case in cases
            for each in reachable_code(case, known, self._getter_files, calls.decide)
        ]
        names = intrinsics_named(code)
        getters, undefined = [], []
        for fragment in code:
            if "CreateRuntimeFunction" in fragment.code:
                names += _RUNTIME_FUNCTION.findall(join_strings(fragment.text))
            for name, is_member in calls_in(fragment.code):
                if getter := self._source.getters.get(name):
                    getters.append(getter.site)
                    names.append(getter.intrinsics[target])
                elif is_member and _GETTER_NAME.fullmatch(name) and not self._is_written(name):
                    undefined.append(name)
        # Builtins that share a case choose among their intrinsics in ways that we may not follow.
        others = {name_key(label) for case in cases for label in case.siblings}
        others.discard(name_key(cases[0].value))
        own = [name for name in names if name_key(name) not in others] or names
        return Emission(
            tuple(dict.fromkeys(own)),
            tuple(code),
            tuple(dict.fromkeys(getters)),
            tuple(dict.fromkeys(undefined)),
        )

    def _emitted(self, named: Emission, other: Emission, target: Target) -> Emission:
        """Tells an intrinsic from plain IR, from a stub, and from code that we cannot follow."""
        nothing = named._replace(intrinsics=())
        if not unfollowed_calls(named.code):
            return nothing._replace(doubt=hand_over_doubt(named.code))
        if usable := tuple(name for name in named.intrinsics if not is_foreign(name, target)):
            return named._replace(intrinsics=usable)
        if named.undefined_getters:
            return nothing._replace(doubt=self._source.place("getters").doubt)
        if not self._source.can_see(named.code[0].file.path):
            return nothing._replace(doubt=OUT_OF_SIGHT)
        code = named.code
        if other.intrinsics:
            # What both targets run leads up to that intrinsic, and says nothing of this target.
            code = tuple(each for each in code if each not in other.code)
        if makes_call(code, _BUILDS_CALL):
            if named.intrinsics:
                # It calls the other target's intrinsic.
                return nothing
            return nothing._replace(doubt="We cannot tell which intrinsic its codegen emits.")
        unfollowed = unfollowed_calls(code)
        if makes_call(code, _BUILDS_INSTRUCTION):
            unfollowed = [call for call in unfollowed if _MAY_EMIT.match(call.name)]
            nothing = nothing._replace(is_plain_ir=not unfollowed)
        return nothing._replace(doubt=cannot_follow(unfollowed)) if unfollowed else nothing

    def _getter_files(self, name: str) -> Sequence[CppFile]:
        return self._source.place("getters").files if "Intrinsic" in name else []

    def _is_written(self, getter: str) -> bool:
        return any(any(file.mentions(getter)) for file in self._getter_files(getter))

    @cached_property
    def _linked_intrinsics(self) -> dict[str, list[Intrinsic]]:
        linked: dict[str, list[Intrinsic]] = {}
        for intrinsic in self._source.intrinsics.values():
            with suppress(UnreadableError):
                if builtin := intrinsic.clang_builtin:
                    linked.setdefault(builtin, []).append(intrinsic)
        return linked
