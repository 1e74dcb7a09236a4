"""The page served to the user's own browser, and to nobody else."""

from __future__ import annotations

import asyncio
import contextvars
import json
import secrets
import sys
import threading
import webbrowser
from contextlib import suppress
from functools import partial
from importlib.resources import files
from typing import Any, Self

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from geomove.editor.session import Reply, Session

LARGEST_MESSAGE = 64 * 1024  # bytes
_ADDRESS = "127.0.0.1"
_RELOADING = 3.0  # seconds for which a page may be away before it counts as closed
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_HEADERS = {
    # Matplotlib's SVG has its styles inline, and a photograph is a blob.
    "Content-Security-Policy": "default-src 'self'; style-src 'unsafe-inline'; "
    "img-src data: blob:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def serve(session: Session) -> None:
    """Open the editor in the browser. Return when its page is closed, or on Ctrl+C."""
    with Server(session) as server, suppress(KeyboardInterrupt):
        print(f"The editor is at {server.url}", file=sys.stderr)
        print("Close its page, or press Ctrl+C, to stop.", file=sys.stderr, flush=True)
        webbrowser.open(server.url)
        while not server.deserted.wait(0.25):  # Windows hears Ctrl+C only between waits
            pass


class Server:
    """While it is entered, it serves the session at `url`, on a thread of its own.

    `deserted` is set once a page has been opened and every page has been closed.
    """

    def __init__(self, session: Session) -> None:
        self.session, self.token = session, secrets.token_urlsafe(24)
        self._sockets = bind_sockets(0, _ADDRESS)
        self.host = f"{_ADDRESS}:{self._sockets[0].getsockname()[1]}"
        self.url = f"http://{self.host}/{self.token}/"
        self.deserted = threading.Event()
        self._pages: set[_Socket] = set()
        self._stop = asyncio.Event()
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._loop = self._runner.get_loop()
        # In its caller's context, which holds the language of a command line.
        run = partial(self._run, contextvars.copy_context())
        self._thread = threading.Thread(target=run, name="geomove editor", daemon=True)

    def __enter__(self) -> Self:
        self.session.listeners.append(self._broadcast)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.session.listeners.remove(self._broadcast)
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    def join(self, page: _Socket) -> None:
        self._pages.add(page)

    def leave(self, page: _Socket) -> None:
        self._pages.discard(page)
        self._loop.call_later(_RELOADING, self._close_if_empty)

    def _close_if_empty(self) -> None:
        if not self._pages:
            self.deserted.set()

    def _broadcast(self, reply: Reply) -> None:
        if threading.current_thread() is not self._thread:
            self._loop.call_soon_threadsafe(self._broadcast, reply)
            return
        for page in self._pages:
            with suppress(WebSocketClosedError):
                page.write_message(reply)

    def _run(self, context: contextvars.Context) -> None:
        with self._runner:
            self._runner.run(self._serve(), context=context)

    async def _serve(self) -> None:
        routes: list[Any] = [
            (r"/([^/]*)/socket", _Socket, {"server": self}),
            (r"/([^/]*)/([^/]*)", _File, {"server": self}),
        ]
        application = Application(
            routes,
            websocket_max_message_size=LARGEST_MESSAGE,
            log_function=lambda _: None,  # each line would hold the token
        )
        server = HTTPServer(application, max_body_size=LARGEST_MESSAGE)
        server.add_sockets(self._sockets)
        await self._stop.wait()
        server.stop()
        for page in self._pages:
            page.close()
        await server.close_all_connections()


class _Guarded(RequestHandler):
    """Refuses a request that lacks the token, or that another site or host name has sent."""

    def initialize(self, server: Server) -> None:
        self.server = server

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        headers, own = self.request.headers, f"http://{self.server.host}"
        has_token = secrets.compare_digest(self.path_args[0].encode(), self.server.token.encode())
        if not has_token or headers.get("Host") != self.server.host:
            raise HTTPError(403)
        # A browser names the origin of every WebSocket, though not of every file that it asks for.
        if headers.get("Origin", None if isinstance(self, WebSocketHandler) else own) != own:
            raise HTTPError(403)


class _File(_Guarded):
    def get(self, _token: str, name: str) -> None:
        page = {file.name: file for file in files("geomove.editor").joinpath("page").iterdir()}
        name = name or "index.html"
        if name not in page or (kind := _TYPES.get(name.rpartition(".")[2])) is None:
            raise HTTPError(404)
        self.set_header("Content-Type", f"{kind}; charset=utf-8")
        self.write(page[name].read_bytes())


class _Socket(_Guarded, WebSocketHandler):
    def open(self, *_: str, **__: str) -> None:
        self.set_nodelay(True)
        self.server.join(self)

    def on_message(self, message: str | bytes) -> None:
        try:
            request = json.loads(message)
        except (ValueError, RecursionError):
            self.close(1007, "Send JSON.")
        else:
            self.server.session.receive(request)

    def on_close(self) -> None:
        self.server.leave(self)
