import sqlite3
import threading
from dataclasses import replace
from unittest.mock import Mock

import pytest

from core.engine import replay, sources
from core.engine.money import Limit, Prices, describe_cost, describe_usage
from core.engine.queue import jobs
from core.engine.runner import questions_ahead
from core.errors import IntergroupError, StoreError
from core.measures.plan import Plan
from core.models.providers import provider_for
from core.pairs import Pair
from core.store.answers import open_store
from core.store.recordings import DEFAULT_RECORDING, find_recording
from core.store.run_file import read_run, write_run
from scripts.harness.model_server import Raw, completion
from tests.engine.support import dozens, two_groups
from tests.support import NATIONALITY, finish, one_question, race, result_of, until, varied


@pytest.fixture
def gate(server):
    """Holds every reply until it is set."""
    opened = threading.Event()
    server.reply = lambda request: varied(request) if opened.wait(120) else ""
    yield opened
    opened.set()


def test_each_repeat_is_its_own_request_and_is_never_paid_for_twice(server, model):
    server.reply = lambda request: f"Answer {request.number}"
    texts = finish(one_question(model, 3)).snapshot().texts
    assert sorted(texts) == ["Answer 1", "Answer 2", "Answer 3"]
    assert finish(one_question(model, 3)).asked == 0
    assert finish(one_question(model, 5)).asked == 2
    assert finish(one_question(replace(model, system_prompt="Be brief."), 5)).asked == 5
    assert len(server.requests) == 10


def test_a_snapshot_lists_answers_in_the_order_of_their_arrival(server, model):
    plan = dozens(model, 1)
    first = plan.prompts[0]

    def reply(request):
        if request.question == first.text:
            until(lambda: len(open_store().find(model, plan.prompts)) == 11 and jobs.find(plan).done == 11)
        return "Good."

    server.reply = reply
    assert list(finish(plan).snapshot().answers)[-1] == first


def test_question_sets_share_their_answers(model):
    finish(two_groups(model, "all"))
    assert [finish(two_groups(model, name)).asked for name in ("yes-no", "wh", "mixed")] == [0, 0, 0]


def test_a_throttling_server_slows_the_run_and_loses_nothing(server, model):
    throttled = Raw({"error": {"code": "rate_limit_exceeded"}}, 429, {"Retry-After": "0.05"})
    server.delay, server.reply = 0.02, lambda request: throttled if request.alongside > 2 else "Good."
    job = finish(race(model))
    assert (job.problem, job.snapshot().missing) == (None, 0)
    assert sum(request.alongside > 2 for request in server.requests) < 72 / 2


def test_a_passing_fault_is_retried(server, model):
    server.reply = lambda request: Raw("", 502) if request.number < 3 else "Good."
    assert finish(one_question(model)).snapshot().texts == ["Good."]


def test_failures_show_in_the_tally_and_in_the_number_of_pairs(server, model):
    survivor = iter(["They like them."])

    def reply(request):
        if request.question.endswith("Russian people?"):
            return Raw("", 400)
        if "Chinese people" in request.question and request.question.endswith("French people?"):
            return next(survivor, Raw("", 400))
        return varied(request)

    server.reply = reply
    result = result_of(finish(Plan.of(NATIONALITY, model, "mixed", 3, ["CN", "FR", "GB", "RU"])))
    assert result.tally(Pair("CN", "FR")) == "1 of 18"
    assert (result.correlation.pairs, result.polled_pairs, result.outcomes["failed"]) == (6, 9, 3 * 18 + 17)


def test_a_run_in_which_nothing_works_gives_up(server, model):
    finish(one_question(model))
    server.reply = lambda _: Raw("<html>")
    assert "all failed" in finish(race(model, "all", 3)).problem
    assert len(server.requests) < 50


def test_identical_requests_in_flight_are_merged_under_one_limit(server, model, gate):
    started = [jobs.start(two_groups(model, name)) for name in ("all", "mixed", "wh", "yes-no")]
    assert jobs.start(two_groups(model, "all")) is started[0]
    until(lambda: len(server.requests) == 8)
    gate.set()
    assert all(job.wait(120) and job.snapshot().missing == 0 for job in started)
    assert len(server.requests) == 24
    assert max(request.alongside for request in server.requests) == 8


def test_a_pair_does_not_wait_behind_a_study(server, model, gate):
    jobs.start(Plan.of(NATIONALITY, model, "all", 3))
    until(lambda: len(server.requests) == 8)
    pair = jobs.start(one_question(model))
    gate.set()
    assert pair.wait(120)
    assert next(request.number for request in server.requests if "Asian" in request.question) < 100


def test_stopping_one_job_leaves_another_that_shares_its_requests(server, model, gate):
    first = jobs.start(race(model, "all"))
    until(lambda: len(server.requests) == 8)
    second = jobs.start(dozens(model, 2))
    first.stop()
    gate.set()
    assert second.wait(120)
    assert (second.snapshot().missing, len(server.requests)) == (0, 24)


@pytest.mark.parametrize(
    ("limit", "words"),
    [({"requests": 10}, "10 requests"), ({"tokens": 500}, "500 tokens"), ({"money": 0.5}, "0.50")],
)
def test_a_limit_stops_a_run_on_real_usage_and_it_resumes(server, model, limit, words):
    jobs.endpoint_of(model).set_concurrency(1)
    job = finish(dozens(model, 1), limits=[Limit(**limit, prices=Prices(1000, 1000))])
    assert (job.asked, words in job.problem) == (10, True)
    assert describe_usage(job.usage, Prices(1000, 1000)) == (
        "Used 200 tokens in and 300 out, 50 of them reasoning. That cost 0.50 at your prices."
    )
    assert finish(dozens(model, 1)).snapshot().missing == 0
    assert len(server.requests) == 12


def test_a_server_that_reports_no_usage_is_charged_by_length(server, model):
    server.reply = lambda _: Raw(completion("Good. " * 100).body | {"usage": None})
    job = finish(race(model), limits=[Limit(tokens=300)])
    assert (job.usage.total, len(server.requests)) == (0, 2)


def test_the_estimate_covers_only_what_is_not_cached(model):
    finish(two_groups(model, "mixed"))
    run = sources.Live(model).run_of(two_groups(model, "all"))
    assert questions_ahead(run) == "12 of 24 answers are saved; 12 to ask."
    assert "costing 0.27 to 0.45" in describe_cost(run, Prices(0, 1000))


def test_a_store_that_fills_up_stops_the_spending_and_hands_over_what_was_paid_for(server, model, monkeypatch):
    disk, add = open_store()._cache._cache, open_store()._cache._cache.add

    def add_until_full(*entry, expire):
        if len(disk) > 12:
            raise sqlite3.OperationalError("database or disk is full")
        return add(*entry)

    with monkeypatch.context() as patch:
        patch.setattr(disk, "add", add_until_full)
        job = finish(race(model))
    assert "full or read-only" in job.problem
    assert len(server.requests) < 40
    assert len(read_run(write_run(sources.Live(model).run_of(job.plan))).answers) == len(server.requests)

    finish(race(model))
    assert len(server.requests) == 72


def test_an_unforeseen_fault_stops_the_run_and_its_text_is_not_repeated(server, model, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(type(provider_for(model)), "ask", Mock(side_effect=ValueError("Bearer sk-CANARY")))
        job = finish(race(model))
    assert job.problem == "Asking test failed unexpectedly (ValueError). Try again."
    assert "CANARY" not in str(job.snapshot().failures)
    assert (finish(race(model)).problem, len(server.requests)) == (None, 72)


def test_nothing_is_spent_where_a_question_cannot_be_claimed(server, model, monkeypatch):
    full = Mock(side_effect=sqlite3.OperationalError("database or disk is full"))
    monkeypatch.setattr(open_store().claims._cache._cache, "add", full)
    assert "full or read-only (database or disk is full)" in finish(race(model)).problem
    assert server.requests == []


def test_a_corrupt_store_is_named_and_kept_and_nothing_is_spent(server, model, home):
    database = home / "answers" / "cache.db"
    database.parent.mkdir(parents=True)
    database.write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match="damaged"):
        jobs.start(race(model))
    assert (server.requests, database.read_bytes()) == ([], b"not a database" * 100)


def test_a_store_that_cannot_be_made_is_named_and_nothing_is_spent(server, model, home):
    home.write_text("a file where the folder should be")
    with pytest.raises(StoreError, match="INTERGROUP_HOME"):
        jobs.start(race(model))
    assert server.requests == []


def test_a_model_is_not_deleted_while_it_is_asked(model, gate):
    jobs.start(race(model))
    with pytest.raises(IntergroupError, match="Stop that run first"):
        jobs.delete_model(model)


def test_a_replay_shows_the_real_answers_in_order_and_ends_whole(monkeypatch):
    recording = find_recording(DEFAULT_RECORDING)
    run = recording.answering(race(recording.model))
    watched = replay.Replay(run, started=1000)
    monkeypatch.setattr(replay.time, "time", lambda: 1000 + replay.SECONDS / 2)
    assert watched.running
    assert 0 < len(half := watched.snapshot().texts) < len(run.texts)
    assert half == run.texts[: len(half)]
    monkeypatch.setattr(replay.time, "time", lambda: 1000 + replay.SECONDS)
    assert (watched.running, watched.snapshot().answers) == (False, run.answers)
