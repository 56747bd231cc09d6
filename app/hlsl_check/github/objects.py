"""Git trees and blobs through the API, many to a request."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from hlsl_check.github.client import Client
from hlsl_check.github.errors import Gone, RateLimited, RetryLater

# GraphQL cuts a blob's text at about 500 KB, and gives a query 10 seconds.
MAX_TEXT_BYTES = 500_000
BATCH_BYTES = 1_000_000
BATCH_OBJECTS = 100
# A failure with so few is not for their number.
SMALLEST_BATCH = 6

_FOLDER_MODE = 0o040000
_FILE_MODES = (0o100644, 0o100755)


class Entry(NamedTuple):
    sha: str
    # None for a folder.
    size: int | None


# By name, without symbolic links and submodules.
Listing = Mapping[str, Entry]


class RemoteObjects:
    def __init__(self, client: Client, repository: str) -> None:
        self._client = client
        self._repository = repository
        self._batch_objects = BATCH_OBJECTS

    def listings(self, commit: str, folders: Sequence[str]) -> dict[str, tuple[str, Listing]]:
        """The SHA and entries of those paths that are folders. The root's path is empty."""
        fields = "... on Tree { oid entries { name mode oid size } }"
        batches = self._ask(folders, lambda folder: f"{commit}:{folder}", fields, lambda _: 0)
        return {
            folder: (tree["oid"], _listing(tree["entries"]))
            for batch in batches
            for folder, tree in batch.items()
            if tree
        }

    def blobs(self, sizes: Mapping[str, int]) -> Iterator[dict[str, bytes]]:
        """The content of each SHA, in batches, so that a failure does not waste what came."""
        small = [sha for sha, size in sizes.items() if size <= MAX_TEXT_BYTES]
        inexact = set(sizes)
        for batch in self._ask(small, str, "... on Blob { text }", sizes.__getitem__):
            contents = {
                sha: ((blob or {}).get("text") or "").encode() for sha, blob in batch.items()
            }
            # The text is not the blob if that is cut, binary or in another encoding.
            exact = {sha: content for sha, content in contents.items() if _sha(content) == sha}
            inexact -= exact.keys()
            yield exact
        for sha in sorted(inexact):
            yield {sha: self.blob(sha)}

    def blob(self, sha: str) -> bytes:
        answer = self._client.get(f"/repos/{self._repository}/git/blobs/{sha}")
        return base64.b64decode(answer["content"])

    def _ask[T](
        self, items: Sequence[T], name: Callable[[T], str], fields: str, size: Callable[[T], int]
    ) -> Iterator[dict[T, Any]]:
        while items:
            batch = self._first_batch(items, size)
            try:
                objects = self._query([name(item) for item in batch], fields)
            except RetryLater as error:
                if isinstance(error, RateLimited) or len(batch) <= SMALLEST_BATCH:
                    raise
                self._batch_objects = len(batch) // 2
            else:
                yield dict(zip(batch, objects, strict=True))
                items = items[len(batch) :]

    def _first_batch[T](self, items: Sequence[T], size: Callable[[T], int]) -> Sequence[T]:
        total = 0
        for count, item in enumerate(items):
            total += size(item)
            if count == self._batch_objects or total > BATCH_BYTES:
                return items[:count]
        return items

    def _query(self, expressions: Sequence[str], fields: str) -> list[Any]:
        selections = " ".join(
            f"o{index}: object(expression: {json.dumps(name, ensure_ascii=False)}) {{ {fields} }}"
            for index, name in enumerate(expressions)
        )
        found = query_repository(self._client, self._repository, selections)
        if found is None:
            raise Gone(f"{self._repository} is gone")
        return [found[f"o{index}"] for index in range(len(expressions))]


def query_repository(client: Client, repository: str, selections: str) -> Any:
    """None if there is no such repository."""
    owner, _, name = repository.partition("/")
    query = f"""query($owner: String!, $name: String!) {{
        repository(owner: $owner, name: $name) {{ {selections} }}
    }}"""
    return client.graphql(query, owner=owner, name=name)["repository"]


def _listing(entries: list[Any]) -> Listing:
    return {
        entry["name"]: Entry(entry["oid"], None if entry["mode"] == _FOLDER_MODE else entry["size"])
        for entry in entries
        if entry["mode"] in (_FOLDER_MODE, *_FILE_MODES)
    }


def _sha(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()
