"""Runs git in a folder."""

import subprocess
from pathlib import Path

from hlsl_check.errors import InputError

# A CRLF working tree is no change, even if it was checked out under other settings.
_SETTINGS = ("-c", "core.autocrlf=input", "-c", "core.safecrlf=false")


def run_git(root: Path, *arguments: str, stdin: bytes | None = None) -> bytes:
    command: list[str | Path] = ["git", "-C", root, *_SETTINGS, *arguments]
    try:
        result = subprocess.run(command, input=stdin, capture_output=True)
    except FileNotFoundError:
        raise InputError("git is not on the PATH") from None
    if result.returncode:
        reason = result.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InputError(f"git {arguments[0]} failed in {root}: {reason or 'it found nothing'}")
    return result.stdout
