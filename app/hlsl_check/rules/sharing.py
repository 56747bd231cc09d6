"""Many methods share one builtin or intrinsic. Rules judge it once, for the first of them."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from hlsl_check.rules.context import Context
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import BuiltinLinks, Chain, IntrinsicUse


class Owned(NamedTuple):
    chain: Chain
    target: Target
    use: IntrinsicUse


def first_of_each[T](items: Iterable[T], key: Callable[[T], Hashable]) -> list[T]:
    firsts: dict[Hashable, T] = {}
    for item in items:
        firsts.setdefault(key(item), item)
    return list(firsts.values())


def reached_builtins(context: Context) -> list[tuple[Chain, BuiltinLinks]]:
    """The own builtins of each function, then those of the methods."""
    pairs = (
        (chain, links)
        for chain in context.all_reached_chains
        for links in chain.front_end.own_builtins
    )
    return first_of_each(pairs, lambda pair: (judged_as(pair[0]), pair[1].spelling))


def reached_intrinsics(context: Context, *targets: Target) -> list[Owned]:
    """Likewise their own intrinsics."""
    owned = (
        Owned(chain, target, use)
        for chain in context.all_reached_chains
        for target in targets
        for use in chain.routes[target].own
    )
    return first_of_each(owned, lambda each: (judged_as(each.chain), each.target, each.use.name))


def judged_as(chain: Chain) -> str | None:
    """Each function is judged by itself, and all methods together."""
    return None if chain.subject.is_method else chain.name
