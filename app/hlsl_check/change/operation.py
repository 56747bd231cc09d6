"""The merge, rebase or cherry-pick that a checkout is in the middle of, by git's own files."""

import re
from pathlib import Path
from typing import NamedTuple

_FETCHED_MAIN = re.compile(r"^(\w+)\t\tbranch '(?:main|master)' of ", re.MULTILINE)


class Operation(NamedTuple):
    """All is empty if there is none."""

    # The commits that are being merged in, or rebased onto.
    incoming: list[str]
    # Those of them that are a main which was pulled. If by its address, no ref holds it.
    pulled_mains: list[str]
    picked: str
    # A rebase detaches HEAD from it.
    rebased_branch: str


def operation_in(git_folder: Path) -> Operation:
    def read(name: str) -> str:
        file = git_folder / name
        return file.read_bytes().decode(errors="replace").strip() if file.is_file() else ""

    def read_rebase(name: str) -> str:
        return read(f"rebase-merge/{name}") or read(f"rebase-apply/{name}")

    incoming = [*read("MERGE_HEAD").split(), *read_rebase("onto").split()]
    fetched = _FETCHED_MAIN.findall(read("FETCH_HEAD")) if incoming else []
    return Operation(
        incoming,
        pulled_mains=[commit for commit in incoming if commit in fetched],
        picked=read("CHERRY_PICK_HEAD"),
        rebased_branch=read_rebase("head-name"),
    )
