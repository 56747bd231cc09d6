"""Who may see private repositories: whoever knows the server's token."""

import hmac
import time
from dataclasses import dataclass, field

from starlette.requests import Request

COOKIE = "hlsl_check_session"
SESSION_SECONDS = 14 * 24 * 3600


@dataclass(frozen=True)
class Gate:
    """Sessions are signed, not stored: all servers accept them, and a new token ends them."""

    # With none, nobody can sign in.
    token: str | None = field(default=None, repr=False)

    def admits(self, request: Request) -> bool:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        is_bearer = scheme.lower() == "bearer" and self.is_token(bearer)
        return is_bearer or self._is_session(request.cookies.get(COOKIE, ""))

    def is_token(self, given: str) -> bool:
        return self.token is not None and _is_same(given.strip(), self.token)

    def new_session(self) -> str:
        return self._signed(f"{time.time() + SESSION_SECONDS:.0f}")

    def _is_session(self, cookie: str) -> bool:
        expiry = cookie.partition(".")[0]
        is_ours = self.token is not None and _is_same(cookie, self._signed(expiry))
        return is_ours and time.time() < int(expiry)

    def _signed(self, expiry: str) -> str:
        signature = hmac.digest(f"{self.token}".encode(), f"session {expiry}".encode(), "sha256")
        return f"{expiry}.{signature.hex()}"


def _is_same(given: str, expected: str) -> bool:
    # As bytes, because comparing text that is not ASCII raises.
    return hmac.compare_digest(given.encode(), expected.encode())
