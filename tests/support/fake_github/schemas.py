"""Holds both sides to GitHub's published schemas, when they are at hand.

HLSL_CHECK_TEST_GITHUB_SCHEMAS names the `@octokit` folder into which npm has installed
`openapi`, `openapi-webhooks` and `graphql-schema`.
"""

import json
import os
from functools import cache
from pathlib import Path

from graphql import build_schema

VARIABLE = "HLSL_CHECK_TEST_GITHUB_SCHEMAS"


@cache
def graphql_schema(folder):
    own = Path(__file__).with_name("schema.graphql")
    path = Path(folder, "graphql-schema/schema.graphql") if folder else own
    return build_schema(path.read_text(encoding="utf-8"), assume_valid=True)


@cache
def description(folder, package):
    return json.loads(Path(folder, package, "generated/api.github.com.json").read_bytes())


def resolved(document, node):
    if "$ref" not in node:
        return node
    _, _, section, name = node["$ref"].split("/")
    return document["components"][section][name]


def json_schema(document, node):
    return resolved(document, node).get("content", {}).get("application/json", {}).get("schema")


class Schemas:
    def __init__(self):
        self._folder = os.environ.get(VARIABLE)
        self.violations = []

    @property
    def graphql(self):
        return graphql_schema(self._folder)

    def check_exchange(self, template, request, reply):
        if not self._folder or template == "/graphql":
            return
        document = description(self._folder, "openapi")
        operation = document["paths"][template][request.method.lower()]
        where = f"{request.method} {template}"
        known = {resolved(document, one)["name"] for one in operation.get("parameters", [])}
        if unknown := set(request.query) - known:
            self.violations.append(f"{where}: unknown parameters {unknown}")
        if request.body:
            schema = json_schema(document, operation.get("requestBody", {}))
            self._check(f"{where} request", document, schema or {"enum": [{}]}, request.json)
            if unknown := set(request.json) - set((schema or {}).get("properties", {})):
                self.violations.append(f"{where}: unknown fields {unknown}")
        if reply.status < 300 and not isinstance(reply.body, bytes):
            response = operation["responses"].get(str(reply.status))
            if response is None:
                self.violations.append(f"{where}: undocumented status {reply.status}")
            elif schema := json_schema(document, response):
                self._check(f"{where} reply", document, schema, reply.body)

    def check_webhook(self, event, payload):
        if not self._folder:
            return
        document = description(self._folder, "openapi-webhooks")
        name = "-".join(filter(None, [event, payload.get("action")])).replace("_", "-")
        schema = json_schema(document, document["webhooks"][name]["post"]["requestBody"])
        self._check(f"webhook {name}", document, schema, payload)

    def _check(self, where, document, schema, value):
        # Importing it takes long, and most runs have no schemas.
        from openapi_schema_validator import OAS30Validator, OAS31Validator

        validator = OAS30Validator if document["openapi"].startswith("3.0") else OAS31Validator
        whole = schema | {"components": document["components"]}
        for error in validator(whole).iter_errors(value):
            self.violations.append(f"{where}: {error.json_path}: {error.message[-300:]}")
