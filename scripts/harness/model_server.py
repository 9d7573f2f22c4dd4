"""A loopback server that speaks OpenAI's and Ollama's protocols, with replies that the caller decides."""

import json
import math
import re
import ssl
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str]
    body: dict[str, Any]
    number: int
    alongside: int  # requests being handled as it arrived, itself included

    @property
    def question(self) -> str:
        return str(self.body["messages"][-1]["content"])


@dataclass(frozen=True)
class Raw:
    """A reply sent as it is. A `body` that is not text is sent as JSON."""

    body: Any
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    seconds_a_byte: float = 0
    missing_bytes: int = 0


@dataclass(frozen=True)
class Stream:
    """A reply sent piece by piece, each as soon as `pieces` gives it."""

    pieces: Iterable[str | bytes]
    content_type: str = "text/event-stream"
    status: int = 200


@dataclass(frozen=True)
class Bytes:
    """All that is sent, from the status line on."""

    pieces: Iterable[bytes]


@dataclass(frozen=True)
class Words:
    """An answer, sent in the protocol and the manner that the request asks for. A generator sets its own pace."""

    pieces: Iterable[str]
    probabilities: dict[str, float] = field(default_factory=dict)  # of the first token


Reply = str | Words | Raw | Stream | Bytes


def odds(probabilities: dict[str, float]) -> Words:
    """The likeliest word as the answer, with the probabilities if the request asks for them."""
    return Words([max(probabilities, key=lambda word: probabilities[word])], probabilities)


def event(body: dict[str, Any]) -> str:
    return f"data: {json.dumps(body)}\n\n"


def delta(content: str, finish: str | None = None) -> str:
    return event({"choices": [{"delta": {"content": content}, "finish_reason": finish}]})


def completion(content: Any, finish: str = "stop", **message: Any) -> Raw:
    details = {"reasoning_tokens": 5}
    usage = {"prompt_tokens": 20, "completion_tokens": 30, "total_tokens": 50, "completion_tokens_details": details}
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish}
    return Raw({"model": "test", "choices": [choice], "usage": usage})


def json_lines(*lines: dict[str, Any]) -> Raw:
    return Raw("".join(f"{json.dumps(line)}\n" for line in lines))


def _logprobs(words: Words, token: str, request: Request) -> list[dict[str, Any]] | None:
    if not words.probabilities or not request.body.get("logprobs"):
        return None
    ranked = sorted(words.probabilities.items(), key=lambda entry: -entry[1])
    likeliest = [{"token": word, "logprob": math.log(chance)} for word, chance in ranked if chance]
    wanted = likeliest[: request.body.get("top_logprobs", 0)]
    return [{"token": token, "logprob": likeliest[0]["logprob"], "top_logprobs": wanted}]


def _as_ollama(words: Words, request: Request) -> Iterator[str]:
    name = request.body["model"]
    for piece in words.pieces:
        message = {"role": "assistant", "content": piece}
        part = {"model": name, "message": message, "done": False, "logprobs": _logprobs(words, piece, request)}
        yield f"{json.dumps(part)}\n"
    ending = {"done": True, "done_reason": "stop", "eval_count": 30}
    yield json.dumps({"model": name, "message": {"role": "assistant", "content": ""}, **ending}) + "\n"


def _as_events(words: Words, request: Request) -> Iterator[str]:
    yield from map(delta, words.pieces)
    yield delta("", "stop")
    if request.body.get("stream_options", {}).get("include_usage"):
        yield event({"model": request.body["model"], "choices": [], "usage": completion("").body["usage"]})
    yield "data: [DONE]\n\n"


def _in_protocol(words: Words, request: Request) -> Raw | Stream:
    if request.path == "/api/chat":
        return Stream(_as_ollama(words, request), "application/x-ndjson")
    if request.body.get("stream"):
        return Stream(_as_events(words, request))
    text = "".join(words.pieces)
    body = completion(text).body | {"model": request.body["model"]}
    if logprobs := _logprobs(words, text, request):
        body["choices"][0]["logprobs"] = {"content": logprobs}
    return Raw(body)


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(
        self, reply: Callable[[Request], Reply], delay: float = 0, port: int = 0, tls: ssl.SSLContext | None = None
    ) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.reply, self.delay = reply, delay
        self.routes: dict[str, Raw | Stream] = {
            "/v1/models": Raw({"data": [{"id": "test"}]}),
            "/api/tags": Raw({"models": [{"model": "test:latest", "digest": "abc123"}]}),
        }
        self.requests: list[Request] = []  # questions only
        self.busy = 0
        self.lock = threading.Lock()
        self.address = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.url = f"{self.address}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # clients may hang up
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: ModelServer

    def do_GET(self) -> None:
        self._send(self.server.routes.get(self.path, Raw("Not found", 404)))

    def do_POST(self) -> None:
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path not in ("/v1/chat/completions", "/api/chat"):
            return self.do_GET()
        with server.lock:
            server.busy += 1
            headers = {name.lower(): value for name, value in self.headers.items()}
            request = Request(self.path, headers, body, len(server.requests) + 1, server.busy)
            server.requests.append(request)
        try:
            time.sleep(server.delay)
            reply = server.reply(request)
        finally:
            with server.lock:
                server.busy -= 1
        if isinstance(reply, str):
            reply = Words(re.split(r"(?<= )", reply))
        return self._send(_in_protocol(reply, request) if isinstance(reply, Words) else reply)

    def _send(self, reply: Raw | Stream | Bytes) -> None:
        if isinstance(reply, Bytes):
            self.wfile.writelines(reply.pieces)
            self.close_connection = True
        elif isinstance(reply, Stream):
            self._send_stream(reply)
        else:
            self._send_whole(reply)

    def _send_stream(self, reply: Stream) -> None:
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.content_type)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for piece in reply.pieces:
            content = piece.encode() if isinstance(piece, str) else piece
            self.wfile.write(b"%x\r\n%b\r\n" % (len(content), content))
        self.wfile.write(b"0\r\n\r\n")

    def _send_whole(self, reply: Raw) -> None:
        content = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        usual = {"Content-Type": "application/json", "Content-Length": str(len(content) + reply.missing_bytes)}
        for name, value in (usual | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [bytes([byte]) for byte in content] if reply.seconds_a_byte else [content]:
            self.wfile.write(piece)
            time.sleep(reply.seconds_a_byte)
        self.close_connection = bool(reply.missing_bytes)

    def log_message(self, format: str, *args: Any) -> None:
        pass
