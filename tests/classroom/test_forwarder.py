import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.classroom.network.forwarder import Forwarder

LOOPBACK = "127.0.0.1"


def test_it_passes_bytes_both_ways_and_closing_cuts_guests_off_and_waits_for_the_app():
    with socket.create_server((LOOPBACK, 0)) as app, ThreadPoolExecutor(1) as pool:
        forwarder = Forwarder(LOOPBACK, *app.getsockname())
        with socket.create_connection((LOOPBACK, forwarder.port), 60) as guest:
            with app.accept()[0] as at_app:
                guest.sendall(b"?")
                at_app.sendall(at_app.recv(1) + b"!")
                assert guest.recv(2, socket.MSG_WAITALL) == b"?!"
                closing = pool.submit(forwarder.close)
                assert (guest.recv(1), at_app.recv(1), closing.done()) == (b"", b"", False)
            closing.result(60)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((LOOPBACK, forwarder.port), 60)
