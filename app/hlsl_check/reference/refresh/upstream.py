"""A checkout of the project that facts are taken from."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from hlsl_check.errors import InputError

_STRING_OR_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*"|'\\?.')|//[^\n]*|/\*.*?\*/""", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Upstream:
    project: str
    root: Path

    def read(self, path: str) -> str:
        file = self.root / path
        if not file.is_file():
            raise InputError(f"{self.root} is not a checkout of {self.project}: it has no {path}")
        return file.read_text(encoding="utf-8-sig", errors="replace")

    def read_code(self, path: str) -> str:
        """A C++ file without its comments."""
        return _STRING_OR_COMMENT.sub(r"\1", self.read(path))

    def commit(self) -> str:
        # With --git-dir, a plain folder cannot pass for the repository that surrounds it.
        command = ["git", f"--git-dir={self.root / '.git'}", "rev-parse", "--verify", "HEAD"]
        try:
            result = subprocess.run(command, capture_output=True, check=True)
        except FileNotFoundError:
            raise InputError("git is needed to record the commit, and is not installed") from None
        except subprocess.CalledProcessError:
            raise InputError(
                f"{self.root} is not a git checkout, so there is no commit to record"
            ) from None
        return result.stdout.decode().strip()

    def not_understood(self, path: str, cause: str) -> InputError:
        return InputError(f"cannot take facts from {self.root / path}: {cause}")
