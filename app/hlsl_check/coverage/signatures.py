"""How far each of DXC's overloads of a method is."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from hlsl_check.expected.method_overloads import Pairing, pairings
from hlsl_check.model import OverloadCell, Shape, SignatureState, State, combined_state
from hlsl_check.plurals import plural
from hlsl_check.reference.methods import MethodOverload, method_overloads
from hlsl_check.source.file import Site
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.method_calls import method_calls
from hlsl_check.trace.chain import Chain
from hlsl_check.trace.tests import TestFinder
from hlsl_check.trace.wording import file_name, listed

_NOT_DECLARED = "It is not declared."
# Of the types that DXC takes for one parameter, the first of these stands for all.
_USUAL_ELEMENTS = ("float", "uint", "int")


def signature_states(
    source: LlvmSource, tests: TestFinder, chain: Chain, new: Collection[str]
) -> tuple[SignatureState, ...]:
    """`new` has the signatures that the change under review declares."""
    texts = chain.facts.signatures if chain.facts else ()
    declared = chain.front_end.overloads
    paired = pairings(chain.name, declared) if declared else []
    doubt = source.methods.doubt_about(chain.subject.type_name or "")
    if len(paired) < len(declared) or chain.front_end.declarations:
        doubt = "We cannot tell the parameters of each overload that is declared."
    states = []
    for index, text in enumerate(texts):
        own = sorted(
            (each for each in paired if each.their_index == index), key=lambda p: p.differences
        )
        if own:
            states.append(_declared_state(tests, chain, text, own[0], new))
        else:
            state = State.UNKNOWN if doubt else State.MISSING
            states.append(SignatureState(text, state, doubt or _NOT_DECLARED))
    return tuple(states)


def signature_cells(name: str, states: Sequence[SignatureState]) -> tuple[OverloadCell, ...]:
    """The same, joined by the element type and shape of the first output, or else input."""
    by_cell = defaultdict(list)
    for overload, state in zip(method_overloads(name), states, strict=True):
        if cell := _cell_of(overload):
            by_cell[cell].append(state)
    return tuple(_joined(*cell, states) for cell, states in by_cell.items())


def calls_of(tests: TestFinder, chain: Chain, count: int) -> list[Site]:
    """Where codegen tests call the method with that many arguments."""
    return [
        use.test.site(call.word, use.test.offset_of(call.line))
        for use in tests.codegen_tests(chain)
        for call in method_calls(use.test).get(chain.name, ())
        if call.argument_count == count
    ]


def _declared_state(
    tests: TestFinder, chain: Chain, text: str, pairing: Pairing, new: Collection[str]
) -> SignatureState:
    overload = pairing.declared
    sites = [overload.site]
    count = len(overload.parameters or ())
    calling = calls_of(tests, chain, count)
    if pairing.differences:
        state, reason = State.WRONG, f"It is declared as `{overload.signature}`."
    elif calling:
        sites.append(calling[0])
        state, reason = State.DONE, f"Tested in `{file_name(calling[0].path)}`."
    else:
        state, reason = State.PARTIAL, f"No codegen test calls it with {plural(count, 'argument')}."
    evidence = tuple(site.evidence for site in sites)
    return SignatureState(text, state, reason, evidence, in_change=overload.signature in new)


def _cell_of(overload: MethodOverload) -> tuple[str, Shape] | None:
    numeric = [each for each in (*overload.parameters, overload.result) if each.elements]
    outputs = [each for each in numeric if each.direction != "in" and each.name != "status"]
    chosen = next(iter(outputs or numeric), None)
    if chosen is None:
        return None
    usual = (each for each in _USUAL_ELEMENTS if each in chosen.elements)
    return next(usual, min(chosen.elements)), Shape.SCALAR if chosen.size == 1 else Shape.VECTOR


def _joined(element: str, shape: Shape, states: Sequence[SignatureState]) -> OverloadCell:
    state = combined_state(each.state for each in states) or State.MISSING
    left = [each.signature for each in states if each.state is not State.DONE]
    reason = f"Left: {listed(left)}." if left else "Each is declared and tested."
    return OverloadCell(
        element,
        shape,
        state,
        _NOT_DECLARED if state is State.MISSING else reason,
        is_declared=None if state is State.UNKNOWN else state.is_begun,
        is_tested=state is State.DONE,
        evidence=tuple(item for each in states for item in each.evidence),
        in_change=any(each.in_change for each in states),
    )
