"""The files of a commit on GitHub.

LLVM's whole tree is more than the API will list, so only the folders that are asked for are read.
Folders and files are cached by SHA, so a new commit costs only what it changed.
"""

import json
from collections.abc import Collection, Iterable, Mapping
from itertools import groupby
from posixpath import basename, dirname
from typing import Protocol

from hlsl_check.github.client import Client
from hlsl_check.github.errors import RetryLater
from hlsl_check.github.limits import Allowance, require_few_folders
from hlsl_check.github.objects import Entry, Listing, RemoteObjects
from hlsl_check.source.checkout import MAX_FILE_BYTES
from hlsl_check.source.tree import decode, is_inside_tree

_ROOT = ""


class ObjectCache(Protocol):
    """Content that never changes, by key."""

    def get(self, keys: Iterable[str]) -> dict[str, bytes]: ...

    def put(self, contents: Mapping[str, bytes]) -> None: ...


class MemoryCache:
    def __init__(self) -> None:
        self._contents: dict[str, bytes] = {}

    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        return {key: self._contents[key] for key in keys if key in self._contents}

    def put(self, contents: Mapping[str, bytes]) -> None:
        self._contents.update(contents)


class GitHubTree:
    """`changed_paths` are fetched along with the first read, which saves a request for each."""

    def __init__(
        self,
        client: Client,
        repository: str,
        commit: str,
        cache: ObjectCache,
        changed_paths: Collection[str] = (),
    ) -> None:
        self._remote = RemoteObjects(client, repository)
        self._commit = commit
        self._cache = cache
        self._prefetch = set(changed_paths)
        self._allowance = Allowance()
        # By path. Empty for what is not a folder.
        self._listings: dict[str, Listing] = {}

    def read(self, paths: Collection[str]) -> dict[str, str]:
        return {path: decode(content) for path, content in self.contents(paths).items()}

    def contents(self, paths: Collection[str]) -> dict[str, bytes]:
        paths = list(filter(is_inside_tree, paths))
        self._list({dirname(path) for path in paths})
        asked = self._files(paths)
        extra = self._files(self._prefetch).items()
        wanted = {path: file for path, file in extra if file[1] <= MAX_FILE_BYTES} | asked
        self._allowance.take({path: size for path, (_, size) in wanted.items()})
        self._prefetch.clear()
        contents = self._blobs(dict(wanted.values()))
        return {path: contents[sha] for path, (sha, _) in asked.items()}

    def files_under(self, folders: Collection[str]) -> list[str]:
        files: set[str] = set()
        level = set(folders)
        while level:
            self._list(level)
            entries = {
                f"{folder}/{name}": entry
                for folder in level
                for name, entry in self._listings[folder].items()
            }
            level = {path for path, entry in entries.items() if entry.size is None}
            files |= entries.keys() - level
        return sorted(files)

    def has_any(self, paths: Collection[str]) -> bool:
        """Whether one of them is a file or a folder."""
        self._list({dirname(path) for path in paths})
        return any(map(self._entry, paths))

    def _entry(self, path: str) -> Entry | None:
        return self._listings[dirname(path)].get(basename(path))

    def _files(self, paths: Iterable[str]) -> dict[str, tuple[str, int]]:
        entries = ((path, self._entry(path)) for path in paths)
        return {
            path: (entry.sha, entry.size)
            for path, entry in entries
            if entry and entry.size is not None
        }

    def _blobs(self, sizes: Mapping[str, int]) -> dict[str, bytes]:
        contents = self._cache.get(sizes)
        for batch in self._remote.blobs({sha: sizes[sha] for sha in sizes if sha not in contents}):
            self._cache.put(batch)
            contents |= batch
        return contents

    def _list(self, folders: Collection[str]) -> None:
        """Down from the root through the cache, then all that is left in one request."""
        wanted = _with_ancestors([*folders, *map(dirname, self._prefetch)]) - self._listings.keys()
        require_few_folders(len(self._listings) + len(wanted))
        for _, level in groupby(sorted(wanted, key=_depth), key=_depth):
            self._list_from_cache(level)
        if missing := sorted(wanted - self._listings.keys()):
            self._list_from_github(missing)

    def _list_from_cache(self, folders: Iterable[str]) -> None:
        keys = {}
        for folder in folders:
            if folder == _ROOT:
                keys[folder] = _key(self._commit)
            elif dirname(folder) in self._listings:
                entry = self._entry(folder)
                if entry and entry.size is None:
                    keys[folder] = _key(entry.sha)
                else:
                    self._listings[folder] = {}
        cached = self._cache.get(keys.values()) if keys else {}
        for folder, key in keys.items():
            if key in cached:
                entries = json.loads(cached[key])
                self._listings[folder] = {name: Entry(*entry) for name, entry in entries.items()}

    def _list_from_github(self, folders: list[str]) -> None:
        found = self._remote.listings(self._commit, folders)
        if _ROOT in folders and _ROOT not in found:
            raise RetryLater(f"GitHub does not have commit {self._commit} yet")
        contents = {}
        for folder in folders:
            self._listings[folder] = {}
        for folder, (sha, listing) in found.items():
            self._listings[folder] = listing
            contents[_key(self._commit if folder == _ROOT else sha)] = json.dumps(listing).encode()
        self._cache.put(contents)


def _key(sha: str) -> str:
    return f"tree:{sha}"


def _depth(folder: str) -> int:
    return folder.count("/") + bool(folder)


def _with_ancestors(folders: Iterable[str]) -> set[str]:
    found = {_ROOT}
    for folder in folders:
        while folder not in found:
            found.add(folder)
            folder = dirname(folder)
        require_few_folders(len(found))
    return found
