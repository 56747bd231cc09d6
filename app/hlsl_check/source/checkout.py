"""A tree in a folder on disk."""

import os
import stat
from collections.abc import Collection, Iterator
from pathlib import Path

from hlsl_check.errors import InputError
from hlsl_check.source.tree import decode, is_inside_tree

# The largest file that a review reads is about 1 MB.
MAX_FILE_BYTES = 16 * 2**20

# A sparse checkout may have only one of these.
SIGNS_OF_LLVM = ("llvm/lib/Target", "clang/lib/Headers", "clang/include/clang/Basic")


class CheckoutTree:
    """A symbolic link that leads out of the checkout counts as absent."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._prefix = os.path.join(self.root, "")
        self._folder_is_inside: dict[str, bool] = {}

    def read(self, paths: Collection[str]) -> dict[str, str]:
        contents = ((path, self.read_bytes(path)) for path in paths)
        return {path: decode(content) for path, content in contents if content is not None}

    def read_bytes(self, path: str) -> bytes | None:
        location = self.locate(path)
        if location is None:
            return None
        with open(location, "rb", buffering=0) as file:
            if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
                raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
            return file.readall()

    def locate(self, path: str) -> str | None:
        """Where the path is on disk, if it is a regular file within the checkout."""
        if not is_inside_tree(path) or not self._holds_folder(path.rpartition("/")[0]):
            return None
        location = self._prefix + path
        try:
            mode = os.lstat(location).st_mode
        except FileNotFoundError, NotADirectoryError:
            return None
        if stat.S_ISLNK(mode):
            target = os.path.realpath(location)
            return target if target.startswith(self._prefix) and os.path.isfile(target) else None
        return location if stat.S_ISREG(mode) else None

    def locate_new(self, path: str) -> str | None:
        """Where a new file would be on disk, if the path is free and stays within the checkout."""
        location = self._prefix + path
        if not is_inside_tree(path) or os.path.lexists(location):
            return None
        return location if os.path.realpath(location).startswith(self._prefix) else None

    def files_under(self, folders: Collection[str]) -> list[str]:
        present = (name for name in folders if is_inside_tree(name) and self._holds_folder(name))
        return sorted({path for folder in present for path in self._walk(folder)})

    def _holds_folder(self, folder: str) -> bool:
        # Resolving links once a folder, not once a file, halves the time to read the tests.
        if folder not in self._folder_is_inside:
            real = os.path.join(os.path.realpath(self._prefix + folder), "")
            self._folder_is_inside[folder] = real.startswith(self._prefix) and os.path.isdir(real)
        return self._folder_is_inside[folder]

    def _walk(self, folder: str) -> Iterator[str]:
        with os.scandir(self._prefix + folder) as entries:
            for entry in entries:
                path = f"{folder}/{entry.name}"
                if entry.is_dir(follow_symlinks=False):
                    yield from self._walk(path)
                elif entry.is_file(follow_symlinks=False) or self.locate(path):
                    yield path


def find_checkout(start: Path) -> CheckoutTree | None:
    """The LLVM checkout that is this folder or holds it."""
    start = start.resolve()
    for folder in (start, *start.parents):
        if any(os.path.isdir(folder / sign) for sign in SIGNS_OF_LLVM):
            return CheckoutTree(folder)
    return None
