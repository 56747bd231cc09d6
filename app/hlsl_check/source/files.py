"""The files of a tree, each read once."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from hlsl_check.source.cpp import CppFile
from hlsl_check.source.file import SourceFile
from hlsl_check.source.lit import TEST_SUFFIXES, LitTest
from hlsl_check.source.tree import Sight, Tree


class Relative(NamedTuple):
    """Another revision, whose work on the files that are the same need not be done again."""

    files: Files
    differing_paths: Container[str]


class Files:
    def __init__(self, tree: Tree, relative: Relative | None = None) -> None:
        self.tree = tree
        self.sight = Sight(tree)
        self._relative = relative
        self._files: dict[str, SourceFile | None] = {}

    def read(self, paths: Sequence[str]) -> list[SourceFile]:
        """Those that exist."""
        unread = [path for path in paths if path not in self._files]
        if self._relative:
            same = [path for path in unread if path not in self._relative.differing_paths]
            self._files.update(dict.fromkeys(same))
            self._files.update((file.path, file) for file in self._relative.files.read(same))
            unread = [path for path in unread if path not in self._files]
        if unread:
            texts = self.tree.read(unread)
            self._files.update(dict.fromkeys(unread))
            self._files.update((path, self._file(path, text)) for path, text in texts.items())
        return [file for path in paths if (file := self._files[path])]

    def _file(self, path: str, text: str) -> SourceFile:
        if path.endswith(TEST_SUFFIXES):
            return LitTest(path, text)
        return CppFile(path, text, self.sight)
