"""A built site, served to this machine alone."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tracer.basics.errors import TracerError
from tracer.basics.files import reason_for


class _Handler(SimpleHTTPRequestHandler):
    # A browser runs a module only under this type, which Windows doesn't always give it.
    extensions_map = dict.fromkeys((".js", ".mjs"), "text/javascript")

    def handle(self) -> None:
        # A page that is closed while it loads is no fault.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


def server_for(folder: Path, port: int = 0) -> ThreadingHTTPServer:
    """Port 0 is any that is free."""
    if not (folder / "index.html").exists():
        raise TracerError(f"There is no site in {folder}. Make one with: python -m web build")
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=str(folder)))
    except OSError as error:
        raise TracerError(f"Cannot use port {port}: {reason_for(error)}. Try --port 0.") from None


def address_of(server: ThreadingHTTPServer) -> str:
    return f"http://127.0.0.1:{server.server_port}/"
