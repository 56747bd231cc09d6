"""The tests of one step, read only when a function needs them."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property

from hlsl_check.source.layout import SuiteLayout
from hlsl_check.source.lit import TEST_SUFFIXES, LitTest

ReadTests = Callable[[Sequence[str]], list[LitTest]]

_MAX_NAME_PARTS = 12


class TestGroup:
    """`declared` holds the target intrinsics, which tell a name from its type suffix."""

    def __init__(self, paths: Sequence[str], read: ReadTests, declared: Container[str]) -> None:
        self.paths = paths
        self._read = read
        self._declared = declared

    def calling(self, name: str) -> list[tuple[LitTest, str]]:
        """The tests that may call a function, builtin or intrinsic, each with its spelling."""
        return self._index.get(name, [])

    @cached_property
    def tests(self) -> list[LitTest]:
        return self._read(self.paths)

    @cached_property
    def _index(self) -> dict[str, list[tuple[LitTest, str]]]:
        index = defaultdict(list)
        for test in self.tests:
            for callee in sorted(test.callees):
                for name in self._names_of(callee):
                    index[name].append((test, callee))
        return dict(index)

    def _names_of(self, callee: str) -> Iterator[str]:
        if not callee.startswith("llvm."):
            yield callee
            return
        parts = callee.split(".", _MAX_NAME_PARTS)[1:]
        for length in range(len(parts), 0, -1):
            yield (name := "_".join(parts[:length]))
            if name in self._declared:
                return


class Suite:
    def __init__(
        self, layout: SuiteLayout, listing: Sequence[str], read: ReadTests, declared: Container[str]
    ) -> None:
        self.layout = layout
        below = tuple(f"{folder}/" for folder in (*layout.usual, *layout.roots))
        paths = [
            path for path in listing if path.startswith(below) and path.endswith(TEST_SUFFIXES)
        ]
        self.paths = frozenset(paths)
        usual = {path for path in paths if path.rpartition("/")[0] in layout.usual}
        self.usual = TestGroup([path for path in paths if path in usual], read, declared)
        self.elsewhere = TestGroup([path for path in paths if path not in usual], read, declared)
        self.exists = any(path.startswith(f"{layout.roots[0]}/") for path in listing)
