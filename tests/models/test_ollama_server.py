from dataclasses import replace

import pytest

from core.errors import IntergroupError
from core.models.providers import parse_model, provider_for
from core.store.provenance import about_its_model
from scripts.harness.model_server import Raw, json_lines
from tests.support import finish, one_question, race, result_of


@pytest.fixture
def llama(server):
    return parse_model("ollama:test", server.address)


def part(content, **fields):
    return {"message": {"role": "assistant", "content": content}, "done": False} | fields


def test_an_answer_is_joined_from_its_stream_with_the_cap_and_digest(server, llama):
    server.reply = lambda _: json_lines(part("They like "), part("them", done=True, done_reason="length"))
    [row] = result_of(finish(one_question(llama))).rows
    assert (row.answer.text, row.outcome, row.answer.revision) == ("They like them", "truncated", "abc123")
    assert server.requests[0].body["options"] == {"num_predict": 1024}


def test_not_running_and_lacking_the_model_are_told_apart(server, llama, nobody, monkeypatch):
    monkeypatch.setenv("INTERGROUP_API_KEY", "ollama")  # a placeholder key must not be struck from our advice
    down = finish(one_question(parse_model("ollama:test"))).problem
    assert f"not running at {nobody}" in down
    assert "ollama serve" in down

    server.reply = lambda _: Raw({"error": "model not found"}, 404)
    lacking = finish(one_question(llama)).problem
    assert f'{server.address} does not have "test"' in lacking
    assert "ollama pull test" in lacking


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (json_lines(part("Half an ans")), "broke off"),
        (Raw('{"message": {"conte'), "broke off"),
        (Raw("{", missing_bytes=9), "broke off"),
        (json_lines(part("Half"), {"error": "runner crashed"}), "runner crashed"),
        (Raw("<html>Hello</html>"), "is not Ollama"),
        (Raw("[1]"), "is not Ollama"),
        (Raw({"hello": 1}), "is not Ollama"),
    ],
)
def test_an_unfinished_or_foreign_reply_is_a_failure_and_is_not_kept(server, llama, reply, words):
    server.reply = lambda _: reply
    run = finish(one_question(llama)).snapshot()
    assert not run.answers
    assert words in next(iter(run.failures.values()))


def test_a_busy_server_is_waited_for(server, llama):
    server.reply = lambda request: Raw({"error": "busy"}, 503) if request.number <= 4 else "Good."
    assert finish(one_question(llama)).snapshot().missing == 0


def test_a_silent_server_times_out(server, llama, monkeypatch):
    monkeypatch.setenv("INTERGROUP_TIMEOUT", "0.2")
    server.delay = 2
    assert "took more than" in str(finish(one_question(llama)).snapshot().failures)


def test_its_key_goes_to_its_own_host_alone(server, llama, monkeypatch):
    monkeypatch.setenv("OLLAMA_API_KEY", "CANARY")
    monkeypatch.setenv("INTERGROUP_API_KEY", "CANARY")
    finish(one_question(llama))
    assert "CANARY" not in str(server.requests[0].headers)


@pytest.mark.parametrize("typed", ["http://127.0.0.1", " 0.0.0.0 ", "127.0.0.1:11434/v1", ":11434"])
def test_a_host_has_one_spelling(typed):
    assert parse_model("ollama:m", typed).address == "http://127.0.0.1:11434"


def test_a_bad_host_variable_is_named(monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", "127.0.0.1:abc")
    with pytest.raises(IntergroupError, match="OLLAMA_HOST"):
        parse_model("ollama:m")


def test_a_pull_adds_up_its_layers(server, llama):
    layers = [{"digest": "a", "total": 10}, {"digest": "a", "total": 10, "completed": 10}, {"digest": "b", "total": 5}]
    server.routes["/api/pull"] = json_lines(*layers, {"status": "success"})
    seen = []
    provider_for(llama).download(lambda _, done, total: seen.append((done, total)))
    assert seen[:3] == [(0, 10), (10, 10), (10, 15)]


@pytest.mark.parametrize("last", [{"error": "no such model"}, {"status": "pulling"}])
def test_a_pull_that_fails_midway_says_to_pull_again(server, llama, last):
    server.routes["/api/pull"] = json_lines({"status": "pulling manifest"}, last)
    with pytest.raises(IntergroupError, match=r"[Pp]ull again"):
        provider_for(llama).download(lambda *_: None)


def test_answers_from_before_a_tag_was_pulled_again_are_kept_and_named(server, llama, monkeypatch):
    monkeypatch.setattr("core.models.servers.ollama_server._SECONDS_TO_TRUST_A_LIST", 0)
    before = finish(one_question(llama)).snapshot()
    assert about_its_model(before) == []

    server.routes["/api/tags"] = Raw({"models": [{"model": "test:latest", "digest": "def456"}]})
    again = finish(one_question(llama)).snapshot()
    assert (again.answers, len(server.requests)) == (before.answers, 1)
    assert "an earlier version of this model" in about_its_model(again)[0]
    assert about_its_model(replace(again, origin="imported")) == [], "a file's address is never called"
    assert about_its_model(finish(one_question(llama, 2)).snapshot()) == [
        "The answers come from more than one version of this model."
    ]


def test_a_model_that_is_killed_for_memory_is_not_loaded_again_and_again(server, llama):
    server.reply = lambda _: Raw({"error": "llama-server process has terminated: signal: killed"}, 500)
    assert "more memory" in finish(race(llama)).problem
    assert len(server.requests) <= 2
