"""The constants in a selector: which DXC passes, and how to write them in this tree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from hlsl_check.expected.ops import constant_choices, constants_for_sign
from hlsl_check.model import Edit, StepId
from hlsl_check.reference.dxil_names import constant_name
from hlsl_check.reference.functions import functions
from hlsl_check.reference.model import DxilOp, Function
from hlsl_check.rules.context import Context, LinkName, Problem
from hlsl_check.rules.dxil._fields import expression_of, is_spelt_out, template_of
from hlsl_check.source.dxil import OpRecord, Selector
from hlsl_check.source.file import Site
from hlsl_check.source.tablegen.expressions import Expression
from hlsl_check.trace.names import name_key, signedness
from hlsl_check.trace.ops import defvar_for
from hlsl_check.trace.wording import listed, spelt

# By position among the op's arguments, then by DXC's name.
Expected = Mapping[int, Mapping[str, int]]


class WrongConstants(NamedTuple):
    selector: Selector
    # A sentence on what DXC passes instead.
    truth: str
    site: Site
    edits: tuple[Edit, ...]


def expected_constants(
    op: OpRecord, selector: Selector, function: Function, facts: DxilOp
) -> Expected:
    """Of a signed and an unsigned value, only the one that the intrinsic's name calls for."""
    family = {name_key(function.name), *(name_key(each.intrinsic) for each in op.selectors)}
    sign = signedness(name_key(selector.intrinsic), family)
    return {
        position: dict(constants_for_sign(choices, sign))
        for position, choices in constant_choices(function, facts).items()
    }


def selector_problem(selector: Selector, message: str) -> Problem:
    """It lies on the selector alone, not on the other functions that share the record."""
    link = LinkName(StepId.DXIL_OP, selector.site.symbol)
    return Problem(selector.site, message, selector.intrinsic, causes=(selector.site,), link=link)


def constant_problems(mistakes: Iterable[WrongConstants]) -> Iterator[Problem]:
    """The signed and the unsigned selector of a function often share one mistake."""
    by_truth = defaultdict(list)
    for mistake in mistakes:
        by_truth[mistake.truth].append(mistake)
    for truth, alike in by_truth.items():
        selectors = [each.selector for each in alike]
        names = listed(spelt(each.intrinsic) for each in selectors)
        verb = "selects" if len(alike) == 1 else "select"
        message = f"{truth} As it is, {names} {verb} another operation."
        first, *others = (selector_problem(each, message) for each in selectors)
        edits = dict.fromkeys(edit for each in alike for edit in each.edits)
        yield first._replace(
            site=alike[0].site,
            edits=tuple(edits) if all(each.edits for each in alike) else (),
            causes=tuple(each.site for each in selectors),
            more_links=tuple(each.link for each in others if each.link),
        )


def wrong_constants_in(
    context: Context, op: OpRecord, selector: Selector, function: Function, expected: Expected
) -> WrongConstants | None:
    file, written = template_of(op).file, _written_values(op, selector)
    right, edits, site = [], [], selector.site
    for position, (kind, value) in enumerate(selector.arguments):
        values, text = expected.get(position), written.get(position)
        if value is None and text:
            # A diff alone does not show the `defvar`.
            value = dxc_constants().get(str(text.value))
        if not values or kind == "index" or value is None or value in values.values():
            continue
        right.append(
            " or ".join(f"`{name}` ({values[name]})" for name in values) + f", not {value}"
        )
        name, number = next(iter(values.items()))
        if text and len(values) == 1:
            edits.append(_edit(context, text, name, number))
    if not right:
        return None
    if edits:
        first, record = edits[0].start, template_of(op)
        is_inside = record.start < first < record.end
        site = op.record.site(site.symbol, first) if is_inside else file.site(site.symbol, first)
    truth = f"DXC lowers `{function.name}` with {', and with '.join(right)}."
    is_certain = len(edits) == len(right) and is_spelt_out(op)
    return WrongConstants(selector, truth, site, tuple(edits) if is_certain else ())


def _edit(context: Context, text: Expression, name: str, number: int) -> Edit:
    """Mends the `defvar` if it has the right name, and else names one with the right value."""
    place = context.source.place("dxil-ops")
    variables, file = place.tablegen.namespace.variables, place.files[0]
    own = variables.get(constant_name(name))
    if own and own.expression and text.value == constant_name(name):
        return file.edit(own.expression.start, own.expression.end, str(number))
    return file.edit(text.start, text.end, defvar_for(context.source, name, number) or str(number))


def _written_values(op: OpRecord, selector: Selector) -> dict[int, Expression]:
    """By position, the text between the brackets of each `IntrinArgI8<...>`."""
    selects = expression_of(op, "intrinsics")
    for select in selects.children if selects else ():
        match select.children:
            case (Expression(value=name), Expression(kind="list", children=arguments)) if (
                name == selector.site.symbol
            ):
                return {at: each.children[0] for at, each in enumerate(arguments) if each.children}
    return {}


@cache
def dxc_constants() -> dict[str, int]:
    return {
        constant_name(name): value
        for function in functions().values()
        for argument in function.constant_arguments
        for name, value in argument.values.items()
    }
