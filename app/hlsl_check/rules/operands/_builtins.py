"""Each function's own builtins, with what the header passes them and what codegen passes on."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from hlsl_check.checklist.prototypes import past_the_prototype
from hlsl_check.expected.operands import signature_with
from hlsl_check.model import StepId
from hlsl_check.reference.signatures import Signature, parameter_counts
from hlsl_check.rules.context import Context, LinkName, Problem, shared
from hlsl_check.rules.sharing import reached_builtins
from hlsl_check.source.argument_values import ArgumentValues, helpers_of
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.file import Site
from hlsl_check.source.layout import layout
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.methods.model import BuiltinCall
from hlsl_check.source.overloads import read_overloads
from hlsl_check.source.target import Target
from hlsl_check.trace.builtin_calls import calls_by_methods
from hlsl_check.trace.chain import BuiltinUse, Chain
from hlsl_check.trace.forwarding import Forwarding, forwardings
from hlsl_check.trace.intrinsic_calls import CallReader, IntrinsicCall
from hlsl_check.trace.signedness import Twins, all_twins

# As a builder passes one on: `PH::_0`.
_PARAMETER = re.compile(r"::_\d")


class OwnBuiltin:
    """Making one raises UnreadableError if its code is half written."""

    def __init__(self, context: Context, chain: Chain, use: BuiltinUse) -> None:
        self._context = context
        self.chain = chain
        self.links = use.links
        self.spelling = use.links.spelling
        self.is_generic = layout().family_of(self.spelling).is_generic
        self.aliases = [d for d in chain.front_end.declarations if d.builtin == self.spelling]
        has_bodies = any(each.body for each in chain.front_end.declarations)
        self.forwardings = list(forwardings(chain.front_end, self.spelling)) if has_bodies else []
        # By target. Most cases run the same code on both, which is then read once.
        self.values: dict[Target, ArgumentValues] = {}
        self.calls: dict[Target, list[IntrinsicCall]] = {}
        by_code: dict[tuple[Fragment, ...], ArgumentValues] = {}
        for target in sorted(use.targets):
            emission = use.links.emissions[target]
            if not (emission.is_handled and emission.code and _is_in_sight(emission.code)):
                continue
            values = by_code.setdefault(emission.code, ArgumentValues(emission.code))
            self.values[target] = values
            reader = CallReader(values, context.source.getters, target)
            self.calls[target] = [] if self.is_generic else list(reader.calls(emission.intrinsics))

    @cached_property
    def argument_counts(self) -> set[int]:
        """Of the calls that the header makes of it, or that any method does."""
        if self.chain.subject.is_method:
            calls = calls_by_methods(self._context.source.methods, self.spelling)
            return {len(call.arguments) for call in past_the_prototype(self.links, calls)}
        counts = {len(each.parameters) for each in self.forwardings}
        if not self.aliases:
            return counts
        in_dxc = parameter_counts(self.chain.name)
        if len(in_dxc) == 1:
            return counts | in_dxc
        sets = [read_overloads(self._context.source, alias) for alias in self.aliases]
        declared = {len(each.parameters) for found in sets if found for each in found.overloads}
        return counts | (declared or in_dxc)

    @cached_property
    def signature(self) -> Signature | None:
        """DXC's, for the fewest arguments that the builtin gets."""
        facts, counts = self.chain.facts, self.argument_counts
        return signature_with(facts, min(counts)) if facts and counts else None

    @cached_property
    def ways(self) -> list[Forwarding]:
        """The forwardings, and one more that stands for all the aliases."""
        in_order = tuple(range(min(self.argument_counts, default=0)))
        return [*(Forwarding(alias, in_order) for alias in self.aliases[:1]), *self.forwardings]

    def is_given_a_parameter(self, position: int) -> bool:
        """A method may also pass an argument only for its type, as a handle or a dummy."""
        passed = (call.arguments[position : position + 1] for call in self._method_calls)
        return all(_PARAMETER.search(each.code) for one in passed for each in one)

    @property
    def _method_calls(self) -> list[BuiltinCall]:
        if not self.chain.subject.is_method:
            return []
        return list(self._context.source.methods.calls.get(self.spelling, ()))

    def site(self, fragment: Fragment) -> Site:
        file, start, end = fragment
        return file.site(self.spelling, start, (start, end))

    @property
    def read_sites(self) -> tuple[Site, ...]:
        """Where its codegen fetches an argument."""
        reads = {read.where: None for values in self.values.values() for read in values.reads}
        return tuple(map(self.site, reads))

    def problem(self, site: Site, message: str, causes: Sequence[Site] = ()) -> Problem:
        """One that lies on its codegen, though the line may be in a helper."""
        link = LinkName(StepId.CODEGEN, self.spelling)
        causes = (*causes, *(call.site for call in self._method_calls))
        problem = Problem(site, message, self.spelling, causes=causes, link=link)
        return problem._replace(functions=(self.chain.name,))


@shared
def own_builtins(context: Context) -> list[OwnBuiltin]:
    found = []
    for chain, links in reached_builtins(context):
        use = next(
            each for each in chain.front_end.builtins if each.links is links and not each.via
        )
        if links.codegen and _is_worth_reading(context, chain, use):
            with suppress(UnreadableError):
                found.append(OwnBuiltin(context, chain, use))
    return found


def one_a_line(context: Context, problems: Iterable[Problem]) -> Iterable[Problem]:
    """A line that builtins share draws one comment. In a status, each function needs its own."""
    merged: dict[tuple[object, ...], Problem] = {}
    for problem in problems:
        key = (problem.site.path, problem.site.line, None if context.change else problem.functions)
        first = merged.setdefault(key, problem)
        merged[key] = first._replace(functions=(*first.functions, *problem.functions))
    return merged.values()


@shared
def twins(context: Context) -> dict[str, Twins]:
    return all_twins(context.tracer)


def is_own_intrinsic(context: Context, function: str, intrinsic: str) -> bool:
    """False for another function's. What a case passes to that says nothing of this one."""
    if namesakes := context.tracer.namesakes.of(intrinsic):
        return function in namesakes
    emitters = context.tracer.emitters_of(intrinsic)
    return all(each.via or each.subject.name == function for each in emitters)


def _is_worth_reading(context: Context, chain: Chain, use: BuiltinUse) -> bool:
    spelling = use.links.spelling
    if chain.name in context.tracer.namesakes.exactly(spelling):
        # A generic builtin can only be called wrongly, or choose the wrong one of two intrinsics.
        is_generic = layout().family_of(spelling).is_generic
        has_choice = any(len(each.intrinsics) > 1 for each in use.links.emissions.values())
        return not is_generic or has_choice or bool(chain.front_end.helpers)
    # If two functions alias it, one of them does so by mistake.
    aliasing = {name for builtin, name in _aliases(context) if builtin == spelling}
    return not layout().family_of(spelling).is_generic and aliasing <= {chain.name}


@shared
def _aliases(context: Context) -> set[tuple[str | None, str]]:
    declarations = context.source.declarations.values()
    return {(each.builtin, each.name) for overloads in declarations for each in overloads}


def _is_in_sight(code: Sequence[Fragment]) -> bool:
    return all(file.shows(start, end - 1) for file, start, end in helpers_of(code))
