"""What a pull request's title and description say that it does."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hlsl_check.prose import prose_of
from hlsl_check.reference.functions import functions
from hlsl_check.source.target import Target

# How prose, paths and code name each target. `SPRIV` is a tag that merged changes have.
TARGET_WORDS = {
    Target.DIRECTX: re.compile(r"directx|dxil|(?<![a-z])dx(?![a-z])", re.IGNORECASE),
    Target.SPIRV: re.compile(r"spir-?v|spriv|vulkan|(?<![a-z])spv", re.IGNORECASE),
}

_MAX_TITLE, _MAX_BODY, _MAX_LINE = 400, 20_000, 1000
_TAG = re.compile(r"\[([^\[\]]++)\]")
_NFC = re.compile(r"(?:^|[\[(])NFCI?\b|\bNFCI?[.\])]*+$")
_VERB = r"(?:implement|add|create|introduce)(?:s|e?d|ing)?\b"
_ANNOUNCED = re.compile(
    rf"""(?ix) \b{_VERB} (?: \s++ (?: support | for | of | the | an? | new | hlsl ) \b )*+ \s++
    (?P<quote> [`'"] )? (?P<name> \w++ )
    (?P<mark> \(\) | [ ] (?: hlsl | intrinsic | function | builtin ) \b | \.?$ )?"""
)
_ABOUT_ITSELF = r"this (?:pr|patch|change|commit|pull request) (?:also )?"
_STATEMENT = re.compile(rf"(?i)\s*+(?:[-*+] )?(?:\[x\] )?(?P<itself>{_ABOUT_ITSELF})?{_VERB}")
_SENTENCE_END = re.compile(r"(?<=[.;!]) ")
# From here on, a description may list what the change leaves out.
_RESERVATION = re.compile(
    r"(?i)\b(?:not?|later|follow.?ups?|future|next|will|to.?do|separate\w*|already|existing|"
    r"remain\w*|left|previous\w*|another|without|except|n/a)\b|n't|~~"
)
_BACK_END = re.compile(r"(?i)back.?end|lowering|llvm/(?:test|lib)/")
_TEST = re.compile(r"(?i)\btests?\b")


class Claim(NamedTuple):
    """A sentence that says that the change adds tests, or work in a back end."""

    target: Target | None
    is_of_tests: bool
    is_of_back_end: bool


def tagged_targets(title: str) -> list[Target]:
    tags = " ".join(_TAG.findall(title[:_MAX_TITLE]))
    return [target for target, words in TARGET_WORDS.items() if words.search(tags)]


def says_nfc(title: str) -> bool:
    return bool(_NFC.search(title[:_MAX_TITLE]))


def announced_function(sentence: str) -> str | None:
    """The HLSL function that it says is added, as DXC spells it."""
    found = _ANNOUNCED.search(sentence[:_MAX_TITLE])
    if found is None or found["name"] not in functions():
        return None
    # "Add all overloads" names no function.
    is_plain_word = found["name"].isalpha() and found["name"].islower()
    return found["name"] if found["quote"] or found["mark"] or not is_plain_word else None


def opening_statement(body: str) -> str:
    """The first sentence of the form "This PR adds ...". Empty if there is none."""
    return next((each.string for each in _statements(body) if each["itself"]), "")


def claims_in(body: str) -> Iterator[Claim]:
    for statement in _statements(body):
        sentence = statement.string
        is_of_tests, is_of_back_end = bool(_TEST.search(sentence)), bool(_BACK_END.search(sentence))
        targets = [target for target, words in TARGET_WORDS.items() if words.search(sentence)]
        if is_of_tests and not targets:
            yield Claim(None, is_of_tests, is_of_back_end=False)
        elif is_of_tests or is_of_back_end:
            yield from (Claim(target, is_of_tests, is_of_back_end) for target in targets)


def _statements(body: str) -> Iterator[re.Match[str]]:
    """The sentences that start by saying that something is added."""
    # A sentence may be wrapped, so its reservation may come on the next line.
    text = re.sub(r"\n(?=[a-z`])", " ", prose_of(body[:_MAX_BODY]))
    for line in text.split("\n"):
        for sentence in _SENTENCE_END.split(line[:_MAX_LINE]):
            if _RESERVATION.search(sentence):
                return
            if statement := _STATEMENT.match(sentence):
                yield statement
