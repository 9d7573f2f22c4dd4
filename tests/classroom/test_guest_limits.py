from dataclasses import replace

import pytest

from core.classroom import Classroom, Rules
from core.classroom.members import member_id
from core.classroom.visitor import Visitor
from core.engine.money.spending import change_limit, limit_for
from core.engine.runner import Runner
from core.engine.sources import Live
from tests.support import one_question, race


@pytest.fixture
def room(model):
    return Classroom(Rules(address="http://127.0.0.1:9", models=(model,), requests=2_000))


def start_as_guest(room, plan):
    guest = Visitor(member_id(room.join(room.rules.code)), room)
    return guest.start(Runner(Live(plan.model), plan))


def test_a_guests_run_stops_at_the_models_limit_and_counts_against_both(server, model, room):
    change_limit(model, tokens=300)
    job = start_as_guest(room, race(model))
    assert job.wait(120)
    assert (len(server.requests), limit_for(model).used.total, room.limit.used) == (6, 300, 6)
    assert "limit of 300 tokens" in room.last_asked.problems()[0]


def test_guests_who_ask_at_once_pass_the_models_limit_by_no_more_than_one_would(server, model, room):
    change_limit(model, tokens=100)
    server.delay = 0.05
    started = [start_as_guest(room, replace(one_question(model), pairs=(pair,))) for pair in race(model).pairs]
    assert all(job.wait(120) for job in started)
    assert (len(server.requests), room.limit.used) == (2, 2)
