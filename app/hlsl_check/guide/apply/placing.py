"""Where a new entry goes among the others: beside its kin, and there in alphabetical order."""

from collections.abc import Iterable
from os.path import commonprefix

from hlsl_check.guide.apply.draft import CannotWriteError, Draft
from hlsl_check.model import Edit
from hlsl_check.source.file import Site
from hlsl_check.trace.names import snake_case


def line_for(name: str, entries: Iterable[tuple[str, Site]], path: str) -> int:
    """The line after the entry that it follows. `entries` are the others' names and sites.

    LLVM's lists are only roughly sorted, so it goes where the fewest are on its wrong side.
    """
    here = [(site, _words(other)) for other, site in entries if site.path == path]
    if not here:
        raise CannotWriteError(f"`{path}` has none of its kind to put it beside.")
    here.sort(key=lambda entry: entry[0].line)
    words = _words(name)
    shared = [len(commonprefix([words, other])) for _, other in here]
    kin = [index for index, count in enumerate(shared) if count == max(shared)]
    best, best_score, score = max(kin[0] - 1, 0), 0, 0
    for index in kin:
        score += 1 if "".join(here[index][1]) <= "".join(words) else -1
        if score > best_score:
            best, best_score = index, score
    return here[best][0].last_line + 1


def _words(name: str) -> list[str]:
    return snake_case(name).split("_")


def intrinsic_edit(draft: Draft, name: str, text: str) -> Edit:
    """Many of SPIR-V's are not for HLSL, so only those with a twin in DirectX are neighbours."""
    target, _, stem = name.partition("_")
    intrinsics, file = draft.source.intrinsics, draft.place(f"{target}-intrinsics").files[0]
    others = [(each.name.partition("_")[2], each.site) for each in intrinsics.values()]
    entries = [(other, site) for other, site in others if f"dx_{other}" in intrinsics]
    return file.edit_lines(line_for(stem, entries, file.path), 0, text)
