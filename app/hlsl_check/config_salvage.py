"""What a config with a mistake in it still says, for work that the mistake must not stop."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from hlsl_check.config import LEVELS, MAX_LINE_LENGTH, SWITCHES, Config, parse_config
from hlsl_check.errors import InputError
from hlsl_check.rules import all_rules

_WORDS_FOR_FALSE = ("false", "no", "off", "0", "disabled")
# How like a switch's name a key must be: a slip of a letter or two, and not another word.
_LEAST_LIKENESS = 0.82


class MeantConfig(NamedTuple):
    config: Config
    # For whoever sees the result: the mistake, if there is one.
    notes: tuple[str, ...] = ()


def config_as_meant(text: str) -> MeantConfig:
    try:
        return MeantConfig(parse_config(text))
    except InputError as error:
        note = f"The config has a mistake, and the rest of it is in force. {error}"
        return MeantConfig(_salvage(text), (note,))


def _salvage(text: str) -> Config:
    """Doubt is settled on the safe side: a switch is on, and a rule keeps its own severity."""
    rules = {}
    switched_on = set()
    for key, value in dict.fromkeys(_settings_in(text)):
        if key in all_rules():
            level = "off" if value == "false" else value
            if level in LEVELS:
                rules[key] = LEVELS[level]
        elif not get_close_matches(value, _WORDS_FOR_FALSE, cutoff=0.75):
            switched_on.update(get_close_matches(key, SWITCHES, 1, _LEAST_LIKENESS))
    return Config(
        rules,
        on_request="on-request" in switched_on,
        dry_run="dry-run" in switched_on,
        block_merge="block-merge" in switched_on,
    )


def _settings_in(text: str) -> Iterator[tuple[str, str]]:
    """Each key and its value, whichever table it stands in, and however it is quoted."""
    for line in text.lower().splitlines():
        code = re.split("#|;|//", line[:MAX_LINE_LENGTH])[0].replace(":", "=")
        for setting in map(str.strip, re.split("[{},]", code)):
            key, _, value = setting.partition("=" if "=" in setting else " ")
            yield _words(key.rpartition(".")[2]), _words(value)


def _words(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text))
