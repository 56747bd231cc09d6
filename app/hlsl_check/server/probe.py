"""Whether the database can be written, for `/healthz`."""

import asyncio
import logging

from sqlalchemy.exc import SQLAlchemyError

from hlsl_check.store import Store

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 3


class WriteProbe:
    """For use from one event loop. Requests share a write, so no number of them piles writes up."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._attempt: asyncio.Task[bool] | None = None

    async def passes(self) -> bool:
        if self._attempt is None or self._attempt.done():
            self._attempt = asyncio.create_task(asyncio.to_thread(self._write))
        attempt = self._attempt
        await asyncio.wait([attempt], timeout=_PATIENCE_SECONDS)
        return attempt.done() and attempt.result()

    def _write(self) -> bool:
        try:
            self._store.app_state.probe()
        except SQLAlchemyError:
            log.exception("could not write to the database")
            return False
        return True
