"""How the DirectX back end lowers an intrinsic: by an op record, by hand or by expansion."""

import re
from collections.abc import Callable

from hlsl_check.source.cpp import Fragment
from hlsl_check.source.execution import reachable_code
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.methods.idioms import is_pointer_intrinsic, resource_kind
from hlsl_check.source.place import Place
from hlsl_check.trace.chain import Gap, Lowering, Way
from hlsl_check.trace.emission import intrinsics_named
from hlsl_check.trace.pointers import accesses_of, pointer_lowering
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.work import cannot_follow, makes_call, unfollowed_calls, working_cases

_OP_NAME = re.compile(r"OpCode\s*::\s*(\w+)")
_PUT_ASIDE = re.compile(r"(?P<variable>\w+)\s*=\s*&")
_CHANGES_IR = re.compile(r"Create[A-Z]|(?:try)?[cC]reateOp|replace[A-Z]|erase[A-Z]")


class DirectXTracer:
    def __init__(self, source: LlvmSource) -> None:
        self._source = source
        self._traced: dict[str, Lowering] = {}
        self._pointers: dict[object, Lowering] = {}

    def lowering(self, intrinsic: str) -> Lowering:
        if intrinsic not in self._traced:
            # An expansion that comes back to the intrinsic is no lowering of it.
            self._traced[intrinsic] = Lowering(intrinsic)
            self._traced[intrinsic] = self._trace(intrinsic)
        return self._traced[intrinsic]

    def lowering_for(self, intrinsic: str, subject: Subject) -> Lowering:
        """What becomes of a pointer depends on the method that takes it."""
        kind = resource_kind(subject.type_name or "") if is_pointer_intrinsic(intrinsic) else None
        if kind is None:
            return self.lowering(intrinsic)
        key = (intrinsic, kind.kind, accesses_of(subject))
        if key not in self._pointers:
            place = self._source.place("dx-resource-access")
            self._pointers[key] = pointer_lowering(place, *key, self.lowering)
        return self._pointers[key]

    def _trace(self, intrinsic: str) -> Lowering:
        direct = self._mapped(intrinsic) or self._in("dx-lowering", self._by_hand, intrinsic)
        expanded = self._in("dx-expansion", self._expanded, intrinsic)
        if direct and expanded:
            return direct._replace(sites=direct.sites + expanded.sites)
        return direct or expanded or Lowering(intrinsic, doubt=self._doubt(intrinsic))

    def _in(
        self, place_name: str, follow: Callable[[Place, str], Lowering | None], intrinsic: str
    ) -> Lowering | None:
        place = self._source.place(place_name)
        try:
            return follow(place, intrinsic)
        except UnreadableError as error:
            return Lowering(intrinsic, doubt=place.explain(error))

    def _mapped(self, intrinsic: str) -> Lowering | None:
        mappings = self._source.ops.mappings(intrinsic)
        if not mappings:
            return None
        sites = tuple(site for op, selector in mappings for site in (op.site, selector.site))
        return Lowering(intrinsic, Way.OP_RECORD, sites, ops=tuple(op for op, _ in mappings))

    def _by_hand(self, place: Place, intrinsic: str) -> Lowering | None:
        cases = working_cases(place.cases(intrinsic))
        if not cases:
            return None
        code = tuple(fragment for case in cases for fragment in reachable_code(case))
        names = dict.fromkeys(name for each in code for name in _OP_NAME.findall(each.code))
        ops = tuple(op for name in names for op in self._source.ops.named(name))
        sites = (*(op.site for op in ops), *(case.site for case in cases))
        lowering = Lowering(intrinsic, Way.BY_HAND, sites, ops=ops, cases=tuple(cases), code=code)
        if undefined := tuple(name for name in names if all(op.name != name for op in ops)):
            doubt = self._source.place("dxil-ops").doubt
            return lowering._replace(gap=Gap.UNDEFINED_OP, names=undefined, doubt=doubt)
        return lowering if any(map(_erases_later, code)) else _unless_empty(lowering, place)

    def _expanded(self, place: Place, intrinsic: str) -> Lowering | None:
        named = place.cases(intrinsic)
        cases = [case for case in named if case.why_unreadable or case.returned_bool != "false"]
        if not cases:
            return None
        lowering = Lowering(intrinsic, Way.EXPANSION, tuple(case.site for case in cases))
        workers = working_cases(cases)
        if not workers:
            return lowering._replace(gap=Gap.NOT_EXPANDED, doubt=place.doubt_about_case(intrinsic))
        if len(cases) == 1 and "isIntrinsicExpansion" in cases[0].file.code:
            return lowering._replace(gap=Gap.NOT_LISTED, doubt=place.doubt_about_case(intrinsic))
        code = tuple(fragment for case in workers for fragment in reachable_code(case))
        emitted = [name for name in dict.fromkeys(intrinsics_named(code)) if name != intrinsic]
        inner = tuple(map(self.lowering, emitted))
        return _unless_empty(lowering._replace(inner=inner, cases=tuple(workers), code=code), place)

    def _doubt(self, intrinsic: str) -> str | None:
        """Why the intrinsic may be lowered, though we find nothing."""
        place = self._source.place
        return (
            place("dxil-ops").doubt
            or place("dx-expansion").doubt_about_case(intrinsic)
            or place("dx-lowering").doubt_about_case(intrinsic)
        )


def _erases_later(statement: Fragment) -> bool:
    """A marker that other lowerings read is put aside, and erased once they have all run."""
    put_aside = _PUT_ASIDE.match(statement.code)
    erasure = put_aside and re.search(rf"{put_aside['variable']}\s*->\s*erase", statement.file.code)
    return bool(erasure)


def _unless_empty(lowering: Lowering, place: Place) -> Lowering:
    if makes_call(lowering.code, _CHANGES_IR):
        return lowering
    unfollowed = unfollowed_calls(lowering.code)
    if not unfollowed:
        return lowering._replace(gap=Gap.EMPTY_CASE)
    # A diff often shows a call of a helper that is not new.
    return lowering._replace(doubt=cannot_follow(unfollowed)) if place.is_in_sight else lowering
