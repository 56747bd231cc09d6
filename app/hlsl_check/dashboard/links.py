"""Addresses within the dashboard. All are relative, so it works below any path and from disk."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

# Windows keeps these names for devices, whatever the extension.
_DEVICE = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d", re.IGNORECASE)


@dataclass(frozen=True)
class Links:
    """For a server."""

    # How many folders deep the page is that holds the links.
    depth: int = 0
    # Named in every address when there are several to choose from.
    repository: str | None = None

    def file(self, path: str) -> str:
        return "../" * self.depth + path or "./"

    def page(self, path: str = "", **parameters: str) -> str:
        chosen = {"repo": self.repository} if self.repository else {}
        return _with_query(self.file(path), chosen | parameters)

    def function(self, name: str) -> str:
        return self.page(f"functions/{quote(name, safe='')}")

    def data(self, path: str) -> str:
        return self.page(path)


@dataclass(frozen=True)
class StaticLinks(Links):
    # As `file_names` gives them.
    function_files: Mapping[str, str] = field(default_factory=dict)

    def page(self, path: str = "", **parameters: str) -> str:
        return _with_query(self.file(f"{path or 'index'}.html"), parameters)

    def function(self, name: str) -> str:
        return self.page(f"functions/{self.function_files[name]}")

    def data(self, path: str) -> str:
        return self.file(path)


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
