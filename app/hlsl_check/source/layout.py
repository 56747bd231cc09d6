"""Where LLVM keeps things, as `checklists/layout.toml` says."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from hlsl_check.data import read_data
from hlsl_check.model import StepId
from hlsl_check.reference.methods import SUBSCRIPT


class PlaceLayout(NamedTuple):
    paths: Sequence[str]
    marker: str = ""


class HeaderLayout(NamedTuple):
    folder: str
    compatibility: Sequence[str]
    homes: Sequence[str]


class BuiltinFamily(NamedTuple):
    """The places of the builtins that share a prefix."""

    prefix: str
    records: str
    sema: Sequence[str]
    codegen: str
    is_generic: bool = False


class SuiteLayout(NamedTuple):
    usual: Sequence[str]
    for_methods: str
    roots: Sequence[str]
    new: str
    new_for_methods: str

    @property
    def prefixes(self) -> tuple[str, ...]:
        """The path of each of its tests starts with one of these."""
        return tuple(f"{folder}/" for folder in (*self.usual, *self.roots))

    def new_test(self, name: str) -> str:
        """Of a function, or of `Type::Method`."""
        *types, last = name.replace(SUBSCRIPT, "Subscript").split("::")
        if types:
            return self.new_for_methods.format(type=types[-1], name=last)
        return f"{self.usual[0]}/{self.new.format(name=last)}"


class LitFeatures(NamedTuple):
    always: Sequence[str]
    sometimes: Sequence[str]


@dataclass
class Layout:
    places: Mapping[str, PlaceLayout]
    headers: HeaderLayout
    builtin_families: Sequence[BuiltinFamily]
    suites: Mapping[StepId, SuiteLayout]
    builder_intrinsics: Mapping[str, str]
    linked_builtins: Mapping[str, str]
    filler_words: Sequence[str]
    idle_calls: Sequence[str]
    lit_features: LitFeatures

    @property
    def files(self) -> list[str]:
        return sorted({path for place in self.places.values() for path in place.paths})

    @property
    def folders(self) -> list[str]:
        """None lies within another."""
        folders = {self.headers.folder}
        for suite in self.suites.values():
            folders.update(suite.usual, suite.roots)
        prefixes = tuple(f"{folder}/" for folder in folders)
        return sorted(folder for folder in folders if not folder.startswith(prefixes))

    @cached_property
    def all_paths(self) -> tuple[str, ...]:
        return (*self.files, *self.folders)

    @property
    def source_folders(self) -> list[str]:
        """Where a link may move to a file that we do not know."""
        return sorted({path.rpartition("/")[0] for path in self.files})

    def covers(self, path: str) -> bool:
        """Whether a review could read the file."""
        return f"{path}/".startswith(self._prefixes)

    @cached_property
    def _prefixes(self) -> tuple[str, ...]:
        return tuple(f"{path}/" for path in self.all_paths)

    @cached_property
    def declaring_paths(self) -> tuple[str, ...]:
        return (f"{self.headers.folder}/", *self.places["header-table"].paths)

    @cached_property
    def method_paths(self) -> tuple[str, ...]:
        """The files that declare the methods of the built-in types."""
        return (*self.places["sema-declarations"].paths, *self.places["method-builders"].paths)

    @property
    def codegen_paths(self) -> tuple[str, ...]:
        places = ["getters", *(family.codegen for family in self.builtin_families)]
        return tuple(path for name in places for path in self.places[name].paths)

    def is_compatibility(self, path: str) -> bool:
        return path.removeprefix(f"{self.headers.folder}/") in self.headers.compatibility

    def paths_like(self, path: str) -> tuple[str, ...]:
        """The files and folders between which a link in that file may move."""
        if path.startswith(self.declaring_paths):
            return self.declaring_paths
        return tuple(each for paths, _ in self.places.values() if path in paths for each in paths)

    def family_of(self, builtin: str) -> BuiltinFamily:
        families = self.builtin_families
        return next((each for each in families if builtin.startswith(each.prefix)), families[-1])


@cache
def layout() -> Layout:
    data = tomllib.loads(read_data("layout.toml"))
    return Layout(
        places={name: PlaceLayout(**place) for name, place in data["places"].items()},
        headers=HeaderLayout(**data["headers"]),
        builtin_families=[BuiltinFamily(**family) for family in data["builtin_families"]],
        suites={StepId(step): SuiteLayout(**suite) for step, suite in data["tests"].items()},
        builder_intrinsics=data["builder_intrinsics"],
        linked_builtins=data["linked_builtins"],
        filler_words=data["names"]["filler"],
        idle_calls=data["calls"]["idle"],
        lit_features=LitFeatures(**data["lit_features"]),
    )
