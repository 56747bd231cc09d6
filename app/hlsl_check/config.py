"""A repository's `.github/hlsl-check.toml`."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from hlsl_check.errors import InputError
from hlsl_check.model import Severity
from hlsl_check.rules import all_rules

CONFIG_PATH = ".github/hlsl-check.toml"
MAX_CONFIG_LENGTH = 65_536
# tomllib needs quadratic time and memory for one long dotted key.
MAX_LINE_LENGTH = 500

SWITCHES = ("on-request", "dry-run", "block-merge")
LEVELS = {"off": None} | {severity.value: severity for severity in Severity}


@dataclass(frozen=True)
class Config:
    # By rule id. None turns the rule off.
    rules: Mapping[str, Severity | None] = field(default_factory=dict)
    # Review a pull request only once someone has commented `/hlsl-check` on it.
    on_request: bool = False
    # Review, but write nothing to GitHub.
    dry_run: bool = False
    # Fail the check run on an error finding.
    block_merge: bool = False


def parse_config(text: str, file_name: str = CONFIG_PATH) -> Config:
    """Letter case is free, and `_` may stand for `-`. InputError for anything not understood."""
    try:
        return _read_settings(_load_toml(text))
    except InputError as error:
        raise InputError(f"{file_name}: {error}") from None


def _read_settings(table: Mapping[str, object]) -> Config:
    settings = _by_known_key(table, "key", (*SWITCHES, "rules"))
    rules = settings.get("rules", {})
    if not isinstance(rules, dict):
        raise InputError('rules must be a table: [rules], then lines such as dxil-op-name = "off"')
    return Config(
        rules={
            rule: _level(rule, value)
            for rule, value in _by_known_key(rules, "rule", all_rules()).items()
        },
        on_request=_switch(settings, "on-request"),
        dry_run=_switch(settings, "dry-run"),
        block_merge=_switch(settings, "block-merge"),
    )


def _load_toml(text: str) -> dict[str, object]:
    import tomllib

    if len(text) > MAX_CONFIG_LENGTH:
        raise InputError(f"longer than the limit of {MAX_CONFIG_LENGTH:,} characters")
    # Text copied from a web page brings no-break spaces.
    lines = text.removeprefix("\ufeff").replace("\xa0", " ").splitlines()
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(
                f"line {number} is longer than the limit of {MAX_LINE_LENGTH} characters"
            )
    # TOML itself knows only the lower-case booleans.
    source = re.sub(r"(?i)\b(true|false)\b", lambda word: word[0].lower(), "\n".join(lines))
    try:
        return tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"not valid TOML: {error}") from None
    except RecursionError:
        raise InputError("values are nested too deeply") from None


def _by_known_key(
    table: Mapping[str, object], kind: str, known: Collection[str]
) -> dict[str, object]:
    values: dict[str, object] = {}
    for written, value in table.items():
        key = written.strip().lower().replace("_", "-")
        if key in values:
            raise InputError(f"{key!r} is set twice")
        if key not in known:
            raise InputError(f"unknown {kind} {written!r}; {_advice_on_key(key, known)}")
        values[key] = value
    return values


def _advice_on_key(key: str, known: Collection[str]) -> str:
    if key in SWITCHES:
        return "it belongs above [rules]"
    if key in all_rules():
        return "it belongs under [rules]"
    return _advice(key, known)


def _advice(word: str, known: Collection[str]) -> str:
    from difflib import get_close_matches

    if closest := get_close_matches(word, known, n=1):
        return f"did you mean {closest[0]!r}?"
    return f"choose from {', '.join(known)}"


def _switch(settings: Mapping[str, object], key: str) -> bool:
    value = settings.get(key, False)
    if not isinstance(value, bool):
        raise InputError(f"{key} must be true or false, without quotes, not {value!r:.40}")
    return value


def _level(rule: str, value: object) -> Severity | None:
    level = "off" if value is False else str(value).strip().lower()
    if level not in LEVELS:
        raise InputError(f"unknown value {value!r:.40} for {rule}; {_advice(level, LEVELS)}")
    return LEVELS[level]
