"""Reads webhook bodies in bounded time and memory. Anyone can send one: its signature can only
be checked once it is whole.
"""

import asyncio
from http import HTTPStatus

from starlette.requests import ClientDisconnect, Request

# GitHub sends nothing larger, and waits no longer.
MAX_PAYLOAD_BYTES = 25 << 20
_TIMEOUT_SECONDS = 10
# For all bodies that are arriving at one time.
_MAX_HELD_BYTES = 2 * MAX_PAYLOAD_BYTES
# Nearly every real payload is smaller, and is taken however many large ones are arriving.
_USUAL_BYTES = 256 << 10


class Refusal(Exception):
    def __init__(self, status: HTTPStatus, reason: str) -> None:
        self.status = status
        self.reason = reason


class BodyReader:
    """For use from one event loop."""

    def __init__(self) -> None:
        self._held = 0

    async def read(self, request: Request) -> bytes:
        _check_size(int(request.headers.get("content-length", 0)))
        chunks, size = [], 0
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                async for chunk in request.stream():
                    chunks.append(chunk)
                    size += len(chunk)
                    self._held += len(chunk)
                    _check_size(size)
                    if size > _USUAL_BYTES and self._held > _MAX_HELD_BYTES:
                        reason = "too many large payloads are arriving at once"
                        raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, reason)
            return b"".join(chunks)
        except TimeoutError, ClientDisconnect:
            raise Refusal(HTTPStatus.REQUEST_TIMEOUT, "the payload did not arrive whole") from None
        finally:
            self._held -= size
            chunks.clear()  # An exception's traceback would keep them.


def _check_size(size: int) -> None:
    if size > MAX_PAYLOAD_BYTES:
        reason = f"the payload is larger than {MAX_PAYLOAD_BYTES >> 20} MiB"
        raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, reason)
