"""Access to the files under `checklists/`."""

from importlib import import_module
from pathlib import Path

# importlib.resources would add 10 ms to every command.
DATA_FOLDER = Path(import_module("hlsl_check.checklists").__path__[0])


def read_data(name: str) -> str:
    return (DATA_FOLDER / name).read_text(encoding="utf-8")
