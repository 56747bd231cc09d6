"""Addresses within the dashboard. All are relative, so it works below any path and from disk."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import parse_qsl, quote, unquote, urlencode

from hlsl_check.report.method_names import is_method

# Windows keeps these names for devices, whatever the extension.
_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d", re.IGNORECASE)
# A pull request's number means nothing in another repository.
_PAGING = "before"


@dataclass(frozen=True)
class Address:
    """A page, as seen from the dashboard's front page. It cannot lead out of the dashboard."""

    path: str = ""
    parameters: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Anyone may have written the text. What would lead out gives the front page."""
        path, _, query = text.partition("?")
        path = unquote(path)
        *folders, name = path.split("/")
        if "" in folders or {".", ".."} & {*folders, name}:
            return cls()
        # Quoted, a colon starts no scheme and a backslash is no slash.
        return cls(quote(path), dict(parse_qsl(query)))

    def __str__(self) -> str:
        return _with_query(self.path, self.parameters)


@dataclass(frozen=True)
class Links:
    """For a server."""

    # How many folders deep the page is that holds the links.
    depth: int = 0
    # Named in every address when there are several to choose from.
    repository: str | None = None
    # The page that signing in, or choosing another repository, comes back to.
    here: Address = field(default_factory=Address)

    def file(self, path: str) -> str:
        return "../" * self.depth + path or "./"

    def page(self, path: str = "", **parameters: str) -> str:
        chosen = {"repo": self.repository} if self.repository else {}
        return _with_query(self.file(path), chosen | parameters)

    def function(self, name: str) -> str:
        return self.page(f"{folder_of(name)}/{quote(name, safe=':')}")

    def data(self, path: str) -> str:
        return self.page(path)

    def back(self) -> str:
        return _with_query(self.file(self.here.path), self.here.parameters)

    def sign_in(self) -> str:
        here = str(self.here)
        return _with_query(self.file("sign-in"), {"next": here} if here else {})

    def switch_to(self, repository: str) -> str:
        kept = {name: value for name, value in self.here.parameters.items() if name != _PAGING}
        return _with_query(self.file(self.here.path), kept | {"repo": repository})


@dataclass(frozen=True)
class StaticLinks(Links):
    # As `file_names` gives them.
    function_files: Mapping[str, str] = field(default_factory=dict)

    def page(self, path: str = "", **parameters: str) -> str:
        return _with_query(self.file(f"{path or 'index'}.html"), parameters)

    def function(self, name: str) -> str:
        return self.page(f"{folder_of(name)}/{self.function_files[name]}")

    def data(self, path: str) -> str:
        return self.file(path)


def folder_of(name: str) -> str:
    return "methods" if is_method(name) else "functions"


def file_names(names: Iterable[str]) -> dict[str, str]:
    """A name for each that is safe, and its own, on any file system."""
    files: dict[str, str] = {}
    taken = set()
    for name in names:
        file = re.sub(r"\W", "-", name[:100], flags=re.ASCII)
        while file.lower() in taken or _DEVICE.fullmatch(file):
            file += "-"
        taken.add(file.lower())
        files[name] = file
    return files


def _with_query(address: str, parameters: Mapping[str, str]) -> str:
    return f"{address}?{urlencode(parameters, safe='/')}" if parameters else address
