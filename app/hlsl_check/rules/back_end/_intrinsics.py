"""The target intrinsics that belong to HLSL functions."""

from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.rules.context import Context, shared
from hlsl_check.source.builtins import Intrinsic
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.tablegen.vocabulary import Vocabulary
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import Chain, IntrinsicUse


class Owned(NamedTuple):
    chain: Chain
    target: Target
    use: IntrinsicUse


def owned_intrinsics(context: Context, *targets: Target) -> Iterator[Owned]:
    """Of all that the change reaches: one to a list or a record need not be about any."""
    for chain in context.reached_chains:
        for target in targets:
            yield from (Owned(chain, target, use) for use in chain.routes[target].own)


@shared
def changed_definitions(context: Context) -> list[tuple[Owned, Intrinsic]]:
    edited = [
        target
        for target in Target
        if context.is_edited(context.source.intrinsics_place(target).home)
    ]
    return [
        (owned, definition)
        for owned in owned_intrinsics(context, *edited)
        if (definition := owned.use.definition)
        and context.is_changed(definition.site)
        and is_well_formed(context, owned.target, definition)
    ]


def is_well_formed(context: Context, target: Target, definition: Intrinsic) -> bool:
    """One half-written record must not hide the mistakes of the others.

    A misspelt property is for `undefined-name` to report.
    """
    try:
        signature = definition.signature
        vocabulary = _vocabularies(context)[target]
        return bool(signature and not any(vocabulary.lacks(each.name) for each in signature[2]))
    except UnreadableError:
        return False


@shared
def _vocabularies(context: Context) -> dict[Target, Vocabulary]:
    return {target: Vocabulary(context.source, f"{target}-intrinsics") for target in Target}
