"""Decides which methods a change is about, and which overloads it gives them."""

from hlsl_check.comparison.damage import Damage
from hlsl_check.comparison.sides import Sides
from hlsl_check.expected.method_overloads import pairings
from hlsl_check.model import StepId
from hlsl_check.reference.methods import SUBSCRIPT
from hlsl_check.source.layout import layout
from hlsl_check.source.methods.model import DeclaredOverload
from hlsl_check.trace.links import own_sites
from hlsl_check.trace.subject import Subject


def new_signatures(sides: Sides, method: Subject) -> set[str]:
    """Those that it has at the head, and not at the base."""
    now, before = _overloads(sides, method)
    return {each.signature for each in now} - {each.signature for each in before}


def lost_overloads(sides: Sides, method: Subject) -> list[DeclaredOverload]:
    """Those of a method that stays which were DXC's at the base, and have no successor."""
    now, before = _overloads(sides, method)
    kept = pairings(str(method), now)
    is_known = len(kept) == len(now) > 0
    if not is_known or sides.head.source.methods.doubt_about(method.type_name or ""):
        return []
    successors = {each.their_index for each in kept}
    old = pairings(str(method), before)
    return [each.declared for each in old if each.is_right and each.their_index not in successors]


def _overloads(sides: Sides, method: Subject) -> list[list[DeclaredOverload]]:
    """At the head and at the base. None at all unless the change edits the set-up code."""
    if not any(file.path in layout().method_paths for file in sides.files):
        return [[], []]
    return [side.source.methods.overloads.get(str(method), []) for side in (sides.head, sides.base)]


def new_doubts(sides: Sides) -> list[str]:
    """On the types to which it may give a method that we cannot see."""
    if not any(file.path in layout().method_paths for file in sides.files):
        return []
    head, base = sides.head.source.methods, sides.base.source.methods
    doubts = (head.doubt_about(name) for name in head.types if not base.doubt_about(name))
    return list(filter(None, doubts))


def methods_defined_by(sides: Sides, damage: Damage) -> list[Subject]:
    """Those to which it gives an overload, or a link behind their declaration."""
    return [
        method
        for method in _kept(sides, damage)
        if new_signatures(sides, method) or _gains_a_link(sides, method)
    ]


def methods_first_tested_by(sides: Sides, damage: Damage) -> list[Subject]:
    """Those of which it adds all the tests of a step."""
    suites = layout().suites
    paths = [file.path for file in sides.files]
    steps = [step for step in suites if any(p.startswith(suites[step].prefixes) for p in paths)]

    words = " ".join([sides.change.title, *paths]).lower()

    def is_first_tested(method: Subject, step: StepId) -> bool:
        # Tests of every subject use a subscript to put their results somewhere.
        signs = ("subscript", SUBSCRIPT, str(method.type_name).lower())
        if method.name == SUBSCRIPT and not any(sign in words for sign in signs):
            return False
        if not any(site.path in paths for site in sides.head.verdict(method, step).sites):
            return False
        return not sides.base.verdict(method, step).state.is_settled

    declared = [each for each in _kept(sides, damage) if sides.head.chain(each).is_declared]
    return [each for each in declared if any(is_first_tested(each, step) for step in steps)]


def _kept(sides: Sides, damage: Damage) -> list[Subject]:
    return [each for each in sides.reached_methods if each not in damage.removed]


def _gains_a_link(sides: Sides, method: Subject) -> bool:
    """Set-up code is often rewritten or moved, which `new_signatures` sees through."""
    sites = own_sites(sides.head.chain(method))
    changed = [site for site in sites if site.path not in layout().method_paths]
    if any(map(sides.brings, changed)):
        return True
    # A label that moves from the cases that fail to one that works.
    lowering = StepId.DXIL_OP
    is_touched = any(sides.new_lines(site) for site in changed)
    if not (is_touched and sides.head.verdict(method, lowering).state.is_settled):
        return False
    return not sides.base.verdict(method, lowering).state.is_settled
