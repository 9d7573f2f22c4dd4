"""This computer's addresses."""

import ipaddress
import socket

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"


def network_addresses() -> list[str]:
    """Read from the interfaces, so that nothing is sent anywhere to find them. Home and school ranges come first."""
    import psutil

    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = []
    for name, entries in psutil.net_if_addrs().items():
        if name in up:
            found += [ipaddress.ip_address(entry.address) for entry in entries if entry.family == socket.AF_INET]
    usable = [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
    return sorted(usable, key=lambda address: not address.startswith(("192.168.", "10.")))
