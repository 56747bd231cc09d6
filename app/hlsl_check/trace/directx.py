"""How the DirectX back end lowers an intrinsic: by an op record, by hand or by expansion."""

import re
from collections.abc import Callable

from hlsl_check.model import State
from hlsl_check.source.cpp import reachable_code, working_cases
from hlsl_check.source.file import UnreadableError
from hlsl_check.source.llvm import LlvmSource, Place
from hlsl_check.trace.chain import Link, Lowering
from hlsl_check.trace.emission import intrinsics_named
from hlsl_check.trace.wording import file_name, listed, spelt

_OP_NAME = re.compile(r"OpCode\s*::\s*(\w+)")


class DirectXTracer:
    def __init__(self, source: LlvmSource) -> None:
        self._source = source
        self._traced: dict[str, Lowering] = {}

    def lowering(self, intrinsic: str) -> Lowering:
        if intrinsic not in self._traced:
            # An expansion that comes back to the intrinsic is no lowering of it.
            self._traced[intrinsic] = self._absent(intrinsic)
            self._traced[intrinsic] = self._trace(intrinsic)
        return self._traced[intrinsic]

    def _trace(self, intrinsic: str) -> Lowering:
        direct = self._mapped(intrinsic) or self._in("dx-lowering", self._by_hand, intrinsic)
        expanded = self._in("dx-expansion", self._expanded, intrinsic)
        if direct and expanded:
            link = direct.link
            return Lowering(
                Link(link.state, link.reason, link.sites + expanded.link.sites), direct.ops
            )
        return direct or expanded or self._absent(intrinsic)

    def _in(
        self, place_name: str, follow: Callable[[Place, str], Lowering | None], intrinsic: str
    ) -> Lowering | None:
        place = self._source.place(place_name)
        try:
            return follow(place, intrinsic)
        except UnreadableError as error:
            return Lowering(Link(State.UNKNOWN, place.explain(error)))

    def _mapped(self, intrinsic: str) -> Lowering | None:
        mappings = self._source.ops_by_intrinsic.get(intrinsic)
        if not mappings:
            return None
        op = mappings[0][0]
        sites = tuple(site for op, selector in mappings for site in (op.site, selector.site))
        reason = f"`{spelt(intrinsic)}` maps to `{op.name}` ({op.opcode})."
        return Lowering(Link(State.DONE, reason, sites), tuple(op for op, _ in mappings))

    def _by_hand(self, place: Place, intrinsic: str) -> Lowering | None:
        cases = working_cases(place.cases(intrinsic))
        if not cases:
            return None
        code = (fragment.code for case in cases for fragment in reachable_code(case, {}))
        names = dict.fromkeys(name for each in code for name in _OP_NAME.findall(each))
        ops = [op for op in self._source.ops if op.name in names]
        sites = (*(op.site for op in ops), *(case.site for case in cases))
        reason = f"`{file_name(cases[0].file.path)}` lowers `{spelt(intrinsic)}`"
        undefined = [name for name in names if all(op.name != name for op in ops)]
        if undefined:
            records = self._source.place("dxil-ops")
            if records.doubt:
                return Lowering(Link(State.UNKNOWN, records.doubt, sites))
            reason += f" to {listed(undefined)}, which `{records.home}` does not define."
            return Lowering(Link(State.PARTIAL, reason, sites), tuple(ops))
        reason += f" to {listed(names)}." if names else "."
        return Lowering(Link(State.DONE, reason, sites), tuple(ops))

    def _expanded(self, place: Place, intrinsic: str) -> Lowering | None:
        cases = [
            case for case in place.cases(intrinsic) if case.problem or case.answer is not False
        ]
        if not cases:
            return None
        sites, subject = tuple(case.site for case in cases), f"`{spelt(intrinsic)}`"
        workers = working_cases(cases)
        # One switch says which intrinsics are expanded, and another expands them.
        if not workers or (len(cases) == 1 and "isIntrinsicExpansion" in cases[0].file.code):
            lacking = "`isIntrinsicExpansion` does not list it" if workers else "no case expands it"
            reason = f"`{place.home}` names {subject}, but {lacking}."
            return Lowering(
                Link(State.UNKNOWN if place.doubt else State.PARTIAL, place.doubt or reason, sites)
            )
        code = [fragment for case in workers for fragment in reachable_code(case, {})]
        emitted = [name for name in dict.fromkeys(intrinsics_named(code)) if name != intrinsic]
        inner = [self.lowering(name) for name in emitted]
        reached = tuple(site for each in inner for site in (*each.link.sites, *each.link.reached))
        state, reason = State.DONE, f"`{file_name(place.home)}` expands {subject}."
        if unfinished := [each.link for each in inner if each.link.state is not State.DONE]:
            state = State.UNKNOWN if unfinished[0].state is State.UNKNOWN else State.PARTIAL
            reason += f" {unfinished[0].reason}"
        return Lowering(
            Link(state, reason, sites, reached),
            tuple(op for each in inner for op in each.ops),
            tuple(dict.fromkeys([*emitted, *(name for each in inner for name in each.intrinsics)])),
            is_incomplete_expansion=any(each.code.startswith("return nullptr") for each in code),
        )

    def _absent(self, intrinsic: str) -> Lowering:
        ops, expansion, by_hand = map(
            self._source.place, ("dxil-ops", "dx-expansion", "dx-lowering")
        )
        if doubt := ops.doubt or expansion.doubt or by_hand.doubt:
            return Lowering(Link(State.UNKNOWN, doubt))
        reason = (
            f"Map `{spelt(intrinsic)}` to an op in `{ops.home}`, "
            f"or expand it in `{file_name(expansion.home)}`."
        )
        return Lowering(Link(State.MISSING, reason))
