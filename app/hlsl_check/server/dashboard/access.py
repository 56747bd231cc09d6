"""Who may see private repositories: whoever knows the server's token."""

import hmac
import secrets
from dataclasses import dataclass, field
from datetime import timedelta

from starlette.requests import Request

from hlsl_check.store.sessions import Sessions

COOKIE = "hlsl_check_session"
SESSION_SECONDS = 14 * 24 * 3600


@dataclass(frozen=True)
class Gate:
    """Sessions are stored, so that signing out ends one for every server."""

    sessions: Sessions
    # With none, nobody can sign in.
    token: str | None = field(repr=False)

    def admits(self, request: Request) -> bool:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        is_bearer = scheme.lower() == "bearer" and self.is_token(bearer)
        return is_bearer or self._has_session(request)

    def is_token(self, given: str) -> bool:
        return is_secret(given.strip(), self.token)

    def new_session(self) -> str:
        """Gives its cookie."""
        cookie = secrets.token_urlsafe()
        self.sessions.add(self._digest(cookie), timedelta(seconds=SESSION_SECONDS))
        return cookie

    def end_session(self, request: Request) -> None:
        if self._has_session(request):  # A stranger causes no write.
            self.sessions.remove(self._digest(request.cookies[COOKIE]))

    def _has_session(self, request: Request) -> bool:
        cookie = request.cookies.get(COOKIE)
        if not (self.token and cookie):
            return False
        return self.sessions.is_live(self._digest(cookie))

    def _digest(self, cookie: str) -> str:
        """Keyed by the token, so that a new token ends every session."""
        return hmac.digest(f"{self.token}".encode(), cookie.encode(), "sha256").hex()


def is_secret(given: str, secret: str | None) -> bool:
    # As bytes, because comparing text that is not ASCII raises.
    return secret is not None and hmac.compare_digest(given.encode(), secret.encode())
