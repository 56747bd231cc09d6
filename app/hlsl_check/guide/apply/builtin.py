"""The builtin that a function's overloads stand for, and its record."""

from collections.abc import Iterator
from itertools import chain

from hlsl_check.expected.intrinsic import NO_MEMORY, Need, expected_properties
from hlsl_check.expected.meanings import meanings
from hlsl_check.expected.ops import own_ops
from hlsl_check.expected.overloads import Call
from hlsl_check.guide.apply.calls import Varies, columns
from hlsl_check.guide.apply.draft import CannotWriteError, Draft
from hlsl_check.guide.apply.placing import line_for
from hlsl_check.model import Edit, StepId
from hlsl_check.source.dxil_text import list_text
from hlsl_check.source.layout import layout
from hlsl_check.source.overloads.types import Type, unpacked
from hlsl_check.source.target import Target
from hlsl_check.trace.names import builtin_spelling, camel_case, name_key

_C_TYPES = {"uint": "unsigned int", **{each: each for each in ("void", "bool", "int", "float")}}


def spelling_for(draft: Draft) -> str:
    """The author's, or else one that clang has for all languages, or else the usual name."""
    chosen = [links.spelling for links in draft.chain.front_end.own_builtins]
    chosen = chosen or _called_by_others(draft)
    if len(chosen) > 1:
        raise CannotWriteError("It has several builtins, and we cannot tell which is for what.")
    return chosen[0] if chosen else _generic(draft) or builtin_spelling(draft.function.name)


def builtin_record(draft: Draft) -> Iterator[Edit]:
    source, front_end = draft.source, draft.chain.front_end
    if not draft.owes(StepId.BUILTIN) or (front_end.is_declared and not front_end.own_builtins):
        return
    spelling = spelling_for(draft)
    if source.builtin(spelling):
        return
    if layout().family_of(spelling) is not layout().builtin_families[0]:
        raise CannotWriteError(f"`{spelling}` is not one of HLSL's own builtins.")
    place = draft.place("builtins")
    name = camel_case(draft.function.name)
    if f"HLSL{name}" in place.tablegen.namespace.records:
        raise CannotWriteError(f"The name of its record, `HLSL{name}`, is taken.")
    prototype = _prototype(draft.calls)
    text = (
        f'\ndef HLSL{name} : LangBuiltin<"HLSL_LANG"> {{\n'
        f'  let Spellings = ["{spelling}"];\n'
        f"  let Attributes = {list_text(_attributes(draft, prototype))};\n"
        f'  let Prototype = "{prototype or "void(...)"}";\n}}'
    )
    others = [each for each in place.tablegen.records if each.name.startswith("HLSL")]
    entries = ((each.name.removeprefix("HLSL"), each.site()) for each in others)
    yield place.files[0].edit_lines(line_for(name, entries, place.home), 0, text)


def _called_by_others(draft: Draft) -> list[str]:
    """Another function may use its builtin before there is one."""
    prefix, key = layout().builtin_families[0].prefix, name_key(draft.function.name)
    declarations = chain.from_iterable(draft.source.declarations.values())
    callees = {callee for each in declarations for callee in each.all_callees}
    return [each for each in callees if each.startswith(prefix) and name_key(each) == key]


def _generic(draft: Draft) -> str | None:
    """One such as `__builtin_elementwise_fma`, which emits an intrinsic for each of the ops."""
    if any(column.varies is not Varies.ALIKE for column in columns(draft.calls)):
        return None
    tracer = draft.analysis.tracer
    for label in draft.source.place("codegen-generic").labels:
        spelling = label.removeprefix("BI")
        is_generic = spelling.startswith("__builtin_elementwise_")
        if is_generic and tracer.meaning.function_of(spelling) == draft.function.name:
            emitted = set(tracer.builtins.trace(spelling).emissions[Target.DIRECTX].intrinsics)
            usual = (meanings().ops.get(op.name, ())[:1] for op in own_ops(draft.function))
            if all(map(emitted.intersection, usual)) and draft.source.builtin(spelling):
                return spelling
    return None


def _prototype(calls: list[Call]) -> str | None:
    """None if Sema has to check the call, as no one prototype fits."""
    result, *parameters = types = [_c_type(each) for each in (calls[0].result, *calls[0].arguments)]
    if len(calls) > 1 or not all(types):
        return None
    return f"{result}({', '.join(filter(None, parameters))})"


def _c_type(hlsl_type: Type) -> str | None:
    element = _C_TYPES.get(unpacked(hlsl_type.element))
    if element and len(hlsl_type.sizes) == 1:
        return f"_ExtVector<{hlsl_type.sizes[0]}, {element}>"
    return None if hlsl_type.sizes else element


def _attributes(draft: Draft, prototype: str | None) -> Iterator[str]:
    yield "NoThrow"
    arguments = {each for call in draft.calls for each in call.arguments}
    needs = expected_properties(draft.function, Target.DIRECTX, has_operands=bool(arguments))
    if needs[NO_MEMORY] in (Need.REQUIRED, Need.USUAL):
        yield "Const"
    # Without it, a variadic builtin promotes these to `double`.
    if not prototype and arguments & {Type("half"), Type("float")}:
        yield "CustomTypeChecking"
