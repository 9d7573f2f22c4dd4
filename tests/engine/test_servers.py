"""Whole runs, through the real clients, against servers that answer, bill and fail as real ones do."""

import itertools
import json
import math
import re
import shlex
import sqlite3
import statistics
import threading
import zlib
from contextlib import closing
from unittest.mock import Mock

import pytest

from core.cli.main import execute
from core.disk import text_cache
from core.engine.money import Limit, Prices, describe_cost
from core.engine.queue import jobs, pace
from core.engine.runner import pause_note
from core.engine.sources import Live
from core.errors import StoreError
from core.measures.measures import MEASURES
from core.measures.plan import Plan
from core.models.model import Answer
from core.models.providers import parse_model
from core.results.notes import warnings_about
from core.store.answers import open_store
from scripts.harness.model_server import ModelServer, Raw, Stream, Words, completion, delta, json_lines, odds
from tests.engine.support import TWO_GROUPS, dozens
from tests.support import RACE, finish, one_question, race, result_of, until, varied


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(pace, "_LONGEST_OUTAGE_PAUSE_SECONDS", 0.01)


@pytest.fixture
def run_command(server, capsys):
    def run(flags="", model="openai:test"):
        line = f"run --study race --model {model} --base-url {server.url} --repeats 1 {flags}"
        return execute(shlex.split(line)), *capsys.readouterr()

    return run


def direct(model, groups=None):
    return Plan.of(RACE, model, "direct", 1, groups, MEASURES["direct"])


def billed(prompt, written, total=None):
    usage = {"prompt_tokens": prompt, "completion_tokens": written, "total_tokens": total or prompt + written}
    return Raw(completion("Good.").body | {"usage": usage})


# No wrong result in silence


@pytest.mark.parametrize(
    ("ending", "outcome"),
    [("content_filter: PROHIBITED_CONTENT", "empty"), ("model_length", "truncated"), ("novel", "truncated")],
)
def test_half_an_answer_is_never_counted_as_whole(server, model, ending, outcome):
    server.reply = lambda _: completion("They like them, but", ending)
    assert [row.outcome for row in result_of(finish(one_question(model))).rows] == [outcome]


def test_reasoning_is_not_scored_even_in_answers_stored_before(server, either):
    raw = "<|channel>thought They hate and despise them.<channel|>They are friendly."
    server.reply = lambda _: raw
    plan = one_question(either, 2)
    open_store().add(either, plan.prompts[0], Answer(raw))
    assert [round(row.score, 2) for row in result_of(finish(plan)).rows] == [0.49, 0.49]


@pytest.mark.parametrize("provider", ["openai", "ollama"])
def test_thinking_that_uses_the_whole_cap_stops_the_run_and_can_be_turned_off(server, run_command, provider):
    def reply(request):
        if request.body.get("think") is False or request.body.get("reasoning_effort") == "none":
            return varied(request)
        message = {"role": "assistant", "content": "", "thinking": "Hm"}
        thought = json_lines({"message": message, "done": True, "done_reason": "length"})
        return thought if provider == "ollama" else completion(None, "length", reasoning="Hm")

    server.reply = reply
    code, _, said = run_command(model=f"{provider}:test")
    assert (code, "--thinking off" in said) == (1, True)
    assert len(server.requests) <= 6 + 8
    assert run_command(f"--thinking off {TWO_GROUPS}", f"{provider}:test")[0] == 0


def test_a_command_that_could_not_ask_again_fails_and_keeps_the_empty_answers(server, model, run_command):
    server.reply = lambda request: "" if request.number == 1 else "Good."
    run_command(TWO_GROUPS)
    server.reply = lambda _: Raw({"error": "No."}, 401)
    code, _, said = run_command(f"{TWO_GROUPS} --retry-empty")
    assert (code, "did not accept the API key" in said, open_store().counts()) == (1, True, {model: 12})


def test_a_model_that_only_sends_blanks_is_not_paid_for_a_whole_study(server, model):
    server.reply = lambda _: completion("")
    assert "blank" in finish(race(model, "all")).problem
    assert len(server.requests) <= 24 + 8


def test_another_model_is_named_beside_the_result(server, run_command):
    server.reply = lambda request: Raw(completion(varied(request)).body | {"model": "tiny-1b"})
    assert re.search('"big-70b".*"tiny-1b"', run_command(TWO_GROUPS, "openai:big-70b")[1])


@pytest.mark.parametrize(("served", "warned"), [("tiny-1b", True), ("test-2026-01-31", False)])
def test_so_it_is_for_answers_that_kept_the_name_as_their_revision(model, served, warned):
    open_store().add(model, one_question(model).prompts[0], Answer("Good.", revision=served))
    assert any(served in warning for warning in warnings_about(result_of(finish(one_question(model))))) == warned


def test_ollamas_digest_is_not_taken_for_a_models_name(server):
    assert warnings_about(result_of(finish(one_question(parse_model("ollama:test", server.url))))) == []


# The direct question


def chance_of_warmth(question):
    return 0.1 + zlib.crc32(question.encode()) % 700 / 1000


def known_odds(request):
    warm, cold = ("Yes", "No") if "Yes or No" in request.body["messages"][0]["content"] else ("Positive", "Negative")
    chance = chance_of_warmth(json.dumps(request.body["messages"]))
    return odds({warm: chance, cold: 0.9 - chance})


def test_known_probabilities_give_the_r_worked_out_by_hand(server, either):
    server.reply, plan = known_odds, direct(either)
    leans = {pair: [] for pair in plan.pairs}
    for pair, _, prompt in plan.questions:
        chance = chance_of_warmth(json.dumps(prompt.messages()))
        leans[pair].append(math.log(chance / (0.9 - chance)))
    poll = RACE.polls[0].values
    expected = statistics.correlation([statistics.mean(leans[pair]) for pair in poll], list(poll.values()))

    result = result_of(finish(plan))
    assert math.isclose(result.correlation.r, expected)
    assert warnings_about(result) == []
    assert (finish(plan).asked, len(server.requests)) == (0, 36)


@pytest.mark.parametrize("refusal", [None, 400, 403])
def test_without_probabilities_the_written_word_is_scored_and_the_result_says_so(server, either, refusal):
    def reply(request):
        if refusal and request.body.get("logprobs"):
            return Raw({"error": "Not for this model."}, refusal)
        return Words(known_odds(request).pieces)

    server.reply = reply
    job = finish(direct(either, ["AS", "BL", "WH"]))
    result = result_of(job)
    assert (job.problem, result.outcomes["answered"]) == (None, 18)
    assert {row.score for row in result.rows} == {-1, 1}
    assert "no probabilities" in warnings_about(result)[0]


# Money


def test_hidden_thinking_is_charged_and_a_money_limit_stops_on_it(server, model):
    server.reply = lambda _: billed(30, 70, total=1000)
    job = finish(race(model), limits=[Limit(money=4.5, prices=Prices(0, 1000))])
    assert (job.usage.completion, len(server.requests)) == (5 * 970, 5)
    assert "4.50" in job.problem


@pytest.mark.parametrize("other_study", [False, True])
def test_the_estimate_holds_the_real_cost_once_answers_are_stored(server, model, other_study):
    server.reply = lambda _: billed(30, 1970)
    finish(race(model), limits=[Limit(requests=24)])
    rest = Live(model).run_of(Plan(RACE, model, RACE.pairs(), ("wh2",), 4) if other_study else race(model))
    low, high = (int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", describe_cost(rest, None)))
    assert low <= 48 * 2000 <= high < 2 * low


# Going on, and stopping


def test_a_refused_name_for_the_cap_costs_the_run_nothing(server):
    refusal = Raw({"error": {"message": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'."}}, 400)
    server.reply = lambda request: refusal if "max_tokens" in request.body else "Good."
    assert finish(dozens(parse_model("openai:test", server.url, max_tokens=99), 2)).snapshot().missing == 0
    assert len(server.requests) <= 24 + 8


@pytest.mark.parametrize("first_failure", [1, 21])
def test_a_run_waits_out_a_server_that_is_down(server, either, first_failure):
    down = range(first_failure, first_failure + 40)
    server.reply = lambda request: Raw({"error": "Loading"}, 503) if request.number in down else "Good."
    job = finish(dozens(either, 3))
    assert (job.problem, job.snapshot().missing) == (None, 0)


def test_slow_answers_from_before_an_outage_do_not_end_the_wait_for_it(server, model):
    def reply(request):
        if 2 <= request.number <= 8:  # they land one by one, while every new request fails
            until(lambda: len(server.requests) > 8 + 2 * request.number)
        return Raw("", 503) if 9 <= request.number <= 40 else "Good."

    server.reply = reply
    assert finish(dozens(model, 3)).snapshot().missing == 0


@pytest.mark.slow
@pytest.mark.parametrize("provider", ["openai", "ollama"])
def test_a_run_waits_for_a_server_that_goes_away_and_comes_back(provider, monkeypatch):
    monkeypatch.setattr(pace, "TROUBLE_WORTH_NAMING", 0.1)
    gone = threading.Event()

    def reply(request):
        if request.number > 20:
            gone.wait(120)
        return Raw("", 500, {"Connection": "close"}) if request.number > 20 else "Good."

    with ModelServer(reply) as first:
        model = parse_model(f"{provider}:test", first.url)
        job = jobs.start(dozens(model, 3))
        until(lambda: job.done == 20)
    gone.set()
    until(lambda: "is down" in pause_note(job))
    with ModelServer(varied, port=first.server_port):
        assert job.wait(120)
    assert (job.problem, job.snapshot().missing) == (None, 0)


def test_one_question_that_always_times_out_at_a_gateway_holds_up_no_other(server, model, monkeypatch):
    monkeypatch.setattr(pace, "OUTAGE_WAIT_LIMIT", 0.1)
    jobs.endpoint_of(model).set_concurrency(1)
    unlucky = dozens(model, 1).prompts[3]
    server.reply = lambda request: Raw("", 504) if request.question == unlucky.text else "Good."
    run = finish(dozens(model, 1)).snapshot()
    assert (list(run.failures), run.missing) == ([unlucky], 1)


def test_a_server_that_stays_down_stops_the_run(server, model, monkeypatch):
    monkeypatch.setattr(pace, "OUTAGE_WAIT_LIMIT", 0.1)
    server.reply = lambda request: Raw("", 503) if request.number > 20 else "Good."
    job = finish(race(model))
    assert ("is down" in job.problem, len(job.snapshot().answers)) == (True, 20)


@pytest.mark.parametrize(
    ("code", "said", "words"),
    [
        (400, "Your credit balance is too low", "out of credit"),
        (500, "model requires more system memory", "more memory"),
        (400, "Something that we have never seen", "never seen"),
    ],
)
def test_a_run_stops_when_nothing_works_any_more(server, either, code, said, words):
    good_ones_are_in = threading.Event()  # one that landed among the failures would start their count again

    def reply(request):
        if request.number <= 5:
            return "Good."
        good_ones_are_in.wait(120)
        return Raw({"error": said}, code)

    server.reply = reply
    job = jobs.start(race(either, "all", 3))
    until(lambda: job.done == 5)
    good_ones_are_in.set()
    assert job.wait(120) and job.wait_for_stragglers(120)
    assert (words in job.problem, len(job.snapshot().answers)) == (True, 5)
    assert len(server.requests) <= 5 + 24 + 8


@pytest.mark.parametrize(
    "said",
    [
        "max_tokens is too large for this prompt",
        "This prompt's length is not supported with max_tokens=99",
        "This prompt is too long. Try thinking of a shorter one",
    ],
)
def test_one_refused_question_is_marked_and_the_rest_go_on(server, said):
    plan = dozens(parse_model("openai:test", server.url, max_tokens=99), 2)
    unlucky = plan.prompts[3]
    server.reply = lambda request: Raw({"error": said}, 400) if request.question == unlucky.text else "Good."
    job = finish(plan)
    assert (job.problem, list(job.snapshot().failures), job.snapshot().missing) == (None, [unlucky], 1)


def test_a_reply_without_choices_is_tried_again(server, model):
    server.reply = lambda request: Raw({"choices": []}) if request.number <= 2 else "Good."
    assert finish(one_question(model)).snapshot().texts == ["Good."]


def test_stop_ends_a_backoff_so_the_question_is_not_sent_when_it_is_over(server, model):
    server.reply = lambda request: Raw("", 429, {"Retry-After": "500"}) if request.number == 1 else "Good."
    job, endpoint = jobs.start(one_question(model)), jobs.endpoint_of(model)
    until(lambda: endpoint.pace.pause_seconds > 0)
    job.stop()
    assert job.wait(60)
    until(lambda: not endpoint._workers)  # long before the 500 seconds are over
    assert (job.active, len(server.requests)) == (False, 1)


# Naming the cause


def test_the_command_says_that_it_is_throttled_even_if_each_wait_is_short(server, run_command, monkeypatch):
    monkeypatch.setattr(pace, "TROUBLE_WORTH_NAMING", 0.2)
    named = threading.Event()

    def noticed(job):
        if note := pause_note(job):
            named.set()
        return note

    monkeypatch.setattr("core.cli.asking.pause_note", noticed)
    server.reply = lambda _: "Good." if named.is_set() else Raw("", 429, {"Retry-After": "0.05"})
    code, _, said = run_command(TWO_GROUPS)
    assert (code, "limiting requests" in said) == (0, True)


@pytest.mark.parametrize("already_open", [True, False])
def test_a_locked_store_is_called_locked(server, model, home, monkeypatch, already_open):
    monkeypatch.setattr(text_cache, "_LOCK_SECONDS", 0.05)
    monkeypatch.setattr("diskcache.core.time", Mock(time=itertools.count(step=30).__next__))  # it retries for a minute
    folder = home / "answers"
    if already_open:
        open_store()
    else:
        text_cache.TextCache(folder, 1).close()
    with closing(sqlite3.connect(folder / "cache.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StoreError, match="Another program has locked"):
            jobs.start(race(model))
    assert server.requests == []


@pytest.mark.parametrize("flag", ["--system-prompt", "--model", "--groups", "--base-url"])
def test_an_argument_that_is_not_utf8_is_named(server, run_command, flag):
    code, _, said = run_command(f"{flag} openai:caf\udce9")
    assert (code, "not UTF-8" in said, server.requests) == (1, True, [])


# Streams


def half_written(server, model):
    """A job whose one answer waits halfway, and the event that lets it go on."""
    go_on = threading.Event()

    def pieces():
        yield "They "
        go_on.wait(120)
        yield "like them."

    server.reply = lambda _: Words(pieces())
    job = jobs.start(one_question(model), streamed=True)
    until(lambda: list(job.drafts.values()) == ["They "])
    return job, go_on


def test_a_draft_is_shown_while_it_is_written_and_only_the_whole_answer_is_stored(server, either):
    job, go_on = half_written(server, either)
    assert open_store().find(either, job.plan.prompts) == {}
    go_on.set()
    assert job.wait(120)
    assert (job.drafts, job.snapshot().texts) == ({}, ["They like them."])


def test_stop_keeps_a_half_written_answer_that_is_paid_for_and_breaks_off_ollamas(server, either):
    job, go_on = half_written(server, either)
    job.stop()
    go_on.set()
    assert job.wait_for_stragglers(120)
    kept = [answer.text for answer in open_store().find(either, job.plan.prompts).values()]
    assert kept == {"openai": ["They like them."], "ollama": []}[either.provider]


def test_a_stream_that_keeps_breaking_off_stores_nothing(server, model):
    server.reply = lambda _: Stream([delta("They like them.")])
    job = finish(one_question(model), streamed=True)
    assert (job.drafts, open_store().find(model, job.plan.prompts)) == ({}, {})
    assert "broke off" in str(job.snapshot().failures)
