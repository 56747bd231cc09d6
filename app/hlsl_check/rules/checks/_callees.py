"""Sorts what a test calls into a function's own, and its siblings'."""

from hlsl_check.analysis import Analysis
from hlsl_check.rules.checks._wiring import functions_on_the_way, owners_of
from hlsl_check.source.lit import LitTest
from hlsl_check.source.suites import names_of
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.symbols import Symbols


class Callees:
    """Each is spelt as in the test. One that belongs to no function is in neither list."""

    def __init__(self, analysis: Analysis, chain: Chain, test: LitTest) -> None:
        self._analysis, self._test = analysis, test
        self.own: list[str] = []
        # With the function that each is for.
        self.siblings: dict[str, str] = {}
        family = functions_on_the_way(chain)
        links = {
            *family,
            *(use.links.spelling for use in chain.front_end.builtins),
            *(use.name for route in chain.routes.values() for use in route.intrinsics),
        }
        for callee in sorted(test.callees):
            names = list(names_of(callee, analysis.source.intrinsics))
            owners = [] if links.intersection(names) else self._owners(names)
            if links.intersection(names) or family.intersection(owners):
                # A declaration that is left over calls nothing.
                self.own += [callee] if test.line_naming(callee) else []
            elif owners and test.line_naming(callee):
                self.siblings[callee] = owners[0]

    def _owners(self, names: list[str]) -> list[str]:
        analysis = self._analysis
        if self._test.is_ir:
            return next(filter(None, (self._emitters(name) for name in names)), [])
        if names[0].startswith("__builtin_"):
            return analysis.tracer.namesakes.of(names[0]) or self._users(names[0])
        return [name for name in names if name in analysis.source.declared_functions]

    def _users(self, builtin: str) -> list[str]:
        symbols = Symbols()
        symbols.builtins.add(builtin)
        chains = map(self._analysis.chain, self._analysis.tracer.reach.subjects(symbols))
        return [
            chain.name
            for chain in chains
            if any(links.spelling == builtin for links in chain.front_end.own_builtins)
        ]

    def _emitters(self, intrinsic: str) -> list[str]:
        if owners := owners_of(self._analysis, intrinsic):
            return owners
        emitters = self._analysis.tracer.emitters_of(intrinsic)
        return [str(each.subject) for each in emitters if each.via is None]
