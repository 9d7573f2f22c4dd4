"""What the HTTP providers share: addresses, time-outs, and what each fault calls for."""

import math
import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from email.utils import parsedate_to_datetime
from typing import TypeVar
from urllib.parse import SplitResult, urlsplit

from ..errors import IntergroupError
from . import keys
from .model import storable
from .provider import Remedy, RequestError

CONNECT_SECONDS = 5.0
LISTING_SECONDS = 10.0
_REPLY_SECONDS = 300.0

Chunk = TypeVar("Chunk")


def reply_seconds() -> float:
    """How long one whole answer may take."""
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


def before_deadline(chunks: Iterable[Chunk], address: str, seconds: float, started: float) -> Iterator[Chunk]:
    """The clients' time-outs apply to each read, so a trickling server would never trip them."""
    for chunk in chunks:
        if time.monotonic() - started > seconds:
            raise timed_out(address, seconds)
        yield chunk


def timed_out(address: str, seconds: float) -> RequestError:
    return RequestError(
        f"{address} took more than {seconds:g} seconds to reply. Try a smaller model or a length cap, or set "
        "INTERGROUP_TIMEOUT to more seconds.",
        Remedy.RETRY,
    )


def dropped(address: str) -> RequestError:
    return RequestError(f"{address} broke off its reply. Check the server, then run again.", Remedy.RETRY)


def refused(address: str, status: int, said: str, headers: Mapping[str, str] | None = None) -> RequestError:
    """The error for a status that means the same on any server."""
    detail = quote(said)
    if status in (401, 403):
        fix = f"Enter a valid key in Setup, or set it in the environment (for a custom address, {keys.CUSTOM_VARIABLE})"
        return RequestError(f"{address} did not accept the API key. {fix}.{detail}", Remedy.STOP)
    if 300 <= status < 400:
        return RequestError(f"{address} redirects elsewhere. Use the address that it redirects to.", Remedy.STOP)
    wait = _retry_after(headers or {})
    if status == 429 or (status == 503 and wait is not None):
        return RequestError(f"{address} is limiting requests. Wait, then run again.{detail}", Remedy.SLOW_DOWN, wait)
    if status in (408, 409) or status >= 500:
        return RequestError(f"{address} had an error (status {status}). Run again later.{detail}", Remedy.RETRY, wait)
    return RequestError(f"{address} refused the request (status {status}). Check the settings.{detail}", Remedy.SKIP)


def quote(said: str) -> str:
    said = " ".join(keys.redact(storable(said)).split())  # redact first: a cut could leave half a key
    return f" It said: {said[:300]}" if said else ""


def token_count(value: object) -> int:
    return value if type(value) is int and value > 0 else 0


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    try:
        return max(0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    except ValueError:
        return None
