"""A DirectX test that checks the op's call for each overload, and for one vector."""

from collections.abc import Iterator

from hlsl_check.guide.apply.draft import CannotWriteError, Draft
from hlsl_check.guide.apply.lists import is_split
from hlsl_check.guide.apply.names import mapped
from hlsl_check.guide.apply.op_calls import OpCall, op_calls, patterns_of
from hlsl_check.guide.variants import OwedIntrinsic
from hlsl_check.model import Edit, StepId
from hlsl_check.reference import dxil_names as names
from hlsl_check.source.intrinsic_types import IrType
from hlsl_check.source.layout import layout
from hlsl_check.source.overloads.model import dotted

_VECTOR_LENGTH = 4


def dx_test(draft: Draft) -> Iterator[Edit]:
    intrinsics = mapped(draft)
    if not (intrinsics and draft.owes(StepId.DX_TEST)):
        return
    suite = layout().suites[StepId.DX_TEST]
    path = f"{suite.usual[0]}/{suite.new.format(name=draft.function.name)}"
    if draft.analysis.tree.read([path]):
        raise CannotWriteError(f"`{path}` is there already, and we leave it as it is.")
    cases, models = [], [draft.function.shader_model]
    for owed in intrinsics:
        if not (calls := op_calls(draft, owed)):
            raise CannotWriteError(f"We cannot tell how `int_{owed.name}` is called.")
        cases += [_case(draft, owed, call) for call in calls]
        if is_split(draft, owed) and len(calls[0].results) == 1:
            cases.append(_case(draft, owed, calls[-1], _VECTOR_LENGTH))
        models += [owed.variant.op.shader_model_of(call.letter) for call in calls]
    passes = "-scalarizer " * any(is_split(draft, each) for each in intrinsics)
    stages = intrinsics[0].variant.op.stages
    stage = "library" if not stages or "library" in stages else stages[0]
    # Libraries came with shader model 6.3.
    model = dotted(max([*models, (6, 3)]))
    run = f"opt -S {passes}-dxil-op-lower -mtriple=dxil-pc-shadermodel{model}-{stage} %s"
    yield Edit(path, 0, 0, "\n".join([f"; RUN: {run} | FileCheck %s\n", *cases]))


def _case(draft: Draft, owed: OwedIntrinsic, call: OpCall, length: int = 0) -> str:
    """A function that calls the intrinsic, on vectors if there is a length."""
    pairs = zip(patterns_of(draft, owed) or (), (*call.results, *call.operands), strict=True)
    typed = [(p, t if p.is_fixed_scalar else t._replace(length=length)) for p, t in pairs]
    suffixes = [type_.mangled for pattern, type_ in typed if pattern.is_overloaded]
    types = [str(type_) for _, type_ in typed]
    results, operands = types[: len(call.results)], types[len(call.results) :]
    returned = results[0] if results else "void"
    result = f"{{ {', '.join(results)} }}" if results[1:] else returned
    callee = ".".join(["llvm", *owed.name.split("_"), *suffixes])
    name = "_".join(["test", owed.name.removeprefix("dx_"), *suffixes])
    arguments = ", ".join(f"{each} %a{index}" for index, each in enumerate(operands))
    body = [f"{'%ret = ' * bool(results)}call {result} @{callee}({arguments})"]
    if results[1:]:
        body += [f"%first = extractvalue {result} %ret, 0", f"ret {returned} %first"]
    else:
        body.append(f"ret {returned} %ret" if results else "ret void")
    check = f"CHECK-COUNT-{length}" if length else "CHECK"
    return (
        f"; CHECK-LABEL: @{name}(\n"
        f"define {returned} @{name}({arguments}) {{\n"
        f"  ; {check}: {_op_call(draft, owed, call, is_on_elements=bool(length))}\n"
        f"{''.join(f'  {line}\n' for line in body)}}}\n\n"
        f"declare {result} @{callee}({', '.join(operands)})\n"
    )


def _op_call(draft: Draft, owed: OwedIntrinsic, call: OpCall, is_on_elements: bool) -> str:
    op, constants = owed.variant
    record, selector = draft.source.ops.mappings(owed.name)[0]
    order = [index for kind, index in selector.arguments if kind == "index"]
    if order != list(range(len(order))):
        raise CannotWriteError(f"The selector of `int_{owed.name}` reorders its operands.")
    arguments = [
        f"{each} {'%{{.*}}' if is_on_elements else f'%a{index}'}"
        for index, each in enumerate(call.operands)
    ]
    for position, constant in constants.items():
        arguments.insert(
            position, f"{names.argument_kind(op.arguments[position])} {constant.value}"
        )
    # The back end names the call after the type that stands for `OverloadTy`.
    suffix = ""
    if names.OVERLOAD in (record.result, *record.arguments) and call.letter != "v":
        suffix = f".{IrType(names.ir_name(names.SCALARS[call.letter])).mangled}"
    result = str(call.results[0]) if call.results else "void"
    if names.is_struct(op.result):
        result = "%dx.types.{{.*}}"
    # As an `i32` prints.
    opcode = op.opcode - 2**32 * (op.opcode >= 2**31)
    return f"call {result} @dx.op.{op.op_class}{suffix}({', '.join([f'i32 {opcode}', *arguments])})"
