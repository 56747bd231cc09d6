"""Many methods share one builtin or intrinsic. Rules judge it once, for one of them."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from hlsl_check.rules.context import Context
from hlsl_check.source.target import Target
from hlsl_check.trace.chain import BuiltinLinks, Chain, IntrinsicUse
from hlsl_check.trace.method_names import methods_named_by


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
    ranked = sorted(pairs, key=lambda pair: _rank(pair[0], pair[1].spelling))
    return first_of_each(ranked, lambda pair: (judged_as(pair[0]), pair[1].spelling))


def reached_intrinsics(context: Context, *targets: Target) -> list[Owned]:
    """Likewise their own intrinsics."""
    owned = (
        Owned(chain, target, use)
        for chain in context.all_reached_chains
        for target in targets
        for use in chain.routes[target].own
    )
    ranked = sorted(owned, key=lambda each: _rank(each.chain, each.use.name))
    return first_of_each(ranked, lambda each: (judged_as(each.chain), each.target, each.use.name))


def judged_as(chain: Chain) -> str | None:
    """Each function is judged by itself, and all methods together."""
    return None if chain.subject.is_method else chain.name


def _rank(chain: Chain, symbol: str) -> tuple[bool, int]:
    """A method that the link is named after stands for the others, on its plainest type."""
    if not chain.subject.is_method:
        return False, 0
    return chain.name not in methods_named_by(symbol), len(chain.name)
