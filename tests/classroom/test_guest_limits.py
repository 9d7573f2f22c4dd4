from dataclasses import replace

import pytest

from core.classroom import Classroom, Rules
from core.classroom.room import CLASS_SPENT, SHARE_SPENT, member_id
from core.classroom.visitor import Visitor
from core.engine.money import change_limit, limit_for
from core.engine.queue import jobs
from core.engine.runner import Runner
from core.engine.sources import Live
from core.errors import IntergroupError
from core.models import keys
from core.store.answers import open_store
from tests.support import one_question, race


@pytest.fixture
def room(model):
    return Classroom(Rules(address="http://127.0.0.1:9", models=(model,), requests=2_000))


def joined(room):
    return Visitor(member_id(room.join(room.rules.code)), room)


def runner(plan):
    return Runner(Live(plan.model), plan)


def start_as_guest(room, plan):
    return joined(room).start(runner(plan))


def test_a_guests_run_stops_at_the_models_limit_and_counts_against_both(server, model, room):
    change_limit(model, tokens=300)
    job = start_as_guest(room, race(model))
    assert job.wait(120)
    assert (len(server.requests), limit_for(model).used.total, room.requests_used) == (6, 300, 6)
    assert "limit of 300 tokens" in room.last_asked.problems()[0]


def test_guests_who_ask_at_once_pass_the_models_limit_by_no_more_than_one_would(server, model, room):
    change_limit(model, tokens=100)
    server.delay = 0.05
    started = [start_as_guest(room, replace(one_question(model), pairs=(pair,))) for pair in race(model).pairs]
    assert all(job.wait(120) for job in started)
    assert (len(server.requests), room.requests_used) == (2, 2)


@pytest.mark.parametrize(
    ("rule", "left", "left_for_others"), [("requests", "the class", 1), ("share", "your share", 3)]
)
def test_a_run_that_needs_more_than_is_left_sends_nothing(server, model, room, rule, left, left_for_others):
    room.change_rules(**{rule: 3})
    guest, more = joined(room), runner(one_question(model, 4))
    assert guest.start(runner(one_question(model, 2))).wait(120)
    with pytest.raises(IntergroupError, match=f"{left} has 1 left"):
        guest.confirmation_for([more])
    with pytest.raises(IntergroupError, match=f"{left} has 1 left"):
        guest.start(more)
    assert len(server.requests) == 2
    assert min(room.requests_left, room.share_left("another")) == left_for_others


@pytest.mark.parametrize(("rule", "problem"), [("requests", CLASS_SPENT), ("share", SHARE_SPENT)])
def test_a_limit_that_is_lowered_stops_a_run_under_way(server, model, room, rule, problem):
    jobs.endpoint_of(model).set_concurrency(1)
    server.reply = lambda _: room.change_rules(**{rule: 2}) or "Good."
    job = start_as_guest(room, one_question(model, 5))
    assert job.wait(120)
    assert (len(server.requests), job.problem) == (2, problem)


def test_the_hosts_key_pays_for_no_model_that_the_class_was_not_given(server, model, room):
    private, guest = replace(model, name="private"), joined(room)
    open_store().save_model(private)
    keys.remember(private.address, "the-hosts-key")
    assert private.id not in guest.sources
    with pytest.raises(IntergroupError, match="not allowed"):
        guest.start(runner(one_question(private)))
    assert Visitor(member_id(room.enrol_host()), room).start(runner(one_question(private))).wait(120)
    assert [request.headers["authorization"] for request in server.requests] == ["Bearer the-hosts-key"]
