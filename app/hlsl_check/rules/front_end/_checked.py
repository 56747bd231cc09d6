"""The builtins whose checks a change may affect, and what Sema makes of their calls."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from hlsl_check.checklist.prototypes import past_the_prototype, prototype_misfit
from hlsl_check.rules.context import Context, shared
from hlsl_check.rules.sharing import reached_builtins
from hlsl_check.source.header import Declaration
from hlsl_check.source.hidden_cases import is_compared_outside_cases
from hlsl_check.source.layout import layout
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.overloads import read_overloads
from hlsl_check.source.overloads.model import OverloadSet
from hlsl_check.source.overloads.types import Type
from hlsl_check.source.sema import MAX_RUNS, Answer, Outcome, ask_sema
from hlsl_check.trace.builtin_calls import (
    BuiltinCall,
    ReadOverloads,
    builtin_calls,
    calls_by_methods,
)
from hlsl_check.trace.chain import BuiltinLinks, Chain

FAILURES = (Outcome.REFUSES, Outcome.CRASHES)


class Checked:
    """A function's own builtin, with the calls that its overloads make of it."""

    def __init__(
        self, source: LlvmSource, chain: Chain, links: BuiltinLinks, read: ReadOverloads
    ) -> None:
        self.source, self.chain, self.links, self._read = source, chain, links, read
        self.spelling = links.spelling
        self.family = layout().family_of(links.spelling)

    @cached_property
    def calls(self) -> list[BuiltinCall]:
        if self.chain.subject.is_method:
            return calls_by_methods(self.source.methods, self.spelling)
        return builtin_calls(self.chain, self.spelling, self._read)

    @property
    def topic(self) -> str:
        """Which method stands for the others may change from one push to the next."""
        is_shared = self.chain.subject.is_method
        return self.spelling if is_shared else f"{self.chain.name} {self.spelling}"

    def is_odd_one_out(self, call: BuiltinCall) -> bool:
        """Whether a faulty call is a method's own mistake, as others pass with another count."""
        others = (each for each in self.calls if len(each.arguments) != len(call.arguments))
        return self.chain.subject.is_method and not all(map(self._refuses, others))

    @cached_property
    def answers(self) -> list[tuple[BuiltinCall, Answer]]:
        calls = self.calls if self.links.sema else []
        if self.chain.subject.is_method:
            calls = past_the_prototype(self.links, calls)
        return [(call, self.ask(call.arguments)) for call in calls]

    @property
    def is_sound(self) -> bool:
        """Whether we see all its checks, and nothing is wrong with them but what they leave out."""
        is_defined = self.links.definition is not None
        return is_defined and self._sees_every_case and not self.refuses_a_call

    @property
    def refuses_a_call(self) -> bool:
        return any(map(self._refuses, self.calls))

    def _refuses(self, call: BuiltinCall) -> bool:
        builtin = self.links.definition
        if builtin and prototype_misfit(builtin, call):
            return True
        return bool(self.links.sema) and self.ask(call.arguments).outcome in FAILURES

    @property
    def _sees_every_case(self) -> bool:
        label = f"BI{self.spelling}"
        own, generic = self.source.place("sema"), self.source.place("sema-generic")
        if any(is_compared_outside_cases(file, label) for file in own.files):
            return False
        if not self.family.is_generic:
            # The chain does not list one that is in the code for all languages.
            return not generic.cases(label)
        return bool(generic.cases(label) and (own.cases(label) or not own.doubt_about_case(label)))

    def ask(self, arguments: Sequence[Type | None]) -> Answer:
        # Of a method's call we know only the count, and that is refused before any guess.
        runs = 1 if self.chain.subject.is_method else MAX_RUNS
        return ask_sema(self.links.sema, arguments, self.source.place("sema-generic"), runs)

    def ask_with(self, call: BuiltinCall, element: str) -> Outcome:
        """With that element type wherever the call has its first argument's."""
        first = call.arguments[0]
        arguments = [
            Type(element, each.sizes) if each and first and each.element == first.element else each
            for each in call.arguments
        ]
        return self.ask(arguments).outcome


@shared
def checked_builtins(context: Context) -> list[Checked]:
    def read(declaration: Declaration) -> OverloadSet | None:
        site = declaration.site
        is_in_sight = context.source.can_see(site.path, site.first_line, site.last_line)
        return read_overloads(context.source, declaration) if is_in_sight else None

    return [Checked(context.source, *each, read) for each in reached_builtins(context)]


def at_base(context: Context, checked: Checked) -> Checked | None:
    if context.sides is None:
        return None
    base = Context(context.sides.base, [checked.chain.subject])
    return next(forerunners(base, checked), None)


def forerunners(base: Context, checked: Checked) -> Iterator[Checked]:
    """The same builtin at the base, or those that the change may have renamed to it."""
    others = {links.spelling for links in checked.chain.front_end.own_builtins} - {checked.spelling}
    return (old for old in checked_builtins(base) if old.spelling not in others)
