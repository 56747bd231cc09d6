"""The `HLSL_CHECK_*` environment variables."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from sqlalchemy import URL

from hlsl_check.errors import InputError
from hlsl_check.github.client import DEFAULT_API_URL

PREFIX = "HLSL_CHECK_"
# Attempts to sign in are not limited, so the token must be too long to guess.
MIN_TOKEN_LENGTH = 20


@dataclass(frozen=True)
class Settings:
    data_folder: Path
    database_url: str = field(repr=False)
    api_url: str
    catch_up_interval: timedelta
    write_interval: timedelta
    app_id: str | None
    private_key_file: str | None
    webhook_secret: str | None = field(repr=False)
    dashboard_token: str | None = field(default=None, repr=False)

    @classmethod
    def read(cls, environment: Mapping[str, str]) -> Self:
        def setting(name: str) -> str | None:
            # Compose passes an unset variable as an empty one, and cmd.exe keeps trailing blanks.
            return environment.get(PREFIX + name, "").strip() or None

        def number(name: str, default: int, most: int) -> int:
            text = setting(name) or str(default)
            if not (text.isdecimal() and 1 <= float(text) <= most):
                raise InputError(f"{PREFIX}{name} must be from 1 to {most}, not {text!r}")
            return int(text)

        data_folder = expand_home(setting("DATA_DIR") or "~/.hlsl-check")
        default_database = URL.create("sqlite", database=str(data_folder / "hlsl-check.db"))
        return cls(
            data_folder=data_folder,
            database_url=setting("DATABASE_URL") or str(default_database),
            api_url=_api_url(setting("GITHUB_API_URL") or DEFAULT_API_URL),
            catch_up_interval=timedelta(seconds=number("CATCH_UP_SECONDS", 300, most=86_400)),
            write_interval=timedelta(minutes=1) / number("WRITES_PER_MINUTE", 60, most=60_000),
            app_id=setting("APP_ID"),
            private_key_file=setting("PRIVATE_KEY_FILE"),
            webhook_secret=setting("WEBHOOK_SECRET"),
            dashboard_token=_dashboard_token(setting("DASHBOARD_TOKEN")),
        )


def expand_home(path: str) -> Path:
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise InputError(
            f"there is no home folder for {path}: give {PREFIX}DATA_DIR and the key a full path"
        ) from None


def is_web_address(text: str) -> bool:
    """Whether it is an http or https URL that a path can be appended to."""
    try:
        url = urlsplit(text)
        has_host = bool(url.hostname) and url.port != 0
    except ValueError:
        return False
    has_extras = any(character in "?#" or character.isspace() for character in text)
    return url.scheme in ("http", "https") and has_host and not has_extras and not url.username


def _api_url(text: str) -> str:
    if not is_web_address(text):
        raise InputError(f"{PREFIX}GITHUB_API_URL must be an address such as {DEFAULT_API_URL}")
    return text.rstrip("/")


def _dashboard_token(text: str | None) -> str | None:
    if text and len(text) < MIN_TOKEN_LENGTH:
        raise InputError(f"{PREFIX}DASHBOARD_TOKEN needs at least {MIN_TOKEN_LENGTH} characters")
    return text
