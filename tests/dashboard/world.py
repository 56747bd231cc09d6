"""The App on the fake GitHub, and the trees that the dashboard's tests share."""

from contextlib import contextmanager
from functools import cache

from tests.dashboard.reading import Visitor
from tests.support.llvm import edited, small_llvm, without_function
from tests.support.server import running_server

TOKEN = "a-token-of-at-least-twenty-characters"
UPSTREAM, FORK, PRIVATE = "llvm/llvm-project", "alice/llvm-fork", "acme/secret-compiler"
HTML_TITLE = (
    "[HLSL] firstbitlow <script>window.ran=1</script><img src=x onerror=window.ran=1>"
    "</a></td>\"'><b id=injected>&amp; {{ 7*7 }}"
)
LACKING_TEST = "clang/test/SemaHLSL/BuiltIns/rcp-errors.hlsl"


@cache
def flawed_llvm(*lacking):
    """`rcp` lacks a test, and the op of `isnan` has the wrong class."""
    files = without_function(small_llvm(), *lacking)
    del files[LACKING_TEST]
    return edited(files, "DXIL.td", "DXILOp<8, isSpecialFloat>", "DXILOp<8, unary>")


class App(Visitor):
    def __init__(self, github, server):
        super().__init__(server.url)
        self.github, self.server, self.store = github, server, server.store

    def settle(self):
        for _ in range(2):
            self.github.webhooks.flush()
            self.server.settle()

    def install(self, name, files, private=False):
        repo = self.github.create_repository(name, files, private)
        self.github.install(repo)
        self.settle()
        return repo


@contextmanager
def running_app(github, folder, jobs=1, **settings):
    with running_server(github, folder, jobs=jobs, DASHBOARD_TOKEN=TOKEN, **settings) as server:
        yield App(github, server)
