"""The web address at which a presenter will host the page, checked before a room scans it."""

import ipaddress
import re
from contextlib import suppress
from urllib.parse import urlsplit

from ... import limits
from ...errors import IntergroupError

_MOST_BYTES = 500  # a denser code can't be scanned from across a room
_EXAMPLE = "Type a web address, such as https://example.org/explorer.html."


def hosted_at(typed: str) -> str:
    address = typed.strip()
    limits.check_count(len(address.encode()), _MOST_BYTES, "characters in the address", "Use a shorter one.")
    if re.match(r"(?i)file:|[/~\\]|[a-z]:[/\\]", address) or re.fullmatch(r"(?i)[^/]*\.html?", address):
        raise IntergroupError(f"That is a file's name, which no phone can reach. {_EXAMPLE}")
    if "://" not in address:
        address = f"https://{address}"
    try:
        parts = urlsplit(address)
        is_web_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web_address = False
    if not is_web_address or re.search(r"\s", address):
        raise IntergroupError(f"That is not a web address, or it holds a space. {_EXAMPLE}")
    if "@" in parts.netloc:
        raise IntergroupError("The address holds a user name or password, which the room would see. Leave it out.")
    if _is_this_computer(parts.hostname or ""):
        raise IntergroupError(f"On a phone, that address would mean the phone itself. {_EXAMPLE}")
    return address


def _is_this_computer(host: str) -> bool:
    with suppress(ValueError):
        number = ipaddress.ip_address(host)
        return number.is_loopback or number.is_unspecified
    return host.rpartition(".")[2] == "localhost"
