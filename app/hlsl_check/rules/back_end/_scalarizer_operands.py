"""Finds the operands that the scalarizer is not told about."""

import re
from collections.abc import Iterator

from hlsl_check.expected.scalarizer import operand_needs
from hlsl_check.rules.back_end._lists import IntrinsicList, find_list
from hlsl_check.rules.blame import first_introduced
from hlsl_check.rules.context import Context, Problem
from hlsl_check.rules.sharing import Owned
from hlsl_check.source.builtins import Intrinsic
from hlsl_check.source.cpp import Case

_ONE_INDEX = re.compile(r"[\s{]*+return\s++\w++\s*+==\s*+(-?\d{1,3})\s*+;[\s}]*+")


def operand_problems(context: Context, owned: Owned, intrinsic: Intrinsic) -> Iterator[Problem]:
    cases = context.source.place("dx-scalarizer").cases(intrinsic.name)
    for hook, operands, reason in operand_needs(intrinsic):
        listing = find_list(context, "dx-scalarizer", hook)
        if listing is None:
            continue
        if listing.lacks(intrinsic.name):
            # The change may only now make it scalarizable.
            labels = (case.site for case in cases)
            site = listing.blame(context, owned.use) or first_introduced(context, labels)
            advice = listing.advice(intrinsic.name)
        elif case := _case_for_another_operand(listing, cases, operands):
            site, advice = case.site, f"Make `{hook}` true for that operand."
        else:
            continue
        if site:
            yield Problem(
                site,
                f"Operand {operands[0]} of `int_{intrinsic.name}` {reason}, but the scalarizer is "
                f"not told so, and mishandles a call of `{owned.chain.name}` on a vector. {advice}",
                topic=f"{intrinsic.name} {hook}",
                related=(listing.site,),
                functions=(owned.chain.name,),
            )


def _case_for_another_operand(
    listing: IntrinsicList, cases: list[Case], operands: list[int]
) -> Case | None:
    for case in cases:
        if listing.body.start < case.offset < listing.body.end and not case.why_unreadable:
            index = _ONE_INDEX.fullmatch(case.body.code)
            return case if index and int(index[1]) not in operands else None
    return None
