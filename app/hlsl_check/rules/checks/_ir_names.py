"""The intrinsics that the checks of a test name, in part or whole."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from hlsl_check.source.check_runs import HOLE, CheckRun
from hlsl_check.trace.wording import ir_name

_CALLEE = re.compile(rf"llvm\.[\w.{HOLE}]*+\(?")
# Any word but the name of a value.
_WORD = re.compile(rf"(?<![%\w.{HOLE}])[\w.{HOLE}]++\(?")
_TYPE = re.compile(rf"[vbfip\d{HOLE}]*+|sl_.*")
_SAYS_NOTHING = frozenset({"llvm", "dx", "spv", ""})
_REGEX = re.compile(r"\{\{(.{0,200}?)\}\}|\[\[\w++:(.{0,200}?)\]\]")
_LONGEST_WORD = 200


class Mention(NamedTuple):
    """A word of a check that may be an intrinsic: `llvm.dx.frac.f32(`."""

    text: str
    # Without the types: `llvm`, `dx` and `frac`.
    parts: tuple[str, ...]
    # Whether the name may go on, as FileCheck matches a part of a line.
    is_open: bool

    @property
    def intrinsic(self) -> str:
        """As C++ spells it."""
        return "_".join(self.parts[1:])

    @property
    def is_telling(self) -> bool:
        """`llvm.dx.{{.*}}` fits any function."""
        return not _SAYS_NOTHING.issuperset(part.strip(HOLE) for part in self.parts)

    def fits(self, intrinsic: str) -> bool:
        glob = ".".join(self.parts).replace(HOLE, "*") + "*" * self.is_open
        return fnmatchcase(ir_name(intrinsic), glob if self.parts[0] == "llvm" else f"*{glob}")


def callees_expected(run: CheckRun) -> Iterator[Mention]:
    mentions = map(_mention, dict.fromkeys(_CALLEE.findall(run.expected)))
    return (each for each in mentions if each.is_telling)


def expects_call(run: CheckRun, intrinsic: str) -> bool:
    name = ir_name(intrinsic)
    if f"{name}." in run.expected or f"{name}(" in run.expected:
        return True
    for word in dict.fromkeys(_WORD.findall(run.expected)):
        mention = _mention(word)
        # A word on its own may be a label.
        if mention.is_telling and _spells_out(mention, name) and mention.fits(intrinsic):
            return True
    return is_in_a_regex(run, name.rpartition(".")[2])


def is_in_a_regex(run: CheckRun, word: str) -> bool:
    """We do not run a test's regular expressions, so one that holds the word may ask for it."""
    return any(word in plain + captured for plain, captured in _REGEX.findall(run.patterns))


def _spells_out(mention: Mention, name: str) -> bool:
    if mention.parts[0].strip(HOLE) == "llvm" or (name.startswith("__") and name in mention.text):
        return True
    return name.rpartition(".")[2] in mention.text and ("." in mention.text or HOLE in mention.text)


@lru_cache(maxsize=4096)
def _mention(word: str) -> Mention:
    parts = word[:_LONGEST_WORD].removesuffix("(").split(".")
    types: list[str] = []
    while len(parts) > 1 and _TYPE.fullmatch(parts[-1]):
        types.insert(0, parts.pop())
    is_open = not types[0].strip(HOLE) if types else not word.endswith("(")
    return Mention(word, tuple(parts), is_open)
