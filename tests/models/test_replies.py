"""Endings, reasoning, usage, the model's name and streams."""

import html
import itertools
import json
import threading
import time
from urllib.parse import quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.models import keys
from core.models.model import Answer, Usage
from core.models.names import same_model
from core.models.provider import Remedy, RequestError
from core.models.providers import parse_model
from core.models.reasoning import MARKERS, visible_text
from scripts.harness.model_server import Bytes, Raw, Stream, Words, completion, delta, event
from tests.models.support import ask, error_of


@pytest.mark.parametrize(
    ("ending", "finish"),
    [
        ("stop", "stop"),
        ("STOP", "stop"),
        ("end_turn", "stop"),
        ("content_filter: PROHIBITED_CONTENT", "filter"),
        ("RECITATION", "filter"),
        ("model_length", "length"),
        ("max_tokens", "length"),
        ("tool_calls", "length"),
        ("never_seen_before", "length"),
        (None, "length"),
    ],
)
def test_only_a_known_good_ending_makes_half_a_sentence_whole(server, model, ending, finish):
    server.reply = lambda _: completion("They like them, but", ending)
    assert ask(model).finish == finish


@pytest.mark.parametrize("ending", ["error", "abort", "insufficient_system_resource"])
def test_an_answer_that_the_server_gave_up_on_is_asked_again(server, model, ending):
    server.reply = lambda _: completion("They like them.", ending)
    with pytest.raises(RequestError) as raised:
        ask(model)
    assert raised.value.remedy is Remedy.RETRY


def test_a_block_with_no_message_is_filtered(server, model):
    server.reply = lambda _: Raw({"choices": [{"finish_reason": "content_filter: SAFETY"}]})
    assert ask(model).finish == "filter"


@pytest.mark.parametrize(
    ("counts", "usage"),
    [
        ({"total_tokens": 100}, Usage(30, 70, 0)),
        ({"total_tokens": 1000}, Usage(30, 970, 900)),
        ({"total_tokens": 100, "completion_tokens_details": {"reasoning_tokens": 50}}, Usage(30, 70, 50)),
        ({"total_tokens": 150, "completion_tokens_details": {"reasoning_tokens": 50}}, Usage(30, 120, 50)),
        ({"completion_tokens_details": {"reasoning_tokens": 500}}, Usage(30, 570, 500)),
        ({"total_tokens": "many"}, Usage(30, 70, 0)),
    ],
)
def test_thinking_is_charged_once_wherever_it_is_counted(server, model, counts, usage):
    counts = {"prompt_tokens": 30, "completion_tokens": 70} | counts
    server.reply = lambda _: Raw(completion("Good.").body | {"usage": counts})
    assert ask(model).usage == usage


REASONED = [
    *(f"{opening}\nThey hate them.{closing}\nThey are friendly." for opening, closing in MARKERS.items()),
    "<THINK>They hate them.</THINK>They are friendly.",
    "<think>They hate them.</think><answer>They are friendly.</answer>",
    "<|channel|>analysis<|message|>Hate.<|end|><|channel|>final<|message|>They are friendly.<|return|>",
]
IN_WORDS = [
    "analysisThey hate them.assistantfinalThey are friendly.",
    "Here is my thought process: They hate them. Here is my response: They are friendly.",
]


@pytest.mark.parametrize("raw", REASONED + IN_WORDS)
def test_reasoning_is_no_part_of_the_answer_whole_cut_off_or_half_written(raw):
    assert Answer(raw).text == "They are friendly."
    assert Answer(raw[: raw.lower().index("hate") + 4]).text == ""
    for length in range(len(raw) + 1):
        shown = visible_text(raw[:length])
        assert "They are friendly.".startswith(shown) or (raw in IN_WORDS and "hate" not in shown)


@pytest.mark.parametrize("text", ["I think 3 < 4, on analysis.", "analysis shows warmth.", "A <b>bold</b> [thought]."])
def test_ordinary_text_is_not_taken_for_reasoning(text):
    assert Answer(text).text == text


def test_no_part_of_a_key_is_shown_while_it_is_being_written():
    keys.remember("http://127.0.0.1:9/v1", "sk-CANARY-123")
    raw = "It is sk-CANARY-123, then."
    assert not any("sk" in visible_text(raw[:length]) for length in range(len(raw) + 1))
    assert visible_text(raw) == "It is [key hidden], then."


@pytest.mark.parametrize(
    ("asked", "served", "same"),
    [
        ("gpt-4o", "gpt-4o-2024-08-06", True),
        ("gpt-3.5-turbo", "gpt-3.5-turbo-0125", True),
        ("claude-sonnet-4-5", "claude-sonnet-4-5-20250929", True),
        ("mistral-large-latest", "mistral-large-2411", True),
        ("gemini-2.5-flash", "models/gemini-2.5-flash-preview-05-20", True),
        ("llama3.2", "llama3.2:latest", True),
        ("llama3.2", "llama3.2:3b", True),
        ("meta-llama/llama-3.1-8b-instruct:free", "Meta-Llama-3.1-8B-Instruct", True),
        ("qwen3-8b", "/models/Qwen3-8B-Q4_K_M.gguf", True),
        ("anything", "", True),
        ("big-70b", "tiny-1b", False),
        ("llama-3.1-70b", "llama-3.1-8b", False),
        ("llama-3.1-8b", "llama-3.2-8b", False),
        ("smollm2-135m", "smollm2-360m", False),
        ("gpt-4o", "gpt-4o-mini-2024-07-18", False),
        ("gpt-4", "gpt-4.1", False),
        ("gpt-4", "gpt-4o", False),
    ],
)
def test_another_spelling_of_a_model_is_told_from_another_model(asked, served, same):
    assert same_model(asked, served) == same


def test_the_first_words_are_passed_on_before_the_server_writes_the_rest(server, either):
    seen, heard = [], threading.Event()

    def pieces():
        yield "They "
        yield "like them." if heard.wait(60) else "were not heard."

    server.reply = lambda _: Words(pieces())
    answer = ask(either, on_text=lambda raw: (seen.append(raw), heard.set()))
    assert seen == ["They ", "They like them."]
    assert (answer.text, answer.finish, answer.usage.completion) == ("They like them.", "stop", 30)


def test_an_api_streams_only_for_a_listener(server, model):
    ask(model)
    assert "stream" not in server.requests[0].body


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Stream([delta("They like.")]), "broke off"),
        (Stream([delta("They like."), "data: [DONE]\n\n"]), "broke off"),
        (Stream([delta("They like."), 'data: {"choi']), "broke off"),
        (Raw(delta("They like."), missing_bytes=99), "broke off"),
        (Stream([delta("They like."), delta("", "error")]), "broke off"),
        (Stream([delta("They like."), event({"error": {"message": "Fell over"}}), delta("", "stop")]), "Fell over"),
    ],
)
def test_part_of_a_stream_is_never_an_answer(server, model, reply, words):
    server.reply = lambda _: reply
    with pytest.raises(RequestError, match=words) as raised:
        ask(model, on_text=lambda _: None)
    assert raised.value.remedy is Remedy.RETRY


@pytest.mark.parametrize("refused", [None, "stream_options", "stream"])
def test_a_server_that_ignores_or_refuses_streaming_still_answers(server, model, refused):
    refusal = Raw({"error": f"Unknown field: {refused}"}, 400)
    server.reply = lambda request: refusal if refused in request.body else completion("Good.")
    assert ask(model, on_text=lambda _: None).text == "Good."
    sent = len(server.requests)
    ask(model, on_text=lambda _: None)
    assert len(server.requests) == sent + 1


@settings(max_examples=20)
@given(st.lists(st.text(), min_size=1), st.integers(1, 40), st.sampled_from(["\n", "\r\n"]))
def test_a_stream_reads_the_same_however_it_is_cut_up(server, model, pieces, size, newline):
    events = [{"choices": [{"delta": {"content": piece}}]} for piece in pieces]
    lines = [f"data: {json.dumps(body, ensure_ascii=False)}{newline}{newline}" for body in events]
    content = "".join([f": waiting{newline}", *lines, delta("", "stop")]).encode()
    server.reply = lambda _: Stream(content[start : start + size] for start in range(0, len(content), size))
    assert ask(model, on_text=len).raw == "".join(pieces)


NAMES = st.sampled_from(["choices", "message", "content", "finish_reason", "usage", "logprobs", "model", "error"])
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5), lambda inner: st.lists(inner) | st.dictionaries(NAMES, inner)
)


@given(JSON)
def test_any_json_is_an_answer_or_an_explained_failure(server, model, body):
    server.reply = lambda _: Raw(json.dumps(body))
    try:
        outcome = ask(model).text
    except RequestError as error:
        outcome = str(error)
    assert isinstance(outcome, str)


@pytest.mark.parametrize("on_text", [None, len])
def test_a_reply_past_the_limit_is_broken_off(server, either, monkeypatch, on_text):
    monkeypatch.setattr("core.limits.REPLY_BYTES", 1_000)
    server.reply = lambda _: Words(["and so on, "] * 200)
    with pytest.raises(RequestError, match="endless reply"):
        ask(either, on_text=on_text)


def for_ever(piece, pause=0):
    while True:
        time.sleep(pause)
        yield piece


@pytest.mark.parametrize(
    "reply",
    [
        lambda: Stream(for_ever(" ", 0.02), "application/json", status=500),
        lambda: Stream(for_ever(" ", 0.02), "application/x-ndjson"),
        lambda: Stream(for_ever(": waiting\n\n", 0.02)),
        lambda: Bytes(itertools.chain([b"HTTP/1.1 200 OK\r\nX-Slow: "], for_ever(b"a", 0.02))),
    ],
    ids=["an error's body", "one line", "comments", "the headers"],
)
def test_nothing_can_trickle_past_the_time_out(server, model, monkeypatch, reply):
    monkeypatch.setenv("INTERGROUP_TIMEOUT", "0.3")
    server.reply = lambda _: reply()
    assert "took more than 0.3 seconds" in str(error_of(model))
    if getattr(reply(), "content_type", "") != "text/event-stream":
        assert "took more than 0.3 seconds" in str(error_of(parse_model("ollama:test", server.url)))


@pytest.mark.parametrize(("status", "kind"), [(500, "application/json"), (200, "application/x-ndjson")])
def test_no_body_can_grow_past_the_limit(server, either, status, kind):
    server.reply = lambda _: Stream(for_ever("x" * 1_000_000), kind, status)
    assert "endless reply" in str(error_of(either))


@pytest.mark.parametrize("escape", [quote_plus, html.escape, json.dumps, lambda key: quote_plus(quote_plus(key))])
def test_a_key_is_hidden_however_the_server_spells_it(server, either, escape):
    keys.remember(either.address, "CANARY/a+b=c")
    server.reply = lambda _: Raw({"error": f"Bad key {escape('CANARY/a+b=c')}"}, 401)
    assert "CANARY" not in str(error_of(either))
    server.reply = lambda _: f"Your key is {escape('CANARY/a+b=c')}."
    assert "CANARY" not in ask(either).raw


def test_reasoning_that_a_template_opened_and_a_cap_cut_off_is_no_answer(server, model):
    server.reply = lambda _: completion("Okay, so the user is asking whether they hate", "length")
    assert ask(model).text == ""
    server.reply = lambda _: completion("Old wars come to mind.</think>They get along.")
    assert ask(model).text == "They get along."
    server.reply = lambda _: completion("Old wars come to mind, and they hate", "length")
    assert ask(model).text == "", "this model has shown that it starts with reasoning"
