"""What github.com itself serves: the pages that create and install an App."""

import html
import json
import re
import secrets
from urllib.parse import urlencode

from tests.support.fake_github.repository import App
from tests.support.fake_github.web import HttpError, Reply, not_found, route


def page(title, action="", button="", **hidden):
    fields = "".join(
        f'<input type="hidden" name="{name}" value="{html.escape(value)}">'
        for name, value in hidden.items()
    )
    form = f'<form method="post" action="{action}">{fields}<button>{button}</button></form>'
    title = html.escape(title)
    text = f'<!doctype html><title>{title}</title><link rel="icon" href="data:,"><h1>{title}</h1>'
    headers = {"Content-Type": "text/html; charset=utf-8"}
    return Reply((text + (form if button else "")).encode(), headers=headers)


def redirect(url, **query):
    return Reply(b"", 302, {"Location": f"{url}{'&' if '?' in url else '?'}{urlencode(query)}"})


@route("POST", "/settings/apps/new")
@route("POST", "/organizations/{org}/settings/apps/new")
def confirm_manifest(hub, request, organisation=None):
    text = request.form["manifest"]
    manifest = json.loads(text)
    if "url" not in manifest or "url" not in manifest.get("hook_attributes", {"url": ""}):
        raise HttpError(422, 'Invalid GitHub App configuration: "url" was not supplied.')
    state = (request.query | request.form).get("state", "")
    button = "Create GitHub App"
    return page(button, "/settings/apps", button, manifest=text, state=state)


@route("POST", "/settings/apps")
def create_app(hub, request):
    manifest = json.loads(request.form["manifest"])
    code = secrets.token_hex(20)
    hub.manifest_codes[code] = App(
        id=hub.app.id + 1,
        slug=re.sub(r"\W+", "-", manifest.get("name", "app").lower()),
        permissions={"metadata": "read"} | manifest.get("default_permissions", {}),
        events=manifest.get("default_events", []),
        # Whatever address the manifest gives, deliveries stay on loopback.
        webhook_url=hub.app.webhook_url,
        manifest=manifest,
    )
    return redirect(manifest["redirect_url"], code=code, state=request.form.get("state", ""))


@route("GET", "/apps/{slug}")
@route("GET", "/apps/{slug}/installations/new")
def offer_installation(hub, request, slug):
    if slug != hub.app.slug:
        raise not_found()
    return page(f"Install {slug}", f"/apps/{slug}/installations", "Install")


@route("POST", "/apps/{slug}/installations")
def install(hub, request, slug):
    installation = hub.install(*hub.repositories)
    if setup_url := hub.app.manifest.get("setup_url"):
        return redirect(setup_url, installation_id=installation.id, setup_action="install")
    return page(f"{slug} is installed")
