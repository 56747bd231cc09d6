"""How DirectX lowers `getpointer`: by the access that uses the pointer, and the resource's kind."""

import re
from collections.abc import Callable, Sequence

from hlsl_check.expected.ops import own_ops
from hlsl_check.source.cpp import Case, CppFile
from hlsl_check.source.execution import reachable_code
from hlsl_check.source.file import Site
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.methods.idioms import Access, idioms
from hlsl_check.source.place import Place
from hlsl_check.trace.chain import Gap, Lowering, Way
from hlsl_check.trace.emission import intrinsics_named
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.work import cannot_follow, unfollowed_calls

_REPORTS_ERROR = re.compile(r"report_?[fF]atal|diagnose|emitError")


def accesses_of(method: Subject) -> tuple[Access, ...]:
    """What it does through the pointer, by the ops that DXC lowers it to."""
    names = [op.name for op in own_ops(method.facts)] if method.facts else []
    accesses = idioms().pointers.accesses
    needed = (each for each in accesses if any(re.fullmatch(each.ops, name) for name in names))
    return tuple(needed) or (accesses[0],)


def pointer_lowering(
    place: Place,
    intrinsic: str,
    kind: str,
    accesses: Sequence[Access],
    lower: Callable[[str], Lowering],
) -> Lowering:
    """`lower` gives the lowering of an intrinsic that takes the access's place."""
    collected = [site for file in place.files for site in _comparisons_with(file, intrinsic)]
    if not collected:
        return Lowering(intrinsic, doubt=place.doubt)
    lowering = Lowering(intrinsic, Way.ACCESS, tuple(collected))
    for access in accesses:
        cases = [case for case in place.cases(kind) if _handles(case, access)]
        try:
            code = tuple(fragment for case in cases for fragment in reachable_code(case))
        except UnreadableError as error:
            return lowering._replace(doubt=place.explain(error))
        emitted = [name for name in dict.fromkeys(intrinsics_named(code)) if name != intrinsic]
        if not emitted:
            unfollowed = [c for c in unfollowed_calls(code) if not _REPORTS_ERROR.match(c.name)]
            doubt = cannot_follow(unfollowed) if unfollowed else place.doubt
            names = (access.instruction, kind)
            return lowering._replace(gap=Gap.UNLOWERED_ACCESS, names=names, doubt=doubt)
        lowering = lowering._replace(
            sites=(*lowering.sites, *(case.site for case in cases)),
            inner=(*lowering.inner, *map(lower, emitted)),
            cases=(*lowering.cases, *cases),
            code=lowering.code + code,
        )
    return lowering


def _comparisons_with(file: CppFile, intrinsic: str) -> list[Site]:
    """Where the pass looks for its calls, other than in an assertion."""
    sites = []
    for offset in file.mentions(intrinsic):
        start = max(file.code.rfind(each, 0, offset) for each in ";{}")
        before = file.code[start:offset]
        if ("==" in before or "case " in before) and "assert" not in before:
            sites.append(file.site(intrinsic, offset))
    return sites


def _handles(case: Case, access: Access) -> bool:
    """Whether it stands in a function that is given that instruction."""
    function = case.file.definition_above(case.offset)
    head = case.file.code[function.start : function.body_start] if function else ""
    return case.enum == idioms().pointers.kind_enum and access.cpp_class in head
