"""The SPIR-V intrinsics."""

import textwrap
from collections.abc import Iterator

from hlsl_check.expected.intrinsic import Need, expected_properties
from hlsl_check.expected.ir_types import ir_type_of
from hlsl_check.expected.spirv import spirv_variants
from hlsl_check.guide.apply.calls import Column, Varies, columns
from hlsl_check.guide.apply.draft import Draft
from hlsl_check.guide.apply.names import mapped, unmapped
from hlsl_check.guide.apply.placing import intrinsic_edit
from hlsl_check.guide.intrinsic import record_text
from hlsl_check.guide.variants import OwedIntrinsic
from hlsl_check.model import Edit, StepId
from hlsl_check.source.intrinsic_types import IrType
from hlsl_check.source.target import Target


def spv_intrinsics(draft: Draft) -> Iterator[Edit]:
    """They have the function's own types, and DirectX's names so that one getter serves both."""
    if not (draft.function.has_spirv and draft.owes(StepId.SPV_INTRINSIC)):
        return
    own = [use.name for use in draft.own(Target.SPIRV)]
    names = own or [twin(each.name) for each in with_twins(draft)]
    names = [n for n in names if Target.SPIRV.owns(n) and n not in draft.source.intrinsics]
    if not names:
        return
    result, *operands = _llvm_types(columns(draft.calls))
    needs = expected_properties(draft.function, Target.SPIRV, has_operands=bool(operands))
    properties = [name for name, need in needs.items() if need in (Need.REQUIRED, Need.USUAL)]
    results = [result] if result != "llvm_void_ty" else []
    records = (record_text(name, results, operands, properties) for name in names)
    yield intrinsic_edit(draft, names[0], textwrap.indent("\n".join(records), "  "))


def with_twins(draft: Draft) -> list[OwedIntrinsic]:
    """An unsigned intrinsic has none if SPIR-V has one instruction for both signs."""
    everyone = [
        each for each in (*mapped(draft), *unmapped(draft)) if Target.DIRECTX.owns(each.name)
    ]
    has_sign = any(each.types == ("unsigned",) for each in spirv_variants(draft.function.name))
    return [e for e in everyone if has_sign or len(everyone) == 1 or not e.variant.is_unsigned]


def twin(dx_intrinsic: str) -> str:
    return dx_intrinsic.replace("dx_", "spv_", 1)


def _llvm_types(all_columns: list[Column]) -> Iterator[str]:
    is_overloaded = False
    for types, varies in all_columns:
        first = ir_type_of(types[0])
        if varies is Varies.NOT:
            yield _fixed(first)
        elif varies is Varies.IN_SHAPE:
            yield f"LLVMScalarOrSameVectorWidth<0, {_fixed(IrType(first.element))}>"
        elif is_overloaded:
            yield "LLVMMatchType<0>"
        else:
            is_overloaded = True
            are_integers = {ir_type_of(each).element.startswith("i") for each in types}
            kind = "" if len(are_integers) > 1 else "int" if True in are_integers else "float"
            yield f"llvm_any{kind}_ty"


def _fixed(ir_type: IrType) -> str:
    """LLVM names only the short vectors."""
    if ir_type.length > 4:
        return "llvm_anyvector_ty"
    return f"llvm_{ir_type.mangled if ir_type.length else ir_type.element}_ty"
