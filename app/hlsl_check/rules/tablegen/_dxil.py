"""What is special about the names in `DXIL.td`."""

import re
from itertools import chain

from hlsl_check.reference.dxil import dxil_ops
from hlsl_check.reference.dxil_names import is_known_type
from hlsl_check.rules.context import Context
from hlsl_check.rules.dxil import (
    dxil_op_arguments,
    dxil_op_class,
    dxil_op_overloads,
    dxil_op_result,
)
from hlsl_check.rules.dxil._constants import dxc_constants
from hlsl_check.source.tablegen.mentions import Mention
from hlsl_check.source.tablegen.records import Record
from hlsl_check.source.target import Target


def is_dxcs_name(name: str) -> bool:
    """Then it is not misspelt, however like another it is: only its definition is missing."""
    is_class = any(op.op_class == name for op in dxil_ops().values())
    is_version = bool(re.fullmatch(r"DXIL1_\d\d?", name))
    return is_class or is_version or is_known_type(name) or name in dxc_constants()


def is_reported_as_wrong(context: Context, record: Record, mention: Mention) -> bool:
    """Whether a rule that knows the right name for that field says so."""
    assert record.template
    rules = (dxil_op_arguments, dxil_op_class, dxil_op_overloads, dxil_op_result)
    problems = chain.from_iterable(rule.check(context) for rule in rules)
    return any(
        each.site.line in record.site().lines and f"`{mention.name}`" in each.message
        for each in problems
    )


def unmapped_intrinsics(context: Context, undefined: str) -> list[str]:
    """Those that a selector may mean by a name that is not defined, and that no codegen emits."""
    source = context.source
    if source.intrinsics_place(Target.DIRECTX).doubt or context.tracer.emitters_of(undefined):
        return []
    # What a method emits is still to be defined.
    if context.tracer.methods_using(undefined):
        return []
    return [
        f"int_{name}"
        for name in source.intrinsics.keys() - source.ops.intrinsics
        if Target.DIRECTX.owns(name) and not _is_anothers(context, name, undefined)
    ]


def _is_anothers(context: Context, intrinsic: str, undefined: str) -> bool:
    """`int_dx_isnan` is no misspelling of `int_dx_isinf`."""
    ours, theirs = map(context.tracer.namesakes.of, (undefined, intrinsic))
    return bool(ours) and ours != theirs
