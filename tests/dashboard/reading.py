"""Reads the pages as a visitor would, without a browser."""

from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin

import requests

_VOID = {"meta", "link", "img", "input", "wbr", "br"}


class Element:
    def __init__(self, tag, attributes):
        self.tag, self.attributes, self.children = tag, dict(attributes), []

    def __getitem__(self, name):
        return self.attributes[name]

    def _pieces(self):
        for child in self.children:
            yield from [child] if isinstance(child, str) else child._pieces()

    @property
    def text(self):
        return " ".join("".join(self._pieces()).split())

    def _descendants(self):
        for child in self.children:
            if isinstance(child, Element):
                yield child
                yield from child._descendants()

    def all(self, tag=None, kind=None, **attributes):
        """`kind` is a class. An attribute that is given as True may have any value."""
        wanted = {name.replace("_", "-"): value for name, value in attributes.items()}
        return [
            each
            for each in self._descendants()
            if tag in (None, each.tag)
            and (kind is None or kind in each.attributes.get("class", "").split())
            and all(n in each.attributes and v in (True, each[n]) for n, v in wanted.items())
        ]

    def one(self, tag=None, kind=None, **attributes):
        (found,) = self.all(tag, kind, **attributes)
        return found

    def addresses(self):
        names = ("href", "src", "action")
        return {each[name] for each in self.all() for name in names if name in each.attributes}


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element("", {})]

    def handle_starttag(self, tag, attributes):
        self.open[-1].children.append(element := Element(tag, attributes))
        if tag not in _VOID:
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag, f"</{tag}> at {self.getpos()} closes something else"

    def handle_data(self, data):
        self.open[-1].children.append(data)


def parse(html):
    parser = _Parser()
    parser.feed(html)
    (root,) = parser.open
    return root


def grid_of(page):
    """By function, the states of its steps."""
    rows = page.all("tr", data_name=True)
    return {row["data-name"]: [cell.text for cell in row.all("td", "cell")] for row in rows}


def shapes_in(page, function):
    return [cell.text for cell in page.one("tr", data_name=function).all("td", "shape")]


def status_of(page, function):
    return page.one("tr", data_name=function).one("td", "status").one(kind="marked").text


def filled(path, function):
    """A path of the OpenAPI document, with a name in it."""
    return path.format(name="Buffer::Load" if "/methods/" in path else function)


class Visitor:
    def __init__(self, url, token=None):
        self.url = url
        self.session = requests.Session()
        if token:
            self.session.headers["Authorization"] = f"Bearer {token}"

    def get(self, path, status=200, **query):
        response = self.session.get(urljoin(self.url, path), params=query)
        assert response.status_code == status, (path, response.text)
        return response

    def page(self, path="/", **query):
        return parse(self.get(path, **query).text)

    def json(self, path, **query):
        return self.get(f"/api/{path}", **query).json()

    def crawl(self, is_wanted):
        """Follows the links within the dashboard. Gives each response by its address."""
        found, pending = {}, [f"{self.url}/"]
        while pending:
            address = pending.pop()
            if address not in found and address.startswith(f"{self.url}/") and is_wanted(address):
                response = found[address] = self.get(address)
                if "html" in response.headers["content-type"]:
                    links = parse(response.text).addresses()
                    pending += (urldefrag(urljoin(address, link)).url for link in links)
        return found
