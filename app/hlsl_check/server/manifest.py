"""The App that set-up asks GitHub to create."""

import re
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from hlsl_check.errors import InputError
from hlsl_check.github.app import EVENTS, PERMISSIONS
from hlsl_check.github.client import web_url
from hlsl_check.server.settings import is_web_address

MAX_NAME_LENGTH = 34


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def registration_url(api_url: str, organisation: str) -> str:
    """GitHub's page that takes the manifest."""
    return f"{apps_url(api_url, organisation)}/new"


def apps_url(api_url: str, organisation: str) -> str:
    """GitHub's list of an organisation's Apps, or with none, of the visitor's own."""
    if not organisation:
        return f"{web_url(api_url)}/settings/apps"
    if not re.fullmatch(r"[\w-]+", organisation, re.ASCII):
        raise InputError("Give the organisation as it is spelt in its address on GitHub.")
    return f"{web_url(api_url)}/organizations/{organisation}/settings/apps"


def build_manifest(name: str, public_url: str, browser_url: str, api_url: str) -> dict[str, Any]:
    """`public_url` is where GitHub reaches the server, if it can; `browser_url` where we do."""
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"The name must have 1 to {MAX_NAME_LENGTH} characters.")
    public_url = public_url.rstrip("/").removesuffix("/webhook")
    if public_url and not is_web_address(public_url):
        raise InputError("The public address must look like https://bot.example.com.")
    if public_url and is_loopback(public_url) and not is_loopback(api_url):
        raise InputError("GitHub cannot reach localhost. Give a public address, or none.")
    # GitHub wants an address even for a webhook that is switched off.
    home = public_url or "https://example.com"
    return {
        "name": name,
        "description": "Reviews pull requests that implement HLSL intrinsics.",
        "url": public_url or browser_url,
        "public": False,
        "hook_attributes": {"url": f"{home}/webhook", "active": bool(public_url)},
        "redirect_url": f"{browser_url}/setup/created",
        "setup_url": f"{browser_url}/setup/installed",
        # With no webhook, that visit is how we hear at once of a change of repositories.
        "setup_on_update": True,
        "default_permissions": dict(PERMISSIONS),
        "default_events": list(EVENTS),
    }
