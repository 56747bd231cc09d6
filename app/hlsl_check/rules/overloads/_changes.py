"""The functions whose overloads the rules look at."""

from hlsl_check.comparison.overloads import OverloadChange
from hlsl_check.rules.context import Context


def overload_changes(context: Context) -> list[OverloadChange]:
    """Of the functions that a change reaches. An audit has none."""
    changes = context.overload_changes
    chains = () if changes is None else context.reached_chains
    return [changes[chain.subject] for chain in chains if changes is not None and chain.facts]
