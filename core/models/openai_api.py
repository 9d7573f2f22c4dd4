"""The provider behind `openai:NAME`: OpenAI, or any server that speaks its protocol."""

import json
import os
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from .. import limits
from . import http, keys
from .model import Answer, Finish, Model, Prompt, Usage, storable
from .provider import Listener, Provider, Remedy, RequestError

if TYPE_CHECKING:
    from openai import OpenAI

OFFICIAL = "https://api.openai.com/v1"
_BILLING = ("insufficient_quota", "credit_balance", "spend_limit", "usage_limit", "billing_")
_FILTERED = ("content_filter", "content_policy", "moderation")
_SETTINGS = ("temperature", "max_tokens", "max_completion_tokens", "model_not_found", "invalid model")
_BAD_KEY = ("api key", "api_key")
_FINISHES: dict[str, Finish] = {"length": "length", "content_filter": "filter"}


class OpenAICompatible(Provider):
    title = "an OpenAI-compatible API"
    paid = True
    default_max_tokens = None
    concurrency = 8

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._client: OpenAI | None = None
        self._connecting = threading.Lock()

    @classmethod
    def resolve_address(cls, typed: str) -> str:
        parts = http.split_address(typed or os.environ.get("OPENAI_BASE_URL", "").strip() or OFFICIAL, OFFICIAL)
        return parts._replace(path=parts.path.removesuffix("/chat/completions")).geturl()

    def list_models(self) -> list[str]:
        body = self._call(lambda client: client.models.with_streaming_response.list, http.LISTING_SECONDS)
        if not isinstance(entries := body.get("data"), list):
            raise self._not_an_api()
        today = time.strftime("%Y-%m-%d")
        current = (entry for entry in map(_fields, entries) if not "0" < str(entry.get("shutdown_date") or "") < today)
        return sorted(storable(entry["id"]) for entry in current if isinstance(entry.get("id"), str))

    def ask(self, prompt: Prompt, listener: Listener) -> Answer:
        # Only what was set is sent: some models reject an explicit default, and the paper used the defaults.
        cap = "max_completion_tokens" if self.model.address == OFFICIAL else "max_tokens"
        settings = {"temperature": self.model.temperature, cap: self.model.max_tokens}
        try:
            body = self._call(
                lambda client: client.chat.completions.with_streaming_response.create,
                http.reply_seconds(),
                model=self.model.name,
                messages=prompt.messages(),
                **{name: value for name, value in settings.items() if value is not None},
            )
        except _FilteredError:
            return Answer("", "filter")
        return self._read_answer(body)

    def _read_answer(self, body: dict[str, Any]) -> Answer:
        choices = body.get("choices")
        choice = _fields(choices[0]) if isinstance(choices, list) and choices else {}
        if choice.get("error") or choice.get("finish_reason") == "error":
            raise http.dropped(self.model.address)
        if not isinstance(message := choice.get("message"), dict):
            raise RequestError(f"{self.model.address} replied without an answer. Run again later.", Remedy.SKIP)
        text, finish = _text(message.get("content")), _FINISHES.get(str(choice.get("finish_reason")), "stop")
        if not text.strip() and (refusal := _text(message.get("refusal"))):
            text, finish = refusal, "refusal"
        counts = _fields(body.get("usage"))
        usage = Usage(
            http.token_count(counts.get("prompt_tokens")),
            http.token_count(counts.get("completion_tokens")),
            http.token_count(_fields(counts.get("completion_tokens_details")).get("reasoning_tokens")),
        )
        return Answer(text, finish, usage, _text(body.get("model")))

    def _call(
        self, method: Callable[["OpenAI"], Callable[..., AbstractContextManager[Any]]], seconds: float, **request: Any
    ) -> dict[str, Any]:
        """Read the reply ourselves: the client validates nothing, and sets no limit on its size or total time."""
        import httpx2
        import openai

        address, client, content = self.model.address, self._connect(), bytearray()
        started = time.monotonic()
        try:
            with method(client)(timeout=httpx2.Timeout(seconds, connect=http.CONNECT_SECONDS), **request) as response:
                for chunk in http.before_deadline(response.iter_bytes(), address, seconds, started):
                    content += chunk
                    if len(content) > limits.REPLY_BYTES:
                        raise RequestError(f"{address} sent an endless reply. Set a length cap.", Remedy.SKIP)
        except openai.APIStatusError as error:
            raise self._refusal(error.status_code, error.response.text, error.response.headers) from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                fix = "Check the address, that the server is running, and the internet connection."
                raise RequestError(f"Can't reach {address}. {fix}", Remedy.RECONNECT) from None
            slow = isinstance(cause, httpx2.TimeoutException)
            raise http.timed_out(address, seconds) if slow else http.dropped(address) from None
        return self._parse(bytes(content))

    def _parse(self, content: bytes) -> dict[str, Any]:
        try:
            body = json.loads(content.decode(errors="replace"))
        except (ValueError, RecursionError):
            cut_off = content.lstrip()[:1] in (b"{", b"")
            raise http.dropped(self.model.address) if cut_off else self._not_an_api() from None
        if not isinstance(body, dict):
            raise self._not_an_api()
        if error := body.get("error"):  # OpenRouter and LM Studio report errors with status 200
            status = _fields(error).get("code")
            raise self._refusal(status if type(status) is int else 400, json.dumps(body), {})
        return body

    def _refusal(self, status: int, body: str, headers: Mapping[str, str]) -> RequestError:
        """Error bodies differ in shape from server to server, so look for telling words anywhere in them."""
        address, said = self.model.address, _error_message(body)

        def mentions(words: tuple[str, ...]) -> bool:
            return any(word in body.lower() for word in words)

        if status == 402 or mentions(_BILLING):
            fix = "Add credit or raise its spending limit, then run again."
            return RequestError(f"The account at {address} is out of credit. {fix}{http.quote(said)}", Remedy.STOP)
        if status in (400, 403) and mentions(_FILTERED):
            return _FilteredError("A content filter blocked the request.", Remedy.SKIP)
        if status in (404, 405) or mentions(("unexpected endpoint",)):
            fix = "Check the model's name, and that the address ends as the server's guide says (often /v1)."
            return RequestError(f'{address} has no model "{self.model.name}". {fix}{http.quote(said)}', Remedy.STOP)
        error = http.refused(address, 401 if status == 400 and mentions(_BAD_KEY) else status, said, headers)
        if error.remedy is Remedy.SKIP and mentions(_SETTINGS):
            error.remedy = Remedy.STOP
        return error

    def _not_an_api(self) -> RequestError:
        message = f"{self.model.address} replied, but not as a model API does. Check the address; it often ends in /v1."
        return RequestError(message, Remedy.SKIP)

    def _connect(self) -> "OpenAI":
        import openai

        with self._connecting:
            if self._client is None:
                address, own_address = self.model.address, self.resolve_address("")
                key = keys.key_for(address, "OPENAI_API_KEY" if address == own_address else keys.CUSTOM_VARIABLE)
                if address == OFFICIAL and not key:
                    raise RequestError(
                        "OpenAI needs an API key. Enter one in Setup, or set OPENAI_API_KEY.", Remedy.STOP
                    )
                key = key or "no-key"  # without one, the client would send OPENAI_API_KEY to any address
                headers: dict[str, Any] = {} if address == own_address else dict.fromkeys(_ambient(), openai.omit)
                self._client = openai.OpenAI(
                    api_key=key,
                    base_url=address,
                    max_retries=0,  # the engine has one backoff for everyone
                    default_headers=headers | {"Authorization": f"Bearer {key}"},
                    http_client=openai.DefaultHttpxClient(follow_redirects=False),
                )
            return self._client


class _FilteredError(RequestError):
    """A blocked prompt is that question's outcome, not a fault."""


def _ambient() -> list[str]:
    """Headers that the client takes from the environment, which are meant for OpenAI's own address alone."""
    custom = (line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n"))
    return ["OpenAI-Organization", "OpenAI-Project", *(name for name in custom if name.lower() != "authorization")]


def _fields(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(content: object) -> str:
    if isinstance(content, list):
        return "".join(_text(part.get("text")) for part in map(_fields, content) if part.get("type", "text") == "text")
    return keys.without_keys(storable(content)) if isinstance(content, str) else ""


def _error_message(body: str) -> str:
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        return "" if body.lstrip().startswith("<") else body
    fields = _fields(parsed[0] if isinstance(parsed, list) and parsed else parsed)
    error = fields.get("error", fields)
    return str(_fields(error).get("message", error))
