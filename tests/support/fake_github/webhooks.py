"""Signed deliveries, and the log from which they can be sent again."""

import hmac
import json
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import datetime
from urllib.parse import urlencode

import requests

from tests.support.fake_github.conversation import now


@dataclass(eq=False)
class Delivery:
    event: str
    payload: dict = field(repr=False)
    guid: str = field(default_factory=lambda: str(uuid.uuid4()))
    # Each attempt has its own id. The guid stays.
    id: int = 0
    # 0 when nothing answered.
    status_code: int = 0
    redelivery: bool = False
    delivered_at: datetime | None = None


class Webhooks:
    def __init__(self, hub):
        self._hub = hub
        self._background = ThreadPoolExecutor(1)
        self.log = []
        self.hold = False
        self.held = []

    @property
    def is_on(self):
        return self._hub.app.manifest.get("hook_attributes", {}).get("active", True)

    def announce(self, event, payload):
        suspended = [one.id for one in self._hub.installations if one.is_suspended]
        is_blocked = event != "installation" and payload["installation"]["id"] in suspended
        if is_blocked or not self.is_on:
            return
        delivery = Delivery(event, payload)
        self._hub.schemas.check_webhook(event, payload)
        if self.hold:
            self.held.append(delivery)
        elif threading.current_thread().name == "fake-github":
            # GitHub does not make an API call wait for the webhook that it causes.
            self.send_later(delivery)
        else:
            self.send(delivery)

    def signed(self, delivery):
        """The body and headers."""
        app = self._hub.app
        body, content_type = json.dumps(delivery.payload), "application/json"
        if app.webhook_content_type == "form":
            body, content_type = urlencode({"payload": body}), "application/x-www-form-urlencoded"
        digest = hmac.new(app.webhook_secret.encode(), body.encode(), "sha256").hexdigest()
        return body.encode(), {
            "Content-Type": content_type,
            "X-GitHub-Event": delivery.event,
            "X-GitHub-Delivery": delivery.guid,
            "X-Hub-Signature-256": f"sha256={digest}",
        }

    def send(self, delivery):
        body, headers = self.signed(delivery)
        try:
            url = self._hub.app.webhook_url
            status = requests.post(url, body, headers=headers, timeout=10).status_code if url else 0
        except requests.RequestException:
            status = 0
        return self._record(delivery, status)

    def send_later(self, delivery):
        self._background.submit(self.send, delivery)

    def drop(self, delivery):
        return self._record(delivery, 0)

    def flush(self):
        """Waits for the deliveries that API calls have caused."""
        self._background.submit(int).result()

    def close(self):
        self._background.shutdown(cancel_futures=True)

    def _record(self, delivery, status):
        with self._hub.lock:
            attempt = replace(
                delivery,
                id=self._hub.new_id(),
                status_code=status,
                redelivery=any(earlier.guid == delivery.guid for earlier in self.log),
                delivered_at=now(),
            )
            self.log.append(attempt)
        return attempt
