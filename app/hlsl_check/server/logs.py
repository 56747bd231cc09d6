"""One JSON object a line on standard error, without secrets or names of repositories."""

import json
import logging
import re
from datetime import UTC, datetime

_SECRET = re.compile(
    r"""-----BEGIN[A-Z ]*PRIVATE\ KEY-----.*?(?:-----END[A-Z ]*PRIVATE\ KEY-----|\Z)
      | \b(?:gh[opsur]|github_pat)_[\w.-]+   # GitHub's tokens
      | \beyJ[\w-]+\.[\w.-]+                 # a JWT
      | (?<=://)[^/\s]+(?=@)                 # a URL's user and password
      | (?<=/app-manifests/)[^/\s]+          # the code that yields a new App's key
    """,
    re.VERBOSE | re.DOTALL,
)
# The repository may be private. A job's lines have its id.
_REPOSITORY_NAME = re.compile(r"(?<=/repos/)[\w.-]+/[\w.-]+")
_STANDARD_ATTRIBUTES = {*vars(logging.makeLogRecord({})), "message", "color_message"}


def redact(text: str) -> str:
    return _SECRET.sub("[redacted]", text)


class JsonFormatter(logging.Formatter):
    """What is passed as `extra` becomes fields."""

    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **{name: v for name, v in vars(record).items() if name not in _STANDARD_ATTRIBUTES},
        }
        if record.exc_info:
            fields["exception"] = self.formatException(record.exc_info)
        return json.dumps({name: _safe(value) for name, value in fields.items()})


def _safe(value: object) -> object:
    if isinstance(value, int | float | None):
        return value
    return _REPOSITORY_NAME.sub("[repository]", redact(str(value)))


def configure_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("hlsl_check").setLevel(logging.INFO)
    logging.captureWarnings(True)
