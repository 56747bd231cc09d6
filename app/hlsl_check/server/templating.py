"""Jinja, set up once for every page. All values are escaped."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

TEMPLATES = Environment(
    loader=PackageLoader("hlsl_check.server"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, /, **values: Any) -> str:
    """`template` is a path under `server/templates/`."""
    return TEMPLATES.get_template(template).render(values)
