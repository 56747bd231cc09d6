"""Access to the files under `checklists/`."""

from pathlib import Path

import hlsl_check.checklists

# importlib.resources would add 10 ms to every command.
DATA_FOLDER = Path(hlsl_check.checklists.__file__).parent


def read_data(name: str) -> str:
    return (DATA_FOLDER / name).read_text(encoding="utf-8")
