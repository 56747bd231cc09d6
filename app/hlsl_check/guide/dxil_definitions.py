"""The one-line definitions that a tree's `DXIL.td` needs before it can hold a record."""

from collections.abc import Iterator, Sequence

from hlsl_check.guide.model import Addition
from hlsl_check.guide.record import has_signatures
from hlsl_check.guide.variants import OwedIntrinsic
from hlsl_check.reference import dxil_names as names
from hlsl_check.reference.model import DxilOp
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.trace.ops import defvar_for


def lacking(source: LlvmSource, op: DxilOp) -> Iterator[tuple[str, Addition | None]]:
    """Each obstacle that leaves the record possible, with the definition that removes it."""
    if source.lacks_dxil_name(op.op_class):
        obstacle = f"This tree lacks the class `{op.op_class}`, which `{op.name}` needs."
        yield obstacle, _class_definition(source, op.op_class)
    if has_signatures(source):
        yield from _lacking_in_entries(source, op)


def constant_definitions(source: LlvmSource, intrinsics: Sequence[OwedIntrinsic]) -> list[Addition]:
    constants = dict(each for owed in intrinsics for each in owed.variant.constants.values())
    lines = [
        f"defvar {names.constant_name(name)} = {value};"
        for name, value in constants.items()
        if not defvar_for(source, name, value)
    ]
    if not lines:
        return []
    place = source.place("dxil-ops")
    namespace, file = place.tablegen.namespace, place.files[0]
    ends = [each.expression.end for each in namespace.variables.values() if each.expression]
    select = namespace.classes["IntrinSelect"]
    line = file.line_at(max((end for end in ends if end < select.start), default=select.end)) + 1
    return [
        Addition("DXC's constants, with the others.", file.edit_lines(line, 0, "\n".join(lines)))
    ]


def _lacking_in_entries(source: LlvmSource, op: DxilOp) -> Iterator[tuple[str, Addition | None]]:
    place = source.place("dxil-ops")
    for model in dict.fromkeys([op.shader_model, *names.overload_history(op)]):
        name = names.version_name(model)
        if source.lacks_dxil_name(name):
            version = place.tablegen.namespace.classes.get("Version")
            line = place.files[0].line_at(version.end) + 1 if version else 1
            text = f"def {name} : Version<1, {model[1]}>;"
            yield (
                f"This tree lacks `{name}`, the version of shader model 6.{model[1]}.",
                Addition(
                    "The version, after `class Version`.", place.files[0].edit_lines(line, 0, text)
                ),
            )
    if op.attribute and source.lacks_dxil_name(op.attribute):
        yield f"This tree lacks the attribute `{op.attribute}`, so the record leaves it out.", None


def _class_definition(source: LlvmSource, name: str) -> Addition:
    """It goes among the others in alphabetical order."""
    place = source.place("dxil-ops")
    peers = [each for each in place.tablegen.records if each.is_a("DXILOpClass")]
    later = [each for each in peers if each.name.lower() > name.lower()]
    last_line = peers[-1].site().last_line if peers else 1
    line = later[0].site().first_line if later else last_line
    where = f"before `{later[0].name}`" if later else "with the others"
    text = f"  def {name} : DXILOpClass;"
    return Addition(f"The class, {where}.", place.files[0].edit_lines(line, 0, text))
