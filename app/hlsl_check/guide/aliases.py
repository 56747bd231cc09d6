"""Declarations for more overloads of a function whose aliases are written out in a header."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from hlsl_check.coverage.measure import Coverage
from hlsl_check.coverage.model import Found
from hlsl_check.expected.declaration import owed_availability
from hlsl_check.expected.overloads import Call, shape_of
from hlsl_check.guide.gaps import Gap
from hlsl_check.guide.model import Addition
from hlsl_check.model import Shape
from hlsl_check.reference.model import VECTOR_SHADER_MODEL, ShaderModel
from hlsl_check.source.overloads.types import Type
from hlsl_check.source.overloads.written import availability_attribute

_STAGE = re.compile(r"_HLSL_\w{0,9}AVAILABILITY_STAGE\([^()]*+\)")


def new_aliases(coverage: Coverage, gaps: Sequence[Gap]) -> Addition:
    declarations = dict.fromkeys(_declaration(coverage, gap.call, gap.model) for gap in gaps)
    blocks = guarded(declarations)
    model = gaps[0].model.resolved
    known = (found.resolved for each in coverage.declared.values() for found in each.found)
    alike = [
        each.declaration
        for each in known
        if each.declared.file is model.declared.file
        and each.declaration.builtin == model.declaration.builtin
    ]
    # The last one that is in no `#ifdef`.
    last = max(alike, key=lambda each: (-len(each.conditions), each.site.line))
    text = "".join(f"\n{block}\n" for block in blocks).removesuffix("\n")
    edit = model.declared.file.edit_lines(last.site.last_line + 1, 0, text)
    return Addition(f"After the other overloads of `{last.name}`.", edit)


def guarded(declarations: Iterable[str]) -> Iterator[str]:
    """Joins them into blocks. Those with 16-bit integers go inside an `#ifdef`."""
    for is_guarded, group in groupby(declarations, key=lambda each: "int16_t" in each):
        text = "\n".join(group)
        yield f"#ifdef __HLSL_ENABLE_16_BIT\n{text}\n#endif" if is_guarded else text


def _declaration(coverage: Coverage, call: Call, model: Found) -> str:
    pattern, declaration = model.resolved.pattern, model.resolved.declaration
    # A template for any element type stays one.
    written = (pattern.result, *pattern.parameters)
    types = [
        Type(
            "T" if old and old.is_generic and not pattern.conditions else new.element,
            ("N",) if shape_of(new.sizes) is Shape.LONG_VECTOR else new.sizes,
            old.direction if old else new.direction,
        )
        for old, new in zip(written, (call.result, *call.arguments), strict=True)
    ]
    is_long = any(each.has_free_size for each in types)
    names = ["typename T"] * any(each.is_generic for each in types) + ["int N"] * is_long
    result = f"__detail::enable_if_t<(N > 4), {types[0]}>" if is_long else str(types[0])
    is_convergent = model.resolved.declared.overloads[0].is_convergent
    signature = f"{declaration.name}({', '.join(map(str, types[1:]))});"
    lines = [f"template <{', '.join(names)}>"] if names else []
    lines += _availability(coverage, model, {each.element for each in types}, is_long)
    return "\n".join([*lines, alias(declaration.builtin, result, signature, is_convergent)])


def alias(builtin: str | None, result: str, signature: str, is_convergent: bool) -> str:
    if is_convergent:
        result = f"__attribute__((convergent)) {result}"
    fits = len(result) + len(signature) < 80
    return f"_HLSL_BUILTIN_ALIAS({builtin})\n{result}{' ' if fits else '\n'}{signature}"


def _availability(
    coverage: Coverage, model: Found, elements: set[str], is_long: bool
) -> Iterator[str]:
    """The model's own, unless DXC or the types need a later shader model."""
    if not is_long and (stages := _STAGE.findall(model.resolved.declaration.head)):
        yield from stages
        return
    facts = coverage.chain.facts
    needs = [
        model.resolved.declared.overloads[0].availability,
        owed_availability(facts) if facts else None,
        VECTOR_SHADER_MODEL if is_long else None,
    ]
    yield from availability(elements, needs)


def availability(elements: set[str], needs: Sequence[ShaderModel | None]) -> Iterator[str]:
    """The attribute of an overload with these elements, if it needs one."""
    if text := availability_attribute(elements, max(filter(None, needs), default=None)):
        yield text
