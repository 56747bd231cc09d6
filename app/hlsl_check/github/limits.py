"""How much of one commit is read, whatever a pull request puts into it."""

from collections.abc import Mapping

from hlsl_check.errors import InputError
from hlsl_check.source.checkout import MAX_FILE_BYTES

# All that a review can read of LLVM 22 is 10 MiB, in about 150 folders.
MAX_COMMIT_BYTES = 64 * 2**20
MAX_FOLDERS = 5000


class Allowance:
    """The files of one commit that have been asked for."""

    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}

    def take(self, sizes: Mapping[str, int]) -> None:
        """`sizes` is by path. Call it before reading them."""
        for path, size in sizes.items():
            if size > MAX_FILE_BYTES:
                raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
        self._sizes.update(sizes)
        if sum(self._sizes.values()) > MAX_COMMIT_BYTES:
            limit = MAX_COMMIT_BYTES >> 20
            raise InputError(f"the files to read are together larger than the limit of {limit} MiB")


def require_few_folders(count: int) -> None:
    if count > MAX_FOLDERS:
        raise InputError(f"the files to read are in more than the limit of {MAX_FOLDERS:,} folders")
