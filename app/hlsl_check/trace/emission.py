"""What a builtin's codegen case emits on each target."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from hlsl_check.source.builtins import Intrinsic
from hlsl_check.source.cpp import Case, CppFile, Fragment, calls_in, reachable_code
from hlsl_check.source.file import Site, UnreadableError
from hlsl_check.source.layout import layout
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import BuiltinLinks, Emission
from hlsl_check.trace.names import name_key

RUNTIME_PREFIX = "__hlsl_"

_INTRINSIC = re.compile(r"([=!]=[\s\w:]{0,20})?Intrinsic\s*::\s*([a-z]\w*+)(?!\s*\()")
_RUNTIME_FUNCTION = re.compile(rf'"({RUNTIME_PREFIX}\w+)"')
_GENERATED_GETTER = re.compile(
    r"\bGENERATE_HLSL_INTRINSIC_FUNCTION\w*\(\s*(\w+)\s*,\s*(\w+)\s*(?:,\s*([a-z]\w*)\s*)?[,)]"
)
_GETTER_NAME = re.compile(r"get\w+Intrinsic")
_BUILDS_IR = re.compile(r"\bCreate[A-Z]|\breturn\s+(?!nullptr\b)\w")
_BUILDS_INTRINSIC = re.compile(
    r"(?:Create\w{0,40}Intrinsic|EmitIntrinsicCall|get\w{0,40}Declaration)\("
)


def intrinsics_named(code: Iterable[Fragment]) -> list[str]:
    """Those that the code emits, as opposed to compares with."""
    shortcuts = layout().builder_intrinsics
    names = []
    for text in (fragment.code for fragment in code):
        if "Intrinsic" in text:
            names += [name for compared, name in _INTRINSIC.findall(text) if not compared]
        names += [shortcuts[name] for name, _ in calls_in(text) if name in shortcuts]
    # The constrained twins are for strict floating point, which HLSL does not have.
    return [name for name in names if not name.startswith(("experimental_", "not_intrinsic"))]


def is_foreign(intrinsic: str, target: Target) -> bool:
    is_runtime_function = intrinsic.startswith(RUNTIME_PREFIX)
    return target.other.owns(intrinsic) or (is_runtime_function and target is Target.DIRECTX)


def _has_own_ir(emission: Emission, other: Emission) -> bool:
    """Whether code that the other target does not run builds instructions, and no intrinsic."""
    special = [each.code for each in set(emission.code) - set(other.code)]
    return any("Create" in code for code in special) and not any(
        map(_BUILDS_INTRINSIC.search, special)
    )


class BuiltinTracer:
    def __init__(self, source: LlvmSource) -> None:
        self._source = source
        self._traced: dict[str, BuiltinLinks] = {}

    def trace(self, spelling: str) -> BuiltinLinks:
        if spelling not in self._traced:
            source, family = self._source, layout().family_of(spelling)
            label = f"BI{spelling}"
            sema = [case for place in family.sema for case in source.place(place).cases(label)]
            cases = source.place(family.codegen).cases(label)
            linked = self._linked_intrinsics.get(spelling, [])
            self._traced[spelling] = BuiltinLinks(
                spelling,
                source.builtin(spelling),
                tuple(sema),
                tuple(cases),
                tuple(linked),
                self._emissions(spelling, cases, linked),
            )
        return self._traced[spelling]

    def _emissions(
        self, spelling: str, cases: Sequence[Case], linked: Sequence[Intrinsic]
    ) -> dict[Target, Emission]:
        place = layout().family_of(spelling).codegen
        if not cases and spelling in layout().linked_builtins:
            return dict.fromkeys(Target, Emission((layout().linked_builtins[spelling],)))
        if not cases:
            doubt = None if linked else self._source.place(place).doubt
            return {
                target: Emission(tuple(i.name for i in linked if target.owns(i.name)), doubt=doubt)
                for target in Target
            }
        try:
            emitted = {target: self._emission(cases, target) for target in Target}
        except UnreadableError as error:
            return dict.fromkeys(Target, Emission(doubt=self._source.place(place).explain(error)))
        return {
            target: self._settle(emitted[target], emitted[target.other], target)
            for target in Target
        }

    def _emission(self, cases: Sequence[Case], target: Target) -> Emission:
        facts = {"Triple": target.architecture}
        code = [each for case in cases for each in reachable_code(case, facts, self._getter_files)]
        names = intrinsics_named(code)
        getters, undefined = [], []
        for fragment in code:
            if "CreateRuntimeFunction" in fragment.code:
                names += _RUNTIME_FUNCTION.findall(fragment.text)
            for name, is_member in calls_in(fragment.code):
                if name in self._generated_getters:
                    site, intrinsics = self._generated_getters[name]
                    getters.append(site)
                    names.append(intrinsics[target])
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

    def _settle(self, emission: Emission, other: Emission, target: Target) -> Emission:
        """Tells plain IR from code that does not handle the target yet."""
        usable = tuple(name for name in emission.intrinsics if not is_foreign(name, target))
        if usable:
            return emission._replace(intrinsics=usable)
        if emission.intrinsics:
            # A case may hand a helper the other target's intrinsic, which this one leaves unused.
            return emission._replace(intrinsics=(), is_plain_ir=_has_own_ir(emission, other))
        if emission.undefined_getters or not self._source.tree.is_complete:
            return emission._replace(doubt=self._source.place("getters").doubt)
        if other.intrinsics:
            return emission._replace(is_plain_ir=_has_own_ir(emission, other))
        if any(_BUILDS_INTRINSIC.search(fragment.code) for fragment in emission.code):
            return emission._replace(doubt="We cannot tell which intrinsic its codegen emits.")
        return emission._replace(is_plain_ir=any(_BUILDS_IR.search(e.code) for e in emission.code))

    def _getter_files(self, name: str) -> list[CppFile]:
        return self._source.place("getters").files if "Intrinsic" in name else []

    def _is_written(self, getter: str) -> bool:
        return any(f"{getter}(" in file.code for file in self._getter_files(getter))

    @cached_property
    def _generated_getters(self) -> dict[str, tuple[Site, dict[Target, str]]]:
        return {
            f"get{macro[1]}Intrinsic": (
                file.site(macro[1], macro.start(1), macro.span()),
                {Target.DIRECTX: f"dx_{macro[2]}", Target.SPIRV: f"spv_{macro[3] or macro[2]}"},
            )
            for file in self._source.place("getters").files
            for macro in _GENERATED_GETTER.finditer(file.code)
        }

    @cached_property
    def _linked_intrinsics(self) -> dict[str, list[Intrinsic]]:
        linked: dict[str, list[Intrinsic]] = {}
        for intrinsic in self._source.intrinsics.values():
            with suppress(UnreadableError):
                if builtin := intrinsic.clang_builtin:
                    linked.setdefault(builtin, []).append(intrinsic)
        return linked
