"""LLVM 19 gives an op's result, arguments and overloads as one list of LLVM types."""

from collections.abc import Iterator

from hlsl_check.reference.dxil_names import OVERLOAD, SCALARS, ir_name, overload_letters, type_prose
from hlsl_check.reference.model import DxilOp
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.dxil._changed import judged_ops
from hlsl_check.rules.dxil._vocabulary import is_type
from hlsl_check.source.dxil import OpRecord
from hlsl_check.trace.wording import listed, titled

_FIXED = {f"llvm_{ir_name(name)}_ty": name for name in (*SCALARS.values(), "VoidTy")}
# With the overloads that each surely allows.
_OVERLOADED = {
    "llvm_halforfloat_ty": "hf",
    "llvm_anyfloat_ty": "hfd",
    "llvm_i16ori32_ty": "wi",
    "llvm_anyint_ty": "i",
    "LLVMMatchType": "",
}


def mapping_problems(context: Context, field: str) -> Iterator[Problem]:
    for changed, facts in judged_ops(context):
        types = changed.op.llvm_types
        is_readable = types and all(each in _FIXED or each in _OVERLOADED for each in types)
        if not (is_readable and changed.is_new("llvm_types")):
            continue
        if truth := _contradicted(changed.op, facts, field):
            message = f"In DXC, {titled(facts)} {truth}. Its list of types says otherwise."
            yield Problem(changed.op.site, message, changed.topic)


def _contradicted(op: OpRecord, facts: DxilOp, field: str) -> str | None:
    result, *arguments = (_FIXED.get(each, OVERLOAD) for each in op.llvm_types)
    if field == "result" and not is_type(result, facts.result, op, facts):
        return f"returns {type_prose(facts.result)}"
    pairs = zip(arguments, facts.arguments, strict=False)
    if field == "arguments" and not (
        len(arguments) == len(facts.arguments) and all(is_type(*each, op, facts) for each in pairs)
    ):
        return f"takes {', '.join(map(type_prose, facts.arguments)) or 'no argument'}"
    letters = {letter for each in op.llvm_types for letter in _OVERLOADED.get(each, "")}
    if field == "overloads" and (extra := sorted(letters.difference(overload_letters(facts)))):
        return f"has no overload for {listed((ir_name(SCALARS[each]) for each in extra), 'or')}"
    return None
