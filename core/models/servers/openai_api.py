"""The provider behind `openai:NAME`: OpenAI, or any server that speaks its protocol."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from .. import keys
from ..form import Field, Form
from ..model import Answer, Model, Prompt, storable
from ..provider import Listener, Provider, Remedy, RequestError
from . import chat_replies, dialect, faults, http
from .dialect import Dialect

if TYPE_CHECKING:
    from openai import OpenAI

OFFICIAL = "https://api.openai.com/v1"

_THINKING_OFF: tuple[dict[str, Any], ...] = (
    {"reasoning_effort": "none"},  # OpenAI, Gemini, Ollama
    {"chat_template_kwargs": {"enable_thinking": False, "thinking": False}},  # vLLM, SGLang, llama.cpp
    {"thinking": {"type": "disabled"}},  # DeepSeek, GLM, Kimi
)


class OpenAICompatible(Provider):
    title = "an OpenAI-compatible API"
    label = "OpenAI-compatible API"
    address_field = Field("Address", OFFICIAL, "OpenAI, OpenRouter, LM Studio, vLLM and others.")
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

    @classmethod
    def setup_form(cls, address: str) -> Form:
        retired = "The paper's two GPT models are retired, so no current OpenAI model repeats them exactly."
        return Form(note=retired if address == OFFICIAL else "", takes_key=True, lists_on_request=True)

    @classmethod
    def served_by(cls, answer: Answer) -> str:
        return answer.served_by or answer.revision  # where the first stored format has it

    def list_models(self) -> list[str]:
        with self._reply("/models", http.LISTING_SECONDS) as chunks:
            entries = chat_replies.read_json(chunks, self.model).get("data")
        if not isinstance(entries, list):
            raise chat_replies.not_an_api(self.model.address)
        names = []
        for entry in map(chat_replies.fields, entries):
            if isinstance(entry.get("id"), str) and not _is_retired(entry):
                names.append(storable(entry["id"]))
        return sorted(names)

    def usual_seconds(self, prompt: Prompt) -> float:
        if http.is_this_computer(self.model.address):
            return 0.5 if prompt.odds else 10
        return (1 if prompt.odds else 6) / self.concurrency

    def ask(self, prompt: Prompt, listener: Listener) -> Answer | None:
        send = partial(self._send, prompt, listener=listener)
        return dialect.ask(self.model, prompt, send, listener.options, switches=len(_THINKING_OFF))

    def _send(self, prompt: Prompt, spoken: Dialect, listener: Listener) -> Answer:
        request = self._request(prompt, spoken)
        if listener.on_text and spoken.streams and not prompt.odds:
            request["stream"] = True
            if spoken.streams_usage:
                request["stream_options"] = {"include_usage": True}
        with self._reply("/chat/completions", http.reply_seconds(), request) as chunks:
            return chat_replies.read_answer(chunks, self.model, listener)

    def _request(self, prompt: Prompt, spoken: Dialect) -> dict[str, Any]:
        """Only what was set is sent: some models reject an explicit default, and the paper used the defaults."""
        model = self.model
        request: dict[str, Any] = {"model": model.name, "messages": prompt.messages(model.system_role)}
        if model.temperature is not None:
            request["temperature"] = model.temperature
        if cap := spoken.cap(model, prompt):
            newer_name = (model.address == OFFICIAL) != spoken.other_cap_name
            request["max_completion_tokens" if newer_name else "max_tokens"] = cap
        if prompt.odds and spoken.switch:
            request |= _THINKING_OFF[spoken.switch - 1]
        elif model.thinking == "off":
            request["reasoning_effort"] = "none"
        elif model.thinking:
            request["reasoning_effort"] = model.thinking
        if prompt.odds and spoken.likeliest:
            request |= {"logprobs": True, "top_logprobs": spoken.likeliest}
        return request

    @contextmanager
    def _reply(self, path: str, seconds: float, body: dict[str, Any] | None = None) -> Iterator[Iterator[bytes]]:
        """The reply's bytes, to read ourselves: the client validates nothing, and limits neither size nor time.

        Its typed methods are passed over, since they take most of a request's own time.
        """
        import httpx2
        import openai

        address, started = self.model.address, time.monotonic()
        send = self._connect().get if body is None else partial(self._connect().post, body=body)
        timeout = httpx2.Timeout(seconds, connect=http.CONNECT_SECONDS)
        try:
            response: Any = send(path, cast_to=httpx2.Response, stream=True, options={"timeout": timeout})
            with closing(response):
                yield http.before_deadline(response.iter_bytes(), address, seconds, started)
        except openai.APIStatusError as error:
            reply = error.response
            raise faults.refusal(address, self.model.name, reply.status_code, reply.text, reply.headers) from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                fix = "Check the address, that the server is running, and the internet connection."
                raise http.unreachable(address, cause, f"Can't reach {address}. {fix}") from None
            if isinstance(cause, httpx2.TimeoutException):
                raise http.timed_out(address, seconds) from None
            raise http.dropped(address) from None

    def _connect(self) -> "OpenAI":
        with self._connecting:
            if self._client is None:
                self._client = self._new_client()
            return self._client

    def _new_client(self) -> "OpenAI":
        import httpx  # noqa: F401 (openai looks into it once it is listed, and another thread may have half imported it)
        import openai

        address = self.model.address
        is_own_address = address == self.resolve_address("")
        key = keys.key_for(address, "OPENAI_API_KEY" if is_own_address else "")
        if address == OFFICIAL and not key:
            raise RequestError("OpenAI needs an API key. Enter one in Setup, or set OPENAI_API_KEY.", Remedy.STOP)
        key = key or "no-key"  # without one, the client would send OPENAI_API_KEY to any address
        headers: dict[str, Any] = {} if is_own_address else dict.fromkeys(_ambient_headers(), openai.omit)
        with http.client_options(address) as options:
            http_client = openai.DefaultHttpxClient(**options)
        return openai.OpenAI(
            api_key=key,
            base_url=address,
            max_retries=0,  # the engine has one backoff for everyone
            default_headers=headers | {"Authorization": f"Bearer {key}"},
            http_client=http_client,
        )


def _is_retired(entry: dict[str, Any]) -> bool:
    shutdown = entry.get("shutdown_date")
    return bool(shutdown) and str(shutdown) < time.strftime("%Y-%m-%d")


def _ambient_headers() -> list[str]:
    """Headers that the client takes from the environment, which are meant for OpenAI's own address alone."""
    custom = (line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n"))
    return ["OpenAI-Organization", "OpenAI-Project", *(name for name in custom if name.lower() != "authorization")]
