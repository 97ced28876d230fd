"""Places to get files from: a folder, and a loopback server that misbehaves on request."""

import hashlib
import threading
from collections import defaultdict
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from fakeface import download


class Server(ThreadingHTTPServer):
    """`faults[path]` lists what the next requests get in place of the file: a status, a
    (status, headers) pair, other bytes, "hang", "stall", "cut" or "no ranges"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.files, self.redirects, self.faults = {}, {}, defaultdict(list)
        self.log = []
        self.closing = threading.Event()

    def headers_sent_for(self, path):
        return [headers for asked, headers, _ in self.log if asked == path]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server, urlsplit(self.path).path  # a proxy is sent whole addresses
        server.log.append(
            (path, self.headers, self.rfile.read(int(self.headers.get("Content-Length", 0))))
        )
        fault = server.faults[path].pop(0) if server.faults[path] else None
        with suppress(ConnectionError):  # a client may hang up
            match fault:
                case "hang":
                    server.closing.wait()
                case int(status):
                    self.answer(status)
                case (status, headers):
                    self.answer(status, headers)
                case bytes(body):
                    self.answer(200, body=body)
                case _ if path in server.redirects:
                    self.answer(302, {"Location": server.redirects[path]})
                case _ if path in server.files:
                    self.send_file(server.files[path], fault)
                case _:
                    self.answer(404)

    do_POST = do_GET

    def send_file(self, content, fault):
        size, headers = len(content), {"ETag": f'"{hashlib.sha256(content).hexdigest()}"'}
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        if fault == "no ranges" or self.headers["If-Range"] not in (None, headers["ETag"]):
            start = 0
        if start >= size:
            return self.answer(416, {"Content-Range": f"bytes */{size}"})
        if start:
            headers["Content-Range"] = f"bytes {start}-{size - 1}/{size}"
        sent = (size - start) // 2 if fault in ("cut", "stall") else None
        self.answer(206 if start else 200, headers, content[start:], sent)
        if fault == "stall":
            self.server.closing.wait()

    def answer(self, status, headers=None, body=b"", sent=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:sent])

    def log_message(self, *_):
        pass


def put(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)


@contextmanager
def serving(monkeypatch, tls=None):
    """A running server. It is also the proxy for every other host, so none can be reached."""
    server = Server()
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    for name, value in (("http", server.url), ("https", server.url), ("no", "127.0.0.1")):
        monkeypatch.setenv(f"{name}_proxy", value)
        monkeypatch.setenv(f"{name.upper()}_PROXY", value)
    monkeypatch.setattr(download, "RETRY_WAITS", (0, 0))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.closing.set()
        server.shutdown()
        server.server_close()
