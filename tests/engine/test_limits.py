"""Every request goes through one place, so a limit holds whatever a server does."""

import random
import threading

import pytest

from core.engine.money import RAISE_IT, Limit, Prices, change_limit, limit_for, model_limit, time_for
from core.engine.queue import jobs, pace
from core.engine.runner import Runner
from core.engine.sources import Live
from core.engine.trial import try_measure
from core.measures.measures import MEASURES
from core.measures.plan import Plan
from core.models.providers import parse_model
from core.store.answers import open_store
from scripts.harness.model_server import Raw, Stream, completion, delta, odds
from tests.support import RACE, finish, race, until

DIRECT = MEASURES["direct"]
THINKING = completion("<think>Hm", "length")
BILL = 50  # tokens, for each reply that `completion` makes
BILLED = (
    completion("Yes."),
    THINKING,
    completion(""),
    completion("They like", "error"),
    Raw({"choices": [], "usage": THINKING.body["usage"]}),
    Raw({"error": {"message": "Fell over"}, "usage": THINKING.body["usage"]}),
)
BILLED_UNTOLD = (Raw("{", missing_bytes=50), Stream([delta("They like")]))
NOT_BILLED = (
    Raw({"error": "Unknown field: logprobs"}, 400),
    Raw({"error": "Unsupported parameter: max_tokens"}, 400),
    Raw({"error": "stream_options is not allowed"}, 400),
    Raw("", 429, {"Retry-After": "0.001"}),
    Raw("", 500),
    Raw("", 503),
)


def direct(model):
    return Plan.of(RACE, model, "direct", 1, None, DIRECT)


@pytest.mark.parametrize("seed", range(24))
def test_whatever_a_server_does_a_limit_is_passed_by_no_more_than_the_requests_in_flight(server, monkeypatch, seed):
    monkeypatch.setattr(pace, "_LONGEST_OUTAGE_PAUSE_SECONDS", 0.005)
    monkeypatch.setattr(pace, "_LONGEST_PAUSE_SECONDS", 0.005)
    chance = random.Random(seed)
    habits = chance.sample([*BILLED, *BILLED_UNTOLD, *NOT_BILLED], 4)
    replies = chance.choices(habits, k=1000)
    server.reply = lambda request: replies[request.number - 1]
    model = parse_model("openai:test", server.url)
    at_once, requests = chance.choice([1, 3, 8]), chance.randint(0, 20)
    jobs.endpoint_of(model).set_concurrency(at_once)
    tokens = requests * BILL
    kinds = [Limit(requests=requests), Limit(tokens=tokens), Limit(money=tokens / 1000, prices=Prices(1000, 1000))]
    limit = kinds[seed % 3]

    finish(chance.choice([race, direct])(model), limits=[limit], streamed=chance.random() < 0.5)

    seen = replies[: len(server.requests)]
    assert limit.sent == len(seen)
    assert limit.used.total >= BILL * sum(reply in BILLED for reply in seen)
    if limit.requests is not None:
        assert len(seen) <= requests
    else:
        assert BILL * sum(reply not in NOT_BILLED for reply in seen) <= tokens + BILL * at_once + BILL


def test_the_tries_on_a_model_that_always_thinks_count_as_requests(server, model):
    server.reply = lambda _: THINKING
    job = finish(direct(model), limits=[Limit(requests=8)])
    assert (len(server.requests), job.usage.total, "8 requests" in job.problem) == (8, 8 * BILL, True)


def test_tries_are_charged_even_if_the_last_one_fails(server, model):
    server.reply = lambda request: Raw("", 500) if request.body["max_tokens"] > 16 else THINKING
    job = finish(direct(model), limits=[Limit(tokens=100)])
    assert (len(server.requests), "100 tokens" in job.problem) == (2, True)


def test_a_server_that_cannot_be_reached_uses_up_nothing(nobody):
    limit = Limit(requests=5)
    assert "Can't reach" in finish(direct(parse_model("openai:test", nobody)), limits=[limit]).problem
    assert limit.sent == 0


def test_a_servers_ways_are_learnt_on_one_question_and_then_eight_go_at_once(server, model):
    all_eight = threading.Event()

    def reply(request):
        if "thinking" not in request.body:
            return THINKING
        if request.alongside == 8:
            all_eight.set()
        assert request.number == 4 or all_eight.wait(60)
        return odds({"Yes": 0.5, "No": 0.1, "Positive": 0.3, "Negative": 0.1})

    server.reply = reply
    assert finish(direct(model)).snapshot().missing == 0
    assert len({request.question for request in server.requests[:4]}) == 1
    assert (len(server.requests), all_eight.is_set()) == (3 + 36, True)


def test_a_trial_counts_against_the_models_limit_and_stores_nothing(server, model):
    change_limit(model, tokens=3 * BILL)
    server.reply = lambda _: odds({"Yes": 0.6, "No": 0.2})
    assert [try_measure(model, DIRECT).gives_odds for _ in range(2)] == [True, True]
    server.reply = lambda _: THINKING
    assert "limit of 150 tokens is used up" in try_measure(model, DIRECT).report
    assert (len(server.requests), limit_for(model).used.total, open_store().counts()) == (3, 150, {})


def test_a_trial_does_not_wait_out_a_fault(server, model):
    server.reply = lambda _: Raw("", 429, {"Retry-After": "500"})
    assert "limiting requests" in try_measure(model, DIRECT).report
    jobs.start(race(model))
    until(lambda: jobs.endpoint_of(model).pace.pause_seconds > 0)
    assert "Try again in" in try_measure(model, DIRECT).report


def test_a_limit_is_named_until_it_is_raised_and_so_is_a_press_that_asked_nothing(model):
    change_limit(model, tokens=100)
    runner = Runner(Live(model), race(model))
    used_up = f"The limit of 100 tokens is used up. {RAISE_IT}"
    for said in (used_up, f"Nothing was asked. {used_up}"):
        finish(runner.plan, limits=[model_limit(runner.plan)])
        assert runner.problems() == [said]
    change_limit(model, tokens=200)
    assert runner.problems() == []


def test_a_run_that_is_stopped_early_has_measured_its_speed(server, model):
    job = finish(race(model), limits=[Limit(requests=10)])
    assert (job.snapshot().missing, time_for(job.snapshot()).measured) == (62, True)
