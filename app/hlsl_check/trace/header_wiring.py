"""Finds where a header hands a function over to a sibling's builtin or helper."""

import re
from collections.abc import Iterator, Sequence

from hlsl_check.expected.meanings import functions_by_stem, may_stand_for
from hlsl_check.reference.functions import functions
from hlsl_check.reference.signatures import parameter_counts
from hlsl_check.source.header import Declaration
from hlsl_check.source.layout import BuiltinFamily, layout
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import FrontEnd, HeaderMiswire
from hlsl_check.trace.meaning import Meaning
from hlsl_check.trace.names import name_key

_ONLY_A_CALL = re.compile(
    r"""
    [\s{]*+ (?: return \s++ )? (?: \w++ :: )*+ (?P<callee> \w++ ) \s*+ (?: <[^()]*> )? \s*+
    \( (?P<arguments> (?: [\s,]*+ [A-Za-z_]\w*+ )*+ ) \s*+ \) [\s;}]*+
    """,
    re.VERBOSE,
)


class HeaderWiring:
    def __init__(self, source: LlvmSource, meaning: Meaning) -> None:
        self._source = source
        self._meaning = meaning

    def miswires(self, name: str, front_end: FrontEnd) -> Iterator[HeaderMiswire]:
        helpers = [h for h in front_end.helpers if name_key(h.name).startswith(name_key(name))]
        for declaration in (*front_end.declarations, *helpers):
            for callee in dict.fromkeys(declaration.all_callees):
                if not self._meaning.is_another(callee, name):
                    continue
                rights = self._replacements(callee, name)
                if _is_forwarded_to(callee, declaration, name) or _takes_the_place_of(
                    callee, rights, name, front_end
                ):
                    sibling = self._meaning.function_of(callee)
                    yield HeaderMiswire(declaration, callee, sibling, rights)

    def _replacements(self, callee: str, name: str) -> tuple[str, ...]:
        """The builtins or helpers of the same sort that compute the function."""
        source = self._source
        if not callee.startswith("__builtin_"):
            sibling = self._meaning.function_of(callee) or callee
            helper = name + callee.removeprefix(sibling)
            return (helper,) if helper != name and helper in source.declarations else ()
        called = {each for overload in source.declarations[name] for each in overload.all_callees}
        builtins = self.builtins_for(name, layout().family_of(callee))
        # Where each type has its builtin, the one that no overload calls is meant.
        return tuple([each for each in builtins if each not in called] or builtins)

    def builtins_for(self, name: str, family: BuiltinFamily) -> list[str]:
        """Those that compute the function. HLSL's and the generic ones count as one family."""
        source, function_of = self._source, self._meaning.function_of
        generic = []
        if family.is_generic or family is layout().builtin_families[0]:
            spellings = source.hlsl_spellings
            stems = [name, *(stem for stem, f in functions_by_stem().items() if f == name)]
            generic = [f"__builtin_elementwise_{stem}" for stem in stems]
        else:
            labels = [label.removeprefix("BI") for label in source.place(family.codegen).labels]
            spellings = [each for each in labels if each.startswith(family.prefix)]
        own = [each for each in spellings if function_of(each) == name]
        usual = [each for each in generic if function_of(each) == name and source.builtin(each)][:1]
        alike = [each for each in spellings if _are_one(name, function_of(each))]
        return own or usual or alike


def _are_one(name: str, other: str | None) -> bool:
    return other is not None and may_stand_for(name, other) and may_stand_for(other, name)


def _is_forwarded_to(callee: str, declaration: Declaration, name: str) -> bool:
    """Whether the declaration is an alias of it, or only passes all its parameters to it."""
    if declaration.builtin:
        return True
    for target in Target:
        call = _ONLY_A_CALL.fullmatch(_without_directives(declaration.code_for(target) or ""))
        if call and call["callee"] == callee:
            count = len(call["arguments"].replace(",", " ").split())
            # A record that names its helper does not list the arguments.
            return count in parameter_counts(name) or bool(declaration.record and not count)
    return False


def _without_directives(code: str) -> str:
    return "\n".join(line for line in code.split("\n") if not line.lstrip().startswith("#"))


def _takes_the_place_of(callee: str, rights: Sequence[str], name: str, front_end: FrontEnd) -> bool:
    """Whether a function that is one op has a builtin for that, but calls this one instead."""
    own = [each for each in rights if not layout().family_of(each).is_generic]
    is_unused = all(use.links.spelling not in own for use in front_end.builtins)
    is_direct = name in functions() and functions()[name].is_direct
    return callee.startswith("__builtin_") and bool(own) and is_unused and is_direct
