"""The target intrinsics that belong to HLSL functions."""

from collections.abc import Iterator

from hlsl_check.rules.context import Context, shared
from hlsl_check.rules.sharing import Owned, reached_intrinsics
from hlsl_check.source.builtins import Intrinsic
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.tablegen.vocabulary import Vocabulary
from hlsl_check.source.target import Target


def owned_intrinsics(context: Context, *targets: Target) -> Iterator[Owned]:
    """Of the functions that the change reaches: one to a list need not be about any."""
    reached = reached_intrinsics(context, *targets)
    return (each for each in reached if not each.chain.subject.is_method)


@shared
def changed_definitions(context: Context) -> list[tuple[Owned, Intrinsic]]:
    edited = [
        target
        for target in Target
        if context.is_edited(context.source.intrinsics_place(target).home)
    ]
    return [
        (owned, definition)
        for owned in reached_intrinsics(context, *edited)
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
