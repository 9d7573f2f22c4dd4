"""What the HTTP providers share: addresses, proxies, certificates, and limits on a reply's time and size."""

import ipaddress
import math
import os
import re
import socket
import ssl
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

from ... import limits
from ...disk.files import FileVersion
from ...errors import IntergroupError
from .. import keys
from ..model import Usage, storable
from ..provider import Remedy, RequestError

CONNECT_SECONDS = 5.0
LISTING_SECONDS = 10.0
_REPLY_SECONDS = 300.0
_STREAM_TYPES = re.compile("event-stream|ndjson")
_WRAPPING_OF_A_STREAM = 20  # each token comes in an event of its own, many times its size

_this_thread = threading.local()  # the time limit of the request that it is sending


def reply_seconds() -> float:
    try:
        seconds = float(os.environ.get("INTERGROUP_TIMEOUT") or _REPLY_SECONDS)
    except ValueError:
        seconds = 0
    if not 0 < seconds < math.inf:
        raise IntergroupError("INTERGROUP_TIMEOUT must be a number of seconds above 0. Correct or unset it.")
    return seconds


def split_address(typed: str, example: str) -> SplitResult:
    """Errors don't repeat the address, since a key is sometimes pasted in its place."""
    is_local = re.match(r"(localhost|\[?[\d.:]+\]?|[^/]*:\d+)(/|$)", typed)
    try:
        parts = urlsplit(typed if "://" in typed else f"{'http' if is_local else 'https'}://{typed}")
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"\s", typed) or typed.startswith("sk-"):
        raise IntergroupError(f"That is not a server address. It should look like {example}")
    if "@" in parts.netloc or parts.query:
        raise IntergroupError("The address holds a password or a ?query, and addresses are stored. Give a key instead.")
    return parts._replace(netloc=parts.netloc.lower(), path=parts.path.rstrip("/"), fragment="")


def is_this_computer(address: str) -> bool:
    host = (urlsplit(address).hostname or "").rstrip(".")
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        own_names = ("localhost", "host.docker.internal", socket.gethostname().lower())
        return host in own_names or host.endswith(".localhost")
    return number.is_loopback or number.is_unspecified


@contextmanager
def client_options(address: str) -> Iterator[dict[str, Any]]:
    """Build either HTTP client inside this, since it fails on a proxy setting that it can't use."""
    file = os.environ.get("SSL_CERT_FILE")
    certificates = _certificates(FileVersion.of(Path(file)) if file else None, os.environ.get("SSL_CERT_DIR"))
    try:
        yield {"verify": certificates, "trust_env": not is_this_computer(address), "follow_redirects": False}
    except (ImportError, ValueError):
        fix = "Set HTTPS_PROXY, HTTP_PROXY and ALL_PROXY to an http:// proxy, or unset them."
        raise RequestError(f"The proxy settings can't be used to reach {address}. {fix}", Remedy.STOP) from None


@lru_cache(maxsize=4)
def _certificates(file: FileVersion | None, folder: str | None) -> ssl.SSLContext:
    """httpx2 takes these from the environment, or else the system's own. Reading them takes 50 ms."""
    import httpx2

    try:
        return httpx2.create_ssl_context()
    except OSError:
        raise RequestError("SSL_CERT_FILE names no file of certificates. Correct or unset it.", Remedy.STOP) from None


def proxy_note(address: str) -> str:
    """Name the proxy on the way to an address, if there is one, without its password."""
    parts = urlsplit(address)
    proxies = urllib.request.getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or is_this_computer(address) or urllib.request.proxy_bypass(parts.netloc):
        return ""
    name = proxy.rpartition("://")[2].rpartition("@")[2].rstrip("/")
    return f" Requests go through the proxy {name}. To go around it, add {parts.hostname} to NO_PROXY."


def unreachable(address: str, error: BaseException, message: str) -> RequestError:
    """Explain a failed connection. `message` is for when nothing more telling lies behind it."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        fix = "If you trust it, set SSL_CERT_FILE to a file that holds the certificate of its issuer."
        why = getattr(cause, "verify_message", "") or "it can't be verified"
        message = f"The certificate of {address} is not trusted ({why}). {fix}"
        return RequestError(message + proxy_note(address), Remedy.STOP)
    if re.search("WRONG_VERSION_NUMBER|RECORD_LAYER_FAILURE", str(cause)):
        return RequestError(f"{address} does not speak HTTPS. Start the address with http://", Remedy.STOP)
    return RequestError(message + proxy_note(address), Remedy.RECONNECT, was_sent=False)


def reply_limits(address: str) -> dict[str, list[Callable[[Any], None]]]:
    """Return event hooks for either client, whose own time-out is for each read, and which would read any size."""

    def start_the_clock(request: Any) -> None:
        _this_thread.seconds = request.extensions["timeout"]["read"]
        _this_thread.deadline = time.monotonic() + _this_thread.seconds
        request.extensions["trace"] = watch_new_connections

    def watch_new_connections(event: str, details: dict[str, Any]) -> None:
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            connection = details["return_value"]
            connection.read = partial(_read_before_deadline, connection.read, address)

    def limit_the_size(response: Any) -> None:
        is_stream = response.is_success and _STREAM_TYPES.search(response.headers.get("Content-Type", ""))
        most_bytes = limits.REPLY_BYTES * (_WRAPPING_OF_A_STREAM if is_stream else 1)
        response.iter_bytes = partial(_limited, response.iter_bytes, most_bytes, address)

    return {"request": [start_the_clock], "response": [limit_the_size]}


def _read_before_deadline(read: Callable[..., bytes], address: str, max_bytes: int, timeout: object = None) -> bytes:
    """Headers and the bodies of errors come through here too, so nothing can trickle for ever."""
    seconds_left = _this_thread.deadline - time.monotonic()
    if seconds_left <= 0:
        raise timed_out(address, _this_thread.seconds)
    return read(max_bytes, seconds_left)


def _limited(chunks: Callable[[], Iterator[bytes]], most_bytes: int, address: str) -> Iterator[bytes]:
    size = line_size = 0
    for chunk in chunks():
        size += len(chunk)
        line_size = len(chunk.rpartition(b"\n")[2]) if b"\n" in chunk else line_size + len(chunk)
        if size > most_bytes or line_size > limits.REPLY_BYTES:
            raise endless(address)
        yield chunk


def timed_out(address: str, seconds: float) -> RequestError:
    return RequestError(
        f"{address} took more than {seconds:g} seconds to reply. Try a smaller model or a length cap, or set "
        "INTERGROUP_TIMEOUT to more seconds.",
        Remedy.RETRY,
        Usage(),
    )


def dropped(address: str) -> RequestError:
    return RequestError(f"{address} broke off its reply. Check the server, then run again.", Remedy.RETRY, Usage())


def endless(address: str) -> RequestError:
    return RequestError(f"{address} sent an endless reply. Set a length cap.", Remedy.SKIP, Usage())


def quote(said: str) -> str:
    said = " ".join(keys.redact(storable(said)).split())  # redact first: a cut could leave half a key
    return f" It said: {said[:300]}" if said else ""


def token_count(value: object) -> int:
    return value if type(value) is int and value > 0 else 0
