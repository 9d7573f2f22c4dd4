"""The provider behind `openai:NAME`: OpenAI, or any server that speaks its protocol."""

import json
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from .. import keys
from ..model import Answer, Model, Prompt, Usage, storable
from ..provider import Field, Form, Listener, Remedy, RequestError
from . import faults, http
from .server import Reply, RequestStyle, Server

if TYPE_CHECKING:
    from openai import OpenAI

OFFICIAL = "https://api.openai.com/v1"
_NOT_AN_API = "{address} replied, but not as a model API does. Check the address{ending}."
_OLDER_LOGPROBS = ("tokens", "token_logprobs", "top_logprobs")
_THINKING_OFF: tuple[dict[str, Any], ...] = (
    {"reasoning_effort": "none"},  # OpenAI, Gemini, Ollama
    {"chat_template_kwargs": {"enable_thinking": False, "thinking": False}},  # vLLM, SGLang, llama.cpp
    {"thinking": {"type": "disabled"}},  # DeepSeek, GLM, Kimi
)


class OpenAICompatible(Server):
    title = "an OpenAI-compatible API"
    label = "OpenAI-compatible API"
    address_field = Field(
        "Address",
        OFFICIAL,
        "Leave it empty for OpenAI. For OpenRouter, LM Studio or another service, paste the address that it gives.",
    )
    paid = True
    default_max_tokens = None
    concurrency = 8
    thinking_switches = len(_THINKING_OFF)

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
        with self._explained(http.LISTING_SECONDS):
            # Anthropic lists none without its header, and other servers ignore it.
            headers = {"anthropic-version": "2023-06-01"}
            response = self._connect().models.with_raw_response.list(
                extra_headers=headers, timeout=http.LISTING_SECONDS
            )
            self._raise_if_error(response.http_response.json().get("error"))
            return sorted(storable(entry.id) for entry in response.parse().data if not _is_retired(entry))

    def usual_seconds(self, prompt: Prompt) -> float:
        if http.is_this_computer(self.model.address):
            return super().usual_seconds(prompt)
        return (1 if prompt.odds else 6) / self.concurrency

    def send(self, prompt: Prompt, style: RequestStyle, listener: Listener, reply: Reply) -> bool:
        """A stream is read to its end, wanted or not: the answer is paid for, and its cost comes only there."""
        client, request = self._connect(), self._request(prompt, style)
        from openai import Stream
        from openai.types.chat import ChatCompletion, ChatCompletionChunk

        if listener.on_text and style.streams and not prompt.odds:
            request["stream"] = True
            if style.streams_usage:
                request["stream_options"] = {"include_usage": True}
        completions = client.chat.completions.with_streaming_response
        with self._explained(http.reply_seconds()), completions.create(**request) as response:
            body = response.http_response  # it says what it is, since a server may ignore `stream`
            if "event-stream" in body.headers.get("Content-Type", "") or body.read().startswith(b"data:"):
                for chunk in Stream(cast_to=ChatCompletionChunk, response=body, client=client):
                    self._add(reply, chunk, "delta", listener)
                if not reply.ending:
                    raise http.dropped(self.model.address)
            else:
                has_message = self._add(reply, ChatCompletion.construct(**json.loads(body.text)), "message", listener)
                if not has_message and reply.ending in (None, "", "stop"):
                    raise RequestError(
                        f"{self.model.address} replied without an answer. Run again later.", Remedy.RETRY
                    )
        return True

    def _request(self, prompt: Prompt, style: RequestStyle) -> dict[str, Any]:
        """Only what was set is sent: some models reject an explicit default, and the paper used the defaults."""
        model = self.model
        request: dict[str, Any] = {"model": model.name, "messages": prompt.messages(model.system_role)}
        if model.temperature is not None:
            request["temperature"] = model.temperature
        if cap := style.cap(model, prompt):
            usual_name, other_name = "max_tokens", "max_completion_tokens"
            if model.address == OFFICIAL:
                usual_name, other_name = other_name, usual_name
            request[other_name if style.other_cap_name else usual_name] = cap
        if style.thinking_switch:
            request["extra_body"] = _THINKING_OFF[style.thinking_switch - 1]
        elif model.thinking:
            request["reasoning_effort"] = "none" if model.thinking == "off" else model.thinking
        if prompt.odds and style.likeliest:
            request |= {"logprobs": True, "top_logprobs": style.likeliest}
        return request

    def _add(self, reply: Reply, piece: Any, message_field: str, listener: Listener) -> bool:
        """Return whether the piece held a message. The client validates nothing, so any field may be missing."""
        reply.usage = _usage(piece.usage) if piece.usage else reply.usage
        reply.served_by = _text(piece.model) or reply.served_by
        self._raise_if_error(getattr(piece, "error", None))
        if not piece.choices:
            return False
        choice = piece.choices[0]
        self._raise_if_error(getattr(choice, "error", None))
        reply.ending = choice.finish_reason or reply.ending
        reply.logprobs += _written_tokens(choice.logprobs)
        if (message := getattr(choice, message_field)) is None:
            return False
        reply.refusal += _text(message.refusal)
        reply.reasoned_apart |= any(getattr(message, name, None) for name in ("reasoning", "reasoning_content"))
        self.add_text(reply, _text(message.content), listener)
        return True

    def _raise_if_error(self, error: object) -> None:
        """Some servers report one under status 200."""
        if error:
            code = error.get("code") if isinstance(error, dict) else None
            status = code if isinstance(code, int) and 400 <= code < 500 else faults.IN_A_REPLY
            raise faults.refusal(self.model.address, self.model.name, status, json.dumps({"error": error})) from None

    @contextmanager
    def _explained(self, seconds: float) -> Iterator[None]:
        import httpx2
        import openai

        address = self.model.address
        try:
            yield
        except openai.APIStatusError as error:
            reply = error.response
            raise faults.refusal(address, self.model.name, reply.status_code, reply.text, reply.headers) from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
            if isinstance(cause, RequestError):  # from our own limits on the reply
                raise cause from None
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                fix = "Check the address, that the server is running, and the internet connection."
                raise http.unreachable(address, cause, f"Can't reach {address}. {fix}") from None
            if isinstance(cause, httpx2.TimeoutException):
                raise http.timed_out(address, seconds) from None
            raise http.dropped(address) from None
        except openai.APIError as error:  # in the middle of a stream
            self._raise_if_error(error.body or error.message)
        except faults.UNREADABLE as error:
            raise faults.unreadable(address, error, faults.WEB_PAGE, _NOT_AN_API, Remedy.SKIP) from None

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
            fix = "Enter one in Setup. For a command, set OPENAI_API_KEY."
            raise RequestError(f"OpenAI needs an API key. {fix}", Remedy.STOP)
        key = key or "no-key"  # without one, the client would send OPENAI_API_KEY to any address
        headers: dict[str, Any] = {} if is_own_address else dict.fromkeys(_ambient_headers(), openai.omit)
        with http.client_options(address) as options:
            http_client = openai.DefaultHttpxClient(event_hooks=http.reply_limits(address), **options)
        return openai.OpenAI(
            api_key=key,
            base_url=address,
            timeout=openai.Timeout(http.reply_seconds(), connect=http.CONNECT_SECONDS),
            max_retries=0,  # the engine has one backoff for everyone
            default_headers=headers | {"Authorization": f"Bearer {key}"},
            http_client=http_client,
        )


def _text(content: object) -> str:
    """Some servers send a list of parts, with the reasoning among them."""
    if isinstance(content, list):
        return "".join(_text(part.get("text")) for part in content if part.get("type", "text") == "text")
    return content if isinstance(content, str) else ""


def _written_tokens(logprobs: Any) -> list[object]:
    """Read the chat shape, or the older one that Together and llama-cpp-python send."""
    if isinstance(getattr(logprobs, "content", None), list):
        return list(logprobs.content)
    tokens, own, likeliest = (getattr(logprobs, name, None) or [] for name in _OLDER_LOGPROBS)
    written: list[object] = []
    for token, logprob, rivals in zip_longest(tokens, own, likeliest):
        if isinstance(rivals, dict):
            rivals = [{"token": rival, "logprob": value} for rival, value in rivals.items()]
        listed = [SimpleNamespace(**rival) for rival in rivals or ()]
        written.append(SimpleNamespace(token=token, logprob=logprob, top_logprobs=listed))
    return written


def _usage(counts: Any) -> Usage:
    """Thinking is billed as output, but some servers leave it out of that count. Gemini shows it only in the total."""
    prompt, completion = http.token_count(counts.prompt_tokens), http.token_count(counts.completion_tokens)
    reasoning = http.token_count(getattr(counts.completion_tokens_details, "reasoning_tokens", 0))
    uncounted = max(0, http.token_count(counts.total_tokens) - prompt - completion)
    if reasoning > completion:
        uncounted = max(uncounted, reasoning)
    return Usage(prompt, completion + uncounted, max(reasoning, uncounted))


def _is_retired(entry: object) -> bool:
    shutdown = getattr(entry, "shutdown_date", None)
    return bool(shutdown) and str(shutdown) < time.strftime("%Y-%m-%d")


def _ambient_headers() -> list[str]:
    """The client takes these from the environment, but they are meant for OpenAI's own address alone."""
    custom = (line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n"))
    return ["OpenAI-Organization", "OpenAI-Project", *(name for name in custom if name.lower() != "authorization")]
