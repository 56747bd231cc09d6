"""Reads a fact file, which is JSON."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from hlsl_check.data import DATA_FOLDER
from hlsl_check.errors import InputError


@cache
def shipped_facts(name: str) -> Any:
    return read_facts(DATA_FOLDER / name)


def read_facts(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes())
    except ValueError as error:
        raise InputError(f"{file} is not valid JSON: {error}") from None
