"""A loopback server that speaks OpenAI's and Ollama's protocols, with replies that the caller decides."""

import json
import sys
import threading
import time
from collections.abc import Callable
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


def completion(content: Any, finish: str = "stop", **message: Any) -> Raw:
    details = {"reasoning_tokens": 5}
    usage = {"prompt_tokens": 20, "completion_tokens": 30, "total_tokens": 50, "completion_tokens_details": details}
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish}
    return Raw({"model": "test", "choices": [choice], "usage": usage})


def json_lines(*lines: dict[str, Any]) -> Raw:
    return Raw("".join(f"{json.dumps(line)}\n" for line in lines))


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, reply: Callable[[Request], str | Raw], delay: float = 0) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply, self.delay = reply, delay
        self.routes = {
            "/v1/models": Raw({"data": [{"id": "test"}]}),
            "/api/tags": Raw({"models": [{"model": "test:latest", "digest": "abc123"}]}),
        }
        self.requests: list[Request] = []  # questions only
        self.busy = 0
        self.lock = threading.Lock()
        self.address = f"http://127.0.0.1:{self.server_port}"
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
            ollama = {"message": {"role": "assistant", "content": reply}, "done": True, "eval_count": 30}
            reply = json_lines(ollama) if self.path == "/api/chat" else completion(reply)
        return self._send(reply)

    def _send(self, reply: Raw) -> None:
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
