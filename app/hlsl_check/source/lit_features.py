"""Whether a test's `REQUIRES`, `UNSUPPORTED` and `XFAIL` lines leave it counting anywhere."""

import re

from hlsl_check.source.conditions import Truth, decide
from hlsl_check.source.layout import layout

_KEYWORDS = ("REQUIRES", "UNSUPPORTED", "XFAIL")
_LINE = re.compile(rf"(?P<keyword>{'|'.join(_KEYWORDS)}):(?P<conditions>.*)")
_ANY_TEXT = re.compile(r"\{\{\.[*+]\}\}-?")


def has_lit_condition(text: str) -> bool:
    return any(f"{keyword}:" in text for keyword in _KEYWORDS)


def is_turned_off(text: str) -> bool:
    """Whether no build runs the test and expects it to pass."""
    if not has_lit_condition(text):
        return False
    for line in _LINE.finditer(text):
        conditions = [each for each in line["conditions"].split(",") if each.strip(" \t\\")]
        truths = [decide(condition, _has_feature) for condition in conditions]
        turns_it_off = Truth.NO if line["keyword"] == "REQUIRES" else Truth.YES
        if turns_it_off in truths:
            return True
    return False


def depends_on(text: str, feature: str) -> bool:
    """Whether the feature has a say in whether the test runs, or must pass."""
    return any(feature in line["conditions"] for line in _LINE.finditer(text))


def _has_feature(feature: str) -> Truth:
    """As in lit, a feature that no build sets is false."""
    features = layout().lit_features
    if "{{" in feature:
        matches_every_build = _ANY_TEXT.sub("", feature) in ("", "target=", "host=", "system-")
        return Truth.YES if matches_every_build else Truth.EITHER
    if feature in features.always:
        return Truth.YES
    return Truth.EITHER if re.fullmatch("|".join(features.sometimes), feature) else Truth.NO
