"""The files in which a tree keeps one kind of thing, and whether we can trust their silence."""

from collections.abc import Sequence
from functools import cached_property

from hlsl_check.source.cpp import Case, CppFile
from hlsl_check.source.hidden_cases import MacroWords, is_compared_outside_cases
from hlsl_check.source.limits import UnreadableError
from hlsl_check.source.tablegen.reader import TableGen
from hlsl_check.source.tree import Sight

OUT_OF_SIGHT = "The diff alone does not show it."


def cannot_read(path: str, cause: object) -> str:
    return f"`{path}` cannot be read: {cause}."


class Place:
    def __init__(self, files: Sequence[CppFile], paths: Sequence[str], sight: Sight) -> None:
        """`paths` are all that have held it, newest first, and `files` those that do now."""
        self.files = files
        self._paths = paths
        self._sight = sight

    @property
    def home(self) -> str:
        """The file to add to."""
        return self.files[0].path if self.files else self._paths[0]

    @property
    def is_in_sight(self) -> bool:
        return all(map(self._sight.can_see, self._paths))

    def cases(self, value: str) -> list[Case]:
        return [case for file in self.files for case in file.cases(value)]

    @property
    def labels(self) -> list[str]:
        """The values that have a case."""
        return [value for file in self.files for value in file.cases_by_value]

    def explain(self, error: UnreadableError) -> str:
        return cannot_read(self.home, error) if self.is_in_sight else OUT_OF_SIGHT

    @cached_property
    def tablegen(self) -> TableGen:
        return TableGen(self.files)

    @property
    def doubt(self) -> str | None:
        """Why finding nothing here would prove nothing."""
        if not self.is_in_sight:
            return OUT_OF_SIGHT
        if not self.files:
            return f"It is not in `{self.home}`, where we look; LLVM may have moved it."
        if self.home.endswith(".td"):
            causes = self.tablegen.why_unreadable
        else:
            causes = {f.path: "its brackets do not match" for f in self.files if not f.is_balanced}
        return next((cannot_read(path, cause) for path, cause in causes.items()), None)

    def doubt_about_case(self, value: str) -> str | None:
        """Why the value may be handled here, though we find no `case` for it."""
        if self.doubt:
            return self.doubt
        symbol = value.removeprefix("BI")
        for file in self.files:
            if is_compared_outside_cases(file, value):
                return f"`{file.path}` tests for `{symbol}` with an `if`, and we follow only cases."
        for file, words in self._macro_words.items():
            if words.may_make(value):
                return f"A macro in `{file.path}` may make its case, and we do not expand macros."
        return None

    @cached_property
    def _macro_words(self) -> dict[CppFile, MacroWords]:
        return {file: MacroWords(file) for file in self.files}
