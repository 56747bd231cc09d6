"""Works the pages in a browser."""

from urllib.parse import parse_qsl, urlsplit

WIDE, NARROW = {"width": 1440, "height": 900}, {"width": 360, "height": 740}
PHONE = {"width": 390, "height": 844}


def names(page):
    """Of the functions, or the methods, that are listed."""
    script = "rows => rows.filter(row => row.checkVisibility()).map(row => row.dataset.name)"
    return page.eval_on_selector_all("[data-name]", script)


def query(page):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))


def choose(page, label, value):
    page.get_by_label(label, exact=True).select_option(value)
