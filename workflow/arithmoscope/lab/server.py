"""Serving the lab's folder to this machine alone."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from arithmoscope.errors import UserError

LOOPBACK = "127.0.0.1"
# Some systems' own tables have these wrong, and a browser runs neither under another type.
TYPES = {".js": "text/javascript", ".wasm": "application/wasm"}


class _Handler(SimpleHTTPRequestHandler):
    extensions_map = SimpleHTTPRequestHandler.extensions_map | TYPES

    def handle(self) -> None:
        with suppress(ConnectionError):  # the reader left while a file was on its way
            super().handle()

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # the next lab on this port may hold another painter
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not worth a line each."""


def server_of(folder: Path, port: int) -> ThreadingHTTPServer:
    """A server that is bound but not yet running. Port 0 is any free one."""
    try:
        return ThreadingHTTPServer((LOOPBACK, port), partial(_Handler, directory=str(folder)))
    except OSError as error:
        raise UserError(
            f"Could not listen on port {port}: {error.strerror}. Pass another --port, or 0 for any free one."
        ) from None


def address_of(server: ThreadingHTTPServer) -> str:
    return f"http://{LOOPBACK}:{server.server_port}/"
