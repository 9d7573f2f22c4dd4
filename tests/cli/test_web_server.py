import re
import socket
import subprocess
import sys
from dataclasses import replace
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from core.classroom.hosting import GUEST_HEADER
from core.cli.web_server import NameCheck, checked_name
from core.disk.files import ROOT
from core.errors import IntergroupError
from scripts.harness.app import running_app


def open_page(app, host, origin):
    """As a proxy on this computer would. The names are only headers: the socket goes to our own app."""
    with (
        socket.create_connection(("127.0.0.1", urlsplit(app.url).port), 60) as to_app,
        connect(f"ws://{host}/_stcore/stream", sock=to_app, origin=f"http://{origin}", open_timeout=60) as page,
    ):
        return page.response.status_code


@pytest.mark.slow
def test_a_proxys_name_is_refused_with_its_fix_until_it_is_allowed(home):
    with running_app(home, "--allow-host", "https://hub.example/user/me") as app:
        assert open_page(app, "localhost", "localhost") == 101
        assert open_page(app, "hub.example", "hub.example") == 101
        assert open_page(app, "localhost", "hub.example") == 101
        for _ in range(2):
            with pytest.raises(InvalidStatus):
                open_page(app, "other.example:8888", "other.example:8888")
        assert app.log.read_text().count("--allow-host other.example\n") == 1


def test_guests_may_come_by_any_name_but_not_from_another_sites_page(home):
    with running_app(home, "--classroom", "--listen", "127.0.0.1") as app:
        assert open_page(app, "laptop.example:8501", "laptop.example:8501") == 101
        with pytest.raises(InvalidStatus):
            open_page(app, "laptop.example:8501", "other.example")
        with build_opener(ProxyHandler({})).open(f"{app.url}/?code=ZEBRAS", timeout=60) as page:
            assert page.status == 200
        assert ("ZEBRAS" in app.log.read_text(), "WebSocket" in app.log.read_text()) == (False, False)
        hosts = replace(app, url=re.search(r"http://localhost:\d+", app.log.read_text())[0])
        assert open_page(hosts, "localhost", "localhost") == 101
        with pytest.raises(InvalidStatus):
            open_page(hosts, "laptop.example:8501", "laptop.example:8501")


@pytest.mark.parametrize("for_guests", [True, False])
def test_only_the_guests_connections_are_marked(for_guests):
    async def app(scope, *_):
        assert (GUEST_HEADER.encode() in dict(scope["headers"])) == for_guests
        reached.append(True)

    reached, scope = [], {"type": "websocket", "headers": [(b"host", b"localhost")]}
    with pytest.raises(StopIteration):
        NameCheck(app, ["localhost"], for_guests)(scope, None, None).send(None)
    assert reached


@pytest.mark.parametrize("name", ["", "*", "two words", "a;b", "http://["])
def test_what_is_not_a_host_name_is_refused(name):
    with pytest.raises(IntergroupError, match="not a host name"):
        checked_name(name)


A_HUNDRED_SESSIONS = """
import asyncio, resource, sys
from core.cli import web_server

resource.setrlimit(resource.RLIMIT_NOFILE, (256, int(sys.argv[1])))
web_server.make_room_for_connections()

for loop in [asyncio.new_event_loop() for _ in range(100)]:
    asyncio.set_event_loop(loop)
    loop.run_until_complete(loop.shutdown_asyncgens())
    loop.close()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
@pytest.mark.parametrize("hard_limit", [256, 1024])
def test_a_hundred_browsers_fit_whether_or_not_a_limit_of_256_can_be_raised(hard_limit):
    ran = subprocess.run([sys.executable, "-c", A_HUNDRED_SESSIONS, str(hard_limit)], cwd=ROOT, capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")
