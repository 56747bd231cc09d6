"""Chooses how missing overloads are declared in a tree, or says what the tree lacks for them."""

from collections import defaultdict
from collections.abc import Sequence

from hlsl_check.coverage.measure import Coverage
from hlsl_check.coverage.wording import cells_text
from hlsl_check.guide.aliases import new_aliases
from hlsl_check.guide.fields import SHAPE_FIELDS, changed_fields
from hlsl_check.guide.gaps import Gap
from hlsl_check.guide.model import Addition, Advice
from hlsl_check.model import Shape
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.overloads.types import MATRIX_TYPE
from hlsl_check.source.target import Target
from hlsl_check.trace.wording import file_name


def why_impossible(source: LlvmSource, shape: Shape) -> str | None:
    if shape is not Shape.MATRIX or any(MATRIX_TYPE.search(each.code) for each in source.headers):
        return None
    return "This tree's headers have no matrix types, so these cannot be declared yet."


def declaring(coverage: Coverage, gaps: Sequence[Gap]) -> tuple[list[Addition], list[Advice]]:
    """No code is written for a function with a body, as it would be a stub."""
    alike = defaultdict(list)
    for gap in gaps:
        model = gap.declaration
        alike[model.record or (model.site.path, model.builtin)].append(gap)
    additions, advice = list[Addition](), list[Advice]()
    for group in alike.values():
        model = group[0].declaration
        if lack := _lack(coverage.source, group[0]):
            advice.append(Advice(lack))
        elif model.builtin:
            written = _additions(coverage, group)
            additions += filter(None, written)
            if any(written):
                which = "them" if len(group) == len(gaps) else _cells(group)
                path = file_name(model.site.path)
                advice.append(Advice(f"Declare {which} in `{path}`, as below."))
            if None in written:
                text = f"Declare {_cells(group)} by hand: we cannot extend what is there."
                advice.append(Advice(text, (model.site.evidence,)))
    return additions, list(dict.fromkeys(advice))


def _lack(source: LlvmSource, gap: Gap) -> str | None:
    shape, record = gap.cell.shape, gap.declaration.record
    field, value = SHAPE_FIELDS[shape]
    if record and field not in record.fields:
        return f"This tree's table has no field `{field}`. Add it, and teach clang-tblgen, first."
    if record and shape is Shape.MATRIX and value not in gap.model.resolved.declared.file.code:
        return f"This tree's table has no `{value}`, the list of matrix sizes. Add it first."
    needs_template = shape is Shape.LONG_VECTOR and not record
    if needs_template and not any("enable_if_t" in file.code for file in source.headers):
        return "This tree's headers have no `enable_if_t` to keep a template to long vectors."
    return None


def _additions(coverage: Coverage, gaps: Sequence[Gap]) -> list[Addition | None]:
    """None stands for one that we cannot write, as for an alias that holds for one target."""
    model = gaps[0].declaration
    if model.record:
        return list(changed_fields(coverage, model.record, gaps))
    return [new_aliases(coverage, gaps) if all(map(model.callees, Target)) else None]


def _cells(gaps: Sequence[Gap]) -> str:
    return cells_text(dict.fromkeys(gap.cell for gap in gaps))
