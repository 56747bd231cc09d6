"""Group commit: the deliveries that arrive during one write to disk share the next."""

import asyncio
import logging
from collections.abc import Callable, Sequence

from hlsl_check.store.deliveries import Delivery

log = logging.getLogger(__name__)


class Intake:
    """For use from one event loop."""

    def __init__(self, record: Callable[[Sequence[Delivery]], None]) -> None:
        self._record = record
        self._waiting: list[tuple[Delivery, asyncio.Future[bool]]] = []
        self._writer: asyncio.Task[None] | None = None

    async def store(self, delivery: Delivery) -> bool:
        """True once the delivery is on disk, False if it could not be stored."""
        stored = asyncio.get_running_loop().create_future()
        self._waiting.append((delivery, stored))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write_all())
        return bool(await stored)

    async def _write_all(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            succeeded = await asyncio.to_thread(self._write, [delivery for delivery, _ in batch])
            for _, stored in batch:
                if not stored.cancelled():
                    stored.set_result(succeeded)

    def _write(self, deliveries: Sequence[Delivery]) -> bool:
        try:
            self._record(deliveries)
        except Exception:
            log.exception("could not store webhooks", extra={"count": len(deliveries)})
            return False
        return True
