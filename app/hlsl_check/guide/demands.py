"""What each case in C++ and each test must do, by DXC's facts. We write no code for these."""

from collections import defaultdict
from collections.abc import Iterator

from hlsl_check.expected.intrinsic import CONVERGENT, Need, expected_properties, is_scalarizable
from hlsl_check.expected.operands import op_operands
from hlsl_check.expected.ops import own_ops, variants
from hlsl_check.expected.spirv import SpirvVariant, owed_variants
from hlsl_check.model import StepId
from hlsl_check.plurals import plural
from hlsl_check.reference.dxil_names import argument_kind, result_fields
from hlsl_check.reference.model import Function
from hlsl_check.reference.signatures import Parameter, parameter_counts, signatures_of
from hlsl_check.reference.spirv_functions import is_only_32_bits
from hlsl_check.reference.spirv_selector import selector_idioms
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.overloads.types import NUMBERS
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.wording import file_name, ir_name, joined, listed


def demands(source: LlvmSource, chain: Chain, step: StepId) -> Iterator[str]:
    """Whole sentences."""
    function = chain.facts
    if function and step is StepId.SPV_LOWERING:
        yield from _selector_case(source, function)
    elif step is StepId.SPV_TEST:
        if checked := [_with_constants(each) for each in owed_variants(chain.name)]:
            yield f"Check for {', and for '.join(checked)}."
        yield "Run `spirv-val` too, under `%if spirv-tools`."
    elif function and signatures_of(function.name):
        if step is StepId.CODEGEN_TEST:
            yield _codegen_test(chain, function)
        elif step in _BY_FACTS_ALONE:
            yield from _BY_FACTS_ALONE[step](function)


def _sema_case(function: Function) -> Iterator[str]:
    signatures = signatures_of(function.name)
    result, parameters = signatures[0].result, max((s.parameters for s in signatures), key=len)
    counts = joined([str(count) for count in sorted(parameter_counts(function.name))], "or")
    checks = defaultdict(list)
    for position, each in enumerate(parameters):
        checks[_type_of(function, each, position)].append(each.name)
    yield f"It takes {counts} argument{'s' * (counts != '1')}."
    yield from (f"{listed(names)} must be {text}." for text, names in checks.items() if text)
    if written := [each.name for each in parameters if each.direction != "in"]:
        yield f"It writes to {listed(written)}, so check for a modifiable lvalue."
    if result.shape != "void" and (text := _type_of(function, result, None)):
        yield f"The result is {text}."
    parts = (result, *parameters)
    if len(signatures) == 1 and all(p.shape == "void" or _is_fixed(p) for p in parts):
        yield "These types are fixed, so the builtin's `Prototype` can do instead of a case."


def _is_fixed(part: Parameter) -> bool:
    has_one_size = part.shape in ("scalar", "vector") and str not in map(type, part.sizes)
    return has_one_size and len(part.element_types) == 1


def _type_of(function: Function, part: Parameter, position: int | None) -> str:
    """Empty for an object. `position` is None for the result."""
    signatures = signatures_of(function.name)
    names = [each.name for each in max((s.parameters for s in signatures), key=len)]
    element, shape = (
        None if leader in (None, position) else f"`{names[leader or 0]}`"
        for leader in (part.same_element_as, part.same_shape_as)
    )
    if position and signatures[0].parameters[0].direction == "ref":
        # An atomic's values follow its destination, which DXC's table does not say.
        element = shape = f"`{names[0]}`"
    if element and element == shape:
        return f"of the type of {element}"
    namesakes = [p for each in signatures for p in each.parameters if p.name == part.name] or [part]
    elements = [f"`{name}`" for name in NUMBERS if any(name in p.element_types for p in namesakes)]
    if not elements:
        return ""
    of = f"the element type of {element}" if element else joined(elements, "or")
    if shape:
        return f"of {of}, in the shape of {shape}"
    sizes = "x".join(str(size) for size in part.sizes if isinstance(size, int))
    form = "scalar, vector or matrix" if part.shape == "any" else part.shape
    return " ".join(filter(None, [f"a {form} of", sizes, of]))


def _codegen_case(function: Function) -> Iterator[str]:
    signature, ops = signatures_of(function.name)[0], own_ops(function)
    if function.is_direct:
        operands = op_operands(function, ops[0], signature)
        if operands is None:
            yield f"The op takes {listed(ops[0].argument_names)}, which are not just the arguments."
        else:
            names = ", ".join(f"`{each.named(signature.parameters)}`" for each in operands)
            order = ", in that order" * (len(operands) > 1)
            yield f"Call the target's intrinsic with {names or 'no operands'}{order}."
        if len(result_fields(ops[0].result)) > 1:
            yield "On DirectX it returns a struct; take the values out of that."
    if any(each.is_unsigned for each in variants(function)) and variants(function)[1:]:
        yield "Pick the unsigned intrinsic by `hasUnsignedIntegerRepresentation()`."
    if expected_properties(function, Target.SPIRV, True)[CONVERGENT] is Need.REQUIRED:
        yield "Use `EmitRuntimeCall`, which adds the convergence token that SPIR-V needs."


def _selector_case(source: LlvmSource, function: Function) -> Iterator[str]:
    requirements = source.place("spv-requirements")
    owed = owed_variants(function.name)
    if not owed and function.has_spirv:
        yield "DXC has no one instruction for it, and emits a formula."
    for each in owed:
        types = f" for {joined(each.types)} operands" if each.types else ""
        if each.is_built_in or each.is_glsl:
            verb = "Load" if each.is_built_in else "Select"
            yield f"{verb} `{each.name}`{types}, which is {each.mechanism}."
        else:
            operands = ", ".join(_operand(each, name) for name in each.operands)
            yield from (f"First build `{x}`." for x in selector_idioms().parts.get(each.name, ()))
            yield f"Build `{each.name}`{types}, with {operands or 'no operands'}."
        if is_only_32_bits(each.name):
            yield "Vulkan takes that only with 32-bit components."
    unlisted = [
        each
        for each in owed
        if each.name.startswith("Op") and {"Shader", "Matrix"}.isdisjoint(each.entry.capabilities)
        if each.entry.capabilities and requirements.files and not requirements.cases(each.name)
    ]
    if unlisted:
        capabilities = listed(unlisted[0].entry.capabilities, "or")
        yield f"Require {capabilities} for it in `{file_name(requirements.home)}`."


def _operand(variant: SpirvVariant, name: str) -> str:
    if (constant := variant.constants.get(name)) is None:
        return name
    number = "" if constant.name == str(constant.value) else f" ({constant.value})"
    return f"{name} `{constant.name}`{number}"


def _with_constants(variant: SpirvVariant) -> str:
    constants = [_operand(variant, name) for name in variant.constants]
    return f"`{variant.name}`" + (f" with {joined(constants)}" if constants else "")


def _codegen_test(chain: Chain, function: Function) -> str:
    triples = ["DXIL"] * function.has_dxil + ["SPIR-V"] * function.has_spirv
    uses = (use for route in chain.routes.values() for use in route.own if use.is_emitted)
    usual = "the call of the target's intrinsic" if function.is_direct else "the IR"
    what = listed(ir_name(use.name) for use in uses) or usual
    return f"Call each overload, run it for {joined(triples or ['each target'])}, and check {what}."


def _sema_test(function: Function) -> Iterator[str]:
    counts = parameter_counts(function.name)
    calls = [
        plural(count, "argument") for count in (min(counts) - 1, max(counts) + 1) if count >= 0
    ]
    firsts = [p for each in signatures_of(function.name) for p in each.parameters[:1]]
    taken = {element for each in firsts for element in each.element_types}
    refused = [name for name in ("float", "int", "bool", "double") if taken and name not in taken]
    calls += [f"`{name}` for `{firsts[0].name}`" for name in refused[:1]]
    yield f"Under `-verify`, call the builtin itself, if it has one, with {joined(calls)}."


def _directx_test(function: Function) -> Iterator[str]:
    calls = []
    for each in variants(function):
        op = each.op
        constants = [f"`i32 {op.opcode}`"]
        for position, constant in each.constants.items():
            constants.append(f"`{argument_kind(op.arguments[position])} {constant.value}`")
        calls.append(f"`dx.op.{op.op_class}` with {joined(constants)}")
    if calls:
        passes = "-scalarizer " * is_scalarizable(function) + "-dxil-op-lower"
        yield f"Run `opt -S {passes}` on each overload, and check for {', and for '.join(calls)}."


_BY_FACTS_ALONE = {
    StepId.SEMA: _sema_case,
    StepId.CODEGEN: _codegen_case,
    StepId.SEMA_TEST: _sema_test,
    StepId.DX_TEST: _directx_test,
}
