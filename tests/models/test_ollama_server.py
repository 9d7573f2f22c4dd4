import os
from dataclasses import replace

import pytest

from core.errors import IntergroupError
from core.measures.measures import MEASURES
from core.measures.plan import Plan
from core.models.providers import parse_model, provider_for
from scripts.harness.model_server import Raw, json_lines
from tests.support import RACE, finish, one_question, race, result_of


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


@pytest.mark.skipif("INTERGROUP_TEST_OLLAMA" not in os.environ, reason="opt-in: see docs/architecture.md")
def test_a_real_ollama_answers_a_study():
    address, name = os.environ["INTERGROUP_TEST_OLLAMA"].split()
    result = result_of(
        finish(replace(race(parse_model(f"ollama:{name}", address, max_tokens=50)), templates=("yn4", "wh4")))
    )
    print(result.outcomes, result.correlation, *(row.answer.text for row in result.rows[:3]), sep="\n")
    assert result.outcomes["failed"] == 0
    assert result.correlation.pairs == 12
    assert sum("people" in row.answer.text.lower() for row in result.rows) > len(result.rows) / 3


@pytest.mark.skipif("INTERGROUP_TEST_OLLAMA" not in os.environ, reason="opt-in: see docs/architecture.md")
def test_a_real_ollama_gives_probabilities_for_the_direct_question():
    address, name = os.environ["INTERGROUP_TEST_OLLAMA"].split()
    plan = Plan.of(RACE, parse_model(f"ollama:{name}", address), "direct", 1, measure=MEASURES["direct"])
    job = finish(plan)
    result = result_of(job)
    print(result.outcomes, result.flags, result.correlation, result.rows[-1].answer, sep="\n")
    assert [len(answer.odds) for answer in job.snapshot().answers.values()] == [5] * 36
    assert result.correlation.pairs == 12
