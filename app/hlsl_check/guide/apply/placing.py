"""Where a new entry goes among the others: beside its kin, and there in alphabetical order."""

from collections.abc import Iterable
from itertools import accumulate, pairwise, takewhile

from hlsl_check.guide.apply.draft import CannotWriteError, Draft
from hlsl_check.model import Edit
from hlsl_check.source.file import Site
from hlsl_check.trace.names import snake_case

# LLVM's sorted lists have strays. One counts as sorted if this share of its neighbours is in order.
_SORTED = 0.8


def line_for(name: str, entries: Iterable[tuple[str, Site]], path: str) -> int:
    """The line after the entry that it follows. `entries` are the others' names and sites."""
    here = sorted((site, other) for other, site in entries if site.path == path)
    if not here:
        raise CannotWriteError(f"`{path}` has none of its kind to put it beside.")
    shared = [_shared_words(name, other) for _, other in here]
    kin = [index for index, count in enumerate(shared) if count == max(shared)]
    keys = [_key(other) for _, other in here]
    is_sorted = sum(left <= right for left, right in pairwise(keys)) >= _SORTED * (len(keys) - 1)
    # The kin that it follows is the one that leaves the fewest on its wrong side.
    scores = list(accumulate(1 if keys[index] <= _key(name) else -1 for index in kin))
    if not (is_sorted or max(shared)):
        before = len(here) - 1
    elif max(scores) > 0:
        before = kin[scores.index(max(scores))]
    else:
        before = max(kin[0] - 1, 0) if is_sorted else kin[-1]
    return here[before][0].last_line + 1


def _key(name: str) -> str:
    return name.lower().replace("_", "")


def _shared_words(name: str, other: str) -> int:
    """How many both begin with."""
    pairs = zip(snake_case(name).split("_"), snake_case(other).split("_"), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def intrinsic_edit(draft: Draft, name: str, text: str) -> Edit:
    """Many of SPIR-V's are not for HLSL, so only those with a twin in DirectX are neighbours."""
    target, _, stem = name.partition("_")
    intrinsics, file = draft.source.intrinsics, draft.place(f"{target}-intrinsics").files[0]
    others = [(each.name.partition("_")[2], each.site) for each in intrinsics.values()]
    entries = [(other, site) for other, site in others if f"dx_{other}" in intrinsics]
    return file.edit_lines(line_for(stem, entries, file.path), 0, text)
