"""The server's guards, tried on the server that each test starts."""

import asyncio
import http.client
import json
import sys
import threading
import webbrowser
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

import geomove as gm
from geomove.editor import server as serving
from geomove.editor.editor import session_of
from geomove.editor.server import LARGEST_MESSAGE, Server
from geomove.editor.widget import EditorWidget

OPEN = json.dumps({"do": "open"})


@pytest.fixture
def server():
    with Server(session_of(gm.edit(gm.Dungeon("...")))) as server:
        yield server


def status(server, path, method="GET", **headers):
    connection = http.client.HTTPConnection(server.host, timeout=60)
    connection.request(method, path, headers=headers)
    try:
        return connection.getresponse().status
    finally:
        connection.close()


def exchange(url, message, **headers):
    """The reply to one message, or else the code with which the socket was refused or closed."""

    async def talk():
        try:
            socket = await websocket_connect(HTTPRequest(f"ws{url[4:]}socket", headers=headers))
        except HTTPClientError as error:
            return error.code
        await socket.write_message(message)
        reply = await socket.read_message()
        socket.close()
        return json.loads(reply) if reply else socket.close_code

    return asyncio.run(talk())


def test_it_listens_on_this_machine_alone_with_a_token_of_its_own(server):
    with Server(server.session) as other:
        assert other.token != server.token

    assert (urlsplit(server.url).hostname, len(server.token) >= 32) == ("127.0.0.1", True)


def test_a_file_needs_the_token_the_host_and_no_other_origin(server):
    page = f"/{server.token}/"

    assert status(server, page) == status(server, f"{page}board.js") == 200
    assert {status(server, path) for path in ("/", "//", "/guess/", "/%C3%A9/")} <= {403, 404}
    assert status(server, page, Host="other.example") == 403
    assert status(server, page, Origin="http://other.example") == 403


def test_only_the_pages_own_files_are_served(server):
    page = f"/{server.token}/"

    assert {status(server, page + name) for name in ("..%2Fserver.py", "../server.py")} == {404}
    assert status(server, page, "POST") == 405


def test_the_socket_needs_the_token_the_host_and_the_origin(server):
    own = f"http://{server.host}"

    assert "view" in exchange(server.url, OPEN, Origin=own)
    assert exchange(f"{own}/guess/", OPEN, Origin=own) == 403
    assert exchange(server.url, OPEN) == 403
    assert exchange(server.url, OPEN, Origin="http://other.example") == 403
    assert exchange(server.url, OPEN, Origin="http://other.example", Host="other.example") == 403


def test_a_message_that_is_too_large_or_is_no_json_closes_its_socket_alone(server):
    own = f"http://{server.host}"

    assert exchange(server.url, OPEN + " " * LARGEST_MESSAGE, Origin=own) in (1009, None)
    assert exchange(server.url, "[" * 50_000, Origin=own) == 1007
    assert "view" in exchange(server.url, OPEN, Origin=own)


@pytest.mark.parametrize("in_kernel", [False, True])
def test_show_opens_the_browser_and_returns_when_the_page_is_closed(monkeypatch, capsys, in_kernel):
    visited, editor = [], gm.edit(gm.Dungeon("..."))

    def visit(url):
        origin = f"http://{urlsplit(url).netloc}"
        visited.append(exchange(url, OPEN, Origin=origin))

    monkeypatch.setattr(webbrowser, "open", visit)
    monkeypatch.setattr(serving, "_RELOADING", 0)
    monkeypatch.setattr("geomove.editor.editor._in_notebook", lambda: in_kernel)
    editor.show(browser=in_kernel)

    assert "view" in visited[0]
    assert "http://127.0.0.1:" in capsys.readouterr().err
    assert "geomove editor" not in [thread.name for thread in threading.enumerate()]


def test_where_no_widget_runs_the_position_and_a_way_out_stand_in_for_it():
    shown, _ = EditorWidget(session_of(gm.edit(gm.Dungeon("..."))))._repr_mimebundle_()

    assert all("show(browser=True)" in shown[kind] for kind in ("text/plain", "text/html"))
    assert '<img src="data:image/svg+xml' in shown["text/html"]


def test_in_marimo_it_shows_as_the_widget(monkeypatch):
    marimo = SimpleNamespace(running_in_notebook=lambda: True, output=[])
    monkeypatch.setitem(sys.modules, "marimo", marimo)
    editor = gm.edit(gm.Dungeon("..."))

    assert marimo.output == [editor._display_()]
    assert isinstance(marimo.output[0], EditorWidget)
