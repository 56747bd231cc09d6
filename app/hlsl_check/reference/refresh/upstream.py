"""A checkout of the project that facts are taken from."""

import re
from dataclasses import dataclass
from pathlib import Path

from hlsl_check.errors import InputError
from hlsl_check.git import run_git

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
        # Otherwise git would answer for whichever repository surrounds the folder.
        if not (self.root / ".git").exists():
            raise InputError(f"{self.root} is not a git checkout, so there is no commit to record")
        return run_git(self.root, "rev-parse", "--verify", "HEAD").decode().strip()

    def not_understood(self, path: str, cause: str) -> InputError:
        return InputError(f"cannot take facts from {self.root / path}: {cause}")
