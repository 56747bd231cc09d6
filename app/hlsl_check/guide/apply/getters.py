"""The getters of `CGHLSLRuntime.h`. Each names both targets' intrinsics by one stem."""

import re
from collections.abc import Iterator

from hlsl_check.expected.ir_types import ir_type_of
from hlsl_check.guide.apply.draft import CannotWriteError, Draft
from hlsl_check.guide.apply.op_calls import op_calls
from hlsl_check.guide.apply.placing import line_for
from hlsl_check.guide.apply.spirv import twin, with_twins
from hlsl_check.guide.variants import OwedIntrinsic
from hlsl_check.model import Edit, StepId
from hlsl_check.source.target import Target
from hlsl_check.trace.names import camel_case, name_key

_MACRO = "GENERATE_HLSL_INTRINSIC_FUNCTION"
_CALL = re.compile(r"\.\s*+get(\w+)Intrinsic\(\)")


def getters(draft: Draft) -> Iterator[Edit]:
    """Only for two intrinsics that are defined, and take the same types."""
    source = draft.source
    if not draft.owes(StepId.CODEGEN):
        return
    served = {getter.intrinsics[Target.DIRECTX] for getter in source.getters.values()}
    defined = [e for e in with_twins(draft) if {e.name, twin(e.name)} <= source.intrinsics.keys()]
    owed = [each for each in defined if each.name not in served]
    names = _names(draft, owed) if owed else []
    if not names:
        return
    if not all(_is_called_like_the_function(draft, each) for each in owed):
        raise CannotWriteError("Its two intrinsics take other types, so no getter serves both.")
    if taken := [name for name in names if f"get{name}Intrinsic" in source.getters]:
        raise CannotWriteError(f"The name `get{taken[0]}Intrinsic` is taken.")
    file = draft.place("getters").files[0]
    sites = [getter.site for getter in source.getters.values()]
    uses = ((s.symbol, s) for s in sites if file.code_on(s.first_line).startswith(_MACRO))
    text = "\n".join(map(_getter, names, owed, strict=True))
    yield file.edit_lines(line_for(names[0], uses, file.path), 0, text)


def _names(draft: Draft, owed: list[OwedIntrinsic]) -> list[str]:
    """Those that codegen calls already, or else the usual ones. None if its case needs none."""
    function, builtins = draft.function.name, draft.chain.front_end.own_builtins
    in_case = {
        name for each in builtins for name in each.emissions[Target.DIRECTX].undefined_getters
    }
    called = {
        name
        for file in draft.source.place("codegen").files
        for name in _CALL.findall(file.code)
        if (getter := f"get{name}Intrinsic") not in draft.source.getters
        if getter in in_case or function in draft.analysis.tracer.namesakes.of(name)
    }
    if len(called) == len(owed) == 1:
        return list(called)
    if called:
        raise CannotWriteError("We cannot tell which getter in codegen is for which intrinsic.")
    if any(each.codegen for each in builtins):
        return []
    stems = [each.name.removeprefix("dx_") for each in owed]
    is_alone = len(with_twins(draft)) == 1
    return [
        camel_case(function if is_alone or name_key(s) == name_key(function) else s) for s in stems
    ]


def _getter(name: str, owed: OwedIntrinsic) -> str:
    head, stem = f"  {_MACRO}(", owed.name.removeprefix("dx_")
    gap = " " if len(f"{head}{name}, {stem})") <= 80 else f"\n{' ' * len(head)}"
    return f"{head}{name},{gap}{stem})"


def _is_called_like_the_function(draft: Draft, owed: OwedIntrinsic) -> bool:
    """It is not if its op takes or returns a vector as its elements."""
    for call in draft.calls:
        types = [ir_type_of(each) for each in (call.result, *call.arguments)]
        types = [each for each in types if each.element != "void"]
        if any(types == [*each.results, *each.operands] for each in op_calls(draft, owed)):
            return True
    return False
