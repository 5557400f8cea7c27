"""Serves Unity's one connection. Werkzeug's handler would close it, and Unity never reconnects."""

from http.server import BaseHTTPRequestHandler
from typing import Any


class KeptOpen(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1  # a reply in two packets would wait for a delayed ACK
    server: Any  # Werkzeug's, with the client's Flask app

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        kind = self.headers["Content-Type"]
        reply = self.server.app.test_client().post(self.path, data=body, content_type=kind)
        self.send_response_only(reply.status_code)
        self.send_header("Content-Length", str(len(reply.data)))
        self.end_headers()
        self.wfile.write(reply.data)
