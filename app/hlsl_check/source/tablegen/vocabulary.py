"""The names that the TableGen files of a place may use: their own, and those that they include."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from hlsl_check.data import read_data
from hlsl_check.source.llvm import LlvmSource
from hlsl_check.source.tablegen.mentions import defined_names, field_names
from hlsl_check.source.tablegen.reader import TableGen

_INCLUDE = re.compile(r'^include\s++"(?:[^"/\n]*+/)*+([^"\n]++)"', re.MULTILINE)


class Include(NamedTuple):
    """As `checklists/tablegen_names.toml` describes it."""

    path: str
    places: Sequence[str]
    usual: str
    further: str = ""


@cache
def _includes() -> list[Include]:
    return [Include(**each) for each in tomllib.loads(read_data("tablegen_names.toml"))["includes"]]


class Vocabulary:
    """Its methods raise UnreadableError if a class is half written."""

    def __init__(self, source: LlvmSource, place: str) -> None:
        self._source = source
        self._place = source.place(place)
        self._include = next((each for each in _includes() if place in each.places), None)
        namespace = self._place.tablegen.namespace
        usual = self._include.usual.split() if self._include else []
        self.names = defined_names(namespace).union(usual)
        self.fields = field_names(namespace).union(usual)

    def lacks(self, name: str, *, is_field: bool = False) -> bool:
        """Reads the included file only for a name that is not usual."""
        include = self._include
        if self._has(name, is_field) or (include and re.fullmatch(include.further, name)):
            return False
        if self._place.doubt or self._includes_unknown_files():
            return False
        if self._included:
            self.names |= defined_names(self._included.namespace)
            self.fields |= field_names(self._included.namespace)
        return not self._has(name, is_field)

    @property
    def unseen_file(self) -> str | None:
        """The included file, if we cannot read it. Then a name may be defined after all."""
        is_read = self._included and not self._included.why_unreadable
        return self._include.path if self._include and not is_read else None

    def _has(self, name: str, is_field: bool) -> bool:
        return name in self.fields or (not is_field and name in self.names)

    def _includes_unknown_files(self) -> bool:
        files = self._place.files
        known = [*(file.path for file in files), self._include.path if self._include else ""]
        included = {name for file in files for name in _INCLUDE.findall(file.text)}
        return not included <= {path.rpartition("/")[2] for path in known}

    @cached_property
    def _included(self) -> TableGen | None:
        file = self._source.file(self._include.path) if self._include else None
        return TableGen([file]) if file else None
