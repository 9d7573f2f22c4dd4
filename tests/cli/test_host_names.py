import socket
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from core.cli.host_names import checked_name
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


@pytest.mark.parametrize("name", ["", "*", "two words", "a;b", "http://["])
def test_what_is_not_a_host_name_is_refused(name):
    with pytest.raises(IntergroupError, match="not a host name"):
        checked_name(name)
