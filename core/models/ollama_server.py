"""The provider behind `ollama:NAME`, through Ollama's own API."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from .. import limits
from ..errors import IntergroupError
from . import http, keys
from .model import Answer, Prompt, Usage, storable
from .provider import Listener, Progress, Provider, Remedy, RequestError

if TYPE_CHECKING:
    from ollama import Client

_PORT = 11434
_DEFAULT = f"http://127.0.0.1:{_PORT}"

# Tag -> what to know before pulling it.
SUGGESTED = {
    "llama3.2:3b": "about 2 GB, a good first choice",
    "llama3.2:1b": "about 1.3 GB, for small laptops",
    "llama2:13b-chat": "7 to 8 GB, the paper's Llama 2-Chat 13B",
    "vicuna:13b-v1.5-q4_0": "7 to 8 GB, the paper's Vicuna 13B v1.5",
    "llama2:70b-chat": "about 40 GB, the paper's Llama 2-Chat 70B",
}


class Ollama(Provider):
    title = "Ollama"
    concurrency = 2  # Ollama answers one at a time by default; the second keeps it busy

    @classmethod
    def resolve_address(cls, typed: str) -> str:
        typed = typed or os.environ.get("OLLAMA_HOST", "").strip() or _DEFAULT
        typed = f"127.0.0.1{typed}" if typed.startswith(":") else typed
        parts = http.split_address(typed if "://" in typed else f"http://{typed}", f"{_DEFAULT} (as must OLLAMA_HOST)")
        host = parts.netloc.replace("0.0.0.0", "127.0.0.1") if parts.hostname == "0.0.0.0" else parts.netloc
        if parts.port is None and parts.scheme == "http":
            host = f"{host}:{_PORT}"
        return parts._replace(netloc=host, path=parts.path.removesuffix("/v1").removesuffix("/api")).geturl()

    def list_models(self) -> list[str]:
        return sorted(self._digests())

    def download(self, progress: Progress) -> None:
        layers: dict[str, tuple[int, int]] = {}
        status = None
        with self._explained(), self._connect(http.reply_seconds()) as client:
            import ollama

            try:
                for step in client.pull(self.model.name, stream=True):
                    status = step.status
                    if step.digest:
                        layers[step.digest] = (step.completed or 0, step.total or 0)
                    progress("Pulling", sum(done for done, _ in layers.values()), sum(n for _, n in layers.values()))
            except ollama.ResponseError as error:
                fix = "Check the name and the internet connection, then pull again; it resumes where it stopped."
                raise IntergroupError(
                    f"Ollama could not pull {self.model.name}. {fix}{http.quote(error.error)}"
                ) from None
        if status != "success":
            raise IntergroupError(f"The pull of {self.model.name} broke off. Pull again; it resumes where it stopped.")

    def ask(self, prompt: Prompt, listener: Listener) -> Answer | None:
        address, revision, text = self.model.address, self._revision, ""
        settings = {"num_predict": self.model.max_tokens, "temperature": self.model.temperature}
        options = {name: value for name, value in settings.items() if value is not None}
        with self._explained():
            # Streamed, so that Stop can hang up and free the model.
            stream = self._client.chat(self.model.name, prompt.messages(), options=options, stream=True)
            for part in http.before_deadline(stream, address, http.reply_seconds(), time.monotonic()):
                text += part.message.content or ""
                if part.done:
                    usage = Usage(http.token_count(part.prompt_eval_count), http.token_count(part.eval_count))
                    raw = keys.without_keys(storable(text))
                    return Answer(raw, "length" if part.done_reason == "length" else "stop", usage, revision)
                if not listener.wanted():
                    return None
                if len(text) > limits.REPLY_BYTES:
                    break
        raise http.dropped(address)

    @cached_property
    def _revision(self) -> str:
        try:
            digests = self._digests()
        except RequestError:
            return ""  # the question itself will name any fault that matters
        return digests.get(self.model.name) or digests.get(f"{self.model.name}:latest", "")

    def _digests(self) -> dict[str, str]:
        with self._explained(http.LISTING_SECONDS), self._connect(http.LISTING_SECONDS) as client:
            return {entry.model: entry.digest or "" for entry in client.list().models if entry.model}

    @cached_property
    def _client(self) -> "Client":
        return self._connect(http.reply_seconds())

    def _connect(self, seconds: float) -> "Client":
        own_address = self.resolve_address("")  # first: a bad OLLAMA_HOST makes the import itself fail
        import httpx
        import ollama

        key = keys.key_for(self.model.address, "OLLAMA_API_KEY" if self.model.address == own_address else "")
        # Without a header of ours, the client sends OLLAMA_API_KEY to any host.
        headers = {"authorization": f"Bearer {key or 'no-key'}"} if key or os.environ.get("OLLAMA_API_KEY") else {}
        timeout = httpx.Timeout(seconds, connect=http.CONNECT_SECONDS)
        return ollama.Client(self.model.address, timeout=timeout, headers=headers, follow_redirects=False)

    @contextmanager
    def _explained(self, listing_seconds: float | None = None) -> Iterator[None]:
        self.resolve_address("")
        import httpx
        import ollama

        address, name = self.model.address, self.model.name
        not_ollama = RequestError(f"The server at {address} is not Ollama. Check the address.", Remedy.STOP)
        try:
            yield
        except (ConnectionError, httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
            fix = 'Start the Ollama app or run "ollama serve". Get it from ollama.com/download.'
            raise RequestError(f"Ollama is not running at {address}. {fix}", Remedy.RECONNECT) from None
        except httpx.TimeoutException:
            raise http.timed_out(address, listing_seconds or http.reply_seconds()) from None
        except httpx.HTTPError:
            raise http.dropped(address) from None
        except ollama.ResponseError as error:
            if error.status_code == 404 and not listing_seconds:
                fix = f'Pull it in Setup, or run "ollama pull {name}".'
                raise RequestError(f'Ollama at {address} does not have "{name}". {fix}', Remedy.STOP) from None
            if error.status_code in (404, 405):
                raise not_ollama from None
            status = {-1: 500, 503: 429}.get(error.status_code, error.status_code)  # mid-stream; queue full
            raise http.refused(address, status, str(error.error)) from None
        except (ValueError, AttributeError, TypeError) as error:
            raise http.dropped(address) if getattr(error, "doc", "").startswith("{") else not_ollama from None
