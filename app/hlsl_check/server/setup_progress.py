"""How far set-up has come. It is on disk, so that it goes on after a restart."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from starlette.requests import Request

from hlsl_check.server.dashboard.access import is_secret
from hlsl_check.server.data_folder import write_secret

COOKIE = "hlsl_check_setup"
_FILE_NAME = "setup.json"


@dataclass(frozen=True)
class Answers:
    name: str
    organisation: str = ""
    public_url: str = ""


@dataclass(frozen=True)
class Progress:
    # Those that were last ready to go to GitHub, which may have made an App of them.
    answers: Answers | None = None
    # What GitHub gave for the App's key, until it is exchanged or refused.
    code: str | None = field(default=None, repr=False)
    # Held by the one browser that may go on.
    cookie: str = field(default_factory=secrets.token_urlsafe, repr=False)
    # Travels with each form, so that a link from another site cannot fill one in.
    state: str = field(default_factory=secrets.token_urlsafe, repr=False)


_FILE_FORMAT = TypeAdapter(Progress)


@dataclass(frozen=True)
class ProgressFile:
    folder: Path

    def of(self, request: Request) -> Progress | None:
        """None unless it is this browser's."""
        progress = self._read()
        return progress if is_secret(request.cookies.get(COOKIE, ""), progress.cookie) else None

    def take_over(self) -> Progress:
        """Shuts out the last browser. It may be a stranger's, so only the App's name stays."""
        last = self._read().answers
        progress = Progress(Answers(last.name, last.organisation) if last else None)
        self.save(progress)
        return progress

    def save(self, progress: Progress) -> None:
        write_secret(self.folder / _FILE_NAME, _FILE_FORMAT.dump_json(progress))

    def delete(self) -> None:
        (self.folder / _FILE_NAME).unlink(missing_ok=True)

    def _read(self) -> Progress:
        try:
            return _FILE_FORMAT.validate_json((self.folder / _FILE_NAME).read_bytes())
        except OSError, ValidationError:
            return Progress()  # No browser has its cookie, so it takes a link to begin.
