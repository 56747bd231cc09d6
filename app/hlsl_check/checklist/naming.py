"""Which function an issue is the checklist of."""

import re
from collections import Counter
from collections.abc import Sequence

from hlsl_check.checklist.model import Item
from hlsl_check.model import Shape, StepId
from hlsl_check.prose import without_markup
from hlsl_check.reference.functions import functions

# GitHub's limit is 256; a saved page adds the number and the repository.
_MAX_TITLE_LENGTH = 400
_TAGS = r"(?:title: )?(?:\[[^\]]*\]:? ?)*"
_NAME = r"\W?(?P<name>[a-z]\w*)(?:\(\))?\W?"
_END = r"[.:]?(?: \(?#\d+.*| [·-] issue #.*)?"
_VERB = r"(?:implement|add|support)(?: support for)?(?: the| an?)?"

_USUAL_TITLE = rf"{_TAGS}implement the {_NAME} hlsl (?:function|intrinsic){_END}"
_OTHER_TITLES = (
    rf"{_TAGS}{_VERB}(?: hlsl)? (?!hlsl ){_NAME}(?: hlsl)?"
    rf"(?: intrinsic| function| builtin| intrinsic function|(?<=\(\)))(?: in hlsl)?{_END}",
    rf"{_TAGS}{_VERB} .* (?:scenario|overloads?) (?:for|of) {_NAME}(?: in hlsl)?{_END}",
)
_SHAPE_WORDS = {Shape.MATRIX: r"\bmatri(?:x|ces)\b", Shape.LONG_VECTOR: r"\blong.?vec"}
_SHAPE = r"(?:matrix|matrices|long.?vec(?:tors?)?)"
_KIND = r"(?: hlsl)?(?: intrinsic| function| builtin)?"
_SHAPE_TITLES = (
    # Implement matrix support for the `abs` HLSL Function
    rf"{_TAGS}{_VERB}(?: {_SHAPE})?(?: support| overloads?)?(?: (?:for|to|of|in))?(?: the)?"
    rf"(?: hlsl)? {_NAME}{_KIND}{_END}",
    # Add Frexp long vector support
    rf"{_TAGS}{_VERB} {_NAME}(?: {_SHAPE})? (?:support|overloads?){_END}",
    # Add support for dot product on long vectors in the header
    rf"{_TAGS}{_VERB} {_NAME}(?: \w+)? (?:on|for|with) {_SHAPE}\b.*",
)
# Further work on a function that exists.
_LOOK_ALIKE = (
    r"\[matrix\]|\bmatrix (?:support|overloads?)|\blong.?vec"
    rf"|^{_TAGS}(?:move|remove|refactor|fix)\b"
)
_NAME_IN_ITEM = (
    r"\b(?!the |an? )(\w+) (?:clang builtin|api)\b|\b(?:checks|codegen) for (\w+) (?:to|in)\b"
    r"|/(\w+)(?:-errors)?\.hlsl\b|\bimplement (\w+) (?:in|using)\b"
)


def shape_request(titles: Sequence[str]) -> tuple[str, Shape] | None:
    """The function and the shape, of an issue that asks for its matrices or its long vectors."""
    for title in titles:
        title = without_markup(title[:_MAX_TITLE_LENGTH])
        shapes = [shape for shape, word in _SHAPE_WORDS.items() if re.search(word, title, re.I)]
        if re.fullmatch(_USUAL_TITLE, title, re.I):
            return None
        for form in _SHAPE_TITLES if len(shapes) == 1 and re.search(r"(?i)^\[|hlsl", title) else ():
            if (found := re.fullmatch(form, title, re.I)) and (
                name := _known_function(found["name"])
            ):
                return name, shapes[0]
    return None


def function_name(titles: Sequence[str], items: Sequence[Item]) -> str | None:
    """From the first of the possible titles that settles it, or else from the items."""
    for title in titles:
        title = without_markup(title[:_MAX_TITLE_LENGTH])
        if usual := re.fullmatch(_USUAL_TITLE, title, re.I):
            return _known_function(usual["name"]) or usual["name"]
        if not re.search(r"(?i)^\[|hlsl", title):
            continue
        if re.search(_LOOK_ALIKE, title, re.I):
            return None
        if name := _name_in_other_title(title):
            return name
    name = _name_in_items(items)
    return name and (_known_function(name) or name)


def _known_function(name: str) -> str | None:
    """DXC's spelling of a name in any letter case."""
    return next((known for known in functions() if known.lower() == name.lower()), None)


def _name_in_other_title(title: str) -> str | None:
    """These forms also fit "Add the entry function" and other targets' intrinsics."""
    for form in _OTHER_TITLES:
        if "hlsl" in title.lower() and (found := re.fullmatch(form, title, re.I)):
            return _known_function(found["name"])
    return None


def _name_in_items(items: Sequence[Item]) -> str | None:
    """The name that most steps agree on. A list that spans several functions has none."""
    # A list that declares nothing is about a function that exists, such as a bug's.
    if not any({StepId.BUILTIN, StepId.HEADER}.intersection(item.steps) for item in items):
        return None
    names = [
        "".join(found.groups(""))
        for item in items
        if item.steps and (found := re.search(_NAME_IN_ITEM, without_markup(item.text), re.I))
    ]
    votes = Counter(name.lower() for name in names)
    majority = max(len(names) / 2, 1)
    return next((name for name in names if votes[name.lower()] > majority), None)
