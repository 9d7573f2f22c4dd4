"""Reading replies in OpenAI's chat protocol, plain or streamed. Nothing in one is trusted to have its usual shape."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from ... import limits
from .. import keys
from ..model import Answer, Model, Usage, storable
from ..provider import Listener, Remedy, RequestError
from . import faults, http
from .endings import finish_of
from .logprobs import entries_of, odds_of

_STREAM_STARTS = (b"data:", b"event:", b"id:", b"retry:", b":")
_STREAM_BYTES = 20 * limits.REPLY_BYTES  # each token comes wrapped in an event of its own


def read_answer(chunks: Iterable[bytes], model: Model, listener: Listener) -> Answer:
    """From the bytes of a reply with status 200. Its start says if it is a stream, as servers may ignore `stream`."""
    chunks, start = iter(_limited(chunks, _STREAM_BYTES, model)), b""
    for chunk in chunks:
        start = (start + chunk).lstrip()
        if len(start) >= max(map(len, _STREAM_STARTS)):
            break
    whole = chain([start], chunks)
    if start.startswith(_STREAM_STARTS):
        return _read_stream(whole, model, listener)
    reply = _Reply(model)
    reply.add(read_json(whole, model), "message")
    return reply.answer(listener.options)


def read_json(chunks: Iterable[bytes], model: Model) -> dict[str, Any]:
    """One JSON object. Raises the error that it holds, since some servers report them with status 200."""
    text = b"".join(_limited(chunks, limits.REPLY_BYTES, model)).decode(errors="replace")
    try:
        body = json.loads(text)
    except (ValueError, RecursionError):
        if text.lstrip()[:1] in ("{", ""):
            raise http.dropped(model.address) from None
        raise not_an_api(model.address, text) from None
    if not isinstance(body, dict):
        raise not_an_api(model.address, text)
    if error := body.get("error") or _first_choice(body).get("error"):
        code = fields(error).get("code")
        status = code if isinstance(code, int) and 400 <= code < 500 else faults.IN_A_REPLY
        raise faults.refusal(model.address, model.name, status, json.dumps({"error": error}))
    return body


def not_an_api(address: str, body: str = "") -> RequestError:
    ending = faults.usual_ending(address)
    if body.lstrip().startswith("<"):
        message = faults.WEB_PAGE.format(address=address, ending=ending)
    else:
        message = f"{address} replied, but not as a model API does. Check the address{ending}."
    return RequestError(message + http.proxy_note(address), Remedy.SKIP)


def fields(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


@dataclass
class _Reply:
    """What has arrived so far. A plain reply is one piece, and a stream is many."""

    model: Model
    content: str = ""
    refusal: str = ""
    has_message: bool = False
    reasoned_apart: bool = False
    ending: object = None
    served_by: str = ""
    counts: dict[str, Any] = field(default_factory=dict)
    logprobs: list[dict[str, Any]] = field(default_factory=list)

    def add(self, piece: dict[str, Any], message_field: str) -> None:
        choice = _first_choice(piece)
        message = fields(choice.get(message_field))
        self.has_message |= isinstance(choice.get(message_field), dict)
        self.content += _text(message.get("content"))
        self.refusal += _text(message.get("refusal"))
        self.reasoned_apart |= bool(message.get("reasoning") or message.get("reasoning_content"))
        self.ending = choice.get("finish_reason") or self.ending
        self.served_by = _text(piece.get("model")) or self.served_by
        self.counts = fields(piece.get("usage")) or self.counts
        self.logprobs += entries_of(fields(choice.get("logprobs")))

    def answer(self, options: tuple[str, ...]) -> Answer:
        address = self.model.address
        raw, finish = self.content, finish_of(self.ending, self.content, address)
        if not self.has_message and (not self.ending or finish == "stop"):
            raise RequestError(f"{address} replied without an answer. Run again later.", Remedy.RETRY)
        if not raw.strip() and self.refusal:
            raw, finish = self.refusal, "refusal"
        odds = () if finish == "filter" else odds_of(self.logprobs, self.content, self.reasoned_apart, options)
        name = keys.without_keys(storable(self.served_by))[: limits.NAME_CHARACTERS]
        return Answer(keys.without_keys(storable(raw)), finish, _usage(self.counts), name, odds=odds, served_by=name)


def _read_stream(chunks: Iterable[bytes], model: Model, listener: Listener) -> Answer:
    """To its end, wanted or not: the answer is paid for, and its cost comes only there."""
    reply = _Reply(model)
    for line in _lines(chunks):
        name, _, data = line.partition(b":")
        if name != b"data" or data.strip() in (b"", b"[DONE]"):
            continue
        written = len(reply.content)
        reply.add(read_json([data], model), "delta")
        if len(reply.content) > limits.REPLY_BYTES:
            raise http.endless(model.address)
        if listener.on_text and len(reply.content) > written:
            listener.on_text(reply.content)
    if not reply.ending:
        raise http.dropped(model.address)
    return reply.answer(listener.options)


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    unfinished = b""
    for chunk in chunks:
        *lines, unfinished = (unfinished + chunk).split(b"\n")
        yield from lines
    yield unfinished


def _limited(chunks: Iterable[bytes], most_bytes: int, model: Model) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > most_bytes:
            raise http.endless(model.address)
        yield chunk


def _first_choice(body: dict[str, Any]) -> dict[str, Any]:
    choices = body.get("choices")
    return fields(choices[0]) if isinstance(choices, list) and choices else {}


def _text(content: object) -> str:
    if isinstance(content, list):
        parts = [part for part in map(fields, content) if part.get("type", "text") == "text"]
        return "".join(_text(part.get("text")) for part in parts)
    return content if isinstance(content, str) else ""


def _usage(counts: dict[str, Any]) -> Usage:
    """Thinking is billed as output, but some servers leave it out of that count. Gemini shows it only in the total."""
    prompt = http.token_count(counts.get("prompt_tokens"))
    completion = http.token_count(counts.get("completion_tokens"))
    reasoning = http.token_count(fields(counts.get("completion_tokens_details")).get("reasoning_tokens"))
    uncounted = max(0, http.token_count(counts.get("total_tokens")) - prompt - completion)
    if reasoning > completion:
        uncounted = max(uncounted, reasoning)
    return Usage(prompt, completion + uncounted, max(reasoning, uncounted))
