"""What would become of a function's missing overloads if they were declared today."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from hlsl_check.analysis import Analysis
from hlsl_check.coverage.declared import Declared
from hlsl_check.coverage.measure import Coverage
from hlsl_check.coverage.model import ACCEPTED, Passage, Response
from hlsl_check.coverage.wording import PLURALS
from hlsl_check.expected.overloads import Cell, cells_of
from hlsl_check.guide.fields import SHAPE_FIELDS
from hlsl_check.guide.gaps import Gap
from hlsl_check.guide.model import Advice
from hlsl_check.model import Acceptance, Shape
from hlsl_check.trace.subject import Subject
from hlsl_check.trace.wording import joined, listed

# The fields of a `Passage`.
_PARTS = {"header": "", "sema": "Sema", "intrinsic": "the intrinsic", "op": "the DXIL op"}


def body_advice(analysis: Analysis, gaps: Sequence[Gap]) -> Iterator[Advice]:
    """For the overloads whose models are no aliases."""
    shapes = joined([*dict.fromkeys(PLURALS[gap.cell.shape] for gap in gaps)])
    bodies = list({gap.declaration.site: gap.declaration for gap in gaps}.values())
    front_end = analysis.chain(Subject(bodies[0].name)).front_end
    helpers = front_end.helpers
    text = f"`{gaps[0].model.text}` has a body. Write one for {shapes} beside it."
    if bodies[0].record:
        shape = gaps[0].cell.shape
        is_new_type = shape in (Shape.SCALAR, Shape.VECTOR) and gaps[0].has_other_element
        field = "VaryingTypes" if is_new_type else SHAPE_FIELDS[shape][0]
        text = f"Its record has a body. Make that take these, then add them with `{field}`."
    yield Advice(text, tuple(each.site.evidence for each in bodies))
    if helpers:
        text = f"Check that {listed(each.name for each in helpers)} can take {shapes} too."
        yield Advice(text, tuple(each.site.evidence for each in helpers))
    cells = {gap.cell for gap in gaps}
    lacking = [
        name
        for name in front_end.callees
        for cell in cells.intersection(cells_of(name))
        if not analysis.coverage(Subject(name)).is_declared(cell)
    ]
    if lacking:
        yield Advice(f"First give {shapes} to what it calls: {listed(lacking)}.")


def passage_advice(analysis: Analysis, coverage: Coverage, gaps: Sequence[Gap]) -> Iterator[Advice]:
    """One for each line that refuses or leaves us in doubt, and one for the parts that accept."""
    declared = {gap.cell: Declared([], [], None) for gap in gaps}
    # `2x2` makes a better example than `1x2`.
    for gap in sorted(gaps, key=lambda each: 1 in each.call.sizes):
        declared[gap.cell].found.append(gap.as_declared())
    source, chain = analysis.source, coverage.chain
    supposed = Coverage(source, analysis.overloads, analysis.tests, chain, declared)
    passages = [(cell, each) for cell in supposed.declared for each in supposed.passages(cell)]
    accepting = []
    for part, title in _PARTS.items():
        responses = [(cell, each, getattr(each, part)) for cell, each in passages]
        alike = defaultdict(list)
        for cell, passage, response in responses:
            if response and response.acceptance is not Acceptance.ACCEPTS:
                alike[response.acceptance, response.site].append((cell, passage, response))
        yield from (_obstacle(group, len(supposed.declared)) for group in alike.values())
        if title and not alike and any(response for _, _, response in responses):
            accepting.append(title)
    # Past a call that has no overload, we see nothing of a body.
    if accepting and all(each.header == ACCEPTED for _, each in passages):
        text = joined(accepting)
        yield Advice(f"{text[0].upper()}{text[1:]} would take them with no change.")


def _obstacle(group: Sequence[tuple[Cell, Passage, Response]], cell_count: int) -> Advice:
    _, passage, response = group[0]
    cells = dict.fromkeys(cell for cell, _, _ in group)
    types = "every type" if len(cells) == cell_count else listed(cell.element for cell in cells)
    extent = f" That holds for {types}." if len(cells) > 1 else ""
    evidence = (response.site.evidence,) if response.site else ()
    return Advice(f"For `{passage.found.text}`, {response.cause}.{extent}", evidence)
