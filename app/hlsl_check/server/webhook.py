"""`POST /webhook`: check the signature, store what the event calls for, and only then answer."""

import asyncio
import hmac
import logging
from http import HTTPStatus
from urllib.parse import parse_qs

from pydantic import ValidationError
from sqlalchemy.exc import SQLAlchemyError
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from hlsl_check.server.bodies import BodyReader, Refusal
from hlsl_check.server.events import RERUN_EVENTS, read_delivery
from hlsl_check.server.intake import Intake
from hlsl_check.server.service import Service
from hlsl_check.store.deliveries import Delivery

log = logging.getLogger(__name__)

_MAX_HEADER_LENGTH = 100
_NO_DATABASE = "the database is unavailable"


class Webhook:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._bodies = BodyReader()
        self._intake = Intake(service.record)

    async def receive(self, request: Request) -> Response:
        is_public = True
        try:
            body = await self._signed_body(request)
            delivery = await self._parse(request, body)
            is_public = delivery.repository is not None and not delivery.repository.private
            if not await self._intake.store(delivery):
                raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, _NO_DATABASE)
            status, text = HTTPStatus.ACCEPTED, "queued" if delivery.requests else "nothing to do"
        except Refusal as refusal:
            status, text = refusal.status, refusal.reason
            log.warning("refused a webhook", extra={"status": status, "reason": text})
        self._service.metrics.count_webhook(status.value, is_public=is_public)
        return PlainTextResponse(text + "\n", status)

    async def _signed_body(self, request: Request) -> bytes:
        credentials = self._service.credentials
        if credentials is None or not credentials.webhook_secret:
            raise Refusal(HTTPStatus.UNAUTHORIZED, "this server has no webhook secret yet")
        signature = request.headers.get("x-hub-signature-256")
        if not signature:
            raise Refusal(HTTPStatus.UNAUTHORIZED, "X-Hub-Signature-256 is absent")
        body = await self._bodies.read(request)
        digest = hmac.digest(credentials.webhook_secret.encode(), body, "sha256")
        # As bytes, because comparing text that is not ASCII raises.
        if not hmac.compare_digest(signature.encode(), f"sha256={digest.hex()}".encode()):
            raise Refusal(HTTPStatus.UNAUTHORIZED, "X-Hub-Signature-256 is wrong")
        return body

    async def _parse(self, request: Request, body: bytes) -> Delivery:
        guid = _header(request, "X-GitHub-Delivery")
        event = _header(request, "X-GitHub-Event")
        payload: bytes | str = body
        if body.startswith(b"payload="):  # The webhook is set to send a form.
            payload = parse_qs(body.decode(errors="replace"), keep_blank_values=True)["payload"][0]
        pulls = self._service.store.pulls
        try:
            if event in RERUN_EVENTS:
                return await asyncio.to_thread(read_delivery, guid, event, payload, pulls)
            return read_delivery(guid, event, payload, pulls)
        except SQLAlchemyError:
            log.exception("could not use the database")
            raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, _NO_DATABASE) from None
        except ValidationError as error:
            first = error.errors(include_input=False)[0]
            place = ".".join(map(str, first["loc"])) or "body"
            reason = f"not a GitHub App's {event} payload: {place}: {first['msg']}"
            raise Refusal(HTTPStatus.BAD_REQUEST, reason) from None


def _header(request: Request, name: str) -> str:
    value = request.headers.get(name, "")
    if not 0 < len(value) <= _MAX_HEADER_LENGTH:
        raise Refusal(HTTPStatus.BAD_REQUEST, f"{name} is absent or too long")
    return value
