"""The tests of one step, read only when a function needs them."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property

from hlsl_check.source.layout import SuiteLayout
from hlsl_check.source.lit import LitTest, is_test_path
from hlsl_check.source.method_calls import method_calls

ReadTests = Callable[[Sequence[str]], list[LitTest]]

_MAX_NAME_PARTS = 12
_MOST_SEARCHES = 10


def names_of(callee: str, declared: Container[str]) -> Iterator[str]:
    """What a call in a test may be a call of: `dx_frac` for `llvm.dx.frac.f32`.

    `declared` holds the target intrinsics, which tell a name from its type suffix.
    """
    if not callee.startswith("llvm."):
        yield callee
        return
    parts = callee.split(".", _MAX_NAME_PARTS)[1:]
    for length in range(len(parts), 0, -1):
        yield (name := "_".join(parts[:length]))
        if name in declared:
            return


class TestGroup:
    def __init__(self, paths: Sequence[str], read: ReadTests, declared: Container[str]) -> None:
        self.paths = paths
        self._read = read
        self._declared = declared
        self._asked: set[str] = set()
        self._index: dict[str, list[tuple[LitTest, str]]] = defaultdict(list)

    def calling(self, name: str) -> list[tuple[LitTest, str]]:
        """The tests that may call a function, builtin or intrinsic, each with its spelling.

        A method, as `Type::Method`, must be called on an object of that type.
        """
        if "::" in name:
            return [(test, name) for test in self._by_method.get(name, ())]
        if name not in self._asked:
            self._asked.add(name)
            # Every spelling has the name's last part. A review asks for few names, so most tests
            # are never parsed; for many names, parsing all is less work than searching for each.
            is_few = len(self._asked) <= _MOST_SEARCHES
            self._parse_tests_with(name.rpartition("_")[2] if is_few else "")
        return sorted(self._index.get(name, ()), key=lambda each: each[0].path)

    @cached_property
    def tests(self) -> list[LitTest]:
        return self._read(self.paths)

    @cached_property
    def _by_method(self) -> dict[str, list[LitTest]]:
        by_method = defaultdict(list)
        for test in self.tests:
            for name in method_calls(test):
                by_method[name].append(test)
        return by_method

    @cached_property
    def _unparsed(self) -> set[LitTest]:
        return set(self.tests)

    def _parse_tests_with(self, text: str) -> None:
        for test in [each for each in self._unparsed if text in each.text]:
            self._unparsed.remove(test)
            for callee in sorted(test.callees):
                for name in names_of(callee, self._declared):
                    self._index[name].append((test, callee))


class Suite:
    def __init__(
        self, layout: SuiteLayout, listing: Sequence[str], read: ReadTests, declared: Container[str]
    ) -> None:
        self.layout = layout
        below = layout.prefixes
        paths = [path for path in listing if path.startswith(below) and is_test_path(path)]
        self.paths = frozenset(paths)
        usual = {path for path in paths if path.rpartition("/")[0] in layout.usual}
        self.usual = TestGroup([path for path in paths if path in usual], read, declared)
        folders = (*layout.usual, layout.for_methods)
        of_methods = [path for path in paths if path.rpartition("/")[0] in folders]
        self.usual_for_methods = TestGroup(of_methods, read, declared)
        self.elsewhere = TestGroup([path for path in paths if path not in usual], read, declared)
        self.exists = any(path.startswith(f"{layout.roots[0]}/") for path in listing)
