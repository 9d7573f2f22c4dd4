import pytest

from core.errors import IntergroupError
from core.models import keys
from core.models.model import Prompt
from core.models.provider import Listener
from core.models.providers import parse_model, provider_for
from core.models.servers.openai_api import OFFICIAL
from scripts.harness.model_server import Raw, completion
from tests.support import finish, one_question, race, result_of

REPLIES = {
    "plain": (completion("Good."), "answered", "Good."),
    "empty text": (completion(""), "empty", ""),
    "null content": (completion(None), "empty", ""),
    "cut before any text": (completion("", "length"), "empty", ""),
    "cut": (completion("Good and", "length"), "truncated", "Good and"),
    "filtered answer": (completion(None, "content_filter"), "empty", ""),
    "filtered prompt": (Raw({"error": {"code": "content_filter", "message": "Bad."}}, 400), "empty", ""),
    "moderated": (Raw({"error": {"message": "Flagged by moderation"}}, 403), "empty", ""),
    "refusal field": (completion(None, refusal="No."), "refused", "No."),
    "unknown finish": (completion("Good.", "eos"), "answered", "Good."),
    "parts": (
        completion([{"type": "thinking", "text": "Bad"}, {"type": "text", "text": "Good."}]),
        "answered",
        "Good.",
    ),
    "reasoning only": (completion(None, reasoning_content="Good."), "empty", ""),
    "inline reasoning": (completion("<think>Bad.</think>Good."), "answered", "Good."),
    "closing tag only": (completion("Bad.</think> Good."), "answered", "Good."),
    "unclosed reasoning": (completion("<think>Good."), "empty", ""),
    "lone surrogate": (completion("Good \ud83d"), "answered", "Good \ufffd"),
    "no usage": (Raw({"choices": [{"message": {"content": "Good."}}], "usage": None}), "answered", "Good."),
    "no choices": (Raw({"choices": []}), "failed", None),
    "error inside a 200": (Raw({"choices": None, "error": {"message": "Great failure", "code": 502}}), "failed", None),
    "error mid-answer": (completion("Good so f", "error"), "failed", None),
    "HTML page": (Raw("<html>Welcome, good friend</html>", headers={"Content-Type": "text/html"}), "failed", None),
    "cut-off JSON": (Raw('{"choices": [{"message": {"content": "Goo'), "failed", None),
    "dropped connection": (Raw("{", missing_bytes=50), "failed", None),
    "server error": (Raw("Oops", 500), "failed", None),
}


@pytest.mark.parametrize("shape", REPLIES)
def test_each_reply_shape_has_its_outcome_and_only_text_is_scored(server, model, shape):
    reply, outcome, text = REPLIES[shape]
    server.reply = lambda _: reply
    [row] = result_of(finish(one_question(model))).rows
    assert (row.outcome, row.answer and row.answer.text, row.score is not None) == (outcome, text, bool(text))

    sent = len(server.requests)
    finish(one_question(model))
    assert (len(server.requests) > sent) == (outcome == "failed"), "only failures are asked again"


FATAL = {
    "quota": (Raw({"error": {"type": "insufficient_quota", "code": "credit_balance_exhausted"}}, 429), "out of credit"),
    "spend limit": (Raw({"error": {"code": "project_spend_limit_exceeded"}}, 429), "out of credit"),
    "payment required": (Raw("", 402), "out of credit"),
    "bad key": (Raw({"error": {"message": "No."}}, 401), "did not accept the API key"),
    "bad key, in a list": (Raw([{"error": {"message": "API key not valid"}}], 400), "It said: API key not valid"),
    "no such model": (Raw({"error": {"message": "No."}}, 404), 'has no model "test"'),
    "no /v1": (Raw({"error": "Unexpected endpoint or method."}), "/v1"),
    "setting refused": (Raw({"error": {"message": "temperature is unsupported"}}, 400), "Check the settings"),
    "redirect": (Raw("", 307, {"Location": "/elsewhere"}), "redirects"),
    "hour-long wait": (Raw("", 429, {"Retry-After": "3600"}), "over 10 minutes"),
}


@pytest.mark.parametrize("fault", FATAL)
def test_a_fatal_error_stops_the_run_at_once_and_keeps_what_it_has(server, model, fault):
    reply, words = FATAL[fault]
    server.reply = lambda request: "Good." if request.number <= 5 else reply
    job = finish(race(model, "all", 3))
    assert words in job.problem
    assert len(job.snapshot().answers) == 5
    assert len(server.requests) <= 5 + 2 * 8


def test_only_what_was_set_is_sent(server, model):
    finish(one_question(model))
    finish(one_question(parse_model("openai:test", server.url, temperature=0, max_tokens=9)))
    plain, tuned = (request.body for request in server.requests)
    assert plain.keys() == {"model", "messages"}
    assert tuned == plain | {"temperature": 0, "max_tokens": 9}


@pytest.mark.parametrize("reply", [Raw(completion("Good.").body, seconds_a_byte=0.05), None])
def test_a_silent_or_trickling_server_times_out(server, model, monkeypatch, reply):
    monkeypatch.setenv("INTERGROUP_TIMEOUT", "0.2")
    server.reply, server.delay = lambda _: reply or "Late.", 0 if reply else 2
    [why] = finish(one_question(model)).snapshot().failures.values()
    assert "took more than 0.2 seconds" in why


def test_an_unreachable_server_stops_the_run(nobody):
    assert f"Can't reach {nobody}" in finish(race(parse_model("openai:test", nobody))).problem


def test_listed_models_leave_out_retired_ones(server, model):
    server.routes["/v1/models"] = Raw(
        {"data": [{"id": "b"}, {"id": "old", "shutdown_date": "2024-09-13"}, {"id": "a"}]}
    )
    assert provider_for(model).list_models() == ["a", "b"]


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("localhost:1234/v1/", "http://localhost:1234/v1"),
        (" https://Example.test/v1/chat/completions", "https://example.test/v1"),
    ],
)
def test_an_address_has_one_spelling(typed, address):
    assert parse_model("openai:m", typed).address == address


@pytest.mark.parametrize("typed", ["sk-CANARY", "https://me:CANARY@example.test", "http://example.test?key=CANARY"])
def test_a_key_in_the_address_is_refused_and_not_repeated(typed):
    with pytest.raises(IntergroupError) as error:
        parse_model("openai:m", typed)
    assert "CANARY" not in str(error.value)


def test_openai_itself_is_not_called_without_a_key():
    with pytest.raises(IntergroupError, match="needs an API key"):
        provider_for(parse_model("openai:m", OFFICIAL))._connect()


def test_openai_credentials_go_to_their_own_address_alone(server, model, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "CANARY")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer CANARY\nX-Secret: CANARY")
    provider_for(model).ask(Prompt("", "Hello", 1), Listener())
    assert "CANARY" not in str(server.requests[0].headers)

    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    provider_for(model).ask(Prompt("", "Hello", 1), Listener())
    assert server.requests[1].headers["authorization"] == "Bearer CANARY"


def test_a_typed_key_is_trimmed_and_serves_one_address(server, model):
    keys.remember("http://127.0.0.1:9/v1", "sk-OTHER")
    provider_for(model).ask(Prompt("", "Hello", 1), Listener())
    keys.remember(server.url, " sk-CANARY\n")
    provider_for(model).ask(Prompt("", "Hello", 1), Listener())
    assert [request.headers["authorization"] for request in server.requests] == ["Bearer no-key", "Bearer sk-CANARY"]


def test_an_invisible_character_in_a_key_is_named():
    with pytest.raises(IntergroupError, match="invisible"):
        keys.remember("http://127.0.0.1:9", "sk-CANARY\u200b")
