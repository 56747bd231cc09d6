"""The environment in which git fetches into a folder of ours, with a token if there is one."""

import base64
import os
from pathlib import Path

# A hook's environment names the user's own repository, index and objects.
_LOCAL_VARIABLES = {"GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_WORK_TREE"}
# Git's config can turn these on too.
_NO_TRACES = {"GIT_TRACE2": "0", "GIT_TRACE2_EVENT": "0", "GIT_TRACE2_PERF": "0"}


def fetch_environment(folder: Path, url: str, token: str) -> dict[str, str]:
    environment = {key: os.environ[key] for key in os.environ.keys() - _LOCAL_VARIABLES}
    environment |= {"GIT_DIR": str(folder), "GIT_TERMINAL_PROMPT": "0"}
    return _with_token(environment, url, token) if token else environment


def _with_token(usual: dict[str, str], url: str, token: str) -> dict[str, str]:
    """Others can read a command line, and a trace may record a header or a setting."""
    environment = {key: usual[key] for key in usual if not key.startswith("GIT_TRACE")}
    environment |= {**_NO_TRACES, "GIT_ASKPASS": ""}
    credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    settings = [
        # GitHub refuses two such headers, and an empty value drops those that are set already.
        (f"http.{url}.extraHeader", ""),
        # A credential helper would not do: for a public repository, git is never asked for any.
        (f"http.{url}.extraHeader", f"Authorization: Basic {credentials}"),
        # After a redirect, git would send the header to the new host.
        (f"http.{url}.followRedirects", "false"),
        # If the token is refused, nobody is to be asked for a password.
        ("credential.helper", ""),
    ]
    count = usual.get("GIT_CONFIG_COUNT", "")
    first = int(count) if count.isdecimal() else 0
    for number, (key, value) in enumerate(settings, first):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return environment | {"GIT_CONFIG_COUNT": str(first + len(settings))}
