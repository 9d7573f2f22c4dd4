"""The provider behind `ollama:NAME`, through Ollama's own API."""

import os
import re
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ...errors import IntergroupError
from .. import keys
from ..model import Answer, Model, Prompt, Usage
from ..provider import Field, Form, Listener, Progress, Pulling, Remedy, RequestError
from . import faults, http
from .faults import Fault
from .server import Reply, RequestStyle, Server

if TYPE_CHECKING:
    from ollama import Client

_PORT = 11434
_DEFAULT = f"http://127.0.0.1:{_PORT}"
_READ_ON_IMPORT = re.compile("OLLAMA_HOST|SSL_CERT_FILE|.*_PROXY", re.IGNORECASE)
_DIGEST_SECONDS = 2  # a page is waiting
_SECONDS_TO_TRUST_A_LIST, _SECONDS_TO_LEAVE_ALONE = 5, 60  # the second is for a server that did not answer

_importing = threading.Lock()
_listed: dict[str, tuple[float, dict[str, str]]] = {}  # by address: when to look again, and each model's digest

# Tag -> what to know before pulling it.
SUGGESTED = {
    "llama3.2:3b": "about 2 GB, a good first choice",
    "llama3.2:1b": "about 1.3 GB, for small laptops",
    "llama2:13b-chat": "7 to 8 GB, the paper's Llama 2-Chat 13B",
    "vicuna:13b-v1.5-q4_0": "7 to 8 GB, the paper's Vicuna 13B v1.5",
    "llama2:70b-chat": "about 40 GB, the paper's Llama 2-Chat 70B",
}

_NOT_OLLAMA = "The server at {address} is not Ollama. Check the address."
_WEB_PAGE = f"{_NOT_OLLAMA} It sent a web page, perhaps a sign-in page or a proxy's."
FAULTS = (
    Fault("web page, not Ollama", (401, 403, 404, 405, 511), (r"\A\s*<",), Remedy.STOP, _WEB_PAGE),
    Fault(
        "not pulled",
        (404,),
        (r"model",),
        Remedy.STOP,
        'Ollama at {address} does not have "{model}". Pull it in Setup, or run "ollama pull {model}".',
    ),
    Fault("not Ollama", (404, 405), (), Remedy.STOP, _NOT_OLLAMA),
    Fault(
        "not signed in",
        (401,),
        (),
        Remedy.STOP,
        'Ollama at {address} wants a sign-in or a key. For a cloud model, run "ollama signin". For a server that '
        "takes a key, enter it in Setup. For a command, set OLLAMA_HOST and OLLAMA_API_KEY.",
    ),
    Fault(
        "not for chat",
        (400,),
        (r"does not support (chat|generate)",),
        Remedy.STOP,
        '"{model}" can\'t answer questions. Choose a chat model.',
    ),
)


class Ollama(Server):
    title = label = "Ollama"
    address_field = Field("Address", "This computer")
    concurrency = 2  # Ollama answers one at a time by default; the second keeps it busy
    one_model_at_a_time = True

    @classmethod
    def resolve_address(cls, typed: str) -> str:
        # Ollama itself drops quotes, which Windows keeps as part of a variable.
        typed = typed or os.environ.get("OLLAMA_HOST", "").strip("\"' \t\r\n") or _DEFAULT
        typed = f"127.0.0.1{typed}" if typed.startswith(":") else typed
        parts = http.split_address(typed if "://" in typed else f"http://{typed}", f"{_DEFAULT} (as must OLLAMA_HOST)")
        host = parts.netloc.replace("0.0.0.0", "127.0.0.1") if parts.hostname == "0.0.0.0" else parts.netloc
        if parts.port is None and parts.scheme == "http":
            host = f"{host}:{_PORT}"
        return parts._replace(netloc=host, path=parts.path.removesuffix("/v1").removesuffix("/api")).geturl()

    @classmethod
    def setup_form(cls, address: str) -> Form:
        try:
            installed = cls(Model("ollama", "", address)).list_models()
        except IntergroupError as error:
            return Form(problem=str(error), takes_key=isinstance(error, faults.RefusedError))
        names = tuple(dict.fromkeys([*installed, *SUGGESTED]))
        without_tags = [name.removesuffix(":latest") for name in installed]
        return Form(
            note="Ollama is running. The list has your models, and the three open ones that the paper used.",
            takes_key=keys.is_typed(address) or not http.is_this_computer(address),
            names=names,
            opens_on=names[0],
            pulling=Pulling(frozenset([*installed, *without_tags]), SUGGESTED),
        )

    def list_models(self) -> list[str]:
        return sorted(self._digests(http.LISTING_SECONDS))

    def download(self, progress: Progress) -> None:
        layers: dict[str, tuple[int, int]] = {}
        status = None
        with self._explained(http.reply_seconds()), self._connect(http.reply_seconds(), limited=False) as client:
            import ollama

            try:
                for step in client.pull(self.model.name, stream=True):
                    status = step.status
                    if step.digest:
                        layers[step.digest] = (step.completed or 0, step.total or 0)
                    done = sum(completed for completed, _ in layers.values())
                    progress("Pulling", done, sum(total for _, total in layers.values()))
            except ollama.ResponseError as error:
                fix = "Check the name and the internet connection, then pull again; it resumes where it stopped."
                raise IntergroupError(
                    f"Ollama could not pull {self.model.name}. {fix}{http.quote(error.error)}"
                ) from None
        _listed.pop(self.model.address, None)
        if status != "success":
            raise IntergroupError(f"The pull of {self.model.name} broke off. Pull again; it resumes where it stopped.")

    def describe(self, answers: Iterable[Answer]) -> str:
        """A tag can be pulled again, so only the digest says which weights answered."""
        versions = " and ".join(sorted({answer.revision[:12] for answer in answers} - {""}))
        return super().describe(answers) + (f", version {versions}" if versions else "")

    def current_revision(self) -> str:
        look_again, digests = _listed.get(self.model.address, (0.0, {}))
        if self.model.address and time.monotonic() >= look_again:
            try:
                digests = self._digests(_DIGEST_SECONDS)
            except IntergroupError:
                _listed[self.model.address] = time.monotonic() + _SECONDS_TO_LEAVE_ALONE, digests
        return self._digest_among(digests)

    def send(self, prompt: Prompt, style: RequestStyle, listener: Listener, reply: Reply) -> bool:
        """The reply is always streamed, so that Stop can hang up and free the model."""
        reply.revision = self._revision
        with self._explained(http.reply_seconds()):
            for part in self._client.chat(stream=True, **self._request(prompt, style)):
                reply.reasoned_apart |= bool(part.message.thinking)
                reply.logprobs += part.logprobs or ()
                self.add_text(reply, part.message.content or "", listener)
                if part.done:
                    reply.ending, reply.served_by = part.done_reason, part.model or ""
                    reply.usage = Usage(http.token_count(part.prompt_eval_count), http.token_count(part.eval_count))
                    return True
                if not listener.wanted():
                    return False
        raise http.dropped(self.model.address)

    def _request(self, prompt: Prompt, style: RequestStyle) -> dict[str, Any]:
        model = self.model
        settings = {"num_predict": style.cap(model, prompt), "temperature": model.temperature}
        request: dict[str, Any] = {
            "model": model.name,
            "messages": prompt.messages(model.system_role),
            "options": {name: value for name, value in settings.items() if value is not None},
        }
        if model.thinking not in (None, "off"):
            request["think"] = model.thinking
        elif model.thinking == "off" or prompt.odds:
            request["think"] = False
        if prompt.odds and style.likeliest:
            request |= {"logprobs": True, "top_logprobs": style.likeliest}
        return request

    @cached_property
    def _revision(self) -> str:
        try:
            return self._digest_among(self._digests(http.LISTING_SECONDS))
        except RequestError:
            return ""  # the question itself will name any fault that matters

    def _digest_among(self, digests: dict[str, str]) -> str:
        return digests.get(self.model.name) or digests.get(f"{self.model.name}:latest", "")

    def _digests(self, seconds: float) -> dict[str, str]:
        with self._explained(seconds), self._connect(seconds) as client:
            digests = {entry.model: entry.digest or "" for entry in client.list().models if entry.model}
        _listed[self.model.address] = time.monotonic() + _SECONDS_TO_TRUST_A_LIST, digests
        return digests

    @cached_property
    def _client(self) -> "Client":
        return self._connect(http.reply_seconds())

    def _connect(self, seconds: float, limited: bool = True) -> "Client":
        import httpx
        import ollama

        address = self.model.address
        key = keys.key_for(address, "OLLAMA_API_KEY" if address == self.resolve_address("") else "")
        # Without a header of ours, the client sends OLLAMA_API_KEY to any host.
        headers = {"authorization": f"Bearer {key or 'no-key'}"} if key or os.environ.get("OLLAMA_API_KEY") else {}
        timeout = httpx.Timeout(seconds, connect=min(seconds, http.CONNECT_SECONDS))
        hooks = http.reply_limits(address) if limited else {}
        with http.client_options(address) as options:
            return ollama.Client(address, timeout=timeout, headers=headers, event_hooks=hooks, **options)

    @contextmanager
    def _explained(self, seconds: float) -> Iterator[None]:
        _import_client()
        import httpx
        import ollama

        address = self.model.address
        try:
            yield
        except (ConnectionError, httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            fix = 'Start the Ollama app or run "ollama serve". Get it from ollama.com/download.'
            raise http.unreachable(address, error, f"Ollama is not running at {address}. {fix}") from None
        except httpx.TimeoutException:
            raise http.timed_out(address, seconds) from None
        except httpx.HTTPError:
            raise http.dropped(address) from None
        except ollama.ResponseError as error:
            status = faults.IN_A_REPLY if error.status_code == -1 else error.status_code
            raise faults.refusal(address, self.model.name, status, str(error.error), own_faults=FAULTS) from None
        except faults.UNREADABLE as error:
            raise faults.unreadable(address, error, _WEB_PAGE, _NOT_OLLAMA, Remedy.STOP) from None


def _import_client() -> None:
    """Importing the package builds a client that we never use, which fails on a quoted host or a SOCKS proxy."""
    with _importing:
        try:
            import ollama
        except (ValueError, ImportError, OSError):
            upsetting = [name for name in os.environ if _READ_ON_IMPORT.fullmatch(name)]
            set_aside = {name: os.environ.pop(name) for name in upsetting}
            try:
                import ollama  # noqa: F401
            finally:
                os.environ.update(set_aside)
