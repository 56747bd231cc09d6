"""HTTP on loopback."""

import json
import sys
import threading
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.support.fake_github.web import API_PREFIX, Request


class Listener(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, hub):
        super().__init__(("127.0.0.1", 0), Handler)
        self.hub = hub
        self.crashes = []

    def handle_error(self, request, client_address):
        # Clients are killed in mid-request on purpose.
        if not isinstance(sys.exception(), ConnectionError):
            self.crashes.append(traceback.format_exc())


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        threading.current_thread().name = "fake-github"
        url = urlsplit(self.path)
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            raise ConnectionResetError
        path = "/graphql" if url.path == "/api/graphql" else url.path.removeprefix(API_PREFIX)
        headers = {name.lower(): ", ".join(self.headers.get_all(name)) for name in self.headers}
        request = Request(self.command, path, dict(parse_qsl(url.query)), headers, body)
        hub = self.server.hub
        reply = hub.serve_page(request) if path == url.path else hub.serve_api(request)
        if reply is None:
            self.close_connection = True
            return
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        standard = {"Content-Type": "application/json; charset=utf-8"}
        for name, value in (standard | reply.headers | {"Content-Length": len(content)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = serve

    def log_message(self, *_):
        pass
