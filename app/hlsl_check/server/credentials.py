"""The App's secrets: from the environment, or from the file that set-up wrote."""

from dataclasses import dataclass, field
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from pydantic import TypeAdapter, ValidationError

from hlsl_check.errors import InputError
from hlsl_check.server.data_folder import write_secret
from hlsl_check.server.settings import PREFIX, Settings, expand_home

FILE_NAME = "credentials.json"


@dataclass(frozen=True)
class Credentials:
    app_id: int
    private_key: str = field(repr=False)
    # None when the App has no webhook, and then every delivery is refused.
    webhook_secret: str | None = field(repr=False)


_FILE_FORMAT = TypeAdapter(Credentials)


def load_credentials(settings: Settings) -> Credentials | None:
    """Each environment variable overrides its part of the file. None if neither says anything."""
    saved = _read_saved(settings.data_folder / FILE_NAME)
    if not (saved or settings.app_id or settings.private_key_file or settings.webhook_secret):
        return None
    if settings.app_id:
        app_id = _parse_app_id(settings.app_id)
    elif saved:
        app_id = saved.app_id
    else:
        raise _missing("APP_ID")
    if settings.private_key_file:
        private_key = _read_private_key(expand_home(settings.private_key_file))
    elif saved:
        private_key = saved.private_key
    else:
        raise _missing("PRIVATE_KEY_FILE")
    webhook_secret = settings.webhook_secret or (saved.webhook_secret if saved else None)
    return Credentials(app_id, private_key, webhook_secret)


def save_credentials(folder: Path, credentials: Credentials) -> None:
    write_secret(folder / FILE_NAME, _FILE_FORMAT.dump_json(credentials, indent=2))


def _read_saved(path: Path) -> Credentials | None:
    try:
        return _FILE_FORMAT.validate_json(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except ValidationError, UnicodeError:
        # The library's message would quote the secrets.
        raise InputError(f"{path} is damaged: restore it, or delete it and set up again") from None


def _parse_app_id(text: str) -> int:
    if not text.isdecimal():
        raise InputError(f"{PREFIX}APP_ID must be the App's numeric id, not its name or client id")
    return int(text)


def _read_private_key(path: Path) -> str:
    if "PRIVATE KEY-----" in str(path):
        raise InputError(f"{PREFIX}PRIVATE_KEY_FILE must name a file, not hold the key itself")
    try:
        text = path.read_text(encoding="utf-8-sig")
        key = load_pem_private_key(text.encode(), password=None)
    except OSError as error:
        raise InputError(f"cannot read the private key {path}: {error.strerror}") from error
    except ValueError, TypeError, UnsupportedAlgorithm:
        key = None
    if not isinstance(key, RSAPrivateKey):
        raise InputError(f"{path} is not the App's private key: GitHub gives an RSA .pem file")
    return text


def _missing(name: str) -> InputError:
    return InputError(
        f"{PREFIX}{name} is not set: set it too, or unset the App's other settings to start set-up"
    )
