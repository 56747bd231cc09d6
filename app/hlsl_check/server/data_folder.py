"""Writing to the folder that holds the server's secrets."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hlsl_check.errors import InputError


def prepare_folder(folder: Path) -> None:
    """GitHub hands the key over once, so a folder that cannot take it must fail before that."""
    with _writing_to(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def write_secret(path: Path, content: bytes) -> None:
    """The file appears whole or not at all, and only its owner can ever read it."""
    with _writing_to(path.parent):
        descriptor, draft = tempfile.mkstemp(dir=path.parent)
        try:
            with open(descriptor, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(descriptor)
            os.replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write to the data folder {folder}: {error.strerror}") from error
