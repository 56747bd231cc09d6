"""Writes files into a folder that may also hold the user's own, and harms none of those."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from hlsl_check.errors import InputError
from hlsl_check.source.tree import is_inside_tree

# The digest and path of each file that a run wrote, which is all that the next may touch.
MANIFEST = ".hlsl-check-files"
_UNFINISHED = ".hlsl-check-unfinished"


def replace_output(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Removes the last run's other files. If one of the user's is in the way, nothing changes."""
    ours = _intact_files(folder)
    # By identity, as a file system may take names that differ in case for the same.
    identities = {_identity(folder / path) for path in ours}
    for file in (folder / path for path in contents):
        if file.parent.exists() and not file.parent.is_dir():
            raise InputError(f"{file.parent} is not a folder")
        if file.is_symlink() or (file.exists() and _identity(file) not in identities):
            raise InputError(
                f"{file} is not as an earlier run wrote it; move it, or name another folder"
            )
    folder.mkdir(parents=True, exist_ok=True)
    new = {path: _digest(content) for path, content in contents.items()}
    # Both, so that a run that is cut off leaves nothing that the next would refuse.
    _write_manifest(folder, [*ours.items(), *new.items()])
    for path in ours.keys() - new.keys():
        (folder / path).unlink(missing_ok=True)
    for path, content in contents.items():
        if ours.get(path) != new[path] or not (folder / path).exists():
            _write(folder, path, content)
    _write_manifest(folder, new.items())


def _intact_files(folder: Path) -> dict[str, str]:
    manifest = folder / MANIFEST
    text = manifest.read_text(encoding="utf-8", errors="replace") if manifest.exists() else ""
    intact = {}
    for digest, _, path in (line.partition(" ") for line in text.splitlines()):
        file = folder / path
        is_plain = is_inside_tree(path) and file.is_file() and not file.is_symlink()
        if is_plain and _digest(file.read_bytes()) == digest:
            intact[path] = digest
    return intact


def _write_manifest(folder: Path, digests: Iterable[tuple[str, str]]) -> None:
    _write(folder, MANIFEST, "".join(f"{digest} {path}\n" for path, digest in digests).encode())


def _write(folder: Path, path: str, content: bytes) -> None:
    """Whole or not at all."""
    file = folder / path
    file.parent.mkdir(exist_ok=True)
    unfinished = file.with_name(_UNFINISHED)
    unfinished.write_bytes(content)
    unfinished.replace(file)


def _digest(content: bytes) -> str:
    # Git changes line ends in a site that is checked out on Windows.
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _identity(file: Path) -> tuple[int, int]:
    facts = file.stat()
    return facts.st_dev, facts.st_ino
