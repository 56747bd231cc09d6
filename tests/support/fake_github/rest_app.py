"""What the App asks about itself."""

import secrets
import time
from datetime import timedelta

from tests.support.fake_github import payloads
from tests.support.fake_github.access import require_app
from tests.support.fake_github.conversation import now
from tests.support.fake_github.repository import Installation
from tests.support.fake_github.web import HttpError, Reply, not_found, page_of, route


def with_id(items, wanted):
    for item in items:
        if item.id == int(wanted):
            return item
    raise not_found()


@route("GET", "/app")
def get_app(hub, request):
    require_app(request)
    return Reply(payloads.app(hub) | {"installations_count": len(hub.installations)})


@route("GET", "/app/installations")
def list_installations(hub, request):
    require_app(request)
    return page_of(hub, request, hub.installations, lambda one: payloads.installation(hub, one))


@route("GET", "/app/installation-requests")
def list_installation_requests(hub, request):
    def described(number):
        return {
            "id": number,
            "account": payloads.user(hub, hub.installation_requests[number][0].owner),
            "requester": payloads.user(hub, "alice"),
            "created_at": payloads.time(now()),
        }

    require_app(request)
    return page_of(hub, request, list(hub.installation_requests), described)


@route("POST", "/app/installations/{installation_id}/access_tokens")
def create_token(hub, request, installation_id):
    require_app(request)
    installation = with_id(hub.installations, installation_id)
    if installation.is_suspended:
        raise HttpError(403, "This installation has been suspended")
    # Asking for `{}` means asking for everything.
    for name, level in request.json.get("permissions", {}).items():
        if installation.permissions.get(name) not in (level, "write"):
            raise HttpError(422, "The permissions requested are not granted to this installation.")
    token = f"ghs_{hub.app.id}_{secrets.token_urlsafe(30)}.{secrets.token_urlsafe(60)}"
    hub.tokens[token] = (installation, time.time() + 3600)
    expiry = payloads.time(now() + timedelta(hours=1))
    body = {"token": token, "expires_at": expiry, "permissions": installation.permissions}
    return Reply(body | {"repository_selection": "selected"}, 201)


@route("GET", "/installation/repositories")
def list_repositories(hub, request):
    if not isinstance(request.caller, Installation):
        raise HttpError(403, "You must authenticate with an installation access token.")
    repositories = request.caller.repositories
    return page_of(hub, request, repositories, payloads.repository, key="repositories")


@route("GET", "/app/hook/config")
def get_hook_config(hub, request):
    require_app(request)
    config = {"content_type": hub.app.webhook_content_type, "secret": "********"}
    url = hub.webhooks.is_on and hub.app.webhook_url
    return Reply(config | ({"url": url} if url else {}))


def recent_deliveries(hub):
    oldest = now() - timedelta(days=3)
    return [one for one in reversed(hub.webhooks.log) if one.delivered_at > oldest]


def delivery_item(one):
    return {
        "id": one.id,
        "guid": one.guid,
        "delivered_at": payloads.time(one.delivered_at),
        "redelivery": one.redelivery,
        "duration": 0.1,
        "status": "OK" if 200 <= one.status_code < 300 else "failed to connect to host",
        "status_code": one.status_code,
        "event": one.event,
        "action": one.payload.get("action"),
        "installation_id": one.payload["installation"]["id"],
        "repository_id": one.payload.get("repository", {}).get("id"),
    }


@route("GET", "/app/hook/deliveries")
def list_deliveries(hub, request):
    require_app(request)
    # The filter misses deliveries that nothing answered.
    codes = {"failure": range(400, 600), "success": range(200, 400)}
    wanted = codes.get(request.query.get("status"), range(600))
    deliveries = [one for one in recent_deliveries(hub) if one.status_code in wanted]
    return page_of(hub, request, deliveries, delivery_item, cursor=True)


@route("GET", "/app/hook/deliveries/{delivery_id}")
def get_delivery(hub, request, delivery_id):
    require_app(request)
    one = with_id(recent_deliveries(hub), delivery_id)
    sent = {"headers": hub.webhooks.signed(one)[1], "payload": one.payload}
    answer = {"headers": None, "payload": None}
    return Reply(delivery_item(one) | {"request": sent, "response": answer})


@route("POST", "/app/hook/deliveries/{delivery_id}/attempts")
def redeliver(hub, request, delivery_id):
    require_app(request)
    hub.webhooks.send_later(with_id(recent_deliveries(hub), delivery_id))
    return Reply({}, 202)


@route("POST", "/app-manifests/{code}/conversions")
def convert_manifest(hub, request, code):
    app = hub.manifest_codes.pop(code, None)
    if app is None:
        raise not_found()
    hub.app = app
    hub.created_apps.append(app.slug)
    keys = {"pem": app.private_key, "webhook_secret": app.webhook_secret}
    return Reply(payloads.app(hub) | keys | {"client_id": "Iv1.1", "client_secret": "s"}, 201)
