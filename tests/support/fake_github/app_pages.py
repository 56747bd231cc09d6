"""github.com's pages that create, install and delete an App."""

import json
import re
import secrets
from html import escape
from urllib.parse import urlencode

from tests.support.fake_github.repository import App
from tests.support.fake_github.rest_app import with_id
from tests.support.fake_github.web import HttpError, Reply, not_found, route


def page(title, *parts):
    title = escape(title)
    head = f'<!doctype html><title>{title}</title><link rel="icon" href="data:,"><h1>{title}</h1>'
    return Reply("".join([head, *parts]).encode(), headers={"Content-Type": "text/html"})


def form(action, button, *fields):
    return (
        f'<form method="post" action="{action}">{"".join(fields)}<button>{button}</button></form>'
    )


def field(name, value, kind="hidden"):
    return f'<input type="{kind}" name="{name}" aria-label="{name}" value="{escape(value)}">'


def redirect(url, **query):
    return Reply(b"", 302, {"Location": f"{url}{'&' if '?' in url else '?'}{urlencode(query)}"})


def naming_page(manifest, name, state, refusal=""):
    fields = field("manifest", manifest), field("state", state), field("name", name, "text")
    return page("Create GitHub App", refusal, form("/settings/apps", "Create GitHub App", *fields))


@route("POST", "/settings/apps/new")
@route("POST", "/organizations/{org}/settings/apps/new")
def confirm_manifest(hub, request, organisation=None):
    text = request.form["manifest"]
    manifest = json.loads(text)
    if "url" not in manifest or "url" not in manifest.get("hook_attributes", {"url": ""}):
        raise HttpError(422, 'Invalid GitHub App configuration: "url" was not supplied.')
    state = (request.query | request.form).get("state", "")
    return naming_page(text, manifest.get("name", ""), state)


@route("POST", "/settings/apps")
def create_app(hub, request):
    """The App only exists once its code is converted."""
    text, name, state = (request.form.get(key, "") for key in ("manifest", "name", "state"))
    slug = re.sub(r"\W+", "-", name.lower())
    if slug in hub.created_apps:
        return naming_page(text, name, state, '<p role="alert">Name is already taken</p>')
    manifest, code = json.loads(text), secrets.token_hex(20)
    hub.manifest_codes[code] = App(
        id=hub.app.id + 1,
        slug=slug,
        permissions={"metadata": "read"} | manifest.get("default_permissions", {}),
        events=manifest.get("default_events", []),
        # Whatever address the manifest gives, deliveries stay on loopback.
        webhook_url=hub.app.webhook_url,
        manifest=manifest,
    )
    return redirect(manifest["redirect_url"], code=code, state=state)


@route("GET", "/settings/apps")
@route("GET", "/organizations/{org}/settings/apps")
def list_apps(hub, request, organisation=None):
    forms = (form(f"/settings/apps/{slug}/delete", f"Delete {slug}") for slug in hub.created_apps)
    return page("GitHub Apps", *forms)


@route("POST", "/settings/apps/{slug}/delete")
def delete_app(hub, request, slug):
    hub.created_apps.remove(slug)
    return page(f"{slug} is deleted")


@route("GET", "/apps/{slug}")
@route("GET", "/apps/{slug}/installations/new")
def offer_installation(hub, request, slug):
    if slug != hub.app.slug:
        raise not_found()
    links = [f'<a href="/settings/installations/{x.id}">Configure</a>' for x in hub.installations]
    offer = form(f"/apps/{slug}/installations", "Request" if hub.needs_approval else "Install")
    return page(f"Install {slug}", *links or [offer])


@route("POST", "/apps/{slug}/installations")
def install(hub, request, slug):
    if hub.needs_approval:
        hub.request_installation(*hub.repositories)
        return back_to_the_app(hub, setup_action="request")
    installation = hub.install(*hub.repositories)
    return back_to_the_app(hub, installation_id=installation.id, setup_action="install")


@route("GET", "/settings/installations/{installation_id}")
def configure(hub, request, installation_id):
    if with_id(hub.installations, installation_id).is_suspended:
        return page("Suspended", form(f"{request.path}/unsuspend", "Unsuspend"))
    return page("Repository access", form(request.path, "Save"))


@route("POST", "/settings/installations/{installation_id}")
def choose_all_repositories(hub, request, installation_id):
    installation = with_id(hub.installations, installation_id)
    hub.grant(installation, *(one for one in hub.repositories if not one.installation))
    if not hub.app.manifest.get("setup_on_update"):
        return page("Saved")
    return back_to_the_app(hub, installation_id=installation.id, setup_action="update")


@route("POST", "/settings/installations/{installation_id}/unsuspend")
def unsuspend(hub, request, installation_id):
    hub.unsuspend(with_id(hub.installations, installation_id))
    return page("Unsuspended")


def back_to_the_app(hub, **query):
    setup_url = hub.app.manifest.get("setup_url")
    return redirect(setup_url, **query) if setup_url else page("Saved")
