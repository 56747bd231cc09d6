"""Reads the stages and shader models to which clang limits a method."""

import re
from collections.abc import Iterator

from hlsl_check.expected.derivatives import DERIVATIVE_STAGES, OPTIONAL_STAGES
from hlsl_check.rules.context import Context, shared
from hlsl_check.rules.methods._faults import Fault, site_of
from hlsl_check.source.cpp import Fragment
from hlsl_check.source.execution import calls_in, reachable_code
from hlsl_check.source.file import Site
from hlsl_check.source.methods.idioms import idioms
from hlsl_check.source.methods.model import DeclaredOverload
from hlsl_check.source.overloads.model import dotted
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.wording import listed

# `{"mesh", VersionTuple(6, 6)}`, in code whose strings are blank.
_ROW = re.compile(r'\{\s*+"( ++)"\s*+,\s*+[\w:]*+[({]?(\d)\s*+,\s*+(\d\d?)[)}]?\s*+\}')


def is_about_derivatives(availability: Site) -> bool:
    """Others say only from which shader model a method is there."""
    return bool(re.fullmatch(idioms().stages.derivative_helper, availability.symbol))


@shared
def has_another_idiom(context: Context) -> bool:
    """Whether the set-up code adds availability in a function that we do not know for that."""
    functions = (
        file.definition_above(offset)
        for file in context.source.methods.files
        for offset in file.mentions(idioms().stages.attribute)
    )
    known = idioms().builders.adds_availability
    return any(each and not re.fullmatch(known, each.name) for each in functions)


def sema_checks_stage(chain: Chain, overload: DeclaredOverload) -> bool:
    """True where we cannot tell."""
    called = {call.spelling for call in overload.calls}
    builtins = (each for each in chain.front_end.own_builtins if each.spelling in called)
    cases = [case for each in builtins for case in each.sema]
    if not overload.is_certain or any(case.why_unreadable for case in cases):
        return True
    code = (fragment.code for case in cases for fragment in reachable_code(case))
    return any(re.search(idioms().stages.sema_check, each) for each in code)


def wrong_stages(context: Context, chain: Chain, availability: Site) -> Iterator[Fault]:
    """Of a helper that has a table of stages and versions."""
    assert chain.facts
    for helper in _with_callees(context, availability.symbol):
        file = helper.file
        rows = list(_ROW.finditer(file.code, helper.start, helper.end))
        stages = {file.text[slice(*row.span(1))]: row for row in rows}
        sites = [site_of(helper)]
        for stage, row in stages.items():
            version, first = (int(row[2]), int(row[3])), DERIVATIVE_STAGES.get(stage)
            if stage in OPTIONAL_STAGES or version in (
                first,
                first and max(first, chain.facts.shader_model),
            ):
                continue
            has = f"them there from {dotted(first)}" if first else "none there"
            text = (
                f"is made available in `{stage}` shaders from shader model {dotted(version)}. "
                f"It takes derivatives, and DXC has {has}."
            )
            yield Fault(text, f"stage {stage}", [file.site(stage, row.start()), *sites])
        unnamed = [stage for stage in DERIVATIVE_STAGES if f'"{stage}"' not in helper.text]
        if stages.keys() & DERIVATIVE_STAGES.keys() and unnamed:
            text = f"is not made available in {listed(unnamed)} shaders, where DXC has derivatives."
            table = file.site("", rows[0].start(), (rows[0].start(), rows[-1].end()))
            yield Fault(text, "stages left out", [table, *sites])


def _with_callees(context: Context, function: str) -> Iterator[Fragment]:
    """It, and the functions about derivatives that it calls."""
    names = [function]
    for name in names:
        for file in context.source.methods.files:
            for definition in file.definitions_named(name):
                code = Fragment(file, definition.start, file.end_of(definition))
                called = {call.name for call in calls_in(code.code)} - set(names)
                names += sorted(
                    filter(re.compile(idioms().stages.derivative_helper).fullmatch, called)
                )
                yield code
