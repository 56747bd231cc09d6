"""Runs git in a folder."""

import subprocess
from collections.abc import Mapping
from pathlib import Path

from hlsl_check.errors import InputError

# A CRLF working tree is no change, even if it was checked out under other settings.
_SETTINGS = ("-c", "core.autocrlf=input", "-c", "core.safecrlf=false")


class GitError(InputError):
    def __init__(self, message: str, reason: str | None = None) -> None:
        super().__init__(message)
        # The first line that git wrote. None if it did not run.
        self.reason = reason

    @property
    def found_nothing(self) -> bool:
        """A search, such as for a merge base, fails without a word if it has no result."""
        return self.reason == ""


def run_git(
    root: Path,
    *arguments: str,
    stdin: bytes | None = None,
    environment: Mapping[str, str] | None = None,
) -> bytes:
    command: list[str | Path] = ["git", "-C", root, *_SETTINGS, *arguments]
    try:
        result = subprocess.run(command, input=stdin, env=environment, capture_output=True)
    except FileNotFoundError:
        raise GitError("git is not on the PATH") from None
    if result.returncode:
        reason = result.stderr.decode(errors="replace").strip().partition("\n")[0]
        message = f"git {arguments[0]} failed in {root}: {reason or 'it found nothing'}"
        raise GitError(message, reason)
    return result.stdout
