"""A target intrinsic's types are those that its function gives it, and that its op takes.

`llvm_float_ty` takes no vector, and `llvm_anyfloat_ty` no integer. `LLVMMatchType<0>` counts only
the overloaded types. Where the op returns a struct, the intrinsic has one result for each field.

Bad:

```diff llvm/include/llvm/IR/IntrinsicsSPIRV.td
   def int_spv_isnan : DefaultAttrsIntrinsic<[LLVMScalarOrSameVectorWidth<0, llvm_i1_ty>],
-      [llvm_anyfloat_ty], [IntrNoMem]>;
+      [llvm_anyint_ty], [IntrNoMem]>;
```

Good:

```diff llvm/include/llvm/IR/IntrinsicsSPIRV.td
   def int_spv_isnan : DefaultAttrsIntrinsic<[LLVMScalarOrSameVectorWidth<0, llvm_i1_ty>],
-      [llvm_anyfloat_ty], [IntrNoMem]>;
+      [llvm_any_ty], [IntrNoMem]>;
```
"""

from collections.abc import Iterator

from hlsl_check.expected.ir_types import Instance, function_instances, op_instances
from hlsl_check.expected.ops import constant_choices, own_ops
from hlsl_check.model import Severity
from hlsl_check.plurals import plural
from hlsl_check.reference.dxil_names import is_struct, overload_letters, spells, type_prose
from hlsl_check.reference.signatures import signatures_of
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.inherited import not_inherited
from hlsl_check.rules.operands._arguments import argument_problems
from hlsl_check.rules.operands._builtins import is_own_intrinsic
from hlsl_check.rules.operands._calls import meant_uses, needed_uses, uses_of
from hlsl_check.rules.operands._intrinsics import OwnIntrinsic, ops_of, own_intrinsics
from hlsl_check.rules.operands._order import order_problems
from hlsl_check.source.intrinsic_types import TypePattern, dangling, first_misfit, read_patterns
from hlsl_check.trace.wording import titled

SEVERITY = Severity.ERROR

Patterns = tuple[TypePattern, ...]


def check(context: Context) -> Iterator[Problem]:
    yield from not_inherited(context, _all_problems)


def _all_problems(context: Context) -> Iterator[Problem]:
    faulty = {*argument_problems(context), *order_problems(context)}
    for intrinsic in own_intrinsics(context):
        patterns = read_patterns([*intrinsic.results, *intrinsic.parameters])
        if patterns is None or any(builtin in faulty for builtin, _ in intrinsic.calls):
            continue
        problem = (
            _dangling(intrinsic, patterns)
            or _against_calls(context, intrinsic, patterns)
            or _against_op(context, intrinsic, patterns)
            or _against_function(intrinsic, patterns)
        )
        if problem and is_own_intrinsic(context, intrinsic.chain.name, intrinsic.definition.name):
            yield problem


def _dangling(intrinsic: OwnIntrinsic, patterns: Patterns) -> Problem | None:
    if not (pattern := dangling(patterns)):
        return None
    count = sum(each.is_overloaded for each in patterns)
    overloaded = plural(count, "overloaded type", zero="no")
    return intrinsic.problem(
        f"{intrinsic.title}, of `{intrinsic.chain.name}`, has `{pattern}`, but {overloaded}. "
        "The number counts the `llvm_any` types, from 0."
    )


def _against_calls(context: Context, intrinsic: OwnIntrinsic, patterns: Patterns) -> Problem | None:
    for builtin, call in intrinsic.calls:
        if len(call.operands) != len(intrinsic.parameters):
            continue
        uses = meant_uses(context, intrinsic, list(uses_of(intrinsic, builtin, call)))
        if not any(_misfit(intrinsic, patterns, use.of_intrinsic) for use in uses):
            continue
        for group in needed_uses(context, intrinsic, builtin, uses):
            if misfit := _misfit_of_all(intrinsic, patterns, [use.of_intrinsic for use in group]):
                name = intrinsic.chain.name
                problem = intrinsic.problem(f"{misfit} for `{name}`. Clang crashes on such a call.")
                return problem._replace(related=(builtin.site(call.whole),))
    return None


def _against_op(context: Context, intrinsic: OwnIntrinsic, patterns: Patterns) -> Problem | None:
    for (record, selector), op in ops_of(context, intrinsic):
        places = [index if kind == "index" else None for kind, index in selector.arguments]
        places = places or list(range(len(intrinsic.parameters)))
        taken = [places.index(at) for at in range(len(intrinsic.parameters)) if at in places]
        # `dxil-op-selector` and `dxil-op-result` report these.
        if len(places) != len(op.arguments) or len(taken) != len(intrinsic.parameters):
            continue
        if record.result and not spells(record.result, op.result, overload_letters(op)):
            continue
        instances = [
            Instance(each.results, tuple(each.operands[at] for at in taken))
            for each in op_instances(op)
        ]
        if misfit := _misfit_of_all(intrinsic, patterns, instances):
            message = f"{misfit} for {titled(op)}, the op of `{intrinsic.chain.name}`."
            if is_struct(op.result):
                message += f" That returns {type_prose(op.result)}, with a result for each field."
            return intrinsic.problem(message)._replace(causes=(selector.site,))
    return None


def _against_function(intrinsic: OwnIntrinsic, patterns: Patterns) -> Problem | None:
    """Codegen that is still to come may yet convert the types, so this is only a warning."""
    facts = intrinsic.chain.facts
    if not (facts and intrinsic.awaits_codegen):
        return None
    instances = [each for found in signatures_of(facts.name) for each in function_instances(found)]
    for op in own_ops(facts):
        constants = constant_choices(facts, op)
        for results, operands, _ in op_instances(op):
            varying = tuple(each for at, each in enumerate(operands) if at not in constants)
            instances.append(Instance(results, varying))
    fitting = [each for each in instances if len(each.operands) == len(intrinsic.parameters)]
    if misfit := _misfit_of_all(intrinsic, patterns, fitting):
        problem = intrinsic.problem(f"{misfit} for `{facts.name}`.")
        return problem._replace(severity=Severity.WARNING)
    return None


def _misfit_of_all(
    intrinsic: OwnIntrinsic, patterns: Patterns, instances: list[Instance]
) -> str | None:
    """How it fails the first of the calls, if it fits none."""
    misfits = [_misfit(intrinsic, patterns, each) for each in instances]
    return misfits[0] if misfits and all(misfits) else None


def _misfit(intrinsic: OwnIntrinsic, patterns: Patterns, instance: Instance) -> str | None:
    count = len(intrinsic.results)
    if len(instance.results) != count:
        has = plural(count, "result", zero="no")
        return f"{intrinsic.title} has {has}, but needs {len(instance.results) or 'none'}"
    types = (*instance.results, *instance.operands)
    at = first_misfit(patterns, types)
    if at is None:
        return None
    place = "The result" if at < count else f"Operand {at - count}"
    needed = types[at] or next(each for each in types if each)
    return f"{place} of {intrinsic.title} is `{patterns[at]}`, but has to allow `{needed}`"
