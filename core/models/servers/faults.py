"""How servers refuse a request, and what each way calls for. The first row that fits decides."""

import json
import re
import time
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from .. import keys
from ..provider import Remedy, RequestError
from . import http

IN_A_REPLY = 200  # the status of an error that arrives in place of an answer, or partway through one
UNREADABLE = (ValueError, AttributeError, TypeError, LookupError, RecursionError)  # from a reply of the wrong shape
_ANY = range(1000)
_BAD_REQUEST = (400, 422)
_CAP = r"max_(completion_)?tokens"


@dataclass(frozen=True)
class Fault:
    """Bodies differ in shape from server to server, so each of `words` is a pattern to find anywhere in one."""

    name: str
    statuses: Container[int]
    words: tuple[str, ...]
    remedy: Remedy
    message: str

    def fits(self, status: int, body: str) -> bool:
        return status in self.statuses and all(re.search(pattern, body, re.IGNORECASE) for pattern in self.words)


class RefusedError(RequestError):
    def __init__(self, message: str, fault: Fault, retry_after: float | None = None) -> None:
        super().__init__(message, fault.remedy)
        self.fault, self.retry_after = fault, retry_after


_NO_CREDIT = "The account at {address} is out of credit. Add credit or raise its spending limit, then run again."
_BAD_KEY = (
    "{address} did not accept the API key. Give a valid one when you connect the model, as in Setup. For a command, "
    f"set {keys.CUSTOM_VARIABLE} and give this address after --base-url."
)
_THROTTLED = "{address} is limiting requests. Wait, then run again."
_NO_MODEL = '{address} has no model "{model}". Check the model\'s name.'
WEB_PAGE = (
    "{address} sent a web page, not a model's reply. It may be a sign-in page, or a proxy in front of the server. "
    "Use the address of the API itself{ending}."
)

FILTERED = Fault(
    "filtered",
    (IN_A_REPLY, 400, 403, 422, 451),
    (r"content_filter|content_policy|moderation|invalid_prompt|prohibited_content|data_inspection|exists risk",),
    Remedy.SKIP,
    "A content filter blocked the request.",
)
CAP_REACHED = Fault("cap reached", _BAD_REQUEST, (r"output limit was reached",), Remedy.SKIP, "The cap was reached.")
CAP_NAME = Fault(
    "name of the cap",
    _BAD_REQUEST,
    (
        _CAP,
        rf"(unsupported|unrecogni[sz]ed|unknown|unexpected) (\w+ )?(parameter|argument|field|name)|extra.(forbid|input)"
        rf"|{_CAP}\W* (is )?(not supported|unsupported|not permitted|not allowed)|use \W*{_CAP}",
    ),
    Remedy.STOP,
    "{address} takes no length cap. Leave it unset.",
)
THINKING = Fault(
    "thinking",
    _BAD_REQUEST,
    (r"reasoning.?effort|support thinking|think(ing)?\W+(value|level|budget|mode)",),
    Remedy.STOP,
    '"{model}" does not take this setting for thinking. Choose another, or leave it unset.',
)
STREAMING = Fault(
    "streaming",
    (400, 403, 422, 501),
    (r"\bstream",),
    Remedy.SKIP,
    "{address} refused the request (status {status}). Check the settings.",
)
ODDS = Fault(
    "probabilities",
    (IN_A_REPLY, 400, 403, 422, 500, 501),
    (r"log.?prob",),
    Remedy.SKIP,
    "{address} refused to give probabilities.",
)
FORBIDDEN = Fault(
    "forbidden",
    (403,),
    (),
    Remedy.STOP,
    '{address} does not allow this request (status 403). Check that the account may use "{model}" from here.',
)
BAD_REQUEST = Fault(
    "bad request", _ANY, (), Remedy.SKIP, "{address} refused the request (status {status}). Check the settings."
)

FAULTS = (
    Fault("payment required", (402,), (), Remedy.STOP, _NO_CREDIT),
    Fault(
        "no credit",
        _ANY,
        (
            r"insufficient.(quota|balance|credit|funds)|credit.balance|(spend(ing)?|usage).limit|billing_"
            r"|budget.(has been )?exceeded|available credits|key limit exceeded",
        ),
        Remedy.STOP,
        _NO_CREDIT,
    ),
    Fault(
        "daily limit",
        (429,),
        (r"per.?day",),
        Remedy.STOP,
        "The account at {address} has reached its limit for the day. Raise it, or run again tomorrow.",
    ),
    Fault("throttled", (429,), (), Remedy.SLOW_DOWN, _THROTTLED),
    Fault(
        "no memory",
        (IN_A_REPLY, 400, 500, 503, 507),
        (
            r"more (system |gpu )?memory|out.of.memory|(unable|failed) to allocate"
            r"|insufficient system res|signal: killed",
        ),
        Remedy.STOP,
        '"{model}" needs more memory than {address} has free. Choose a smaller model, or close other programs.',
    ),
    Fault(
        "crashed",
        (IN_A_REPLY, 500),
        (r"process has terminated|runner has unexpectedly stopped",),  # each try would load the model again
        Remedy.STOP,
        '"{model}" crashed at {address}, perhaps for lack of memory. Choose a smaller model, or update the server.',
    ),
    Fault("queue full", (503,), (r"busy|maximum pending",), Remedy.SLOW_DOWN, _THROTTLED),
    Fault(
        "down",
        (502, 503, 504, *range(520, 525), 529),
        (),
        Remedy.RECONNECT,
        "{address} is down or overloaded (status {status}). Run again later.",
    ),
    Fault(
        "redirect",
        range(300, 400),
        (),
        Remedy.STOP,
        "{address} redirects elsewhere, perhaps to a sign-in page. Use the address of the API itself.",
    ),
    Fault(
        "proxy sign-in",
        (407,),
        (),
        Remedy.STOP,
        "The proxy on the way to {address} wants a password. Put it in the proxy's address, or name the server in "
        "NO_PROXY.",
    ),
    Fault("web page", (401, 403, 404, 405, 511), (r"\A\s*<",), Remedy.STOP, WEB_PAGE),
    FILTERED,
    Fault("bad key", (401,), (), Remedy.STOP, _BAD_KEY),
    ODDS,
    Fault("bad key, in words", (IN_A_REPLY, 400, 403), (r"api.?key|not authenticated",), Remedy.STOP, _BAD_KEY),
    Fault("no model", (404,), (r"model|deployment",), Remedy.STOP, _NO_MODEL),
    Fault(
        "no model, in words",
        (IN_A_REPLY, *_BAD_REQUEST),
        (r"model_not_found|invalid model|not a valid model|unknown.model|model not exist|decommissioned",),
        Remedy.STOP,
        _NO_MODEL,
    ),
    Fault(
        "no such path",
        (404, 405),
        (),
        Remedy.STOP,
        '{address} has no model "{model}", or is not the address of the API. Check both{ending}.',
    ),
    Fault(
        "no such path, in words",
        _ANY,
        (r"unexpected endpoint",),
        Remedy.STOP,
        "{address} is not the address of the API. Check it{ending}.",
    ),
    Fault(
        "system role",
        (IN_A_REPLY, *_BAD_REQUEST, 500),
        (
            r"system.{0,30}(not supported|unsupported|not allowed)|(not support|n.t support|unsupported).{0,30}system"
            r"|developer instruction is not|roles must alternate|only user and assistant roles",
        ),
        Remedy.STOP,
        '"{model}" takes no system message. Turn off "Send a system message" in Setup. For a command, add '
        "--no-system-role.",
    ),
    CAP_REACHED,
    CAP_NAME,
    Fault(
        "temperature",
        _BAD_REQUEST,
        (r"temperature",),
        Remedy.STOP,
        '"{model}" does not take this temperature. Check the settings, or leave it unset.',
    ),
    THINKING,
    STREAMING,
    FORBIDDEN,
    Fault("error in a reply", (IN_A_REPLY,), (), Remedy.RETRY, "{address} sent an error. Run again later."),
    Fault(
        "server error",
        (408, 409, *range(500, 600)),
        (),
        Remedy.RETRY,
        "{address} had an error (status {status}). Run again later.",
    ),
    BAD_REQUEST,
)


def refusal(
    address: str,
    model_name: str,
    status: int,
    body: str,
    headers: Mapping[str, str] | None = None,
    own_faults: Sequence[Fault] = (),
) -> RefusedError:
    """`own_faults` are a provider's own rows, which come first."""
    fitting = (fault for fault in (*own_faults, *FAULTS) if fault.fits(status, body))
    fault = next(fitting, BAD_REQUEST)
    message = fault.message.format(address=address, model=model_name, status=status, ending=_usual_ending(address))
    if fault.remedy is Remedy.RECONNECT or fault is FORBIDDEN or body.lstrip().startswith("<"):
        message += http.proxy_note(address)  # the reply may be the proxy's own
    return RefusedError(message + http.quote(_server_words(body)), fault, _retry_after(headers or {}, body))


def unreadable(address: str, error: Exception, if_web_page: str, otherwise: str, remedy: Remedy) -> RequestError:
    """Return the error for a reply on which a client's reading failed."""
    unread = error.doc.lstrip() if isinstance(error, json.JSONDecodeError) else None
    if unread is not None and (not unread or unread.startswith("{")):
        return http.dropped(address)
    message = if_web_page if unread and unread.startswith("<") else otherwise
    return RequestError(
        message.format(address=address, ending=_usual_ending(address)) + http.proxy_note(address), remedy
    )


def _usual_ending(address: str) -> str:
    return "" if "/v1" in address else f" (most end in /v1, as in {address}/v1)"


def _server_words(body: str) -> str:
    if body.lstrip().startswith("<"):
        return ""
    try:
        error = json.loads(body)
    except (ValueError, RecursionError):
        return body
    while True:
        match error:
            case {"metadata": {"raw": str(passed_on)}} if passed_on:  # OpenRouter's own message says nothing
                return _server_words(passed_on)
            case {"metadata": {"raw": dict(inner)}} | {"error": dict(inner)} | [dict(inner), *_]:
                error = inner
            case {"message": str(words)} | {"error": str(words)} | {"detail": str(words)}:
                return words
            case _:
                return str(error)


def _retry_after(headers: Mapping[str, str], body: str) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    if in_body := re.search(r'"retryDelay":\s*"(\d+(\.\d+)?)s"', body):  # Gemini
        return float(in_body[1])
    try:
        return max(0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    except ValueError:
        return None
