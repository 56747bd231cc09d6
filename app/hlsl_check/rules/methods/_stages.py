"""Reads the stages and shader models to which clang limits a method."""

import re
from collections.abc import Iterator

from hlsl_check.expected.derivatives import DERIVATIVE_STAGES, OPTIONAL_STAGES
from hlsl_check.reference.model import ShaderModel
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
    for helper in _with_callees(context, availability.symbol):
        file, whole = helper.file, site_of(helper)
        found = _ROW.finditer(file.code, helper.start, helper.end)
        rows = {file.text[row.start(1) : row.end(1)]: row for row in found}
        faults = [
            Fault(text, f"stage {stage}", [file.site(stage, row.start()), whole])
            for stage, row in rows.items()
            if (text := _wrong_row(chain, stage, (int(row[2]), int(row[3]))))
        ]
        unnamed = [stage for stage in DERIVATIVE_STAGES if f'"{stage}"' not in helper.text]
        if rows.keys() & DERIVATIVE_STAGES.keys() and unnamed and not faults:
            text = f"is not made available in {listed(unnamed)} shaders, where DXC has derivatives."
            yield Fault(text, "stages left out", [whole])
        yield from faults


def _wrong_row(chain: Chain, stage: str, version: ShaderModel) -> str | None:
    first = DERIVATIVE_STAGES.get(stage)
    # The method itself may have come later.
    is_right = first and chain.facts and version in (first, max(first, chain.facts.shader_model))
    if is_right or stage in OPTIONAL_STAGES:
        return None
    has = f"them there from {dotted(first)}" if first else "none there"
    return (
        f"is made available in `{stage}` shaders from shader model {dotted(version)}. "
        f"It takes derivatives, and DXC has {has}."
    )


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
