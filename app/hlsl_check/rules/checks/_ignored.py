"""Says what is wrong with a misspelt directive, and mends it."""

from collections import defaultdict
from collections.abc import Iterable

from hlsl_check.model import Edit
from hlsl_check.rules.context import Context
from hlsl_check.source.directives import Misspelling, misspellings
from hlsl_check.source.lit import LitTest

# More would only bury the review.
_MOST_IN_A_FILE = 10


def changed_misspellings(
    context: Context, test: LitTest, *, is_refused: bool
) -> dict[str, list[Misspelling]]:
    """By how they are written."""
    by_spelling = defaultdict(list)
    for each in misspellings(test):
        if each.is_refused == is_refused and context.is_changed(test.site("", each.span[0])):
            by_spelling[each.written].append(each)
    return dict(list(by_spelling.items())[:_MOST_IN_A_FILE])


def why_ignored(misspelling: Misspelling) -> str:
    written, meant = misspelling.written, misspelling.meant
    if f"{written}:" == meant:
        return f"`{written}` has no colon, so FileCheck ignores the line. Write `{meant}`."
    return f"FileCheck does not know the directive `{written}`. Write `{meant}`."


def mending(test: LitTest, alike: Iterable[Misspelling]) -> tuple[Edit, ...]:
    return tuple(test.edit(*each.span, each.meant) for each in alike if each.meant)
