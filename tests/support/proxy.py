"""A reverse proxy that shows a server below a path, and does not tell it so."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests

_PREFIX = "/tools/hlsl"
_ASKED = ("Cookie", "Content-Type")
_ANSWERED = ("Content-Type", "Location", "Set-Cookie")


@contextmanager
def below_a_path(url):
    """Gives the address at which the proxy shows `url`."""

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            if not self.path.startswith(f"{_PREFIX}/"):
                self.send_error(404)
                return
            reply = requests.request(
                self.command,
                url + self.path.removeprefix(_PREFIX),
                data=self.rfile.read(int(self.headers.get("Content-Length", 0))),
                headers={name: self.headers[name] for name in _ASKED},
                allow_redirects=False,
            )
            self.send_response(reply.status_code)
            for name in filter(reply.headers.get, _ANSWERED):
                self.send_header(name, reply.headers[name])
            self.end_headers()
            self.wfile.write(reply.content)

        do_GET = do_POST = forward

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}{_PREFIX}"
        finally:
            proxy.shutdown()
